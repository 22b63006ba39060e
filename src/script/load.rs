//! Loading a mod, as a transaction.
//!
//! The new code runs in a fresh Lua state against the real world, with a copy kept. If it fails, the
//! copy is put back. If not, [`super::merge`] carries over from the copy what a reload keeps.

use std::rc::Rc;

use super::fields::{Setting, Slot, all_settings};
use super::host::{Act, Event, Host, Loading, ModId, Module};
use super::value::Value;
use super::vm::{Allowance, Lua, Vm};
use super::{Context, Scripts, Source, api, states};
use crate::log::Entry;
use crate::mods::Resolved;

/// FNV-1a. A level's shape depends on it, so it must never change.
fn seed(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl Host {
    /// What the last of these mods to declare a setting gave it.
    pub fn declared_setting(
        &self,
        setting: Setting,
        mods: impl DoubleEndedIterator<Item = ModId>,
    ) -> Option<Value> {
        mods.rev()
            .find_map(|module| {
                self.mods[module]
                    .settings
                    .iter()
                    .find(|(declared, _)| *declared == setting)
            })
            .map(|(_, value)| value.clone())
    }

    /// A setting as a mod's top level finds it.
    pub fn inherited_setting(&self, setting: Setting, module: ModId) -> Value {
        let earlier = &self.order[..self
            .order
            .iter()
            .position(|&other| other == module)
            .filter(|_| !setting.is_private())
            .unwrap_or(0)];
        self.declared_setting(setting, earlier.iter().copied())
            .unwrap_or_else(|| default_setting(setting))
    }

    fn begin_load(
        &mut self,
        module: ModId,
        name: &str,
        packages: Option<Rc<super::errors::Packages>>,
    ) {
        let old = std::mem::take(&mut self.mods[module]);
        let random = if old.generation == 0 {
            !seed(name)
        } else {
            old.random
        };
        self.mods[module] = Module {
            name: name.into(),
            packages,
            generation: old.generation + 1,
            declared: old.declared,
            made: old.made,
            meshes: old.meshes,
            state: old.state,
            random,
            recorded_random: random,
            ..Module::default()
        };
        self.loading = Some(Loading {
            previous: old.declarations,
            random: seed(name),
            ..Loading::default()
        });
        // No table or function of the old Lua state may reach the new one.
        for id in old
            .exposed
            .into_iter()
            .chain(self.mods[module].made.values().copied().collect::<Vec<_>>())
        {
            self.record_mut(id).state_table = None;
        }
        self.bindings = None;
        for setting in all_settings() {
            Slot::Setting(module, setting).set(self, self.inherited_setting(setting, module));
        }
    }
}

pub(super) fn default_setting(setting: Setting) -> Value {
    (setting.get)(
        &Host {
            mods: vec![Module::default()],
            ..Host::default()
        },
        0,
    )
}

impl Scripts {
    /// Loads every mod into an empty world. One whose files are broken goes back to its last good ones.
    pub(super) fn start(&mut self, mods: Vec<Resolved>) {
        let former = std::mem::take(&mut self.sources);
        self.vms.clear();
        self.history.clear();
        {
            let host = &mut *self.host.borrow_mut();
            let mut level = std::mem::take(&mut host.game.level);
            level.clear();
            *host = Host {
                game: crate::game::Game {
                    level,
                    actions: std::mem::take(&mut host.game.actions),
                    log: std::mem::take(&mut host.game.log),
                    ..Default::default()
                },
                ..Host::default()
            };
        }
        let mut acts = Vec::new();
        for (module, latest) in self.enrol(mods) {
            self.stand_at_spawn();
            let good = former
                .iter()
                .find(|source| source.latest.origin == latest.origin)
                .and_then(|source| source.good.as_ref());
            acts.extend(self.load(module, Some(&latest)).unwrap_or_else(|| {
                let problems = self.host.borrow().mods[module].problems.clone();
                let acts = good.and_then(|good| self.load(module, Some(good)));
                self.host.borrow_mut().mods[module].problems = problems;
                acts.unwrap_or_default()
            }));
        }
        self.stand_at_spawn();
        acts.into_iter()
            .for_each(|act| self.host.borrow_mut().act(act));
        self.pose_platforms(true, |_, _| true);
        self.place_the_rest();
        // Tick 0 is as far back as a rewind goes.
        self.capture_changes();
        self.drop_changes();
    }

    fn stand_at_spawn(&self) {
        {
            let host = &mut *self.host.borrow_mut();
            host.game.player.stand_at_spawn(host.game.level.gravity);
        }
        self.finish_spawn();
    }

    /// Once the platforms have their poses, puts everything else where it belongs, with no motion.
    pub(super) fn place_the_rest(&self) {
        self.host.borrow_mut().game.level.cut();
        self.place_newborn();
        {
            let host = &mut *self.host.borrow_mut();
            host.game.player.reseat(&host.game.level);
            host.game.camera.turn_with(&host.game.player);
            host.game.camera.place(&host.game.player, &host.game.level);
            host.count_dropped_prints();
        }
        self.move_satellites(true);
    }

    /// Gives each mod its place, by where its files are, and sets the load order.
    fn enrol(&mut self, mods: Vec<Resolved>) -> Vec<(ModId, Resolved)> {
        let mut host = self.host.borrow_mut();
        let mut enrolled = Vec::new();
        for latest in mods {
            let module = self
                .sources
                .iter()
                .position(|source| source.latest.origin == latest.origin)
                .unwrap_or_else(|| {
                    self.sources.push(Source {
                        latest: latest.clone(),
                        tried: None,
                        good: None,
                    });
                    self.vms.push(None);
                    host.mods.push(Module {
                        name: latest.name.clone(),
                        ..Module::default()
                    });
                    self.sources.len() - 1
                });
            self.sources[module].latest = latest.clone();
            enrolled.push((module, latest));
        }
        let dropped: Vec<_> = host
            .order
            .iter()
            .copied()
            .filter(|module| enrolled.iter().all(|(kept, _)| kept != module))
            .collect();
        host.order = enrolled.iter().map(|&(module, _)| module).collect();
        // One that is no longer asked for stays until it has been unloaded.
        let after_base = host.order.len().min(1);
        host.order.splice(after_base..after_base, dropped);
        host.movers_changed = true;
        enrolled
    }

    /// Reloads the mods whose files have changed, and loads and unloads those that have come and gone.
    pub(super) fn update(&mut self, mods: Vec<Resolved>) {
        // A broken manifest names no dependencies, but the old code that plays on still needs them.
        let is_whole = mods.iter().all(|one| one.packages.is_ok());
        let enrolled = self.enrol(mods);
        let order = self.host.borrow().order.clone();
        for module in order
            .into_iter()
            .filter(|module| is_whole && enrolled.iter().all(|(kept, _)| kept != module))
        {
            self.load(module, None);
            self.sources[module].tried = None;
            self.host
                .borrow_mut()
                .order
                .retain(|&other| other != module);
            self.settle_reload(module);
        }
        for (module, latest) in enrolled {
            if self.sources[module].tried != Some(latest.fingerprint())
                || self.inherits_anew(module)
            {
                self.reload(module, &latest);
            }
        }
    }

    /// Whether an earlier mod has changed a setting that this one's top level built on.
    fn inherits_anew(&self, module: ModId) -> bool {
        let host = self.host.borrow();
        host.mods[module].inherited.iter().any(|(setting, seen)| {
            !seen.is_function() && host.inherited_setting(setting, module) != *seen
        })
    }

    fn reload(&mut self, module: ModId, latest: &Resolved) {
        let was_broken =
            self.sources[module].good.is_none() && self.sources[module].tried.is_some();
        if self.load(module, Some(latest)).is_none() {
            return;
        }
        // A player who has been falling through an empty world starts where the mended level says.
        let is_level = !self.host.borrow().mods[module].declarations.is_empty();
        if was_broken && is_level && self.host.borrow().game.player.ground().is_none() {
            self.stand_at_spawn();
        }
        self.settle_reload(module);
        self.host.borrow_mut().game.log.entries.push(Entry::Reload {
            r#mod: latest.name.clone(),
        });
        self.announce(Event::Reload, Some(module), &[]);
    }

    fn settle_reload(&self, module: ModId) {
        self.quietly(|| self.pose_platforms(false, |host, id| host.record(id).module == module));
        self.place_the_rest();
    }

    /// Runs a mod's top level, or with no files unloads it. Gives what it asked of the player.
    fn load(&mut self, module: ModId, files: Option<&Resolved>) -> Option<Vec<Act>> {
        self.sources[module].tried = files.map(Resolved::fingerprint);
        let mut host = self.host.borrow_mut();
        let name = files.map_or_else(
            || host.mods[module].name.clone(),
            |files| files.name.clone(),
        );
        let packages = match files.map(|files| files.packages.clone()).transpose() {
            Ok(packages) => packages.map(Rc::new),
            Err(fault) => {
                host.mods[module].problems.clear();
                host.report_in(module, &fault, None);
                return None;
            }
        };
        let carried = self.vms[module].as_ref().map(|vm| {
            vm.enter(Allowance::Host, |lua| {
                states::capture(lua, &mut host, states::MOST_CARRIED)
            })
        });
        let left_out = match carried {
            None => Vec::new(),
            Some(Ok(Ok(faults))) => faults,
            Some(_) => {
                vec![format!(
                    "{}: state is too large to carry over, so it goes back to its last copy",
                    host.main_line(module)
                )]
            }
        };
        let before = host.clone();
        host.begin_load(module, &name, packages.clone());
        drop(host);

        let context = Context {
            host: self.host.clone(),
            module,
            requiring: Default::default(),
        };
        let vm = packages
            .is_some()
            .then(|| Vm::new(context).and_then(|vm| run_main(&vm).map(|()| vm)))
            .transpose();
        let mut host = self.host.borrow_mut();
        match vm {
            Ok(vm) => {
                let acts = host.merge(module, &before, &mut self.history);
                left_out.iter().for_each(|fault| host.report(module, fault));
                self.sources[module].good = files.cloned();
                self.retired = Some((before, std::mem::replace(&mut self.vms[module], vm)));
                Some(acts)
            }
            Err(fault) => {
                let fault = if super::errors::split_place(&fault).is_some() {
                    fault
                } else {
                    format!("{}: {fault}", host.main_line(module))
                };
                host.count_dropped_prints();
                let log = std::mem::take(&mut host.game.log);
                *host = before;
                host.game.log = log;
                host.mods[module].problems.clear();
                host.report_in(module, &fault, packages.as_deref());
                None
            }
        }
    }
}

fn run_main(vm: &Vm) -> Result<(), String> {
    let host = &vm.context().host;
    let outcome = vm.enter(Allowance::Load, |lua| {
        api::install(lua);
        host.borrow().mods[lua.context().module]
            .state
            .clone()
            .push(lua);
        lua.set_field(Lua::GLOBALS, "state");
        api::run_main(lua)
    });
    vm.overrun().map_or_else(|| outcome?, Err)?;
    let module = vm.context().module;
    let captured = vm.enter(Allowance::Host, |lua| {
        states::capture(lua, &mut host.borrow_mut(), states::MOST_CARRIED)
    })?;
    captured
        .unwrap_or_default()
        .iter()
        .for_each(|fault| host.borrow_mut().report(module, fault));
    Ok(())
}
