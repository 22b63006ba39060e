//! Which mods to load, and when.

use teacup_mods::Resolved;

use super::load::{Loaded, load};
use super::{fields, settle};
use crate::game::Game;
use crate::log::Entry;
use crate::script::api::catalog;
use crate::script::bridge::saved;
use crate::script::model::ids::{FieldId, ModId};
use crate::script::model::mods::{Event, Mod};
use crate::script::model::value::Value;
use crate::script::model::{Model, poses, testing, turns};
use crate::script::report::Fault;
use crate::script::run::{events, gravity, movers, panels, phases, visuals};

/// A mod's files.
#[derive(Clone)]
struct ModFiles {
    latest: Resolved,
    /// The fingerprint of the last that were tried.
    tried: Option<u64>,
    /// The last that loaded.
    good: Option<Resolved>,
}

impl ModFiles {
    fn good_fingerprint(&self) -> Option<u64> {
        self.good.as_ref().map(Resolved::fingerprint)
    }
}

#[derive(Clone, Default)]
pub struct Loader {
    /// By the mod's id.
    files: Vec<ModFiles>,
    /// Mods whose decoded files and meshes the next start takes over, so that it need not decode them again.
    pub lenders: Vec<Mod>,
}

/// The mods in play at one moment, in order, each with why its latest files did not load if they did not.
pub struct Code(Vec<(ModFiles, Option<Refusal>)>);

type Refusal = Vec<(Fault, Entry)>;

impl Loader {
    fn in_play<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = (ModId, &'a ModFiles)> {
        model
            .mods
            .order
            .iter()
            .map(|&mod_id| (mod_id, &self.files[mod_id]))
    }

    pub fn code(&self, model: &Model) -> Code {
        let with_refusal = |(mod_id, files): (ModId, &ModFiles)| {
            let is_broken = files.tried != files.good_fingerprint();
            let shown = &model.mods[mod_id].problems.shown;
            (files.clone(), is_broken.then(|| shown.clone()))
        };
        Code(self.in_play(model).map(with_refusal).collect())
    }

    /// A hash of the files that were last tried, whichever ids their mods have.
    pub fn version(&self) -> u64 {
        let tried = self.files.iter().filter_map(|files| files.tried);
        tried.fold(0, u64::wrapping_add)
    }

    /// Whether these same files have been tried, and have fared alike.
    pub fn has(&self, model: &Model, code: &Code) -> bool {
        let version = |files: &ModFiles| {
            (
                files.latest.origin.clone(),
                files.tried,
                files.good_fingerprint(),
            )
        };
        let own = self.in_play(model).map(|(_, files)| version(files));
        own.eq(code.0.iter().map(|(files, _)| version(files)))
    }

    /// Loads another moment's code into this one. Files that were refused then are not tried again, since
    /// that may take seconds.
    pub fn catch_up(&mut self, model: &mut Model, code: &Code) {
        let running = |files: &ModFiles| files.good.as_ref().unwrap_or(&files.latest).clone();
        let mods: Vec<_> = code.0.iter().map(|(files, _)| running(files)).collect();
        let ids = self
            .assign_ids(model, mods.clone())
            .into_iter()
            .map(|(mod_id, _)| mod_id);
        let broken = |(mod_id, (files, refusal)): (ModId, &(ModFiles, Option<Refusal>))| {
            Some((mod_id, files.clone(), refusal.clone()?))
        };
        let broken: Vec<_> = ids.zip(&code.0).filter_map(broken).collect();
        for (mod_id, files, _) in &broken {
            let own = &mut self.files[*mod_id];
            own.tried = if files.good.is_some() {
                own.good_fingerprint()
            } else {
                files.tried
            };
        }
        self.update(model, mods, false);
        for (mod_id, files, refusal) in broken {
            self.files[mod_id].latest = files.latest;
            self.files[mod_id].tried = files.tried;
            model.mods[mod_id].problems.shown = refusal;
        }
    }

    /// Loads these mods, or else the same ones, into an empty world. One whose files are broken goes back
    /// to its last good ones.
    pub fn start(&mut self, model: &mut Model, mods: Option<Vec<Resolved>>) {
        let same = || {
            self.in_play(model)
                .map(|(_, files)| files.latest.clone())
                .collect()
        };
        let mods = mods.unwrap_or_else(same);
        let former = std::mem::take(&mut self.files);
        clear(model);
        model.levels.follow(&mods, true);
        let mut acts = Vec::new();
        let mut declared_poses = Vec::new();
        for (mod_id, latest) in self.assign_ids(model, mods) {
            if let Some(lender) = self.lenders.iter().find(|one| one.name == latest.name) {
                model.mods[mod_id].media = lender.media.clone();
                model.mods[mod_id].meshes = lender.meshes.clone();
            }
            stand_at_spawn(model);
            let entered_with = model.levels.state_of(&latest.name);
            model.mods[mod_id].states.carried = entered_with.unwrap_or_default();
            // This mod's queries must find the platforms of the one before where they start.
            for (id, pose) in mod_id
                .checked_sub(1)
                .map_or(Vec::new(), |before| settle::try_poses(model, before))
            {
                declared_poses.push((id, std::mem::replace(model.game.level.place(id), pose)));
                model.game.level.arrive(id);
            }
            let same = former
                .iter()
                .find(|files| files.latest.origin == latest.origin);
            let loaded = self.load(model, mod_id, Some(&latest)).or_else(|| {
                let good = same?
                    .good
                    .as_ref()
                    .filter(|good| good.fingerprint() != latest.fingerprint())?;
                let shown = model.mods[mod_id].problems.shown.clone();
                let loaded = self.load(model, mod_id, Some(good));
                model.mods[mod_id].problems.shown = shown;
                loaded
            });
            acts.extend(loaded.into_iter().flat_map(|loaded| loaded.acts));
        }
        stand_at_spawn(model);
        for act in acts {
            act.apply(&mut model.game.player, &model.game.level);
        }
        for (id, pose) in declared_poses {
            poses::put_under_functions(model, id, pose);
        }
        let platforms = turns::movers(model);
        movers::pose(model, &platforms);
        phases::place_the_rest(model);
        panels::compute(model, None);
        visuals::direct_from_the_start(model);
    }

    /// Reloads the mods whose files have changed, or with `force` all, and loads and unloads those that have come and gone.
    pub fn update(&mut self, model: &mut Model, mods: Vec<Resolved>, force: bool) {
        model.levels.follow(&mods, false);
        // A broken manifest names no dependencies, but the old code that plays on still needs them.
        let may_unload = mods.iter().all(|one| one.packages.is_ok());
        let wanted = self.assign_ids(model, mods);
        let mut unwanted = model.mods.order.clone();
        unwanted.retain(|mod_id| may_unload && wanted.iter().all(|(kept, _)| kept != mod_id));
        let mut has_earlier_changed = !unwanted.is_empty();
        for mod_id in unwanted {
            self.load(model, mod_id, None);
            model.mods.order.retain(|&other| other != mod_id);
            phases::place_the_rest(model);
            model.game.routes.start_over();
        }
        for (mod_id, latest) in wanted {
            let is_saved = self.files[mod_id].tried != Some(latest.fingerprint());
            let is_undermined = has_earlier_changed && model.mods[mod_id].declared.builds_on_others;
            if force || is_saved || is_undermined || inherits_anew(model, mod_id) {
                has_earlier_changed = true;
                self.reload(model, mod_id, &latest);
            }
        }
    }

    /// Gives each mod its id, by where its files are, and sets the load order.
    fn assign_ids(&mut self, model: &mut Model, mods: Vec<Resolved>) -> Vec<(ModId, Resolved)> {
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

    fn reload(&mut self, model: &mut Model, mod_id: ModId, latest: &Resolved) {
        let was_broken = self.files[mod_id].good.is_none() && self.files[mod_id].tried.is_some();
        let is_edited = self.files[mod_id].good_fingerprint() != Some(latest.fingerprint());
        let had_layer = model.mods[mod_id].declared.layer.changes_things();
        let Some(loaded) = self.load(model, mod_id, Some(latest)) else {
            if had_layer {
                phases::place_the_rest(model);
            }
            return;
        };
        // A player who has been falling through an empty world starts where the mended level says.
        let is_level = !model.mods[mod_id].names.declarations.is_empty();
        if was_broken && is_level && model.game.player.ground().is_none() {
            stand_at_spawn(model);
        }
        settle::move_edited(model, mod_id, loaded.before);
        phases::place_the_rest(model);
        if is_edited {
            model.game.routes.start_over();
        }
        let entry = Entry::Reload {
            r#mod: latest.name.clone(),
        };
        model.game.log.entries.push(entry);
        events::announce(model, Event::Reload, Some(mod_id), &[]);
        settle::compute_panels(model, mod_id);
    }

    fn load(
        &mut self,
        model: &mut Model,
        mod_id: ModId,
        files: Option<&Resolved>,
    ) -> Option<Loaded> {
        self.files[mod_id].tried = files.map(Resolved::fingerprint);
        let loaded = load(model, mod_id, files)?;
        self.files[mod_id].good = files.cloned();
        Some(loaded)
    }
}

/// Forgets the level. What is held down, what has been logged, what is saved and a test outlast it.
fn clear(model: &mut Model) {
    let saved = saved::present(model);
    let levels = std::mem::take(&mut model.levels);
    let test = testing::leave_level(model);
    let Game {
        mut level,
        actions,
        sensed,
        log,
        ..
    } = std::mem::take(model).game;
    level.clear();
    model.saved = saved;
    model.test = test;
    model.levels = levels;
    model.levels.next = None;
    model.game = Game {
        level,
        actions,
        sensed,
        log,
        ..Game::default()
    };
}

fn stand_at_spawn(model: &mut Model) {
    let gravity = model.game.level.gravity;
    model.game.player.stand_at_spawn(gravity);
    gravity::finish_spawn(model);
}

/// Whether an earlier mod has changed a setting that this one's top level built on.
fn inherits_anew(model: &Model, mod_id: ModId) -> bool {
    let differs = |(setting, seen): &(FieldId, Value)| {
        let setting = catalog::setting(*setting);
        !seen.is_function() && fields::inherited(model, mod_id, setting, mod_id) != *seen
    };
    model.mods[mod_id].declared.inherited.iter().any(differs)
}
