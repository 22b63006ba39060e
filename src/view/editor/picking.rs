//! What a point of the screen is on.

use bevy::math::{DVec2, DVec3};

use super::camera::{FreeCamera, Ray};
use teacup_sim::game::Game;
use teacup_world::character::PLAYER;
use teacup_world::level::solid::{Contact, RAY};
use teacup_world::level::{Id, Kind, Level};

/// In metres.
const REACH: f64 = 50_000.0;
/// Markers are shown within this many metres of the camera's pivot.
const MARKER_RANGE: f64 = 60.0;
const MOST_MARKERS: usize = 200;

/// The things that show no surface to click on, such as pivots, lamps and hidden zones, with their places.
pub(super) fn markers(level: &Level, camera: &FreeCamera) -> Vec<(Id, DVec3)> {
    let needs_one = |&id: &Id| {
        let thing = level.thing(id);
        thing.kind == Kind::Platform && !(thing.has_surface() && thing.visible && thing.enabled)
    };
    let placed = level
        .ids()
        .filter(needs_one)
        .map(|id| (id, level.pose_at(id, 1.0).position));
    let near = placed.filter(|(_, position)| position.distance(camera.pivot) < MARKER_RANGE);
    near.take(MOST_MARKERS).collect()
}

/// The thing or the player at a point, with where it is met. A marker counts within `reach` pixels.
pub(super) fn thing_at(
    game: &Game,
    camera: &FreeCamera,
    at: DVec2,
    reach: f64,
) -> Option<(Id, DVec3)> {
    let level = &game.level;
    let is_near = |&(_, position): &(Id, DVec3)| {
        camera
            .project(position)
            .is_some_and(|seen| seen.distance(at) < reach)
    };
    if let Some(marker) = markers(level, camera).into_iter().find(is_near) {
        return Some(marker);
    }
    let ray = camera.ray(at);
    let thing = level.cast(ray.origin, ray.at(REACH), RAY, false, |thing| thing.visible);
    let end = thing.map_or(ray.at(REACH), |hit| hit.point);
    let hit = game.crowd.cast(level, ray.origin, end, |_| true).or(thing);
    let depth = hit.map_or(REACH, |hit| hit.point.distance(ray.origin));
    // In first person the eye is inside the player, who is then met at once.
    let player = game.player.capsule().cast(ray.origin, ray.direction, depth);
    let player = player.filter(|&(depth, _)| depth > 0.0);
    player
        .map(|(depth, _)| (PLAYER, ray.at(depth)))
        .or(hit.map(|hit| (hit.id, hit.point)))
}

/// The first surface that something could stand on, other than that of `moved` and its children.
pub(super) fn surface(level: &Level, ray: Ray, moved: Option<Id>) -> Option<Contact> {
    level.cast_among(ray.origin, ray.at(REACH), RAY, false, |id, thing| {
        thing.solid && thing.visible && level.lineage(id).all(|link| Some(link) != moved)
    })
}
