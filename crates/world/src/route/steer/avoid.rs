//! Going round other characters, which move too much to be searched around.

use glam::{DQuat, DVec3};

use super::bystanders::PASSING_ROOM;
use super::turn::Turn;
use crate::level::Id;
use crate::route::walker::Walker;

/// Ticks of being stuck behind a character before looking for another path: one that stands, and one that
/// is on its way too.
const PATIENCE_WITH_IDLE: u32 = 40;
const PATIENCE_IN_A_QUEUE: u32 = 900;
/// Ticks of getting no nearer before the side for passing is chosen again.
const PATIENCE_WITH_A_SIDE: u32 = 20;
/// Behind a jam, a walker presses on for this many ticks, and then steps back for as many.
const PRESSING_TICKS: u32 = 60;
/// A way round is looked for past this many characters in a row.
const MOST_IN_A_ROW: usize = 3;
/// The two sides, as factors of the direction to the left.
const LEFT: f64 = 1.0;
const RIGHT: f64 = -1.0;
/// Degrees by which a walker turns from its heading in search of room, in order.
pub(super) const SWERVES: [f64; 7] = [0.0, 30.0, -30.0, 60.0, -60.0, 85.0, -85.0];

pub(super) fn swerved(heading: DVec3, up: DVec3, degrees: f64) -> DVec3 {
    DQuat::from_axis_angle(up, degrees.to_radians()) * heading
}

/// The character that a walker is going round, and on which side, if either has room.
#[derive(Clone, Copy)]
pub(super) struct Passing {
    who: Id,
    pub side: Option<f64>,
}

impl Walker {
    /// Whether it is on its way against a heading.
    fn is_oncoming(&self, heading: DVec3) -> bool {
        /// The cosine of 120 degrees.
        const ONCOMING: f64 = -0.5;
        self.is_going() && self.heading.dot(heading) < ONCOMING
    }

    /// Of two that go the same way and each have the other ahead, as in a doorway, the older goes first.
    /// Those behind a jam step back now and then, or the one who steps back for it would have nowhere to go.
    pub(super) fn goes_before(&self, stuck: &Walker, heading: DVec3, stalled: u32) -> bool {
        let is_stuck_too = (stuck.centre - self.centre).dot(self.heading) > 0.0;
        let goes_first = if is_stuck_too {
            self.id < stuck.id
        } else {
            stalled % (PRESSING_TICKS * 2) >= PRESSING_TICKS
        };
        let goes_with = !self.is_oncoming(heading) || self.traffic.is_with(&stuck.traffic);
        self.is_going() && self.traffic.giving_way.is_none() && goes_with && goes_first
    }

    /// How long others wait behind it.
    pub(super) fn patience(&self) -> u32 {
        if self.is_going() || self.traffic.giving_way.is_some() {
            PATIENCE_IN_A_QUEUE
        } else {
            PATIENCE_WITH_IDLE
        }
    }
}

impl Turn<'_, '_> {
    /// A walker keeps to one side for as long as it can, which takes it along a row. Head on, everyone
    /// keeps to the right.
    pub(super) fn side_to_pass(
        &mut self,
        other: &Walker,
        heading: DVec3,
        last: Option<Passing>,
        stalled: u32,
    ) -> Passing {
        /// Metres to the right within which another is straight ahead.
        const HEAD_ON: f64 = 0.02;
        // The side that was chosen may since have come up against a wall, or be the other's choice too.
        let chooses_again = other.is_going() && stalled > PATIENCE_WITH_A_SIDE;
        if let Some(last) = last.filter(|last| last.who == other.id && !chooses_again) {
            return last;
        }
        let offset = self.offset_to(other);
        let left = self.stance.up.cross(heading);
        let nearer = if offset.dot(left) < -HEAD_ON {
            LEFT
        } else {
            RIGHT
        };
        let first = if chooses_again && other.is_oncoming(heading) {
            RIGHT
        } else {
            last.and_then(|last| last.side).unwrap_or(nearer)
        };
        let room = self.range_to(other);
        let has_room = |side: &f64| {
            self.terrain
                .can_walk(&self.stance, offset + left * (side * room))
        };
        let side = [first, -first].into_iter().find(has_room);
        // One who comes the other way makes the other half of the room.
        let half_way = left * (offset.dot(left) + RIGHT * room) / 2.0;
        let shares = other.is_oncoming(heading) && other.traffic.giving_way.is_none();
        let side = side.or_else(|| (shares && self.has_room_at(half_way)).then_some(RIGHT));
        Passing {
            who: other.id,
            side,
        }
    }

    /// The heading that clears another character and those next to it.
    pub(super) fn heading_round(&self, other: &Walker, side: f64) -> DVec3 {
        let mut round = self.tangent(other, side);
        for _ in 1..MOST_IN_A_ROW {
            // Those who are on their way too will move, and are queued behind.
            let next = self.in_the_way(round, self.walker.agent.radius);
            match next.filter(|next| !next.is_going()) {
                Some(next) => round = self.tangent(next, side),
                None => break,
            }
        }
        round
    }

    /// The heading that just clears a character on one side.
    fn tangent(&self, other: &Walker, side: f64) -> DVec3 {
        /// Just clear must not count as still in the way.
        const CLEAR: f64 = 1.01;
        let offset = self.offset_to(other);
        let room = self.range_to(other) * PASSING_ROOM * CLEAR;
        let angle = (room / offset.length()).min(1.0).asin() * CLEAR;
        DQuat::from_axis_angle(self.stance.up, angle * side) * offset.normalize_or_zero()
    }
}
