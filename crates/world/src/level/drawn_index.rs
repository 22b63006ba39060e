//! Where things are drawn, for those that the tree of solids does not cover.
//!
//! It is apart from that tree so that a model or a lamp can never change what a query finds.

use std::collections::BTreeSet;

use bevy_platform::collections::HashMap;
use rapier3d::parry::partitioning::Bvh;

use super::bounds::Bounds;
use super::id::Id;

#[derive(Clone, Default)]
pub(super) struct DrawnIndex {
    /// Platforms and props with a model, a lamp, or a label and no shape. Its leaves are their slots.
    pub tree: Bvh,
    pub boxes: HashMap<u32, Bounds>,
    /// Options, characters and joints. They move in every tick, and a level has few.
    pub unplaced: BTreeSet<Id>,
}

impl DrawnIndex {
    pub fn put(&mut self, id: Id, bounds: Bounds) {
        if self.boxes.insert(id.slot, bounds).is_some() {
            self.tree.remove(id.slot);
        }
        self.tree.insert(bounds.narrow(), id.slot);
    }

    pub fn remove(&mut self, id: Id) {
        if !self.boxes.is_empty() && self.boxes.remove(&id.slot).is_some() {
            self.tree.remove(id.slot);
        }
        self.unplaced.remove(&id);
    }
}
