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
use std::mem::swap;
use std::rc::Rc;
use std::time::Duration;

use bevy::prelude::*;

pub(crate) use self::errors::syntax_errors;
use self::host::{Host, ModId};
pub(crate) use self::rewind::rehearse;
pub(crate) use self::tools::Status;
use crate::camera::OrbitCamera;
use crate::character::Player;
use crate::input::Gather;
use crate::input::actions::Actions;
use crate::level::Level;
use crate::log::Log;
use crate::mods::Resolved;
use crate::tick::{Beat, Tick, TickSet};

pub(crate) fn plugin(app: &mut App) {
    let phase =
        |run: fn(&Scripts)| move |world: &mut World| with_scripts(world, |scripts| run(scripts));
    app.init_resource::<Log>()
        .insert_non_send(Rc::new(RefCell::new(Scripts::default())))
        .add_systems(FixedUpdate, read_input.in_set(Beat::Input).after(Gather))
        .add_systems(Tick, phase(Scripts::before_physics).in_set(TickSet::Motion))
        .add_systems(Tick, phase(Scripts::control).in_set(TickSet::Control))
        .add_systems(Tick, phase(Scripts::after_walking).in_set(TickSet::Events));
}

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

/// Lends the game's resources to the scripts for a job.
pub(crate) fn with_scripts<T>(world: &mut World, job: impl FnOnce(&mut Scripts) -> T) -> T {
    let scripts = world.non_send::<Rc<RefCell<Scripts>>>().clone();
    let mut scripts = scripts.borrow_mut();
    let exchange = |world: &mut World, host: &mut Host| {
        swap(&mut *world.resource_mut::<Level>(), &mut host.level);
        swap(&mut *world.resource_mut::<Player>(), &mut host.player);
        swap(&mut *world.resource_mut::<OrbitCamera>(), &mut host.camera);
        swap(&mut *world.resource_mut::<Actions>(), &mut host.actions);
        swap(&mut *world.resource_mut::<Log>(), &mut host.log);
    };
    exchange(world, &mut scripts.host.borrow_mut());
    let result = job(&mut scripts);
    exchange(world, &mut scripts.host.borrow_mut());
    result
}

/// Starts a tick's budgets, and turns the devices into actions.
pub(crate) fn read_input(world: &mut World) {
    with_scripts(world, |scripts| {
        scripts.renew_budgets();
        scripts.read_input();
    });
}

impl Scripts {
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
