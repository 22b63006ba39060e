//! Things that are enabled. They were nowhere, so they come to their place by no motion.

use std::collections::BTreeSet;

use super::id::Id;
use super::store::Level;

impl Level {
    /// Starts the next tick. What has appeared is somewhere by now, and moves from there.
    pub(crate) fn begin_tick(&mut self) {
        self.put_appearing_in_place();
        self.appearing.clear();
        self.tick += 1;
    }

    /// Puts what has been enabled in this tick, and all below it, at its wanted pose at once.
    pub(super) fn put_appearing_in_place(&mut self) {
        if self.appearing.is_empty() {
            return;
        }
        let mut appearing = std::mem::take(&mut self.appearing);
        appearing.retain(|&id| self.get(id).is_some_and(|thing| thing.enabled));
        self.add_empty_pivots(&mut appearing);
        for id in self.with_descendants(appearing.iter().copied().collect()) {
            let node = &mut self.nodes[id.index()];
            node.now = node.wanted;
            node.before = node.wanted;
            if node.drive.is_some() {
                node.teleported_in = self.settles;
            }
            self.index.mark_stale(id);
        }
        self.appearing = appearing;
    }

    /// A bare pivot that held nothing was nowhere too, and appears with the first thing that it holds.
    fn add_empty_pivots(&self, appearing: &mut BTreeSet<Id>) {
        let mut latest = appearing.clone();
        while !latest.is_empty() {
            latest = latest.iter().filter_map(|&id| self.parent(id)).collect();
            let was_absent = |child: &Id| appearing.contains(child) || !self.is_enabled(*child);
            latest.retain(|&pivot| {
                !self.thing(pivot).has_surface()
                    && self.children[pivot.index()].iter().all(was_absent)
            });
            appearing.extend(&latest);
        }
    }
}
