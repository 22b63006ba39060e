//! What the scripts keep about each mod.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;

use bevy_platform::collections::HashMap;

use super::bindings::Binding;
use super::ids::{FieldId, ModId};
use super::names::Names;
use super::plain::Table;
use super::value::{Callback, Stored, Value};
use crate::log::{Entry, Log};
use crate::script::report::{Fault, Sources};
use teacup_luau::{Key, Place};
use teacup_mods::media::{Decode, Media};
use teacup_world::level::{FileRef, Id, TriangleMesh};

/// After this many different errors since a mod's last load, the rest are not shown.
const MOST_PROBLEMS: usize = 50;

/// What `on` listens for.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Tick,
    Jump,
    Land,
    Crush,
    Respawn,
    Reload,
    /// As `mod:event`.
    Message(Arc<str>),
}

/// What a mod has asked for, apart from its things.
#[derive(Clone, Default)]
pub struct Declarations {
    pub settings: Vec<(FieldId, Value)>,
    /// The settings that its top level read, and what it saw.
    pub inherited: Vec<(FieldId, Value)>,
    pub bindings: Vec<Binding>,
    pub listeners: Vec<(Event, Callback)>,
}

/// The meshes that a mod has made, by their content and by their file.
#[derive(Clone, Default)]
pub struct Meshes {
    pub by_content: HashMap<u64, Arc<TriangleMesh>>,
    pub by_file: HashMap<String, Arc<TriangleMesh>>,
}

/// The host's copy of a mod's `state`, and what it takes to keep that and its things' up to date.
#[derive(Clone, Default)]
pub struct States {
    pub table: Rc<Table>,
    /// The things whose `state` its code has been given.
    pub exposed: BTreeSet<Id>,
    /// Memory outside Lua that its things' declared states hold.
    pub declared_bytes: usize,
    /// Whether any of its code has run since the last capture.
    pub is_stale: bool,
    /// Ticks to wait before trying again to capture a state that was too large.
    pub pause: u32,
}

/// The stream of `math.random` in callbacks, now and as the journal last saw it.
#[derive(Clone, Copy, Default)]
pub struct Random {
    pub now: u64,
    pub journalled: u64,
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
    /// Callbacks that are switched off. Holding them keeps their keys from being used again.
    pub failed: HashMap<Key, Callback>,
    pub shown: Vec<(Fault, Entry)>,
}

impl Problems {
    pub fn is_full(&self) -> bool {
        self.shown.len() >= MOST_PROBLEMS
    }
}

#[derive(Clone, Default)]
pub struct Mod {
    pub name: String,
    /// None while it is not loaded.
    pub sources: Option<Rc<Sources>>,
    /// Counts its loads.
    pub generation: u32,
    pub declared: Declarations,
    /// The settings of which each mod has its own.
    pub stored: Stored,
    pub names: Names,
    pub meshes: Meshes,
    /// Snapshots share it, so that going back to one never decodes a file again.
    pub media: Rc<RefCell<Media>>,
    /// What its author should know, and is no error, by the name of the file that it is about.
    pub notes: BTreeMap<String, String>,
    pub states: States,
    pub random: Random,
    pub problems: Problems,
    /// Lines that it has tried to print in this tick.
    pub printed: usize,
    /// Sounds that it has played in this tick.
    pub sounds_played: usize,
    pub sent: Sent,
}

impl Mod {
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

    /// A model, an image or a sound that any mod has loaded.
    pub fn media<T: Decode>(&self, file: &FileRef) -> Option<Arc<T>> {
        let of = |one: &Mod| one.media.borrow().get(&file.name);
        self.all.iter().find_map(of)
    }

    #[inline]
    pub fn is_off(&self, callback: &Callback) -> bool {
        let Problems {
            is_stopped, failed, ..
        } = &self[callback.owner].problems;
        *is_stopped || (!failed.is_empty() && failed.contains_key(&callback.key()))
    }

    /// What the last of `among` to declare a setting gave it.
    pub fn declared_setting(&self, setting: FieldId, among: &[ModId]) -> Option<Value> {
        let mut declared = among
            .iter()
            .rev()
            .flat_map(|&id| &self[id].declared.settings);
        declared
            .find(|(known, _)| *known == setting)
            .map(|(_, value)| value.clone())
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
