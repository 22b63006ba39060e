//! The ghost's trail: where the undone input now leads, and where it lands or falls.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::Frame;
use super::style::{CORAL, TEAL};
use super::timebar::Dragging;
use crate::game::Game;
use crate::simulation::Playthrough;

/// In a level too heavy to play ahead in this time, the trail is cut short.
const PATIENCE: Duration = Duration::from_millis(400);
const BEAD_TICKS: usize = 6;

pub(super) fn plugin(app: &mut App) {
    let config = GizmoConfig {
        line: GizmoLineConfig {
            width: 5.0,
            joints: GizmoLineJoint::Round(4),
            ..default()
        },
        depth_bias: -0.01,
        ..default()
    };
    app.insert_gizmo_config(Trail, config).add_systems(
        Update,
        (refresh.in_set(Frame::Ask), draw.in_set(Frame::Draw)),
    );
}

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Trail;

fn refresh(
    mut playthrough: NonSendMut<Playthrough>,
    dragging: Res<Dragging>,
    mut was_hurried: Local<bool>,
) {
    // While time is being moved, a short trail keeps the frames coming. The whole one follows.
    let is_moving = playthrough.timeline().rewinding || dragging.0.is_some();
    let patience = if is_moving { PATIENCE / 40 } else { PATIENCE };
    if *was_hurried && !is_moving {
        playthrough.forget_ghost();
    }
    playthrough.refresh_ghost(Some(Instant::now() + patience));
    *was_hurried = is_moving;
}

fn draw(mut gizmos: Gizmos<Trail>, playthrough: NonSend<Playthrough>) {
    let Some(ghost) = playthrough.ghost() else {
        return;
    };
    let Game { player, .. } = &*playthrough.game();
    let lift = player.up().as_vec3() * 0.05;
    let at = |tick: usize| ghost.path[tick].as_vec3() + lift;
    let mut start = 0;
    for (end, falls) in ghost
        .falls
        .iter()
        .map(|&fall| (fall + 1, true))
        .chain([(ghost.path.len(), false)])
    {
        // The part after the last landing is the part that falls.
        let safe = ghost
            .landings
            .iter()
            .map(|&(tick, _)| tick)
            .filter(|tick| (start..end).contains(tick))
            .max()
            .unwrap_or(start);
        let color = |tick: usize| if falls && tick >= safe { CORAL } else { TEAL };
        gizmos.linestrip_gradient((start..end).map(|tick| (at(tick), color(tick))));
        for tick in (start..end).step_by(BEAD_TICKS) {
            gizmos.sphere(at(tick), 0.04, color(tick)).resolution(6);
        }
        if falls && end > start {
            gizmos.cross(
                Isometry3d::new(at(end - 1), Quat::from_euler(EulerRot::XYZ, 0.6, 0.0, 0.8)),
                0.6,
                CORAL,
            );
        }
        start = end.max(start);
    }
    for &(tick, up) in &ghost.landings {
        gizmos.circle(
            Isometry3d::new(at(tick), Quat::from_rotation_arc(Vec3::Z, up.as_vec3())),
            0.55,
            TEAL,
        );
    }
}
