//! Lua: the only part of the crate that knows of it.
//!
//! Each mod has a Luau state of its own ([`vm`]). Its API ([`api`], [`fields`]) works on the [`host`],
//! to which the game's resources are lent while scripts run.

mod api;
mod bindings;
mod calls;
mod clocks;
pub(crate) mod docs;
mod errors;
mod fields;
mod host;
mod inspect;
mod journal;
mod load;
mod merge;
mod motion;
mod names;
mod phases;
mod plain;
mod rewind;
mod states;
mod things;
mod tools;
mod value;
#[allow(unsafe_code)]
mod vm;

use std::cell::RefCell;
use std::collections::VecDeque;

use std::rc::Rc;
use std::time::Duration;

pub(crate) use self::errors::syntax_errors;
use self::host::{Host, ModId};
pub(crate) use self::rewind::Snapshot;
pub(crate) use self::tools::Status;
use crate::game::Game;
use crate::mods::Resolved;

#[derive(Default)]
pub(crate) struct Scripts {
    host: Rc<RefCell<Host>>,
    /// These three go by the mod's id.
    vms: Vec<Option<vm::Vm>>,
    sources: Vec<Source>,
    spent: Vec<Duration>,
    /// The journal of each tick that can be rewound.
    history: VecDeque<Vec<journal::Undo>>,
    /// What the last reload replaced. Freeing it waits a tick, to keep the reload's own tick short.
    retired: Option<(Host, Option<vm::Vm>)>,
}

/// A mod's files.
struct Source {
    latest: Resolved,
    /// The fingerprint of the last that were tried, and the last that loaded.
    tried: Option<u64>,
    good: Option<Resolved>,
}

/// What a mod's calls into the API know.
struct Context {
    host: Rc<RefCell<Host>>,
    module: ModId,
    /// The files that are being required, the outermost first.
    requiring: RefCell<Vec<String>>,
}

impl Scripts {
    pub fn game(&self) -> std::cell::Ref<'_, Game> {
        std::cell::Ref::map(self.host.borrow(), |host| &host.game)
    }

    pub fn game_mut(&self) -> std::cell::RefMut<'_, Game> {
        std::cell::RefMut::map(self.host.borrow_mut(), |host| &mut host.game)
    }

    /// Starts the level afresh, with these mods or else the same ones.
    pub fn restart(&mut self, mods: Option<Vec<Resolved>>) {
        let same = || {
            self.host
                .borrow()
                .order
                .iter()
                .map(|&module| self.sources[module].latest.clone())
                .collect()
        };
        self.start(mods.unwrap_or_else(same));
    }

    /// Takes in the mods as they are now. With `force`, those that have not changed reload too.
    pub fn reload_with(&mut self, mods: Vec<Resolved>, force: bool) {
        self.sources
            .iter_mut()
            .filter(|_| force)
            .for_each(|source| source.tried = None);
        self.renew_budgets();
        self.update(mods);
    }

    pub fn free_retired(&mut self) {
        self.retired = None;
    }

    /// Ends the scripts' part in a tick, and says whether one has asked for a restart.
    pub fn end_tick(&self) -> bool {
        let mut host = self.host.borrow_mut();
        host.count_dropped_prints();
        std::mem::take(&mut host.wants_restart)
    }
}
