//! The ghost's trail: where the undone input now leads, and where it lands or falls.

use std::ops::Range;
use std::time::Duration;

use bevy::platform::time::Instant;

use bevy::math::DVec3;
use bevy::prelude::*;

use super::frame::FrameSet;
use super::mode::Mode;
use super::style::{CHALK, CORAL, TEAL};
use super::timebar::Dragging;
use teacup_sim::simulation::Playthrough;
use teacup_world::tick::TICK_RATE;

/// In a level too heavy to play ahead in this time, the trail is cut short.
const PATIENCE: Duration = Duration::from_millis(400);
/// While time or a thing is being moved, a short trail keeps the frames coming. The whole one follows.
const HURRIED_PATIENCE: Duration = Duration::from_millis(10);
/// A thing that has been held still for this long is no longer being moved.
const REST: Duration = Duration::from_millis(200);
/// Metres above the feet, so that the trail is not lost in the ground.
const LIFT: f32 = 0.05;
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
    app.init_resource::<LastDraft>()
        .insert_gizmo_config(Trail, config)
        .add_systems(
            Update,
            (
                refresh.after(FrameSet::Ask).before(FrameSet::Blend),
                (draw, draw_runner.run_if(in_state(Mode::Editor))).in_set(FrameSet::Draw),
            ),
        );
}

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Trail;

/// The real time at which the editor last showed a new draft.
#[derive(Resource, Default)]
pub(super) struct LastDraft(pub Duration);

fn refresh(
    mut playthrough: NonSendMut<Playthrough>,
    dragging: Res<Dragging>,
    last_draft: Res<LastDraft>,
    time: Res<Time<Real>>,
    mut was_hurried: Local<bool>,
) {
    let is_drafting = playthrough.has_draft() && time.elapsed() < last_draft.0 + REST;
    let is_moving = playthrough.timeline().rewinding || dragging.0.is_some() || is_drafting;
    let patience = if is_moving {
        // Where frames are slow anyway, there is time for more of the trail.
        (time.delta() / 2).clamp(HURRIED_PATIENCE, PATIENCE)
    } else {
        PATIENCE
    };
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
    let lift = playthrough.game().player.up().as_vec3() * LIFT;
    let points: Vec<_> = ghost
        .path
        .iter()
        .map(|feet| feet.as_vec3() + lift)
        .collect();

    // A fall ends in a respawn, so the trail is drawn in separate stretches.
    let mut start = 0;
    for &fall in &ghost.falls {
        let stretch = start..(fall + 1).min(points.len());
        if stretch.is_empty() {
            continue;
        }
        start = stretch.end;
        draw_stretch(
            &mut gizmos,
            &points,
            stretch.clone(),
            last_landing(&ghost.landings, stretch),
        );
        let askew = Quat::from_euler(EulerRot::XYZ, 0.6, 0.0, 0.8);
        gizmos.cross(Isometry3d::new(points[start - 1], askew), 0.6, CORAL);
    }
    draw_stretch(&mut gizmos, &points, start..points.len(), usize::MAX);

    for &(tick, up) in &ghost.landings {
        let flat = Quat::from_rotation_arc(Vec3::Z, up.as_vec3());
        gizmos.circle(Isometry3d::new(points[tick], flat), 0.55, TEAL);
    }
}

/// A figure runs along the trail again and again, so that its timing can be seen.
fn draw_runner(
    mut gizmos: Gizmos<Trail>,
    playthrough: NonSend<Playthrough>,
    time: Res<Time<Real>>,
) {
    let Some(ghost) = playthrough.ghost().filter(|ghost| !ghost.path.is_empty()) else {
        return;
    };
    let seconds = time.elapsed_secs_f64() * playthrough.game().visuals.speed;
    let tick = (seconds * TICK_RATE) as usize % ghost.path.len();
    let player = &playthrough.game().player;
    let radius = player.radius() as f32;
    let middle = ghost.path[tick] + player.up() * player.height() / 2.0;
    let figure = Capsule3d::new(radius, (player.height() as f32 - 2.0 * radius).max(0.0));
    let place = Isometry3d::new(middle.as_vec3(), player.rotation().as_quat());
    gizmos
        .primitive_3d(&figure, place, CHALK.with_alpha(0.6))
        .resolution(8);
}

fn last_landing(landings: &[(usize, DVec3)], stretch: Range<usize>) -> usize {
    let landings = landings.iter().map(|&(tick, _)| tick);
    landings
        .filter(|tick| stretch.contains(tick))
        .max()
        .unwrap_or(stretch.start)
}

fn draw_stretch(
    gizmos: &mut Gizmos<Trail>,
    points: &[Vec3],
    stretch: Range<usize>,
    falls_from: usize,
) {
    let color = |tick: usize| if tick < falls_from { TEAL } else { CORAL };
    gizmos.linestrip_gradient(stretch.clone().map(|tick| (points[tick], color(tick))));
    for tick in stretch.step_by(BEAD_TICKS) {
        gizmos.sphere(points[tick], 0.04, color(tick)).resolution(6);
    }
}
