//! Steering along a way. The character's own movement does the walking.
//!
//! 1. Drop the corners that have been passed, and head for the next.
//! 2. Slow down for sharp corners and for stops, and go round whoever is in the way.
//! 3. Brake instead, if the walker could otherwise no longer stop short of a fall.
//! 4. If it is getting nowhere, note the place as an obstacle and ask for another way.

use bevy::math::{DQuat, DVec3};

use super::avoid::Bystanders;
use super::edges::{Ahead, what_lies_ahead};
use super::ground::{Frame, Obstacle, Stance, Terrain, heading_to};
use super::state::{ARRIVED, Need, Pin, Purpose, Route, Status};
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
/// A body has straightened up once it is within this cosine of its axis, about 8 degrees.
const STRAIGHT: f64 = 0.99;
/// Ticks with no progress after which a walker is stuck.
const PATIENCE: u32 = 30;
/// Ticks for which a place that it got stuck at is kept out of, and how many such places are kept.
const OBSTACLE_TICKS: u64 = 1200;
const MOST_OBSTACLES: usize = 16;
/// A platform is waited for until it has been still for this many ticks.
const STILL_TICKS: u64 = 900;
/// With no way, a walker counts as waiting until a platform that is new to it has had time to come back from
/// the farthest that it has gone, and this many ticks more. It is new for so long.
const STRAYED_TICKS: u64 = 180;
const NEW_TICKS: u64 = 1800;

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

    fn status_on_the_ground(
        &mut self,
        stance: &Stance,
        next: Option<Stance>,
        terrain: &Terrain,
    ) -> Status {
        let tick = terrain.scene.level.tick;
        let movers = terrain.scene.movers;
        if self.is_stranded() {
            let is_promising = movers.tracks().iter().any(|track| {
                let is_near = self
                    .watch
                    .is_some_and(|watch| watch.region.intersects(&track.swept));
                let is_new = tick < track.seen_at + NEW_TICKS
                    && tick < track.strayed_at + STRAYED_TICKS + (track.strayed_at - track.seen_at);
                track.is_walkable && !track.is_foreseen && is_near && is_new
            });
            return if is_promising {
                Status::Waiting
            } else {
                Status::Blocked
            };
        }
        let Some(way) = &self.way else {
            return Status::Walking;
        };
        let distance = next.map_or(f64::INFINITY, |next| next.centre.distance(stance.centre));
        if let Some((dock, landing)) = way
            .next_crossing()
            .filter(|_| distance < terrain.agent.radius)
        {
            let mut tracks = [dock, landing]
                .into_iter()
                .filter_map(|spot| terrain.track_of(&spot));
            let may_come = tracks.any(|track| tick < track.moved_at + STILL_TICKS);
            return if may_come {
                Status::Waiting
            } else {
                Status::Blocked
            };
        }
        let is_settled = |end: Stance| {
            distance < ARRIVED / 4.0
                && stance.is_upright_like(&end)
                && stance.axis.dot(end.axis) > STRAIGHT
        };
        let gets_no_nearer = |end: Stance| {
            distance < ARRIVED && stance.is_upright_like(&end) && self.stalled >= PATIENCE - 1
        };
        let is_there = next.is_some_and(|end| is_settled(end) || gets_no_nearer(end));
        let is_at_the_end = is_there && way.corners().len() == 1 && !way.is_rough();
        if is_at_the_end && self.is_outdated {
            self.want(Need::Urgent);
        } else if is_at_the_end && self.purpose == Purpose::Goal && !self.is_moved_on() {
            return Status::Arrived;
        }
        if self.is_held {
            Status::Waiting
        } else {
            Status::Walking
        }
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

    /// Whether another character is on the goal, where it is walked up to and not round.
    fn is_at_the_end(&self, other: &Walker, walker: &Walker, terrain: &Terrain) -> bool {
        let range = other.agent.radius + walker.agent.radius;
        let end = self
            .target
            .and_then(|target| target.spot.point_in(terrain.scene.level));
        [Some(self.goal), end]
            .into_iter()
            .flatten()
            .any(|end| end.distance(other.feet()) < range)
    }

    /// Whether going round has brought the walker no nearer in a pack that has one goal. It would
    /// otherwise run in circles about the pack.
    fn closes_up_behind(&self, other: &Walker, walker: &Walker, stance: &Stance) -> bool {
        self.stalled > PATIENCE && self.is_in_a_pack_with(other, walker, stance)
    }

    /// Whether the walker has moved on, to nearer its corner than ever or toward a new one.
    fn makes_progress(
        &mut self,
        walker: &Walker,
        stance: &Stance,
        corner: &Stance,
        terrain: &Terrain,
    ) -> bool {
        let level = terrain.scene.level;
        let seconds = f64::from(PATIENCE) * DT;
        let expected = (walker.speed * seconds).min(walker.acceleration * seconds * seconds / 2.0);
        let enough = (expected / 4.0).min(walker.agent.radius);
        let last = self.progress.and_then(|pin| pin.point(level));
        let has_moved_on = last.is_none_or(|last| {
            last.distance(stance.centre) > enough
                && last.distance(corner.centre) > stance.centre.distance(corner.centre)
        });
        if has_moved_on {
            self.progress = Some(Pin::new(level, stance.ground, stance.centre));
            self.stalled = 0;
        }
        has_moved_on
    }

    fn note_stall(
        &mut self,
        walker: &Walker,
        stance: &Stance,
        heading: DVec3,
        blocker: Option<&Walker>,
        terrain: &mut Terrain,
    ) {
        let level = terrain.scene.level;
        self.stalled += 1;
        let corners_left = self.way.as_ref().map_or(0, |way| way.corners().len());
        let is_queueing =
            |other: &Walker| corners_left == 1 && self.is_in_a_pack_with(other, walker, stance);
        let patience = match blocker {
            Some(other) if self.is_at_the_end(other, walker, terrain) || is_queueing(other) => {
                u32::MAX
            }
            Some(other) => other.patience_with(walker, self.heading),
            None => PATIENCE,
        };
        // A walker that others have jostled off its way may be up against a wall, which no waiting will move.
        let is_jostled = patience != u32::MAX && (PATIENCE..patience).contains(&self.stalled);
        if is_jostled
            && !self.is_stranded()
            && !terrain.can_walk(stance, self.heading * walker.agent.radius)
        {
            self.want(Need::Urgent);
        }
        if self.stalled < patience || self.is_stranded() || self.need == Need::Urgent {
            return;
        }
        let obstacle = match blocker {
            Some(other) => other.as_obstacle(walker, level.tick),
            None => {
                // Each time that it is stuck at about the same place, more of the place is given up.
                let radius = walker.agent.radius;
                let is_here = |old: &&Obstacle| {
                    old.centre.distance(stance.centre) < old.radius + radius * 2.0
                };
                let times = self.obstacles.iter().filter(is_here).count().min(3);
                let radius = radius * (0.7 + 0.25 * times as f64);
                Obstacle {
                    centre: stance.centre + stance.incline(heading) * radius,
                    radius,
                    until: level.tick + OBSTACLE_TICKS,
                    who: None,
                }
            }
        };
        self.stalled = 0;
        let kept = self.obstacles.iter().copied().take(MOST_OBSTACLES - 1);
        self.obstacles = [obstacle].into_iter().chain(kept).collect();
        self.want(Need::Urgent);
    }

    /// Whether another has the same goal, and the walker is near enough to be one of a pack around it.
    fn is_in_a_pack_with(&self, other: &Walker, walker: &Walker, stance: &Stance) -> bool {
        const PACK_RADIUS: f64 = 8.0;
        let range = other.agent.radius + walker.agent.radius;
        let has_the_same_goal = other
            .going_to
            .is_some_and(|goal| goal.distance(self.goal) < range);
        has_the_same_goal && self.goal.distance(stance.point) < PACK_RADIUS
    }
}

/// The speed at which a turn by an angle with this cosine swings no wider than `swing` metres.
fn corner_speed(walker: &Walker, swing: f64, cosine: f64) -> f64 {
    let cosine = cosine.clamp(-1.0, 1.0);
    let sideways = (1.0 - cosine.max(0.0).powi(2)).sqrt();
    let half_sine = ((1.0 - cosine) / 2.0).sqrt();
    (swing * walker.acceleration / (sideways * half_sine).max(f64::EPSILON)).sqrt()
}
