//! Going back to a clone of the level, and what it costs to keep one.

use rapier3d::parry::partitioning::Bvh;

use super::store::Level;

/// The memory of a tree of boxes, for each leaf.
const LEAF_BYTES: usize = 80;

impl Level {
    /// For a clone that takes the place of a later level. Revisions go on counting from that one's, so
    /// that the view takes no new one for an old.
    pub fn follow_revisions_of(&mut self, later: &Self) {
        self.revision = later.revision.wrapping_add(1);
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
