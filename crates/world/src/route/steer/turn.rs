//! What a walker steers by in one turn on the ground.

use glam::DVec3;

use super::bystanders::Bystanders;
use crate::route::goal::Destination;
use crate::route::ground::{Stance, Terrain};
use crate::route::obstacles::Obstacles;
use crate::route::planner::Planner;
use crate::route::walker::Walker;

/// Those with one goal are a pack within this many metres of it.
const PACK_RADIUS: f64 = 8.0;

pub(in crate::route) struct Turn<'t, 'a> {
    pub walker: &'t Walker,
    pub stance: Stance,
    pub terrain: &'t mut Terrain<'a>,
    pub others: &'t Bystanders<'t>,
    pub destination: &'t Destination,
    pub is_blocked: bool,
    pub planner: &'t mut Planner,
    pub obstacles: &'t mut Obstacles,
}

impl<'t> Turn<'t, '_> {
    /// The nearest character that the walker will soon run into, within `distance` along a heading.
    pub(super) fn in_the_way(&self, heading: DVec3, distance: f64) -> Option<&'t Walker> {
        self.others
            .in_the_way(self.walker, &self.stance, heading, distance)
    }

    /// A character that is at the walker's shoulder.
    pub(super) fn beside(&self, heading: DVec3) -> Option<&'t Walker> {
        let left = self.stance.up.cross(heading);
        let mut sides = [left, -left].into_iter();
        sides.find_map(|side| self.in_the_way(side, 0.0))
    }

    /// The distance between the walker's middle and another's when they touch.
    pub(super) fn range_to(&self, other: &Walker) -> f64 {
        self.walker.agent.radius + other.agent.radius
    }

    /// The flat offset from the walker to another.
    pub(super) fn offset_to(&self, other: &Walker) -> DVec3 {
        (other.centre - self.stance.centre).reject_from_normalized(self.stance.up)
    }

    /// Whether the walker can go to a flat offset, and have its feet on the ground there and not on a rim.
    pub(super) fn has_room_at(&mut self, offset: DVec3) -> bool {
        let stance = &self.stance;
        let beyond = offset + offset.normalize_or_zero() * (self.walker.agent.radius / 2.0);
        self.terrain.can_walk(stance, offset) && self.terrain.has_floor(stance, beyond)
    }

    /// Whether another character is on the goal, where it is walked up to and not round.
    pub(super) fn is_at_the_end(&self, other: &Walker) -> bool {
        let Destination { goal, target, .. } = self.destination;
        let end = target.and_then(|target| target.spot.point_in(self.terrain.scene.level));
        let mut ends = [Some(goal.point), end].into_iter().flatten();
        ends.any(|end| end.distance(other.feet()) < self.range_to(other))
    }

    pub(super) fn shares_a_goal_with(&self, other: &Walker) -> bool {
        let is_same =
            |goal: DVec3| goal.distance(self.destination.goal.point) < self.range_to(other);
        other.going_to.is_some_and(is_same)
    }

    /// Whether another has the same goal, and the walker is near enough to be one of a pack around it.
    pub(super) fn is_in_a_pack_with(&self, other: &Walker) -> bool {
        let distance = self.destination.goal.point.distance(self.stance.point);
        self.shares_a_goal_with(other) && distance < PACK_RADIUS
    }
}
