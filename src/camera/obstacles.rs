//! Keeping the target and the eye out of things.

use bevy::math::DVec3;

use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::solid::Solid;
use crate::level::{Level, Thing};

/// The eye keeps the promised 0.1 m from things, and a little more.
const EYE_RADIUS: f64 = 0.105;
/// The target keeps more room than the eye, so that the boom always starts clear.
const TARGET_RADIUS: f64 = 0.15;
const MOST_OBSTACLES: usize = 512;

fn blocks(thing: &Thing) -> bool {
    thing.solid && thing.blocks_camera
}

/// As far from `from` toward `to` as the target can go.
pub(super) fn reach(level: &Level, from: DVec3, to: DVec3) -> DVec3 {
    if from.distance(to) < 1e-9 {
        return to;
    }
    level
        .cast(from, to, TARGET_RADIUS, false, blocks)
        .map_or(to, |hit| from.move_towards(to, hit.gap))
}

/// The eye, as far as it can go along `back` up to `length`, and how far that is. Things are taken
/// at a `share` of the way through the tick, since the view asks this between ticks too.
pub(crate) fn boom(
    level: &Level,
    share: f64,
    target: DVec3,
    back: DVec3,
    length: f64,
) -> (DVec3, f64) {
    let _effort = Effort::of(effort::QUERY);
    let posed = |bounds: Bounds| -> Vec<Solid> {
        let near = level
            .near(bounds.grown(EYE_RADIUS * 2.0), MOST_OBSTACLES)
            .into_iter()
            .filter(|solid| blocks(solid.thing));
        near.map(|solid| Solid {
            pose: level.pose_at(solid.id, share),
            ..solid
        })
        .collect()
    };
    let obstacles = posed(Bounds::between(target, target + back * length));
    // A focus may be inside something, which then cannot be what hides it.
    let hits = obstacles
        .iter()
        .filter(|solid| !solid.holds(target))
        .filter_map(|solid| solid.first_hit(target, back, length, EYE_RADIUS));
    let length = hits.map(|hit| hit.gap).fold(length, f64::min);

    let deepest = |eye: DVec3| {
        let around = posed(Bounds::between(eye, eye));
        around
            .iter()
            .filter_map(|solid| solid.closest(eye, eye, EYE_RADIUS, -1e-4))
            .min_by(|a, b| a.gap.total_cmp(&b.gap))
    };
    let wanted = target + back * length;
    let mut eye = wanted;
    for _ in 0..8 {
        let Some(overlap) = deepest(eye) else {
            return (eye, length);
        };
        eye -= overlap.normal * overlap.gap;
    }
    // Between things that push it back and forth, it looks farther and farther afield.
    let ways = [
        back,
        DVec3::Y,
        DVec3::X,
        DVec3::NEG_X,
        DVec3::Z,
        DVec3::NEG_Z,
        DVec3::NEG_Y,
    ];
    let mut places =
        (0..24).flat_map(|ring| ways.map(|way| wanted + way * 0.1 * 1.4f64.powi(ring)));
    (
        places
            .find(|&place| deepest(place).is_none())
            .unwrap_or(wanted),
        length,
    )
}
