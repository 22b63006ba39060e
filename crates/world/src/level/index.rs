//! The tree that finds things by place, and the changes that it has yet to take in.

use glam::Vec3;
use rapier3d::parry::partitioning::Bvh;

use super::drawn_index::DrawnIndex;
use super::id::Id;
use crate::shared::Shared;

#[derive(Clone, Default)]
pub(super) struct Index {
    /// Its leaves are the things' slots.
    pub tree: Shared<Bvh>,
    /// Things whose shape or presence may have changed.
    pub stale: Vec<Id>,
    /// Things whose box spans a long jump, and must shrink again after it.
    pub stretched: Vec<Id>,
    /// Slots whose box the tree does not have yet.
    pub pending: Vec<u32>,
    /// Single inserts since the tree was last built whole. Enough of them unbalance it.
    pub inserts: usize,
    pub drawn: Shared<DrawnIndex>,
}

impl Index {
    #[inline]
    pub fn mark_stale(&mut self, id: Id) {
        if self.stale.last() != Some(&id) {
            self.stale.push(id);
        }
    }

    /// Takes a thing out, and empties its record of its box.
    pub fn remove(&mut self, id: Id, indexed: &mut Option<[Vec3; 2]>) {
        if indexed.take().is_some() {
            self.tree.remove(id.slot);
        }
    }

    /// Whether building the tree anew is cheaper than the pending inserts, or needed for its balance.
    pub fn needs_rebuilding(&self) -> bool {
        let leaves = self.tree.leaf_count() as usize;
        self.pending.len() > leaves / 4 + 64 || self.inserts > leaves * 4 + 4096
    }
}
