//! How fast a walker may go, and still take the corners and stops of its path.

use glam::{DQuat, DVec3};

use super::turn::Turn;
use crate::route::ground::{Frame, Stance, heading_to};
use crate::route::obstacles::Obstacles;
use crate::route::plan::Path;
use crate::route::planner::Need;
use crate::route::walker::Walker;
use crate::tick::DT;

/// A corner this many radii away, plus a tick's walk, has been reached.
pub(super) const CORNER_RADII: f64 = 0.25;
/// How far a walker may swing wide at a corner, in radii.
const SWING_RADII: f64 = 0.3;
/// Both are this many times as tight on a path that has no room for error.
const CARE: f64 = 4.0;
/// Braking is planned at this share of the acceleration, which leaves some for steering.
const BRAKING_SHARE: f64 = 0.7;
/// A walker this near to a place where it is to stand stops steering.
pub(super) const IN_PLACE: f64 = 0.03;

/// The radius that corners are measured by. It is less on a bold path, and after getting stuck.
pub(super) fn leeway(walker: &Walker, path: &Path, obstacles: &Obstacles) -> f64 {
    let is_tight = path.is_bold || obstacles.has_snagged();
    walker.agent.radius / if is_tight { CARE } else { 1.0 }
}

impl Turn<'_, '_> {
    /// Whether nothing will call for another heading or speed within some ticks. `distance` is to the next corner.
    pub(super) fn is_far_from_a_change(&self, distance: f64, ticks: u32) -> bool {
        let Self {
            walker,
            stance,
            terrain,
            ..
        } = self;
        let walked = walker.speed * DT * f64::from(ticks);
        let braking = walker.stopping_distance(walker.speed) / BRAKING_SHARE;
        let keeps_its_up = !walker.agent.gravity_free || terrain.room_on_face(stance) > walked;
        distance > walked + braking + walker.agent.radius * CORNER_RADII
            && keeps_its_up
            && self.planner.need != Need::Urgent
            && walker.belt == DVec3::ZERO
            && terrain.frame(stance) == Frame::World
    }

    /// The speed from which the walker can still take each corner within its stopping distance.
    pub(super) fn speed_toward(&self, corner: &Stance, path: &Path, mut distance: f64) -> f64 {
        let walker = self.walker;
        let braking = walker.acceleration * BRAKING_SHARE;
        let top = walker.speed + walker.belt.length();
        let horizon = top * top / (2.0 * braking) + top * DT * 2.0;
        let swing = leeway(walker, path, self.obstacles) * SWING_RADII;
        let mut ahead = path.corners().iter().skip(1);
        let mut speed = top;
        let (mut from, mut to) = (self.stance, *corner);
        while distance < horizon {
            let after = ahead.next().filter(|after| !after.waits);
            let Some(after) = after.and_then(|after| self.terrain.stance(&after.spot)) else {
                return speed
                    .min((2.0 * braking * distance).sqrt())
                    .min(distance / DT / 2.0);
            };
            let gravity_free = walker.agent.gravity_free;
            let inward =
                DQuat::from_rotation_arc(from.up, to.up) * heading_to(&from, &to, gravity_free).0;
            let (outward, length) = heading_to(&to, &after, gravity_free);
            let turning = corner_speed(walker, swing, inward.dot(outward));
            speed = speed.min((turning * turning + 2.0 * braking * distance).sqrt());
            distance += length.max(IN_PLACE);
            (from, to) = (to, after);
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
