//! What is near the player, and the thing under the pointer.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::level::bounds::Bounds;
use crate::level::solid::{RAY, Solid};
use crate::level::{Id, Level};
use crate::simulation::Playthrough;
use crate::view::devices::PointerLock;
use crate::view::frame::Frame;
use crate::view::mode::Inspector;

/// Metres from the player within which things are drawn.
pub(super) const RANGE: f64 = 25.0;
const MOST_NEAR: usize = 200;
const REACH: f32 = 1000.0;

pub(super) fn plugin(app: &mut App) {
    let pick = pick.after(Frame::Blend).before(Frame::Draw);
    app.init_resource::<Picked>()
        .add_systems(Update, pick.run_if(in_state(Inspector::Open)));
}

#[derive(Resource, Default)]
pub(super) struct Picked(pub Option<Id>);

pub(super) fn near(level: &Level, centre: DVec3) -> Vec<Solid<'_>> {
    level.near(Bounds::around(centre, DVec3::splat(RANGE)), MOST_NEAR)
}

/// A locked pointer is in the middle of the screen.
fn pick(
    mut picked: ResMut<Picked>,
    playthrough: NonSend<Playthrough>,
    lock: Res<PointerLock>,
    camera: Single<(&Camera, &Transform)>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let (camera, &view) = *camera;
    let cursor = window.cursor_position().filter(|_| !lock.is_locked);
    let Ok(ray) = camera.viewport_to_world(&view.into(), cursor.unwrap_or(window.size() / 2.0))
    else {
        return;
    };
    let from = ray.origin.as_dvec3();
    let to = ray.get_point(REACH).as_dvec3();
    let game = playthrough.game();
    let hit = game
        .level
        .cast(from, to, RAY, false, |thing| thing.solid || thing.visible);
    picked.0 = hit.map(|hit| hit.id);
}
