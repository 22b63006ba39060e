//! Going round other characters, which move too much to be searched around.

use bevy_platform::collections::HashMap;
use glam::{DQuat, DVec3, I64Vec3};
use smallvec::SmallVec;

use super::ground::{Obstacle, Stance, Terrain};
use super::state::Route;
use super::walker::Walker;

/// Seconds of walking within which another character is in the way.
const FORESIGHT: f64 = 0.3;
/// The room left in passing, as a share of the two radii together.
const PASSING_ROOM: f64 = 1.1;
/// A character that is farther off than this many metres is not seen yet.
const SIGHT: f64 = 2.5;
/// Characters are sorted into cubes this wide. In a heap, only so many in a cube are looked at.
const CELL: f64 = 4.0;
const MOST_IN_A_CELL: usize = 48;
/// Ticks of being stuck behind a character before looking for another way: one that stands, and one that
/// is on its way too. Of two that block each other the younger gives up first, and the other goes on.
const PATIENCE_WITH_IDLE: u32 = 40;
const PATIENCE_WITH_OLDER: u32 = 90;
const PATIENCE_WITH_YOUNGER: u32 = 180;
const PATIENCE_IN_A_QUEUE: u32 = 900;
/// Ticks of getting no nearer before the side for passing is chosen again.
const PATIENCE_WITH_A_SIDE: u32 = 20;
/// Behind a jam, a walker presses on for this many ticks, and then steps back for as many.
const PRESSING_TICKS: u32 = 60;
/// A way round is looked for past this many characters in a row.
const MOST_IN_A_ROW: usize = 3;
/// Ticks for which the place of a character in the way is kept out of, unless it leaves sooner.
const OBSTACLE_TICKS: u64 = 1200;

/// Every character in the world, by place.
pub(super) struct Bystanders<'a> {
    walkers: &'a [Walker],
    cells: HashMap<I64Vec3, SmallVec<[u32; 4]>>,
}

/// The offset keeps a floor at a round height from lying on a border between cubes.
fn cell_of(point: DVec3) -> I64Vec3 {
    (point / CELL + 0.4).floor().as_i64vec3()
}

impl<'a> Bystanders<'a> {
    pub fn new(walkers: &'a [Walker]) -> Self {
        let mut cells = HashMap::<_, SmallVec<_>>::with_capacity(walkers.len());
        for (walker, index) in walkers.iter().zip(0..).filter(|_| walkers.len() > 1) {
            let cell = cells.entry(cell_of(walker.centre)).or_default();
            if cell.len() < MOST_IN_A_CELL {
                cell.push(index);
            }
        }
        Self { walkers, cells }
    }

    /// The nearest character that a walker will soon run into, within `distance` along a heading.
    pub fn in_the_way(
        &self,
        walker: &Walker,
        stance: &Stance,
        heading: DVec3,
        distance: f64,
    ) -> Option<&'a Walker> {
        let range = (walker.speed * FORESIGHT).min(distance).min(SIGHT);
        let [from, to] = [stance.centre, stance.centre + heading * range];
        let width = walker.agent.radius * 2.0 * PASSING_ROOM;
        let low = cell_of(from.min(to) - width.min(SIGHT));
        let high = cell_of(from.max(to) + width.min(SIGHT));
        let mut nearest: Option<(f64, &Walker)> = None;
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    for &index in self.cells.get(&I64Vec3::new(x, y, z)).into_iter().flatten() {
                        let other = &self.walkers[index as usize];
                        if let Some(gap) = gap_ahead(walker, stance, heading, other)
                            && gap < nearest.map_or(range, |(gap, _)| gap)
                        {
                            nearest = Some((gap, other));
                        }
                    }
                }
            }
        }
        nearest.map(|(_, other)| other)
    }

    /// A character that is at a walker's shoulder.
    pub fn beside(&self, walker: &Walker, stance: &Stance, heading: DVec3) -> Option<&'a Walker> {
        let left = stance.up.cross(heading);
        [left, -left]
            .into_iter()
            .find_map(|way| self.in_the_way(walker, stance, way, 0.0))
    }
}

/// How far a walker can go along a heading before it is too near another, if it would come too near.
fn gap_ahead(walker: &Walker, stance: &Stance, heading: DVec3, other: &Walker) -> Option<f64> {
    let offset = other.centre - stance.centre;
    let ahead = offset.dot(heading);
    let room = (walker.agent.radius + other.agent.radius) * PASSING_ROOM;
    let aside = offset.dot(stance.up.cross(heading));
    if other.id == walker.id || ahead <= 0.0 || aside.abs() >= room {
        return None;
    }
    let height = offset.dot(stance.up);
    let is_level = height < walker.agent.spine + room && -height < other.agent.spine + room;
    let is_leaving = other.velocity.dot(heading) > walker.speed * 0.9;
    (is_level && !is_leaving).then(|| ahead - (room * room - aside * aside).sqrt())
}

impl Walker {
    /// Whether it is on its way against a heading.
    fn is_oncoming(&self, heading: DVec3) -> bool {
        /// The cosine of 120 degrees.
        const ONCOMING: f64 = -0.5;
        self.is_going() && self.heading.dot(heading) < ONCOMING
    }

    /// Of two that go the same way and each have the other ahead, as in a doorway, the older goes first.
    /// Those behind a jam step back now and then, or the one who gives way would have nowhere to go.
    pub fn has_right_of_way(&self, stuck: &Walker, heading: DVec3, stalled: u32) -> bool {
        let is_blocked_too = (stuck.centre - self.centre).dot(self.heading) > 0.0;
        let goes_first = if is_blocked_too {
            self.id < stuck.id
        } else {
            stalled % (PRESSING_TICKS * 2) >= PRESSING_TICKS
        };
        self.is_going() && !self.is_oncoming(heading) && goes_first
    }

    pub fn patience_with(&self, stuck: &Walker, heading: DVec3) -> u32 {
        if self.is_going() && !self.is_oncoming(heading) {
            return PATIENCE_IN_A_QUEUE;
        }
        match (self.is_going(), self.id < stuck.id) {
            (false, _) => PATIENCE_WITH_IDLE,
            (true, true) => PATIENCE_WITH_OLDER,
            (true, false) => PATIENCE_WITH_YOUNGER,
        }
    }

    pub fn as_obstacle(&self, stuck: &Walker, tick: u64) -> Obstacle {
        Obstacle {
            centre: self.centre,
            radius: self.agent.radius + stuck.agent.radius,
            until: tick + OBSTACLE_TICKS,
            who: Some(self.id),
        }
    }
}

/// The heading that just clears a character: on the left for a `side` of 1, and on the right for -1.
fn tangent(walker: &Walker, stance: &Stance, other: &Walker, side: f64) -> DVec3 {
    /// Just clear must not count as still in the way.
    const CLEAR: f64 = 1.01;
    let offset = (other.centre - stance.centre).reject_from_normalized(stance.up);
    let room = (walker.agent.radius + other.agent.radius) * PASSING_ROOM * CLEAR;
    let angle = (room / offset.length()).min(1.0).asin() * CLEAR;
    DQuat::from_axis_angle(stance.up, angle * side) * offset.normalize_or_zero()
}

impl Route {
    /// The heading that clears another character and those next to it. A walker keeps to one side for as
    /// long as it can, which takes it along a row. Head on, everyone keeps to the right.
    pub fn heading_round(
        &mut self,
        other: &Walker,
        walker: &Walker,
        stance: &Stance,
        heading: DVec3,
        others: &Bystanders,
        terrain: &mut Terrain,
    ) -> DVec3 {
        const HEAD_ON: f64 = 0.02;
        // The side that was chosen may since have come up against a wall, or be the other's choice too.
        let chooses_again = other.is_going() && self.stalled > PATIENCE_WITH_A_SIDE;
        if chooses_again || self.passing.is_none_or(|(id, _)| id != other.id) {
            let offset = (other.centre - stance.centre).reject_from_normalized(stance.up);
            let left = stance.up.cross(heading);
            let nearer = if offset.dot(left) < -HEAD_ON {
                1.0
            } else {
                -1.0
            };
            let kept = self
                .passing
                .map(|(_, side)| side)
                .filter(|&side| side != 0.0);
            let first = if chooses_again && other.is_oncoming(heading) {
                -1.0
            } else {
                kept.unwrap_or(nearer)
            };
            let room = walker.agent.radius + other.agent.radius;
            let has_room = |side: &f64| terrain.can_walk(stance, offset + left * (side * room));
            let side = [first, -first].into_iter().find(has_room);
            self.passing = Some((other.id, side.unwrap_or(0.0)));
        }
        let Some((_, side)) = self.passing.filter(|(_, side)| *side != 0.0) else {
            return heading;
        };
        let mut round = tangent(walker, stance, other, side);
        for _ in 1..MOST_IN_A_ROW {
            let next = others.in_the_way(walker, stance, round, walker.agent.radius);
            // Those who are on their way too will move, and are queued behind.
            match next.filter(|next| !next.is_going()) {
                Some(next) => round = tangent(walker, stance, next, side),
                None => break,
            }
        }
        round
    }
}
