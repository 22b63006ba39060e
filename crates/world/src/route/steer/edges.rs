//! The last guard against a fall: whatever its path says, a walker keeps room to stop.

use glam::DVec3;

use crate::route::ground::{Stance, Stop, Terrain, When};
use crate::route::walker::Walker;
use crate::tick::DT;

/// On ice, a fall that is more than this many radii off is left to the path to avoid.
const FARTHEST: f64 = 30.0;
/// Moving ground must still be there after this many times the time that it takes to get to it.
const TIME_TO_SPARE: f64 = 1.5;
const LONGEST_FORESIGHT: f64 = 0.5;
/// About the time that a body takes to fall a step.
const HOP_SECONDS: f64 = 0.25;

/// Where a walker would come to rest.
#[derive(PartialEq, Eq)]
pub(super) enum Ahead {
    Ground,
    OtherFrame,
    /// The feet may leave the ground for a moment, and at speed that would carry the body far down.
    Brink,
    Fall,
}

/// Where a walker comes to rest if it asks for a velocity for some ticks, and brakes after that.
pub(super) fn what_lies_ahead(
    walker: &Walker,
    stance: &Stance,
    wanted: DVec3,
    ticks: u32,
    terrain: &mut Terrain,
) -> Ahead {
    let radius = walker.agent.radius;
    let now = (walker.velocity + walker.belt).reject_from_normalized(stance.up);
    let held = DT * f64::from(ticks);
    let next = now.move_towards(wanted, walker.acceleration * held);
    let (heading, speed) = next.normalize_and_length();
    let walked = speed * (held + DT / 2.0);
    let distance = (walked + walker.stopping_distance(speed)).min(radius * FARTHEST);
    if speed == 0.0 || walker.agent.gravity_free || terrain.room_on_face(stance) > distance {
        return Ahead::Ground;
    }
    // A body that is out on a rim must be let to take a step long enough to come in.
    let distance = distance.max(radius / 4.0);
    if !terrain.has_other_frame_near(stance, distance + radius * 2.0) {
        // Floor all the way is quick to tell. Only a lack of it calls for taking the steps.
        let probes = (distance / radius).ceil();
        let mut offsets =
            (1..=probes as usize).map(|probe| heading * (distance * probe as f64 / probes));
        let is_safe = offsets.all(|offset| terrain.has_gentle_floor(stance, offset))
            || terrain.walk(stance, heading, distance) != Err(Stop::Drop);
        if !is_safe {
            return Ahead::Fall;
        }
        let distance = distance.max(radius);
        let landing = heading * (distance + speed * HOP_SECONDS);
        let is_a_brink = terrain.falls_away(stance, landing)
            && terrain.may_lose_footing(stance, heading, distance);
        return if is_a_brink {
            Ahead::Brink
        } else {
            Ahead::Ground
        };
    }
    let seconds = distance / speed.max(walker.crossing_speed()) * TIME_TO_SPARE;
    let mut later = terrain.at(When::Ahead(seconds.min(LONGEST_FORESIGHT)));
    let carried = later.stance(&terrain.spot(stance));
    if carried.is_some_and(|carried| later.walk(&carried, heading, distance) == Err(Stop::Drop)) {
        return Ahead::Fall;
    }
    match terrain.walk(stance, heading, distance) {
        Err(Stop::Drop) => Ahead::Fall,
        Ok(end) if terrain.frame(&end) == terrain.frame(stance) && !terrain.is_risky(&end) => {
            Ahead::Ground
        }
        _ => Ahead::OtherFrame,
    }
}
