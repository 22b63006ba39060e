//! Keeping the target and the eye out of things.

use glam::DVec3;

use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::solid::{Contact, Solid};
use crate::level::{Level, Thing};

/// The eye keeps the promised 0.1 m from things, and a little more.
const EYE_RADIUS: f64 = 0.105;
/// The target keeps more room than the eye, so that the boom always starts clear.
const TARGET_RADIUS: f64 = 0.15;
/// In a heap of more things than this, only the nearest block the camera.
const MOST_OBSTACLES: usize = 512;
/// A way shorter than this has no direction to cast along.
const SHORTEST_CAST: f64 = 1e-9;
/// The eye overlaps a thing only if it is deeper than this, so that rounding does not make it tremble.
const SHALLOWEST_OVERLAP: f64 = 1e-4;
/// An eye that is still inside something after this many pushes is being pushed back and forth.
const MOST_PUSHES: usize = 8;
/// It then looks for room at this distance first.
const FIRST_RING: f64 = 0.1;
/// Each ring of places is this much farther than the last.
const RING_GROWTH: f64 = 1.4;
/// That many rings reach 230 m.
const RINGS: i32 = 24;

fn blocks(thing: &Thing) -> bool {
    thing.solid && thing.blocks_camera
}

/// As far from `from` toward `to` as the target can go.
pub(super) fn reach(level: &Level, from: DVec3, to: DVec3) -> DVec3 {
    if from.distance(to) < SHORTEST_CAST {
        return to;
    }
    let hit = level.cast(from, to, TARGET_RADIUS, false, blocks);
    hit.map_or(to, |hit| from.move_towards(to, hit.gap))
}

/// The eye, as far as it can go along `back` up to `length`, and how far that is. Things are taken
/// at a `share` of the way through the tick, since the view asks this between ticks too.
pub fn boom(level: &Level, share: f64, target: DVec3, back: DVec3, length: f64) -> (DVec3, f64) {
    let _effort = Effort::of(effort::QUERY);
    let way = Bounds::between(target, target + back * length);
    // A focus may be inside something, which then cannot be what hides it.
    let length = obstacles(level, share, way)
        .filter(|solid| !solid.holds(target))
        .filter_map(|solid| solid.first_hit(target, back, length, EYE_RADIUS))
        .map(|hit| hit.gap)
        .fold(length, f64::min);
    (
        clear_eye(level, share, target + back * length, back),
        length,
    )
}

fn obstacles(level: &Level, share: f64, bounds: Bounds) -> impl Iterator<Item = Solid<'_>> {
    let near = level.near(bounds.grown(EYE_RADIUS * 2.0), MOST_OBSTACLES);
    let blocking = near.into_iter().filter(|solid| blocks(solid.thing));
    blocking.map(move |solid| Solid {
        pose: level.pose_at(solid.id, share),
        ..solid
    })
}

fn deepest_overlap(level: &Level, share: f64, eye: DVec3) -> Option<Contact> {
    obstacles(level, share, Bounds::between(eye, eye))
        .filter_map(|solid| solid.closest(eye, eye, EYE_RADIUS, -SHALLOWEST_OVERLAP))
        .min_by(|a, b| a.gap.total_cmp(&b.gap))
}

/// A place near `wanted` where the eye is inside nothing.
fn clear_eye(level: &Level, share: f64, wanted: DVec3, back: DVec3) -> DVec3 {
    let mut eye = wanted;
    for _ in 0..MOST_PUSHES {
        let Some(overlap) = deepest_overlap(level, share, eye) else {
            return eye;
        };
        eye -= overlap.normal * overlap.gap;
    }
    let ways = [
        back,
        DVec3::Y,
        DVec3::X,
        DVec3::NEG_X,
        DVec3::Z,
        DVec3::NEG_Z,
        DVec3::NEG_Y,
    ];
    let ring = |ring: i32| ways.map(|way| wanted + way * FIRST_RING * RING_GROWTH.powi(ring));
    let mut places = (0..RINGS).flat_map(ring);
    let clear = places.find(|&place| deepest_overlap(level, share, place).is_none());
    clear.unwrap_or(wanted)
}
