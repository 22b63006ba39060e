//! What the inspector draws in the world.

use bevy::color::palettes::css::{
    CRIMSON, DARK_CYAN, DARK_ORANGE, DARK_VIOLET, FOREST_GREEN, GOLDENROD, MAGENTA, MIDNIGHT_BLUE,
    ROYAL_BLUE,
};
use bevy::math::DVec3;
use bevy::prelude::*;

use super::edges::edges;
use super::paths::{POINTS, Paths};
use super::pick::{self, Picked};
use crate::view::frame::FrameSet;
use crate::view::mode::Inspector;
use crate::view::scene::FrameTime;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_world::character::{Character, PLAYER};
use teacup_world::level::Level;
use teacup_world::level::joint::Freedom;

/// A velocity's arrow is as long as the way covered in this many seconds.
const ARROW_SECONDS: f32 = 0.4;
/// Metres a second below which there is no arrow, whose direction would only tremble.
const AT_REST: f32 = 0.01;

pub(super) fn plugin(app: &mut App) {
    let biased = |depth_bias| GizmoConfig {
        depth_bias,
        ..default()
    };
    let draw = (
        draw_things,
        draw_paths,
        draw_characters,
        draw_ways,
        draw_joints,
        draw_boom,
    );
    app.insert_gizmo_config(Through, biased(-1.0))
        .insert_gizmo_config(Outline, biased(-0.002))
        .add_systems(
            Update,
            draw.in_set(FrameSet::Draw)
                .run_if(in_state(Inspector::Open)),
        );
}

/// Lines that show through everything.
#[derive(Default, Reflect, GizmoConfigGroup)]
struct Through;

/// Lines that lie on a surface.
#[derive(Default, Reflect, GizmoConfigGroup)]
struct Outline;

fn draw_things(
    mut gizmos: Gizmos<Outline>,
    playthrough: NonSend<Playthrough>,
    picked: Res<Picked>,
    moment: Res<FrameTime>,
) {
    let level = &playthrough.game().level;
    for solid in pick::near(level, moment.centre) {
        let pose = level.pose_at(solid.id, moment.share);
        let stretch = solid.thing.shape.stretch(solid.thing.size);
        let color = if picked.thing == Some(solid.id) {
            CRIMSON
        } else if solid.thing.solid {
            MIDNIGHT_BLUE.with_alpha(0.45)
        } else {
            FOREST_GREEN.with_alpha(0.45)
        };
        let to_world = |point: Vec3| pose.to_world(point.as_dvec3() * stretch).as_vec3();
        for strip in edges(&solid.thing.shape) {
            gizmos.linestrip(strip.into_iter().map(to_world), color);
        }
    }
}

fn draw_paths(mut gizmos: Gizmos<Through>, paths: Res<Paths>) {
    let fading = |(step, point): (usize, &DVec3)| {
        let alpha = 1.0 - 0.8 * step as f32 / POINTS as f32;
        (point.as_vec3(), DARK_VIOLET.with_alpha(alpha))
    };
    for path in &paths.0 {
        gizmos.linestrip_gradient(path.iter().enumerate().map(fading));
    }
}

fn draw_characters(
    mut gizmos: Gizmos<Through>,
    playthrough: NonSend<Playthrough>,
    picked: Res<Picked>,
    moment: Res<FrameTime>,
) {
    let game = playthrough.game();
    let Game { level, player, .. } = game;
    let unpicked = MIDNIGHT_BLUE.with_alpha(0.4);
    draw_body(&mut gizmos, player, moment.centre, moment.up, unpicked);
    draw_ground(&mut gizmos, player, level, moment.share);
    for (id, character) in pick::characters_near(game) {
        let color = if picked.thing == Some(id) {
            CRIMSON
        } else {
            unpicked
        };
        let feet = level.pose_at(id, moment.share).position;
        let centre = feet + character.up() * character.radius();
        draw_body(&mut gizmos, character, centre, character.up(), color);
        draw_ground(&mut gizmos, character, level, moment.share);
    }
}

/// The capsule, the ground probe and the velocity. `centre` is the lower sphere's.
fn draw_body(
    gizmos: &mut Gizmos<Through>,
    character: &Character,
    centre: DVec3,
    up: DVec3,
    color: Srgba,
) {
    let centre = centre.as_vec3();
    let up = up.as_vec3();
    let radius = character.radius() as f32;
    let spine = (character.height() as f32 - 2.0 * radius).max(0.0);
    let middle = centre + up * spine / 2.0;
    let upright = Quat::from_rotation_arc(Vec3::Y, up);
    gizmos.primitive_3d(
        &Capsule3d::new(radius, spine),
        Isometry3d::new(middle, upright),
        color,
    );
    // The probe is drawn a little thin, so that it can be told from the capsule.
    gizmos.sphere(
        centre - up * character.probe_reach() as f32,
        radius * 0.975,
        FOREST_GREEN,
    );
    let velocity = character.velocity().as_vec3();
    if velocity.length() > AT_REST {
        gizmos
            .arrow(middle, middle + velocity * ARROW_SECONDS, DARK_ORANGE)
            .with_tip_length(0.25);
    }
}

/// The anchor and the ground's normal there.
fn draw_ground(gizmos: &mut Gizmos<Through>, character: &Character, level: &Level, share: f64) {
    let Some(anchor) = character
        .body
        .ground
        .filter(|anchor| level.is_live(anchor.id))
    else {
        return;
    };
    let pose = level.pose_at(anchor.id, share);
    let point = anchor.point(&pose).as_vec3();
    let tip = point + anchor.normal(&pose).as_vec3() * 2.4;
    gizmos.cross(point, 0.25, CRIMSON);
    gizmos.arrow(point, tip, FOREST_GREEN).with_tip_length(0.2);
}

/// What is left of each walker's way. A leg that it must wait for has another colour.
fn draw_ways(mut gizmos: Gizmos<Through>, playthrough: NonSend<Playthrough>) {
    let game = playthrough.game();
    let player: &Character = &game.player;
    for (id, walker) in pick::characters_near(game).chain([(PLAYER, player)]) {
        for leg in game.routes.legs(id, walker.position(), &game.level) {
            let color = if leg.waits { GOLDENROD } else { DARK_CYAN };
            gizmos.line(leg.from.as_vec3(), leg.to.as_vec3(), color);
            gizmos.sphere(leg.to.as_vec3(), 0.06, color).resolution(6);
        }
    }
}

/// A ball at each joint, a line to each thing that it holds, and the axis of a hinge or a slider.
fn draw_joints(
    mut gizmos: Gizmos<Through>,
    playthrough: NonSend<Playthrough>,
    picked: Res<Picked>,
    moment: Res<FrameTime>,
) {
    let level = &playthrough.game().level;
    for placed in pick::joints_near(level, moment.centre, moment.share) {
        let color = if picked.thing == Some(placed.id) {
            CRIMSON
        } else {
            MAGENTA
        };
        let at = placed.on_b.position.as_vec3();
        let middle = |id| level.pose_at(id, moment.share).position.as_vec3();
        gizmos.sphere(at, 0.1, color).resolution(12);
        gizmos.linestrip(
            [at, placed.on_a.position.as_vec3(), middle(placed.joint.a)],
            color,
        );
        if let Some(b) = placed.joint.b {
            gizmos.line(at, middle(b), color.with_alpha(0.4));
        }
        let axis = (placed.on_b.rotation * DVec3::X).as_vec3();
        let [low, high] = match placed.joint.freedom {
            Freedom::Slider(Some(limits)) => limits,
            Freedom::Slider(None) | Freedom::Hinge(_) => [-0.75, 0.75],
            Freedom::Fixed | Freedom::Ball | Freedom::Rope(_) => continue,
        };
        gizmos
            .arrow(at + axis * low, at + axis * high, color)
            .with_tip_length(0.15);
    }
}

fn draw_boom(mut gizmos: Gizmos<Through>, playthrough: NonSend<Playthrough>) {
    let camera = &playthrough.game().camera;
    let target = camera.rig.target.as_vec3();
    // Seen from its own end the boom is a point, so it is drawn to a little below the eye.
    let end = target.lerp(camera.rig.eye.as_vec3(), 0.8) + camera.transform().down() * 0.25;
    gizmos.sphere(target, 0.08, ROYAL_BLUE);
    gizmos.line(target, end, ROYAL_BLUE);
}
