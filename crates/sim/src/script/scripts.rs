//! All the mods in play, as the simulation uses them.

use std::cell::{Ref, RefMut};
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::bridge::{Runtime, ScriptSnapshot, saved};
use super::journal::{self, History, undo};
use super::probe::Probe;
use super::reload::Loader;
use super::run::phases;
use super::run::sensing::PropContacts;
use super::tools::{self, ScreenStatus, Usage};
use crate::game::Game;
use teacup_mods::Resolved;
use teacup_mods::media::Decode;
use teacup_mods::store::Data;
use teacup_world::level::Id;

#[derive(Default)]
pub struct Scripts {
    runtime: Runtime,
    loader: Loader,
    history: History,
    /// Each mod's time in the last tick, by its id.
    spent: Vec<Duration>,
}

/// The game, and loading.
impl Scripts {
    /// It must be let go before anything runs a script.
    pub fn game(&self) -> Ref<'_, Game> {
        Ref::map(self.runtime.model(), |model| &model.game)
    }

    pub fn game_mut(&self) -> RefMut<'_, Game> {
        RefMut::map(self.runtime.model_mut(), |model| &mut model.game)
    }

    /// Every file of a kind that the mods have loaded, by name.
    pub fn all_media<T: Decode>(&self) -> Vec<(Arc<str>, Arc<T>)> {
        let model = self.runtime.model();
        let mods = model.mods.all.iter();
        mods.flat_map(|one| one.media.borrow().all()).collect()
    }

    /// What the mods' authors should know, and is no error.
    pub fn notes(&self) -> Vec<String> {
        let model = self.runtime.model();
        let notes = model.mods.in_order().flat_map(|one| one.notes.values());
        notes.cloned().collect()
    }

    /// Starts the level afresh, with these mods or else the same ones.
    pub fn restart(&mut self, mods: Option<Vec<Resolved>>) {
        saved::capture(&self.runtime);
        let mods = mods.unwrap_or_else(|| self.loader.in_play(&self.runtime.model()));
        self.loader
            .start(&mut self.runtime, &mut self.history, mods);
        saved::capture(&self.runtime);
    }

    /// Takes in the mods as they are now. With `force`, those that have not changed reload too.
    pub fn reload_with(&mut self, mods: Vec<Resolved>, force: bool) {
        self.renew_budgets();
        self.loader
            .update(&mut self.runtime, &mut self.history, mods, force);
        saved::capture(&self.runtime);
    }

    /// The saved data that has changed since the last call, by its mod's name.
    pub fn take_saved(&self) -> Vec<(String, Arc<Data>)> {
        saved::take_changes(&self.runtime)
    }

    /// Frees what the last reload replaced.
    pub fn free_retired(&mut self) {
        self.loader.replaced = None;
    }

    pub fn snapshot(&self) -> ScriptSnapshot {
        self.runtime.snapshot()
    }

    pub fn restore(&mut self, snapshot: &ScriptSnapshot) {
        self.runtime.restore(snapshot);
    }
}

/// A tick, in order.
impl Scripts {
    fn renew_budgets(&mut self) {
        let spent = self
            .runtime
            .vms
            .iter()
            .map(|vm| vm.as_ref().map(|vm| vm.renew_budget()));
        self.spent = spent.map(Option::unwrap_or_default).collect();
    }

    /// Starts a tick's budgets, and turns the devices into actions.
    pub fn read_input(&mut self) {
        self.renew_budgets();
        phases::read_input(&self.runtime);
    }

    pub fn before_physics(&self) {
        phases::before_physics(&self.runtime);
    }

    pub fn control(&self) {
        phases::before_walking(&self.runtime);
    }

    pub fn after_walking(&self, props: PropContacts) {
        phases::after_walking(&self.runtime, props);
    }

    /// Ends the scripts' part in a tick, and says whether one has asked for a restart.
    pub fn end_tick(&self) -> bool {
        saved::capture(&self.runtime);
        let mut model = self.runtime.model_mut();
        model.end_allowances();
        std::mem::take(&mut model.effects.wants_restart)
    }
}

/// The history.
impl Scripts {
    /// Ends a tick's journal and keeps it. Gives the bytes that it holds.
    pub fn keep_tick(&mut self) -> usize {
        self.history.keep_tick(&self.runtime)
    }

    /// Ends a tick's journal without keeping it. States are captured all the same, since scripts can
    /// tell: by the order of loops over them, and by what other mods see of them.
    pub fn drop_changes(&self) {
        journal::changes::capture(&self.runtime);
        undo::drop_changes(&mut self.runtime.model_mut());
    }

    /// The bytes journalled since the last tick was kept. Input sources and the console run while paused too.
    pub fn pending_bytes(&self) -> usize {
        self.runtime.model().journal.total_bytes()
    }

    pub fn forget_oldest_tick(&mut self) {
        self.history.forget_oldest_tick(&self.runtime);
    }

    /// Undoes the last tick that was kept, and whatever was done since. Poses wait for [`Self::arrive`].
    pub fn undo_tick(&mut self) {
        self.history.undo_tick(&self.runtime);
    }

    /// After undoing, puts the world where today's code has it at that time.
    pub fn arrive(&self) {
        journal::arrive(&self.runtime);
    }
}

/// What the HUD, the inspector, the console and the solver ask.
impl Scripts {
    pub fn status(&self) -> ScreenStatus {
        tools::status(&mut self.runtime.model_mut())
    }

    pub fn probe(&self) -> Probe<'_> {
        Probe(&self.runtime)
    }

    pub fn usage(&self) -> Vec<Usage> {
        tools::usage(&self.runtime, &self.spent)
    }

    #[cfg(test)]
    pub fn count_followed_sequences(&self) -> usize {
        self.runtime.model().things.updates.count_followed()
    }

    pub fn describe(&self, id: Id) -> Option<String> {
        tools::describe(&self.runtime.model(), id)
    }

    pub fn preview(&mut self, ids: &[Id], stride: u64, count: usize) -> Vec<Vec<DVec3>> {
        tools::preview(&self.runtime, ids, stride, count)
    }

    pub fn evaluate(&mut self, mod_name: &str, code: &str) -> Result<String, String> {
        self.renew_budgets();
        tools::evaluate(&self.runtime, mod_name, code)
    }
}
