//! All that scripts can reach, as one value. The simulation owns it, and lends it to a mod for a call.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::bindings::{Binding, take_buttons_from_base};
use super::ids::ModId;
use super::levels::Levels;
use super::loading::Loading;
use super::mods::{Mods, Sent};
use super::plain::Table;
use super::records::Things;
use super::saved::SavedData;
use super::testing::UnderTest;
use super::value::Stored;
use super::watch::Watch;
use crate::game::Game;
use crate::log::Entry;
use crate::script::report::Fault;
use teacup_mods::BASE;
use teacup_world::level::Id;

const MOST_PRINTS: usize = 100;

#[derive(Clone, Default)]
pub struct Model {
    pub game: Game,
    pub mods: Mods,
    pub things: Things,
    pub levels: Levels,
    /// The shared settings that the native game has no place for.
    pub stored: Stored,
    /// Where a mod's Lua state has a table for it, that is the newer.
    pub saved: SavedData,
    /// By slot, the last thing there that was given a `sound`, which may since have lost it or gone.
    pub sounding: BTreeMap<usize, Id>,
    /// The same for `particles`.
    pub emitting: BTreeMap<usize, Id>,
    pub bindings: Bindings,
    /// What has been sent, and not delivered yet.
    pub messages: Vec<Message>,
    /// While a test of `base:test` runs.
    pub test: Option<UnderTest>,
    pub watch: Option<Box<Watch>>,
    /// While a mod's top level runs.
    pub loading: Option<Loading>,
    pub effects: Effects,
}

/// What `world.emit` has sent.
#[derive(Clone)]
pub struct Message {
    /// As `mod:event`.
    pub name: Arc<str>,
    /// A table whose one item is the data.
    pub data: Option<Arc<Table>>,
}

#[derive(Clone, Default)]
pub struct Bindings {
    /// Those made in play, over the declared ones.
    pub rebound: Vec<Binding>,
    /// What they all come to. None after a change.
    pub resolved: Option<Rc<Vec<Binding>>>,
}

/// What running scripts have done besides changing the world.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// Set by any use of the API that makes a pose function depend on more than its clock.
    pub is_impure: bool,
    /// A limit has been passed or a load has failed. That may depend on the clock, so a replay may differ.
    pub is_unrepeatable: bool,
    pub wants_restart: bool,
}

impl Model {
    /// Whether a script made it, removed or not.
    pub fn is_scripted(&self, id: Id) -> bool {
        self.game.level.knows(id) && self.things.has(id)
    }

    /// Whether its mod's current top level made it.
    pub fn is_declared(&self, id: Id) -> bool {
        let record = self.things.record(id);
        record.declared_in == Some(self.mods[record.owner].generation)
    }

    /// Whether a load is in progress, and the thing is left from before it.
    #[inline]
    pub fn predates_load(&self, id: Id) -> bool {
        let is_copy_of_load = |loading: &Loading| {
            let copy = Some(id).filter(|&id| self.things.record(id).copy_of.is_some());
            let copies = &self.mods[loading.mod_id].declared.layer.copies;
            let mut lineage = copy.into_iter().flat_map(|id| self.game.level.lineage(id));
            lineage.any(|link| copies.contains(&link))
        };
        self.loading
            .as_ref()
            .is_some_and(|loading| !self.is_declared(id) && !is_copy_of_load(loading))
    }

    pub fn report(&mut self, mod_id: ModId, fault: impl Into<Fault>) {
        let sources = self.mods[mod_id].sources.clone();
        self.mods[mod_id].report(fault.into(), sources.as_deref(), &mut self.game.log);
    }

    /// Counts a line that a mod wants to print, and says whether there is room for it.
    pub fn may_print(&mut self, mod_id: ModId) -> bool {
        self.mods[mod_id].printed += 1;
        self.mods[mod_id].printed <= MOST_PRINTS
    }

    /// Starts the counts of prints, messages and sounds again, and tells of the prints that were dropped.
    pub fn end_quotas(&mut self) {
        for one in &mut self.mods.all {
            one.sent = Sent::default();
            one.sounds_played = 0;
            let dropped = std::mem::take(&mut one.printed).saturating_sub(MOST_PRINTS);
            if dropped > 0 {
                let text = format!(
                    "({dropped} more lines were dropped; the limit is {MOST_PRINTS} a tick)"
                );
                self.game.log.entries.push(Entry::Print {
                    r#mod: one.name.clone(),
                    text,
                });
            }
        }
    }

    /// Every action with the sources that work it now.
    pub fn resolved_bindings(&self) -> Rc<Vec<Binding>> {
        if let Some(resolved) = &self.bindings.resolved {
            return resolved.clone();
        }
        let mut all = self.mods.declared_bindings();
        for binding in &self.bindings.rebound {
            binding.clone().put_in(&mut all);
        }
        take_buttons_from_base(&mut all, |owner| self.mods[owner].name == BASE);
        Rc::new(all)
    }
}
