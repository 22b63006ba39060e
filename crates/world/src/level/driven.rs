//! Starting and stopping a thing's [`Drive`], and its own motion in a tick, driven or not.

use std::sync::Arc;

use super::drive::Drive;
use super::id::Id;
use super::pose::LocalPose;
use super::store::Level;

impl Level {
    #[inline]
    pub fn drive(&self, id: Id) -> Option<&Drive> {
        self.nodes[id.index()].drive.as_deref()
    }

    /// Lets a drive give the thing's poses from the next tick on, and says whether it could. A thing with
    /// children is left as it is, since their boxes must follow it.
    pub fn start_drive(&mut self, id: Id, drive: Drive) -> bool {
        let node = &mut self.nodes[id.index()];
        let is_settled = !node.is_placed && node.now == drive.pose(self.settled_tick);
        if node.has_children || node.drive.is_some() || !is_settled {
            return false;
        }
        node.drive = Some(Arc::new(drive));
        node.driven_in = self.settles;
        self.index.mark_stale(id);
        true
    }

    /// Stores a driven thing's poses again, as if they had been written on every tick up to this one.
    pub fn stop_drive(&mut self, id: Id, tick: u64) {
        let [before, now] = [0.0, 1.0].map(|share| self.local_at_end(id, share));
        let node = &mut self.nodes[id.index()];
        let Some(drive) = node.drive.take() else {
            return;
        };
        node.before = before;
        node.now = now;
        node.wanted = now;
        if before != now {
            node.moved_in = self.settles;
        }
        if tick != self.settled_tick {
            *self.place(id) = drive.pose(tick);
        }
        self.index.mark_stale(id);
    }

    /// The drive that gives this tick's motion.
    #[inline]
    pub(super) fn active_drive(&self, id: Id) -> Option<&Drive> {
        let node = &self.nodes[id.index()];
        node.drive
            .as_deref()
            .filter(|_| node.driven_in != self.settles)
    }

    /// The pose in the parent's space at the start (a share of 0) or at the end of this tick's motion.
    #[inline]
    pub(super) fn local_at_end(&self, id: Id, share: f64) -> LocalPose {
        let node = &self.nodes[id.index()];
        let is_start = share <= 0.0;
        match self.active_drive(id) {
            Some(drive)
                if is_start && ![self.cut_in, node.teleported_in].contains(&self.settles) =>
            {
                drive.pose(self.settled_tick.wrapping_sub(1))
            }
            Some(drive) => drive.pose(self.settled_tick),
            None if is_start && node.moved_in == self.settles => node.before,
            None => node.now,
        }
    }

    /// Whether its pose in its parent's space changes in this tick.
    #[inline]
    pub(super) fn moves_itself(&self, id: Id) -> bool {
        match self.active_drive(id) {
            Some(drive) => self.cut_in != self.settles && drive.moves_in(self.settled_tick),
            None => self.nodes[id.index()].moved_in == self.settles,
        }
    }

    /// The wanted pose of any thing, in the parent's space.
    pub fn wanted(&self, id: Id) -> LocalPose {
        self.drive(id)
            .map_or(*self.local(id), |drive| drive.pose(self.tick))
    }
}
