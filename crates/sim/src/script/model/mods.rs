//! What the scripts keep about each mod.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use bevy_platform::collections::{HashMap, HashSet};
use teacup_world::shared::Shared;

use super::bindings::Binding;
use super::errands::Errand;
use super::ids::{FieldId, ModId};
use super::layers::{self, Layer};
use super::meshes::Meshes;
use super::names::Names;
use super::plain::Table;
use super::value::{Callback, Stored, Value};
use crate::log::{Entry, Log};
use crate::script::report::{Fault, Sources};
use teacup_luau::{Key, Place, Survey, Vm};
use teacup_mods::media::{Decode, Media};
use teacup_mods::{Manifest, Setting};
use teacup_world::level::{FileRef, Id};

/// After this many different errors since a mod's last load, the rest are not shown.
const MOST_PROBLEMS: usize = 50;

/// What `on` listens for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Tick,
    Jump,
    Land,
    Touch,
    Crush,
    Respawn,
    Reload,
    /// As `mod:event`.
    Message(Arc<str>),
}

/// What a mod has asked for, apart from its things.
#[derive(Clone, Default)]
pub struct Declarations {
    /// The settings that its top level read, and what it saw.
    pub inherited: Vec<(FieldId, Value)>,
    pub bindings: Vec<Binding>,
    pub listeners: HashMap<Event, Vec<Callback>>,
    pub listener_count: usize,
    /// Where its top level last sent each walker.
    pub errands: BTreeMap<Id, Option<Errand>>,
    pub layer: Layer,
    /// It has read a dependency's things or settings, so it must reload when an earlier mod does.
    pub builds_on_others: bool,
}

/// Where a mod's `state` tables and its `world.saved` are, and what is known of them.
#[derive(Clone, Default)]
pub struct States {
    /// Its own `state`, on the way from one Lua state to the next.
    pub carried: Arc<Table>,
    /// The things whose `state` its code has been given.
    pub exposed: Shared<BTreeSet<Id>>,
    /// Its `world.saved`, once its code has been given that.
    pub saved_table: Option<Key>,
    /// Memory outside Lua that its things' declared states hold.
    pub declared_bytes: usize,
    /// What the last survey of them found.
    pub survey: Survey,
    /// Whether any of its code has run in this tick.
    pub has_run: bool,
    /// Whether they may hold a table from an earlier tick whose loops are not sorted yet.
    pub is_survey_due: bool,
}

/// What a mod has sent with `world.emit` in this tick.
#[derive(Clone, Copy, Default)]
pub struct Sent {
    pub messages: usize,
    pub bytes: usize,
}

/// What has gone wrong since a mod's last load.
#[derive(Clone, Default)]
pub struct Problems {
    /// It has passed a limit, so none of its callbacks run.
    pub is_stopped: bool,
    /// The callbacks that are switched off.
    pub failed: HashSet<Key>,
    pub shown: Vec<(Fault, Entry)>,
}

impl Problems {
    pub fn is_full(&self) -> bool {
        self.shown.len() >= MOST_PROBLEMS
    }

    /// Whether a fault with this cause is news, and there is room for it.
    pub fn would_show(&self, cause: &str) -> bool {
        !self.is_full()
            && self
                .shown
                .iter()
                .all(|(shown, _)| shown.error.cause != cause)
    }
}

#[derive(Clone, Default)]
pub struct Mod {
    pub name: String,
    /// What its saved data is kept under. Unlike the name, it differs between namesakes.
    pub store_key: String,
    /// These two are None while it is not loaded.
    pub sources: Option<Rc<Sources>>,
    pub vm: Option<Rc<Vm>>,
    /// With the values that the player chose.
    pub settings: Rc<[Setting]>,
    /// Counts its loads.
    pub generation: u32,
    pub declared: Shared<Declarations>,
    /// The settings of which each mod has its own.
    pub stored: Stored,
    pub names: Names,
    pub meshes: Shared<Meshes>,
    pub media: Media,
    /// What its author should know, and is no error, by the name of the file that it is about.
    pub notes: BTreeMap<String, String>,
    pub states: States,
    /// The stream of `math.random` in callbacks.
    pub random: u64,
    pub problems: Problems,
    /// Lines that it has tried to print in this tick.
    pub printed: usize,
    /// Sounds that it has played in this tick.
    pub sounds_played: usize,
    pub sent: Sent,
    /// The time that its code took in the last tick.
    pub spent: Duration,
}

impl Mod {
    pub fn manifest(&self) -> Option<&Manifest> {
        Some(&self.sources.as_ref()?.packages.get(&self.name)?.manifest)
    }

    pub fn has_dependencies(&self) -> bool {
        self.manifest()
            .is_some_and(|manifest| !manifest.dependencies.is_empty())
    }

    /// The place given for a fault that has no line of its own.
    pub fn first_line(&self) -> Place {
        Sources::first_line(self.sources.as_deref(), &self.name)
    }

    /// Logs a fault and keeps it for the screen, unless it has been shown already.
    pub fn report(&mut self, fault: Fault, sources: Option<&Sources>, log: &mut Log) {
        let problems = &mut self.problems;
        let is_repeat = problems
            .shown
            .iter()
            .any(|(shown, _)| shown.repeats(&fault));
        if is_repeat || (problems.is_full() && !problems.is_stopped) {
            return;
        }
        let entry = fault.explain(&self.name, sources);
        problems.shown.push((fault, entry.clone()));
        log.entries.push(entry);
        log.had_error = true;
    }
}

#[derive(Clone, Default)]
pub struct Mods {
    pub all: Vec<Mod>,
    /// Those that are in play, in load order.
    pub order: Vec<ModId>,
}

impl Mods {
    pub fn in_order(&self) -> impl Iterator<Item = &Mod> {
        self.order.iter().map(|&id| &self[id])
    }

    /// The load order as far as this mod, which is included.
    pub fn up_to(&self, mod_id: ModId) -> &[ModId] {
        let place = self.order.iter().position(|&other| other == mod_id);
        &self.order[..place.map_or(0, |place| place + 1)]
    }

    /// The load order as far as this mod, which is left out.
    pub fn before(&self, mod_id: ModId) -> &[ModId] {
        self.up_to(mod_id)
            .split_last()
            .map_or(&[], |(_, earlier)| earlier)
    }

    /// The one in play that has this name.
    pub fn named(&self, name: &str) -> Option<ModId> {
        self.order.iter().copied().find(|&id| self[id].name == name)
    }

    /// The mods that have a Lua state.
    pub fn loaded(&self) -> impl Iterator<Item = (ModId, &Rc<Vm>)> {
        let all = self.all.iter().enumerate();
        all.filter_map(|(mod_id, one)| Some((mod_id, one.vm.as_ref()?)))
    }

    /// A model, an image or a sound that any mod has loaded.
    pub fn media<T: Decode>(&self, file: &FileRef) -> Option<Arc<T>> {
        let of = |one: &Mod| one.media.get(&file.name);
        self.all.iter().find_map(of)
    }

    #[inline]
    pub fn is_off(&self, callback: &Callback) -> bool {
        let Problems {
            is_stopped, failed, ..
        } = &self[callback.owner].problems;
        *is_stopped || (!failed.is_empty() && failed.contains(&callback.key))
    }

    /// What the last of `among` to declare a setting gave it.
    pub fn declared_setting(&self, setting: FieldId, among: &[ModId]) -> Option<Value> {
        layers::top(self, None, setting, among)
    }

    /// What the top levels bound, a later mod's over an earlier one's.
    pub fn declared_bindings(&self) -> Vec<Binding> {
        let mut all = Vec::new();
        for binding in self.in_order().flat_map(|one| &one.declared.bindings) {
            binding.clone().put_in(&mut all);
        }
        all
    }
}

impl Index<ModId> for Mods {
    type Output = Mod;

    #[inline]
    fn index(&self, id: ModId) -> &Mod {
        &self.all[id]
    }
}

impl IndexMut<ModId> for Mods {
    fn index_mut(&mut self, id: ModId) -> &mut Mod {
        &mut self.all[id]
    }
}
