//! How fast the solids near a character move.
//!
//! A velocity is taken from the last three ticks, so that a jump in pose that lasts one tick, such as
//! the return of a sawtooth, never becomes velocity.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::tolerances::FASTEST;
use crate::level::{Id, Pose};

/// The velocity of every point of a solid during one tick, as a function of its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Flow {
    linear: DMat3,
    origin: DVec3,
}

impl Flow {
    const STILL: Self = Self {
        linear: DMat3::ZERO,
        origin: DVec3::ZERO,
    };

    pub fn between(before: &Pose, now: &Pose, seconds: f64) -> Self {
        let rate = seconds.recip();
        let axes = |pose: &Pose| DMat3::from_quat(pose.rotation) * DMat3::from_diagonal(pose.scale);
        Self {
            linear: (axes(now) - axes(before)) * rate,
            origin: (now.position - before.position) * rate,
        }
    }
}

/// The moving solids near a character, each with its last three flows, the newest first.
/// The list is shared, so that a copy for rewinding costs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct MotionHistory(Arc<[(Id, [Flow; 3])]>);

impl MotionHistory {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn flows(&self, id: Id) -> &[Flow; 3] {
        let found = self.0.iter().find(|(watched, _)| *watched == id);
        found.map_or(&[Flow::STILL; 3], |(_, flows)| flows)
    }

    pub fn was_moving(&self, id: Id) -> bool {
        self.flows(id)[0] != Flow::STILL
    }

    /// Adds this tick's flows, and forgets the solids that have none.
    pub fn record(&mut self, newest: &[(Id, Flow)]) {
        let is_same_list = (self.0.iter().map(|old| old.0)).eq(newest.iter().map(|new| new.0));
        if !is_same_list {
            self.0 = newest
                .iter()
                .map(|&(id, _)| (id, *self.flows(id)))
                .collect();
        }
        if !newest.is_empty() {
            for ((_, flows), &(_, new)) in Arc::make_mut(&mut self.0).iter_mut().zip(newest) {
                *flows = [new, flows[0], flows[1]];
            }
        }
    }

    /// The velocity of a spot of a solid's own space.
    pub fn velocity(&self, id: Id, spot: DVec3) -> DVec3 {
        let flows = self.flows(id).each_ref();
        let [new, middle, old] = flows.map(|flow| flow.linear * spot + flow.origin);
        let latest_change = new - middle;
        let earlier_change = middle - old;
        let is_smooth = latest_change.distance(earlier_change) <= earlier_change.length() / 2.0;
        // Otherwise take the median: the one that is not an end of the two farthest apart.
        let across = new.distance(old);
        let velocity = if is_smooth || earlier_change.length() > latest_change.length().max(across)
        {
            new
        } else if across >= latest_change.length() {
            middle
        } else {
            old
        };
        velocity.clamp_length_max(FASTEST)
    }
}
