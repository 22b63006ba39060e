//! The player's body: a round little character with a teacup for a hat.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::blend::Moment;
use super::look::{Paint, Pattern, tag};
use super::meshes::Meshes;
use crate::character::Player;
use crate::game::Game;
use crate::simulation::Playthrough;
use crate::tick::DT;
use crate::view::frame::Frame;

/// Metres of ground for two steps.
const STRIDE: f32 = 2.3;
const CREAM: Srgba = Srgba::rgb(1.0, 0.95, 0.87);
const CORAL: Srgba = Srgba::rgb(0.95, 0.47, 0.40);
const TEAL: Srgba = Srgba::rgb(0.33, 0.70, 0.72);
const INK: Srgba = Srgba::rgb(0.22, 0.18, 0.28);
const BLUSH: Srgba = Srgba::rgb(1.0, 0.68, 0.68);
const TEA: Srgba = Srgba::rgb(0.66, 0.42, 0.26);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, animate.in_set(Frame::Draw));
}

/// The joints that move. A hand or a foot has its side: -1 or 1.
#[derive(Component, Clone, Copy)]
enum Joint {
    Root,
    Torso,
    Hand(f32),
    Foot(f32),
}

#[derive(Default)]
struct Gait {
    /// The simulation's time in the last frame, so that the pose holds while it is paused.
    time: f64,
    phase: f32,
    pace: f32,
    airborne: f32,
    /// Above zero after a landing.
    squash: f32,
    falling: f32,
}

fn spawn(
    mut commands: Commands,
    meshes: Res<Meshes>,
    mut assets: ResMut<Assets<Mesh>>,
    mut paint: Paint,
) {
    let material = paint.material(Pattern::Plain, 1.0);
    let part = |mesh: &Handle<Mesh>, color: Srgba, at: [f32; 3], size: [f32; 3]| {
        (
            Mesh3d(mesh.clone()),
            material.clone(),
            tag(color, Vec3::ONE),
            Transform::from_translation(at.into()).with_scale(size.into()),
        )
    };
    let (ball, disc) = (&meshes.sphere, &meshes.cylinder);
    let cup = assets.add(ConicalFrustum {
        radius_top: 0.5,
        radius_bottom: 0.33,
        height: 1.0,
    });
    let ring =
        assets.add(Mesh::from(Torus::new(0.3, 0.5)).rotated_by(Quat::from_rotation_x(TAU / 4.0)));
    let root = commands
        .spawn((Joint::Root, Transform::default(), Visibility::default()))
        .id();
    let torso = commands
        .spawn((
            Joint::Torso,
            Transform::default(),
            Visibility::default(),
            ChildOf(root),
        ))
        .id();
    let mut parts = vec![
        part(ball, CORAL, [0.0, 0.56, 0.0], [0.66, 0.8, 0.6]),
        part(ball, TEAL, [0.0, 0.88, 0.0], [0.58, 0.2, 0.56]),
        part(ball, TEAL, [0.08, 0.74, 0.28], [0.15, 0.3, 0.08]),
        part(ball, CREAM, [0.0, 1.21, 0.0], [0.8, 0.7, 0.74]),
        part(ball, INK, [0.0, 1.11, -0.345], [0.1, 0.05, 0.04]),
        part(disc, Srgba::WHITE, [0.0, 1.55, 0.0], [0.52, 0.035, 0.52]),
        part(&cup, TEAL, [0.0, 1.675, 0.0], [0.38, 0.22, 0.38]),
        part(disc, TEA, [0.0, 1.785, 0.0], [0.32, 0.01, 0.32]),
        part(&ring, TEAL, [0.21, 1.68, 0.0], [0.16, 0.16, 0.2]),
    ];
    for side in [-1.0, 1.0] {
        parts.push(part(
            ball,
            INK,
            [0.14 * side, 1.24, -0.335],
            [0.085, 0.13, 0.05],
        ));
        parts.push(part(
            ball,
            Srgba::WHITE,
            [0.14 * side - 0.012, 1.27, -0.355],
            [0.03, 0.035, 0.02],
        ));
        parts.push(part(
            ball,
            BLUSH,
            [0.245 * side, 1.13, -0.262],
            [0.12, 0.08, 0.07],
        ));
        commands.spawn((
            Joint::Hand(side),
            part(ball, CREAM, [0.0; 3], [0.19; 3]),
            ChildOf(torso),
        ));
        commands.spawn((
            Joint::Foot(side),
            part(ball, INK, [0.0; 3], [0.22, 0.17, 0.32]),
            ChildOf(root),
        ));
    }
    parts
        .into_iter()
        .for_each(|part| _ = commands.spawn((part, ChildOf(torso))));
}

impl Gait {
    fn advance(&mut self, player: &Player, time: f64) {
        let seconds = (time - std::mem::replace(&mut self.time, time)) as f32;
        let (is_standing, velocity) = (player.ground().is_some(), player.body.velocity);
        // The velocity is relative to the ground, so a rider stands still.
        let speed = if is_standing {
            velocity.length() as f32
        } else {
            0.0
        };
        let ease = |rate: f32| 1.0 - (-rate * seconds.abs()).exp();
        self.phase = (self.phase + speed.min(12.0) * seconds / STRIDE * TAU) % TAU;
        self.pace = self.pace.lerp((speed / 4.0).min(1.0), ease(14.0));
        self.airborne = self.airborne.lerp(f32::from(!is_standing), ease(18.0));
        self.squash = self.squash.lerp(0.0, ease(9.0));
        let falling = if is_standing {
            0.0
        } else {
            -velocity.dot(player.up()) as f32
        };
        if is_standing && seconds > 0.0 {
            self.squash = self.squash.max((self.falling / 22.0).min(0.35));
        }
        self.falling = falling;
    }
}

fn animate(
    mut joints: Query<(&Joint, &mut Transform, &mut Visibility)>,
    playthrough: NonSend<Playthrough>,
    moment: Res<Moment>,
    mut gait: Local<Gait>,
) {
    let Game { player, level, .. } = &*playthrough.game();
    gait.advance(player, level.time() + (moment.share - 1.0) * DT);
    let Gait {
        phase,
        pace,
        airborne,
        squash,
        falling,
        time,
    } = *gait;
    let (swing, lift) = (phase.sin() * pace, phase.cos() * pace);
    for (&joint, mut transform, mut visibility) in &mut joints {
        match joint {
            Joint::Root => {
                let (radius, height) = (
                    player.settings.radius,
                    player.settings.spine() + 2.0 * player.settings.radius,
                );
                let stretch = 1.0 - squash + airborne * (falling.abs() / 60.0).min(0.1);
                let width = radius as f32 / 0.4 / stretch.sqrt();
                *transform =
                    Transform::from_translation((moment.centre - moment.up * radius).as_vec3())
                        .looking_to(moment.forward.as_vec3(), moment.up.as_vec3())
                        .with_scale(Vec3::new(width, height as f32 / 1.8 * stretch, width));
                visibility.set_if_neq(if moment.is_first_person {
                    Visibility::Hidden
                } else {
                    Visibility::Inherited
                });
            }
            Joint::Torso => {
                transform.translation.y = lift.abs() * 0.05 + (time * 2.2).sin() as f32 * 0.008;
                transform.rotation =
                    Quat::from_euler(EulerRot::YXZ, swing * 0.1, pace * -0.12, swing * 0.04);
            }
            Joint::Hand(side) => {
                let raised = airborne * (0.4 + (falling / 30.0).clamp(-0.1, 0.25));
                transform.translation = Vec3::new(
                    side * (0.39 + airborne * 0.1),
                    0.56 + raised,
                    side * swing * 0.24,
                );
            }
            Joint::Foot(side) => {
                let (forward, up) = (
                    side * (swing * 0.32 + airborne * 0.13),
                    (side * lift).max(0.0) * 0.17 + airborne * (0.08 + side * 0.05),
                );
                transform.translation = Vec3::new(side * 0.15, 0.085 + up, -0.03 - forward);
                transform.rotation = Quat::from_rotation_x(forward * 1.6);
            }
        }
    }
}
