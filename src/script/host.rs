//! All that scripts can reach, as one value that can be copied.
//!
//! The game's resources are lent to it while scripts run. The rest is the scripts' own bookkeeping.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use bevy::math::DVec3;
use bevy::platform::collections::HashMap;

use super::bindings::Binding;
use super::errors::{self, Packages};
use super::fields::Setting;
use super::journal::Undo;
use super::names::NameKey;
use super::plain::{Additions, Table};
use super::things::{Motor, Record};
use super::value::Value;
use super::vm::{Key, Ref};
use crate::game::Game;
use crate::level::{Id, LocalPose, PropMotion, TriangleMesh};
use crate::log::Entry;

pub(super) type ModId = usize;

/// After this many different errors since a mod's last load, the rest are not shown.
pub(super) const MOST_PROBLEMS: usize = 50;
const MOST_PRINTS: usize = 100;

#[derive(Clone, Default)]
pub(super) struct Host {
    pub game: Game,

    pub mods: Vec<Module>,
    /// The mods that are in play, in load order.
    pub order: Vec<ModId>,
    /// By the slot of the thing.
    pub records: Vec<Record>,
    pub motors: Vec<Motor>,
    /// The things that have functions to run. `movers_changed` says that it is due to be sorted.
    pub movers: Rc<Vec<(Id, ModId)>>,
    pub movers_changed: bool,
    pub turn: Turn,
    pub satellites: BTreeSet<Id>,
    /// Each prop as the journal last saw it.
    pub props: BTreeMap<Id, (LocalPose, PropMotion)>,
    /// Things made by callbacks that have not been put in place yet.
    pub newborn: Vec<Id>,

    pub control: Option<Ref>,
    pub gravity: Option<Ref>,
    pub sky: Option<Arc<str>>,
    /// Bindings made in play, over the declared ones, and what they all come to.
    pub rebound: Vec<Binding>,
    pub bindings: Option<Rc<Vec<Binding>>>,

    /// How to undo what has happened since the last tick was recorded.
    pub undo: Vec<Undo>,
    pub undo_bytes: usize,
    pub additions: HashMap<Owner, Additions>,
    pub loading: Option<Loading>,
    /// Set by any use of the API that makes a pose function depend on more than its clock.
    pub touched: bool,
    pub muted: bool,
    pub wants_restart: bool,
}

/// How far a tick has come through the platforms. Each one's clock advances at its turn.
#[derive(Clone, Copy, Default)]
pub(super) enum Turn {
    NoneYet,
    Of(Id),
    #[default]
    AllDone,
}

/// Whose `state`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Mod(ModId),
    Thing(Id),
}

/// While a mod's top level runs.
#[derive(Clone, Default)]
pub(super) struct Loading {
    /// What the old code declared, in order.
    pub previous: Vec<Id>,
    /// What the top level asked of the player. Only the start of a level grants it.
    pub acts: Vec<Act>,
    pub random: u64,
    /// What has been declared since the last query of the world.
    pub unposed: Vec<Id>,
}

#[derive(Clone, Copy)]
pub(super) enum Act {
    Launch(DVec3),
    Teleport(DVec3),
    SetVelocity(DVec3),
    Respawn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Event {
    Tick,
    Jump,
    Land,
    Crush,
    Respawn,
    Reload,
}

/// One mod's share of the bookkeeping.
#[derive(Clone, Default)]
pub(super) struct Module {
    pub name: String,
    pub packages: Option<Rc<Packages>>,
    /// Counts its loads.
    pub generation: u32,
    pub stopped: bool,
    /// Whether any of its code has run since its state was last captured.
    pub ran: bool,

    pub settings: Vec<(Setting, Value)>,
    /// The settings that its top level read, and what it saw.
    pub inherited: Vec<(Setting, Value)>,
    pub bindings: Vec<Binding>,
    pub listeners: Vec<(Event, Ref)>,
    pub hud: Option<Arc<str>>,

    /// What its top level made, removed or not, and what its callbacks made that is still there.
    pub declared: Rc<HashMap<NameKey, Id>>,
    pub made: HashMap<NameKey, Id>,
    /// What its top level made, in order.
    pub declarations: Vec<Id>,
    /// This load has given an old thing's name to a new one, so order alone no longer tells what is what.
    pub has_reused_a_name: bool,
    /// How many platforms, props and options have gone without a name.
    pub unnamed: [u32; 3],
    pub last_file: Arc<str>,
    pub meshes: HashMap<u64, Arc<TriangleMesh>>,
    pub models: HashMap<String, Arc<TriangleMesh>>,
    /// Memory outside Lua that its things' declared states hold.
    pub state_bytes: usize,

    pub state: Rc<Table>,
    /// The things whose `state` its code has laid hands on.
    pub exposed: BTreeSet<Id>,
    /// Ticks to wait before trying again to capture a state that was too large.
    pub capture_pause: u32,
    pub random: u64,
    pub recorded_random: u64,

    /// Callbacks that are switched off. Holding them keeps their keys from being used again.
    pub failed: HashMap<Key, Ref>,
    pub problems: Vec<Entry>,
    pub printed: usize,
}

impl Host {
    /// Logs an error and keeps it for the screen, unless it has been shown already.
    pub fn report(&mut self, module: ModId, message: &str) {
        let packages = self.mods[module].packages.clone();
        self.report_in(module, message, packages.as_deref());
    }

    pub fn report_in(&mut self, module: ModId, message: &str, packages: Option<&Packages>) {
        let module = &mut self.mods[module];
        let headline = message.lines().next().unwrap_or_default();
        let repeats = |problem: &Entry| matches!(problem, Entry::Error { text, .. } if text.strip_prefix(headline).is_some_and(|rest| rest.is_empty() || rest.starts_with(['\n', ';'])));
        if (module.problems.len() >= MOST_PROBLEMS && !module.stopped)
            || module.problems.iter().any(repeats)
        {
            return;
        }
        let (text, excerpt) = errors::explain(message, packages);
        let entry = Entry::Error {
            r#mod: module.name.clone(),
            text,
            excerpt,
        };
        module.problems.push(entry.clone());
        self.game.log.entries.push(entry);
        self.game.log.had_error = true;
    }

    /// Counts a line that a mod wants to print, and says whether there is room for it.
    pub fn may_print(&mut self, module: ModId) -> bool {
        self.mods[module].printed += usize::from(!self.muted);
        !self.muted && self.mods[module].printed <= MOST_PRINTS
    }

    pub fn count_dropped_prints(&mut self) {
        for module in &mut self.mods {
            let dropped = std::mem::take(&mut module.printed).saturating_sub(MOST_PRINTS);
            if dropped > 0 {
                let text = format!(
                    "({dropped} more lines were dropped; the limit is {MOST_PRINTS} a tick)"
                );
                self.game.log.entries.push(Entry::Print {
                    r#mod: module.name.clone(),
                    text,
                });
            }
        }
    }

    pub fn is_off(&self, function: &Ref) -> bool {
        let module = &self.mods[function.module];
        module.stopped || (!module.failed.is_empty() && module.failed.contains_key(&function.key()))
    }

    pub fn act(&mut self, act: Act) {
        if let Some(loading) = &mut self.loading {
            if loading.acts.len() < 64 {
                loading.acts.push(act);
            }
            return;
        }
        match act {
            Act::Launch(velocity) => self.game.player.launch(velocity),
            Act::Teleport(position) => self.game.player.teleport(position),
            Act::SetVelocity(velocity) => self.game.player.set_velocity(velocity, &self.game.level),
            Act::Respawn => self.game.player.respawn(&self.game.level),
        }
    }
}
