//! One thread's snapshots, by step. Any that is dropped can be had again by replaying.

use bevy_platform::collections::HashMap;

use teacup_sim::simulation::{Simulation, Snapshot};

struct KeptSnapshot {
    snapshot: Snapshot,
    bytes: usize,
    last_used: u64,
}

pub(super) struct Snapshots {
    /// The start of the search, which is never dropped.
    pub start: Snapshot,
    entries: HashMap<u64, KeptSnapshot>,
    bytes: usize,
    most_bytes: usize,
    clock: u64,
}

impl Snapshots {
    pub fn new(start: Snapshot, most_bytes: usize) -> Self {
        Self {
            start,
            entries: HashMap::new(),
            bytes: 0,
            most_bytes,
            clock: 0,
        }
    }

    pub fn has(&self, step: u64) -> bool {
        self.entries.contains_key(&step)
    }

    pub fn get(&mut self, step: u64) -> Option<&Snapshot> {
        self.clock += 1;
        let entry = self.entries.get_mut(&step)?;
        entry.last_used = self.clock;
        Some(&entry.snapshot)
    }

    /// Makes room by dropping those that have gone unused for longest.
    pub fn insert(&mut self, step: u64, simulation: &Simulation) {
        let snapshot = simulation.snapshot();
        let bytes = snapshot.bytes_apart_from(&self.start);
        while self.bytes + bytes > self.most_bytes {
            let oldest = self.entries.iter().min_by_key(|(_, entry)| entry.last_used);
            let Some((&oldest, _)) = oldest else { return };
            self.bytes -= self.entries.remove(&oldest).map_or(0, |entry| entry.bytes);
        }
        self.clock += 1;
        let entry = KeptSnapshot {
            snapshot,
            bytes,
            last_used: self.clock,
        };
        self.bytes += bytes;
        self.bytes -= self.entries.insert(step, entry).map_or(0, |old| old.bytes);
    }
}
