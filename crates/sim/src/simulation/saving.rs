//! The one way from a simulation to the store, so that what a ghost, a search or a replay does stays out.

use teacup_mods::store::Store;

use super::tick::Simulation;
use crate::script::{SavedData, saved, to_data};

/// Reading this much takes some tens of microseconds. More is read after as many times more ticks.
const BYTES_A_TICK: usize = 16 << 10;
/// Half of the second within which a change is promised to be on the disk.
const LONGEST_WAIT: usize = 30;

#[derive(Default)]
pub(super) struct Saving {
    /// What the store was last given.
    stored: SavedData,
    /// Ticks until the next reading.
    wait: usize,
}

impl Saving {
    pub fn after_step(&mut self, simulation: &mut Simulation, store: &Store) {
        match self.wait.checked_sub(1) {
            Some(wait) => self.wait = wait,
            None => self.store(simulation, store),
        }
    }

    /// Hands the store what has changed.
    pub fn store(&mut self, simulation: &mut Simulation, store: &Store) {
        let (data, bytes) = saved::storable(&mut simulation.model, &self.stored);
        self.wait = (bytes / BYTES_A_TICK).min(LONGEST_WAIT);
        for (owner, table) in data {
            if self
                .stored
                .get(&owner)
                .is_none_or(|stored| stored.entries != table.entries)
            {
                self.stored.insert(owner.clone(), table.clone());
                store.set_saved(&owner, move || to_data(&table));
            }
        }
    }
}
