//! Going back to a clone of the level, and what it costs to keep one.

use rapier3d::parry::partitioning::Bvh;

use super::store::Level;

/// The memory of a tree of boxes, for each leaf.
const LEAF_BYTES: usize = 80;

impl Level {
    /// Becomes as a clone is. Revisions go on counting, so that the view takes no new one for an old.
    pub fn restore(&mut self, clone: &Self) {
        let revision = self.revision;
        self.clone_from(clone);
        self.revision = revision.wrapping_add(1);
    }

    /// About how much memory it holds that it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let tree = |is_shared: bool, tree: &Bvh| {
            usize::from(!is_shared) * tree.leaf_count() as usize * LEAF_BYTES
        };
        let (own, others) = (&self.index, &other.index);
        self.things.bytes_apart_from(&other.things)
            + self.nodes.bytes_apart_from(&other.nodes)
            + self.children.bytes_apart_from(&other.children)
            + tree(own.tree.is_same_as(&others.tree), &own.tree)
            + tree(own.drawn.is_same_as(&others.drawn), &own.drawn.tree)
    }
}
