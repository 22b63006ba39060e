//! Getting on and off moving platforms.
//!
//! A search looks through the remembered moments for those at which another frame could be walked onto
//! from a spot. The walker then waits at that spot until it can be again.

use bevy_platform::collections::HashSet;
use glam::{DQuat, DVec3, I64Vec3};

use crate::level::Pose;
use crate::level::bounds::Bounds;
use crate::route::ground::{Frame, Spot, Stance, Terrain, Track, When, heading_to};

/// How far from where it waits, in radii, a walker looks for the other frame: when planning, and when
/// crossing. The second is longer because the place of waiting is moved back from the edge.
const PLANNED_REACH: f64 = 3.5;
const REACH: f64 = 5.5;
/// How far past the border of the other frame a crossing ends, in radii, if there is that much room.
const ONWARD: f64 = 2.0;
/// Moments at which two frames are this near to the same relative place, in metres, count as one.
const SAME_PLACE: f64 = 0.1;
/// Crossings that start this near to the same place of the other frame count as one.
const SAME_CROSSING: f64 = 1.5;
/// A crossing must stay open for this many moments, or there is no time to use it: half a second, or a
/// quarter for a bold agent.
const OPEN_MOMENTS: usize = 8;
const BOLD_OPEN_MOMENTS: usize = 4;
/// Seconds before and after it reaches the border at which a walker needs the crossing to be open.
const OPEN_BEFORE: f64 = 0.08;
const OPEN_AFTER: f64 = 0.12;
/// How many moments are passed over for one unit of work, and the most work for one spot.
const MOMENTS_TO_A_UNIT: usize = 2;
const MOST_WORK: usize = 20_000;

fn rounded(point: DVec3, unit: f64) -> I64Vec3 {
    (point / unit).round().as_i64vec3()
}

/// The other tracks that have come near to anywhere that a stance has been.
fn tracks_near<'a>(terrain: &Terrain<'a>, stance: &Stance) -> impl Iterator<Item = &'a Track> {
    let movers = terrain.scene.movers;
    let frame = terrain.frame(stance);
    let here = Bounds::around(stance.centre, DVec3::ZERO);
    let range = match frame {
        Frame::Mover(id) => movers.track(id).map_or(here, |track| track.swept),
        Frame::World => here,
    };
    let range = range.grown(terrain.agent.radius * PLANNED_REACH);
    let tracks = movers.tracks().iter();
    tracks.filter(move |track| Frame::Mover(track.id) != frame && track.swept.intersects(&range))
}

pub(super) fn may_cross(terrain: &Terrain, stance: &Stance) -> bool {
    if terrain.scene.movers.tracks().is_empty() {
        return false;
    }
    let is_by_the_rim = || terrain.room_on_face(stance) < terrain.agent.radius * PLANNED_REACH;
    (terrain.frame(stance) != Frame::World && is_by_the_rim())
        || tracks_near(terrain, stance).any(|track| track.is_walkable)
}

/// The spots of other frames that could be walked to from a stance at some remembered moment.
/// There are none if the stance is no safe place to wait.
pub(super) fn crossings(terrain: &mut Terrain, from: &Stance) -> Vec<Spot> {
    if terrain.is_risky(from) {
        return Vec::new();
    }
    let frame = terrain.frame(from);
    let reach = terrain.agent.radius * PLANNED_REACH;
    let outward = terrain.only(frame).toward_ledge(from, reach, 8);
    let mut dock = Dock {
        spot: terrain.spot(from),
        frame,
        outward: terrain.scene.frame_pose(frame).rotation.inverse() * outward,
        deadline: terrain.scene.work.get() + MOST_WORK,
        landings: Vec::new(),
    };
    let world = (frame != Frame::World).then_some(None);
    for track in world
        .into_iter()
        .chain(tracks_near(terrain, from).map(Some))
    {
        if dock.look_toward(terrain, from, track).is_none() {
            return Vec::new();
        }
    }
    dock.landings
}

/// A place of waiting that is being looked into.
struct Dock {
    spot: Spot,
    frame: Frame,
    /// The direction of the nearest rim, in the frame's axes, or zero.
    outward: DVec3,
    deadline: usize,
    landings: Vec<Spot>,
}

impl Dock {
    /// Adds the landings on a track, or else on the world. Gives `None` if that has struck this place.
    ///
    /// The first look at each moment is taken where the other frame is now, by moving the stance there.
    fn look_toward(
        &mut self,
        terrain: &Terrain,
        from: &Stance,
        track: Option<&Track>,
    ) -> Option<()> {
        let scene = terrain.scene;
        let reach = terrain.agent.radius * PLANNED_REACH;
        let other = track.map_or(Frame::World, |track| Frame::Mover(track.id));
        let [own_now, other_now] = [self.frame, other].map(|frame| scene.frame_pose(frame));
        let mut beyond = terrain.only(other);
        let mut seen = HashSet::new();
        let mut crossed = HashSet::new();
        for moment in scene.movers.moments() {
            if scene.work.get() > self.deadline {
                break;
            }
            scene.spend(usize::from(moment % MOMENTS_TO_A_UNIT == 0));
            let pose_then = |frame| match frame {
                Frame::Mover(id) => scene.movers.pose_then(id, moment),
                Frame::World => Some(Pose::IDENTITY),
            };
            let (Some(own_then), Some(other_then)) = (pose_then(self.frame), pose_then(other))
            else {
                continue;
            };
            let feet = own_then.to_world(own_now.to_local(from.point));
            let is_far = |track: &Track| {
                let range = track.radius + reach + terrain.agent.spine;
                other_then.to_world(track.centre).distance(feet) > range
            };
            let local = other_then.to_local(feet);
            if track.is_some_and(is_far)
                || !seen.insert(rounded(local * other_then.scale, SAME_PLACE))
            {
                continue;
            }
            let to_then = other_then.rotation * other_now.rotation.inverse();
            let turn = to_then.inverse() * own_then.rotation * own_now.rotation.inverse();
            let there = from.moved(other_now.to_world(local), turn);
            if beyond.is_struck(&there) {
                return None;
            }
            let key = rounded(local * other_now.scale, SAME_CROSSING);
            if crossed.contains(&key) {
                continue;
            }
            let Some(nearest) = beyond.toward_surface(there.centre, reach) else {
                continue;
            };
            for direction in [turn * own_now.rotation * self.outward, nearest] {
                let Some(heading) = flat(direction, &there) else {
                    continue;
                };
                let mut distances = [reach, reach / 2.0].into_iter();
                let is_likely = terrain.agent.gravity_free
                    || distances.any(|distance| beyond.has_landing(&there, heading * distance));
                if is_likely
                    && let Some(landing) =
                        self.cross_then(terrain, moment, to_then * heading, other)
                {
                    crossed.insert(key);
                    self.landings.push(landing);
                    break;
                }
            }
        }
        Some(())
    }

    fn cross_then(
        &self,
        terrain: &Terrain,
        moment: usize,
        heading: DVec3,
        other: Frame,
    ) -> Option<Spot> {
        let cross_at = |moment| {
            let mut then = terrain.at(When::Then(moment));
            let from = then.stance(&self.spot)?;
            let (landing, _) = cross(&mut then, &from, heading, other, PLANNED_REACH)?;
            Some(then.spot(&landing))
        };
        let count = if terrain.agent.is_bold {
            BOLD_OPEN_MOMENTS
        } else {
            OPEN_MOMENTS
        };
        let mut around = terrain.scene.movers.moments_around(moment, count);
        cross_at(moment).filter(|_| around.any(|other| cross_at(other).is_some()))
    }
}

/// A direction laid flat, unless it is nearly straight up or down.
fn flat(direction: DVec3, stance: &Stance) -> Option<DVec3> {
    let (heading, length) = direction
        .reject_from_normalized(stance.up)
        .normalize_and_length();
    (length > 0.1).then_some(heading)
}

/// Walks straight ahead onto another frame, if that is within `reach` radii, and a little way into it.
/// Gives the end, and the distance to the border.
fn cross(
    terrain: &mut Terrain,
    from: &Stance,
    heading: DVec3,
    onto: Frame,
    reach: f64,
) -> Option<(Stance, f64)> {
    let radius = terrain.agent.radius;
    let stride = radius / 2.0;
    let mut heading = flat(heading, from)?;
    let mut at = *from;
    let mut walked = 0.0;
    let mut border = None;
    while walked < border.map_or(reach * radius, |border| border + ONWARD * radius) {
        let Ok(step) = terrain.step(&at, heading * stride) else {
            break;
        };
        let is_over = terrain.frame(&step.stance) == onto;
        if border.is_some()
            && (!is_over || (terrain.is_risky(&step.stance) && !terrain.is_risky(&at)))
        {
            break;
        }
        heading = DQuat::from_rotation_arc(at.up, step.stance.up) * heading;
        at = step.stance;
        walked += stride;
        if is_over {
            border.get_or_insert(walked);
        }
    }
    border
        .filter(|_| !terrain.is_risky(&at))
        .map(|border| (at, border))
}

/// Where a waiting walker can land on the frame of `planned` if it sets off now, with a straight walk
/// from there to `planned`. `seconds_for` tells how long it takes to walk a distance from rest.
pub(crate) fn open_crossing(
    terrain: &mut Terrain,
    from: &Stance,
    planned: &Stance,
    seconds_for: impl Fn(f64) -> f64,
) -> Option<Spot> {
    let radius = terrain.agent.radius;
    let onto = terrain.frame(planned);
    let mut beyond = terrain.only(onto);
    let nearest = beyond.toward_surface(from.centre, radius * REACH)?;
    let (planned_heading, _) = heading_to(from, planned, terrain.agent.gravity_free);
    let outward = terrain
        .only(terrain.frame(from))
        .toward_ledge(from, radius * REACH / 2.0, 8);
    let spot = terrain.spot(from);
    let cross_in = |seconds: f64, heading: DVec3| {
        let mut ahead = terrain.at(When::Ahead(seconds.max(0.0)));
        let carried = ahead.stance(&spot)?;
        let (landing, border) = cross(&mut ahead, &carried, heading, onto, REACH)?;
        Some((ahead.spot(&landing), border))
    };
    [nearest, outward, planned_heading]
        .into_iter()
        .find_map(|heading| {
            // The border is usually one margin away.
            let (_, border) = cross_in(seconds_for(radius) - OPEN_BEFORE, heading)?;
            let (landing, _) = cross_in(seconds_for(border - radius / 2.0) + OPEN_AFTER, heading)?;
            let stance = beyond.stance(&landing)?;
            let longest = stance.centre.distance(planned.centre) * 2.0 + radius * REACH;
            beyond.line(&stance, planned, longest).map(|_| landing)
        })
}
