//! Choosing a walker's velocity, and holding it until the walker's next turn.

use glam::DVec3;

use super::avoid::{Passing, SWERVES, swerved};
use super::edges::{Ahead, what_lies_ahead};
use super::pace::{CORNER_RADII, IN_PLACE, leeway};
use super::stall::{PATIENCE, Stall};
use super::traffic::Traffic;
use super::turn::Turn;
use crate::character::Character;
use crate::level::{Id, Level};
use crate::route::goal::ARRIVED;
use crate::route::ground::{Stance, Terrain, heading_to};
use crate::route::obstacles::Obstacles;
use crate::route::plan::Path;
use crate::route::walker::Walker;
use crate::tick::DT;

/// A body has straightened up once it is within this cosine of its axis, about 8 degrees.
const STRAIGHT: f64 = 0.99;
/// The share of its speed at which a walker gives way, since it has not planned where it goes.
const GIVING_WAY_PACE: f64 = 0.7;

/// The flat velocity over the ground that a walker wants, and the ticks for which that holds.
pub(in crate::route) struct Course {
    pub velocity: DVec3,
    ticks: u32,
}

impl Course {
    pub const STAND: Self = Self::for_one_tick(DVec3::ZERO);

    const fn for_one_tick(velocity: DVec3) -> Self {
        Self { velocity, ticks: 1 }
    }
}

/// A course is held until this tick, as long as the body keeps to one ground and is not teleported.
#[derive(Clone, Copy)]
pub(in crate::route) struct Held {
    until: u64,
    ground: Id,
    warps: u32,
}

#[derive(Clone, Default)]
pub(in crate::route) struct Steering {
    /// The move that the walker last chose, and what that is good for.
    pub movement: DVec3,
    pub held: Option<Held>,
    /// The direction of the next corner at the last turn.
    pub heading: DVec3,
    /// Whether it had slowed for a drop when it was last on the ground.
    pub is_on_a_brink: bool,
    pub stall: Stall,
    pub traffic: Traffic,
    passing: Option<Passing>,
}

impl Steering {
    pub fn hold(&mut self, course: &Course, walker: &Walker, tick: u64) {
        self.movement = walker.intent_for(course.velocity);
        self.held = walker.stance.map(|stance| Held {
            until: tick + u64::from(course.ticks),
            ground: stance.ground,
            warps: walker.warps,
        });
    }

    pub fn holds_its_course(&self, character: &Character, level: &Level) -> bool {
        self.held.is_some_and(|held| {
            level.tick < held.until
                && character.ground() == Some(held.ground)
                && character.body.warps == held.warps
                && level.is_enabled(held.ground)
                && !level.is_moving(held.ground)
        })
    }

    /// How near to a corner the walker must be to have reached it.
    pub fn corner_range(&self, walker: &Walker, path: &Path, obstacles: &Obstacles) -> f64 {
        if self.traffic.giving_way.is_some() {
            // The corners that mark its retreat are still needed.
            return 0.0;
        }
        let range = leeway(walker, path, obstacles) * CORNER_RADII + walker.velocity.length() * DT;
        if self.passing.is_some() && self.stall.ticks > PATIENCE / 4 {
            // Someone may be standing on the corner.
            return range + walker.agent.radius * 2.0;
        }
        range
    }

    /// Whether the walker has settled at the end of its path, or is near it and gets no nearer.
    pub fn has_come_to(&self, end: &Stance, stance: &Stance) -> bool {
        let distance = end.centre.distance(stance.centre);
        let is_settled = distance < ARRIVED / 4.0 && stance.axis.dot(end.axis) > STRAIGHT;
        let gets_no_nearer = distance < ARRIVED && self.stall.ticks >= PATIENCE - 1;
        stance.is_upright_like(end) && (is_settled || gets_no_nearer)
    }

    /// After a step down or a jump, the walker keeps heading for its corner.
    pub fn in_the_air(&self, path: Option<&Path>, walker: &Walker, terrain: &Terrain) -> Course {
        let next = path.and_then(|path| path.corners().front());
        let corner = next.and_then(|next| terrain.stance(&next.spot));
        let offset = corner.map_or(DVec3::ZERO, |corner| corner.centre - walker.centre);
        let flat = offset.reject_from_normalized(walker.axis);
        let velocity = flat.clamp_length_max(1.0) * walker.speed;
        let fastest = if self.is_on_a_brink {
            walker.brink_speed()
        } else {
            f64::INFINITY
        };
        Course::for_one_tick(velocity.clamp_length_max(fastest))
    }

    /// The course of a walker that has to give way.
    pub fn give_way(&mut self, path: Option<&mut Path>, turn: &mut Turn) -> Option<Course> {
        let heading = self.traffic.give_way(path.as_deref(), turn)?;
        self.stall = Stall::default();
        self.passing = None;
        if heading == DVec3::ZERO {
            return Some(Course::STAND);
        }
        if let Some(path) = path {
            path.mark_retreat(&turn.stance, turn.terrain);
        }
        Some(self.with_care(heading, turn.walker.speed * GIVING_WAY_PACE, turn))
    }

    /// The course toward the next corner. On plain ground it holds for `most_ticks`, and elsewhere for one.
    pub fn toward(
        &mut self,
        corner: &Stance,
        path: &Path,
        may_arrive: bool,
        turn: &mut Turn,
        most_ticks: u32,
    ) -> Course {
        let (walker, stance) = (turn.walker, turn.stance);
        let (heading, distance) = heading_to(&stance, corner, walker.agent.gravity_free);
        if corner.centre.distance(stance.centre) < IN_PLACE && stance.is_upright_like(corner) {
            // At the goal, the count goes on, so that a body that cannot straighten up still arrives.
            self.stall.ticks = if may_arrive { self.stall.ticks + 1 } else { 0 };
            return Course::STAND;
        }
        self.heading = heading;
        let speed = turn.speed_toward(corner, path, distance);
        let blocker = turn.in_the_way(heading, distance);
        let is_held_up = self.stall.ticks > PATIENCE / 2
            && blocker.is_some_and(|other| !turn.is_in_a_pack_with(other));
        let detour = self.heading_past(blocker, is_held_up, turn);
        if walker.can_move() && !self.stall.makes_progress(corner, turn) {
            let blocker = blocker.or_else(|| turn.beside(detour));
            self.stall.note(heading, detour, blocker, path, turn);
            if let Some(other) = blocker.filter(|_| self.stall.ticks > PATIENCE / 2) {
                self.traffic.note_hold_up(other, heading, turn);
            }
        }
        if blocker.is_none() && self.stall.ticks > PATIENCE / 3 && turn.obstacles.has_snagged() {
            return self.feel_along(heading, turn);
        }
        let velocity = detour * speed;
        if most_ticks > 1
            && !is_held_up
            && turn.is_far_from_a_change(distance, most_ticks)
            && what_lies_ahead(walker, &stance, velocity, most_ticks, turn.terrain) == Ahead::Ground
        {
            if self.stall.ticks > 0 {
                self.stall.ticks += most_ticks - 1;
            }
            return Course {
                velocity,
                ticks: most_ticks,
            };
        }
        self.with_care(detour, speed, turn)
    }

    /// The heading that deals with whoever is in the way.
    fn heading_past(
        &mut self,
        blocker: Option<&Walker>,
        is_held_up: bool,
        turn: &mut Turn,
    ) -> DVec3 {
        let (heading, stalled) = (self.heading, self.stall.ticks);
        // One that goes round and gets no nearer would otherwise run in circles about its pack.
        let closes_up = |other| stalled > PATIENCE && turn.is_in_a_pack_with(other);
        match blocker {
            // Going round would only lead it round and round those who stand about its goal.
            Some(other) if turn.obstacles.is_hemmed_in() && other.may_be_asked => {
                turn.obstacles.asks = Some(other.id);
                self.passing = None;
                heading
            }
            Some(other) if is_held_up && other.goes_before(turn.walker, heading, stalled) => {
                -turn.offset_to(other).normalize_or_zero()
            }
            Some(other) if !turn.is_at_the_end(other) && !closes_up(other) => {
                let passing = turn.side_to_pass(other, heading, self.passing, stalled);
                self.passing = Some(passing);
                let round = passing.side.map(|side| turn.heading_round(other, side));
                round.unwrap_or(heading)
            }
            // Two can be wedged shoulder to shoulder in a door, with neither ahead of the other.
            None if stalled > PATIENCE
                && turn.beside(heading).is_some_and(|other| {
                    !turn.is_in_a_pack_with(other)
                        && other.goes_before(turn.walker, heading, stalled)
                }) =>
            {
                -heading
            }
            _ => {
                self.passing = None;
                heading
            }
        }
    }

    /// A search takes long steps, and can pass over a narrow strip that the body cannot. One that is stuck
    /// again creeps along the side of that, as it would slide along a wall.
    fn feel_along(&mut self, heading: DVec3, turn: &mut Turn) -> Course {
        let side = if turn.obstacles.all.len().is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        let (up, speed) = (turn.stance.up, turn.walker.brink_speed());
        let swerves = SWERVES[1..]
            .iter()
            .map(|degrees| swerved(heading, up, degrees * side));
        let mut courses = swerves.map(|heading| self.with_care(heading, speed, turn));
        courses
            .find(|course| course.velocity != DVec3::ZERO)
            .unwrap_or(Course::STAND)
    }

    /// A course for one tick, as slow as what lies ahead calls for.
    fn with_care(&mut self, heading: DVec3, speed: f64, turn: &mut Turn) -> Course {
        let walker = turn.walker;
        let ahead = what_lies_ahead(walker, &turn.stance, heading * speed, 1, turn.terrain);
        self.is_on_a_brink = matches!(ahead, Ahead::Brink | Ahead::Fall);
        let fastest = match ahead {
            Ahead::Ground => speed,
            Ahead::OtherFrame => walker.crossing_speed(),
            Ahead::Brink => walker.brink_speed(),
            Ahead::Fall => return Course::STAND,
        };
        Course::for_one_tick(heading * speed.min(fastest))
    }
}
