//! Which mods to load, and when.

use super::load::{inherited_setting, load};
use crate::game::Game;
use crate::log::Entry;
use crate::script::api::catalog;
use crate::script::bridge::Runtime;
use crate::script::journal::{History, changes, quietly, undo};
use crate::script::model::Model;
use crate::script::model::ids::{FieldId, ModId};
use crate::script::model::loading::Act;
use crate::script::model::mods::{Event, Mod};
use crate::script::model::value::Value;
use crate::script::run::{events, gravity, movers, phases};
use teacup_luau::Vm;
use teacup_mods::Resolved;

/// A mod's files.
struct ModFiles {
    latest: Resolved,
    /// The fingerprint of the last that were tried.
    tried: Option<u64>,
    /// The last that loaded.
    good: Option<Resolved>,
}

#[derive(Default)]
pub struct Loader {
    /// By the mod's id.
    files: Vec<ModFiles>,
    /// What the last reload replaced. Freeing it waits a tick, to keep the reload's own tick short.
    pub replaced: Option<(Model, Option<Vm>)>,
}

impl Loader {
    /// The latest files of the mods in play.
    pub fn in_play(&self, model: &Model) -> Vec<Resolved> {
        let order = model.mods.order.iter();
        order
            .map(|&mod_id| self.files[mod_id].latest.clone())
            .collect()
    }

    /// Loads every mod into an empty world. One whose files are broken goes back to its last good ones.
    pub fn start(&mut self, runtime: &mut Runtime, history: &mut History, mods: Vec<Resolved>) {
        let former = std::mem::take(&mut self.files);
        runtime.vms.clear();
        history.ticks.clear();
        clear(&mut runtime.model_mut());
        let mut acts = Vec::new();
        for (mod_id, latest) in self.assign_ids(runtime, mods) {
            stand_at_spawn(runtime);
            if let Some(asked) = self.load(runtime, history, mod_id, Some(&latest)) {
                acts.extend(asked);
                continue;
            }
            let same = former
                .iter()
                .find(|files| files.latest.origin == latest.origin);
            if let Some(good) = same.and_then(|files| files.good.as_ref()) {
                let shown = runtime.model().mods[mod_id].problems.shown.clone();
                acts.extend(
                    self.load(runtime, history, mod_id, Some(good))
                        .unwrap_or_default(),
                );
                runtime.model_mut().mods[mod_id].problems.shown = shown;
            }
        }
        stand_at_spawn(runtime);
        for act in acts {
            let Game { player, level, .. } = &mut runtime.model_mut().game;
            act.apply(player, level);
        }
        movers::pose_platforms(runtime, true, |_, _| true);
        phases::place_the_rest(runtime);
        // Tick 0 is as far back as a rewind goes.
        changes::capture(runtime);
        undo::drop_changes(&mut runtime.model_mut());
    }

    /// Reloads the mods whose files have changed, or with `force` all, and loads and unloads those that have come and gone.
    pub fn update(
        &mut self,
        runtime: &mut Runtime,
        history: &mut History,
        mods: Vec<Resolved>,
        force: bool,
    ) {
        // A broken manifest names no dependencies, but the old code that plays on still needs them.
        let may_unload = mods.iter().all(|one| one.packages.is_ok());
        let wanted = self.assign_ids(runtime, mods);
        let mut unwanted = runtime.model().mods.order.clone();
        unwanted.retain(|mod_id| may_unload && wanted.iter().all(|(kept, _)| kept != mod_id));
        for mod_id in unwanted {
            self.load(runtime, history, mod_id, None);
            runtime
                .model_mut()
                .mods
                .order
                .retain(|&other| other != mod_id);
            settle(runtime, mod_id);
        }
        for (mod_id, latest) in wanted {
            let is_saved = self.files[mod_id].tried != Some(latest.fingerprint());
            if force || is_saved || inherits_anew(&runtime.model(), mod_id) {
                self.reload(runtime, history, mod_id, &latest);
            }
        }
    }

    /// Gives each mod its id, by where its files are, and sets the load order.
    fn assign_ids(&mut self, runtime: &mut Runtime, mods: Vec<Resolved>) -> Vec<(ModId, Resolved)> {
        let model = &mut *runtime.model.borrow_mut();
        let mut wanted = Vec::new();
        let origins: Vec<_> = mods.iter().map(|one| one.origin.clone()).collect();
        for latest in mods {
            // A mod whose files have moved, as to a newer zip, is still the same mod.
            let has_moved = |files: &ModFiles| {
                files.latest.name == latest.name && !origins.contains(&files.latest.origin)
            };
            let known = self
                .files
                .iter()
                .position(|files| files.latest.origin == latest.origin);
            let known = known.or_else(|| self.files.iter().position(has_moved));
            let mod_id = known.unwrap_or(self.files.len());
            if known.is_none() {
                self.files.push(ModFiles {
                    latest: latest.clone(),
                    tried: None,
                    good: None,
                });
                runtime.vms.push(None);
                model.mods.all.push(Mod {
                    name: latest.name.clone(),
                    ..Mod::default()
                });
            }
            self.files[mod_id].latest = latest.clone();
            wanted.push((mod_id, latest));
        }
        let order = wanted.iter().map(|&(mod_id, _)| mod_id).collect();
        let mut dropped = std::mem::replace(&mut model.mods.order, order);
        dropped.retain(|mod_id| !model.mods.order.contains(mod_id));
        // One that is no longer asked for stays until it has been unloaded.
        let after_base = model.mods.order.len().min(1);
        model.mods.order.splice(after_base..after_base, dropped);
        model.things.movers_changed = true;
        wanted
    }

    fn reload(
        &mut self,
        runtime: &mut Runtime,
        history: &mut History,
        mod_id: ModId,
        latest: &Resolved,
    ) {
        let was_broken = self.files[mod_id].good.is_none() && self.files[mod_id].tried.is_some();
        if self.load(runtime, history, mod_id, Some(latest)).is_none() {
            return;
        }
        // A player who has been falling through an empty world starts where the mended level says.
        let is_level = !runtime.model().mods[mod_id].names.declarations.is_empty();
        if was_broken && is_level && runtime.model().game.player.ground().is_none() {
            stand_at_spawn(runtime);
        }
        settle(runtime, mod_id);
        let entry = Entry::Reload {
            r#mod: latest.name.clone(),
        };
        runtime.model_mut().game.log.entries.push(entry);
        events::announce(runtime, Event::Reload, Some(mod_id), &[]);
    }

    fn load(
        &mut self,
        runtime: &mut Runtime,
        history: &mut History,
        mod_id: ModId,
        files: Option<&Resolved>,
    ) -> Option<Vec<Act>> {
        self.files[mod_id].tried = files.map(Resolved::fingerprint);
        let loaded = load(runtime, history, mod_id, files)?;
        self.files[mod_id].good = files.cloned();
        self.replaced = Some(loaded.replaced);
        Some(loaded.acts)
    }
}

/// Forgets the level. What is held down, what has been logged and what is saved outlast it.
fn clear(model: &mut Model) {
    let saved = std::mem::take(&mut model.saved);
    let Game {
        mut level,
        actions,
        log,
        ..
    } = std::mem::take(model).game;
    level.clear();
    model.saved = saved;
    model.game = Game {
        level,
        actions,
        log,
        ..Game::default()
    };
}

fn stand_at_spawn(runtime: &Runtime) {
    let gravity = runtime.model().game.level.gravity;
    runtime.model_mut().game.player.stand_at_spawn(gravity);
    gravity::finish_spawn(runtime);
}

/// Puts a reloaded mod's things, and whoever rides them, where the new code has them.
fn settle(runtime: &Runtime, mod_id: ModId) {
    quietly(runtime, || {
        movers::pose_platforms(runtime, false, |model, id| {
            model.things.record(id).owner == mod_id
        })
    });
    phases::place_the_rest(runtime);
    runtime.model_mut().game.routes.start_over();
}

/// Whether an earlier mod has changed a setting that this one's top level built on.
fn inherits_anew(model: &Model, mod_id: ModId) -> bool {
    let differs = |(setting, seen): &(FieldId, Value)| {
        !seen.is_function() && inherited_setting(model, catalog::setting(*setting), mod_id) != *seen
    };
    model.mods[mod_id].declared.inherited.iter().any(differs)
}
