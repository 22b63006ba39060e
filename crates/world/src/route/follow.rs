//! Steering along a way. The character's own movement does the walking.
//!
//! 1. Drop the corners that have been passed, and head for the next.
//! 2. Slow down for sharp corners and for stops, and go round whoever is in the way.
//! 3. Brake instead, if the walker could otherwise no longer stop short of a fall.
//! 4. If it is getting nowhere, note the place as an obstacle and ask for another way (`stalls`).

use glam::{DQuat, DVec3};

use super::avoid::Bystanders;
use super::edges::{Ahead, what_lies_ahead};
use super::ground::{Frame, Stance, Terrain, heading_to};
use super::stalls::PATIENCE;
use super::state::{Need, Purpose, Route, Status};
use super::walker::Walker;
use crate::tick::DT;

/// A corner this many radii away, plus a tick's walk, has been reached.
const CORNER_RADII: f64 = 0.25;
/// How far a walker may swing wide at a corner, in radii.
const SWING_RADII: f64 = 0.3;
/// Both are this many times as tight on a way that has no room for error.
const CARE: f64 = 4.0;
/// Braking is planned at this share of the acceleration, which leaves some for steering.
const BRAKING_SHARE: f64 = 0.7;
/// A walker this near to a place where it is to stand stops steering.
const IN_PLACE: f64 = 0.03;

/// The flat velocity over the ground that a walker wants, and the ticks for which that holds.
pub(super) struct Course {
    pub velocity: DVec3,
    pub ticks: u32,
}

impl Course {
    const STAND: Self = Self::for_one_tick(DVec3::ZERO);

    const fn for_one_tick(velocity: DVec3) -> Self {
        Self { velocity, ticks: 1 }
    }
}

impl Route {
    /// The walker's course. On plain ground it holds for `most_ticks`, and elsewhere for one.
    pub fn follow(
        &mut self,
        walker: &Walker,
        terrain: &mut Terrain,
        others: &Bystanders,
        most_ticks: u32,
    ) -> Course {
        let Some(stance) = walker.stance else {
            return Course::for_one_tick(self.steer_in_the_air(walker, terrain));
        };
        self.is_on_a_brink = false;
        self.walk_meanwhile(&stance, terrain);
        let corner = self.next_corner(walker, &stance, terrain);
        self.status = self.status_on_the_ground(&stance, corner, terrain);
        let Some(corner) = corner.filter(|_| !self.is_held && self.status != Status::Arrived)
        else {
            return Course::STAND;
        };
        let (heading, distance) = heading_to(&stance, &corner, walker.agent.gravity_free);
        if corner.centre.distance(stance.centre) < IN_PLACE && stance.is_upright_like(&corner) {
            // At the goal, the count goes on, so that a body that cannot straighten up still arrives.
            let is_settling = self.status == Status::Walking && self.purpose == Purpose::Goal;
            self.stalled = if is_settling { self.stalled + 1 } else { 0 };
            return Course::STAND;
        }
        self.heading = heading;
        let speed = self.speed_toward(walker, &stance, &corner, distance, terrain);
        let blocker = others.in_the_way(walker, &stance, heading, distance);
        let is_held_up = self.stalled > PATIENCE / 2
            && blocker.is_some_and(|other| !self.is_in_a_pack_with(other, walker, &stance));
        let heading = match blocker {
            Some(other) if is_held_up && other.has_right_of_way(walker, heading, self.stalled) => {
                let away = (stance.centre - other.centre).reject_from_normalized(stance.up);
                away.normalize_or_zero()
            }
            Some(other)
                if !self.is_at_the_end(other, walker, terrain)
                    && !self.closes_up_behind(other, walker, &stance) =>
            {
                self.heading_round(other, walker, &stance, heading, others, terrain)
            }
            _ => {
                self.passing = None;
                heading
            }
        };
        if walker.can_move() && !self.makes_progress(walker, &stance, &corner, terrain) {
            let blocker = blocker.or_else(|| others.beside(walker, &stance, heading));
            self.note_stall(walker, &stance, heading, blocker, terrain);
        }
        let velocity = heading * speed;
        if most_ticks > 1
            && !is_held_up
            && self.is_far_from_a_turn(walker, &stance, distance, most_ticks, terrain)
            && what_lies_ahead(walker, &stance, velocity, most_ticks, terrain) == Ahead::Ground
        {
            if self.stalled > 0 {
                self.stalled += most_ticks - 1;
            }
            return Course {
                velocity,
                ticks: most_ticks,
            };
        }
        match what_lies_ahead(walker, &stance, velocity, 1, terrain) {
            Ahead::Ground => Course::for_one_tick(velocity),
            Ahead::OtherFrame => Course::for_one_tick(heading * speed.min(walker.crossing_speed())),
            Ahead::Brink => {
                self.is_on_a_brink = true;
                Course::for_one_tick(heading * speed.min(walker.brink_speed()))
            }
            Ahead::Fall => {
                self.is_on_a_brink = true;
                self.due.check = 0;
                Course::STAND
            }
        }
    }

    /// Whether nothing will call for another heading or speed within some ticks. `distance` is to the next corner.
    fn is_far_from_a_turn(
        &self,
        walker: &Walker,
        stance: &Stance,
        distance: f64,
        ticks: u32,
        terrain: &Terrain,
    ) -> bool {
        let walked = walker.speed * DT * f64::from(ticks);
        let braking = walker.stopping_distance(walker.speed) / BRAKING_SHARE;
        let keeps_its_up = !walker.agent.gravity_free || terrain.room_on_face(stance) > walked;
        distance > walked + braking + walker.agent.radius * CORNER_RADII
            && keeps_its_up
            && self.need != Need::Urgent
            && walker.belt == DVec3::ZERO
            && terrain.frame(stance) == Frame::World
    }

    /// After a step down or a jump, the walker keeps heading for its corner.
    fn steer_in_the_air(&mut self, walker: &Walker, terrain: &Terrain) -> DVec3 {
        self.due.look = 0;
        self.due.check = 0;
        let next = self.way.as_ref().and_then(|way| way.corners().front());
        let corner = next.and_then(|next| terrain.stance(&next.spot));
        let offset = corner.map_or(DVec3::ZERO, |corner| corner.centre - walker.centre);
        let flat = offset.reject_from_normalized(walker.axis);
        let velocity = flat.clamp_length_max(1.0) * walker.speed;
        if self.is_on_a_brink {
            velocity.clamp_length_max(walker.brink_speed())
        } else {
            velocity
        }
    }

    /// The radius that corners are measured by. It is less on a bold way, and after getting stuck.
    fn leeway(&self, walker: &Walker) -> f64 {
        let is_bold = self.way.as_ref().is_some_and(|way| way.is_bold);
        let has_stuck = self.obstacles.iter().any(|obstacle| obstacle.who.is_none());
        walker.agent.radius / if is_bold || has_stuck { CARE } else { 1.0 }
    }

    /// Drops the corners that have been reached, and gives the next. If its ground is gone, so is the way.
    fn next_corner(
        &mut self,
        walker: &Walker,
        stance: &Stance,
        terrain: &Terrain,
    ) -> Option<Stance> {
        if self
            .boarding
            .is_some_and(|frame| frame == terrain.frame(stance) && !terrain.is_risky(stance))
        {
            // From on board there may be a better way on than the one that was planned from the shore.
            self.boarding = None;
            self.want(Need::Urgent);
        }
        let leeway = self.leeway(walker);
        let way = self.way.as_mut()?;
        let mut range = leeway * CORNER_RADII + walker.velocity.length() * DT;
        if self.passing.is_some() && self.stalled > PATIENCE / 4 {
            // Someone may be standing on the corner.
            range += walker.agent.radius * 2.0;
        }
        while let Some(corner) = terrain.stance(&way.corners().front()?.spot) {
            let goes_on = way.corners().get(1).is_some_and(|after| !after.waits);
            let is_reached =
                corner.centre.distance(stance.centre) <= range && stance.is_upright_like(&corner);
            if !(goes_on && is_reached) {
                return Some(corner);
            }
            way.corners_mut().pop_front();
            self.stalled = 0;
        }
        self.start_over();
        None
    }

    /// The speed from which the walker can still take each corner within its stopping distance.
    fn speed_toward(
        &self,
        walker: &Walker,
        stance: &Stance,
        corner: &Stance,
        distance: f64,
        terrain: &Terrain,
    ) -> f64 {
        let braking = walker.acceleration * BRAKING_SHARE;
        let top = walker.speed + walker.belt.length();
        let horizon = top * top / (2.0 * braking) + top * DT * 2.0;
        let mut ahead = self.way.iter().flat_map(|way| way.corners().iter().skip(1));
        let mut speed = top;
        let mut distance = distance;
        let mut leg = (*stance, *corner);
        while distance < horizon {
            let (from, to) = leg;
            let after = ahead.next().filter(|after| !after.waits);
            let Some(after) = after.and_then(|after| terrain.stance(&after.spot)) else {
                return speed
                    .min((2.0 * braking * distance).sqrt())
                    .min(distance / DT / 2.0);
            };
            let gravity_free = walker.agent.gravity_free;
            let inward =
                DQuat::from_rotation_arc(from.up, to.up) * heading_to(&from, &to, gravity_free).0;
            let (outward, length) = heading_to(&to, &after, gravity_free);
            let turning = corner_speed(
                walker,
                self.leeway(walker) * SWING_RADII,
                inward.dot(outward),
            );
            speed = speed.min((turning * turning + 2.0 * braking * distance).sqrt());
            distance += length.max(IN_PLACE);
            leg = (to, after);
        }
        speed
    }
}

/// The speed at which a turn by an angle with this cosine swings no wider than `swing` metres.
fn corner_speed(walker: &Walker, swing: f64, cosine: f64) -> f64 {
    let cosine = cosine.clamp(-1.0, 1.0);
    let sideways = (1.0 - cosine.max(0.0).powi(2)).sqrt();
    let half_sine = ((1.0 - cosine) / 2.0).sqrt();
    (swing * walker.acceleration / (sideways * half_sine).max(f64::EPSILON)).sqrt()
}
