//! The camera that draws. It follows the simulation's, but takes up the mouse at the display's rate.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::ShadowFilteringMethod;
use bevy::light::cluster::ClusterConfig;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::blend::{self, Moment, Previous};
use crate::camera::{OrbitCamera, STEEPEST, boom, orientation};
use crate::game::Game;
use crate::input::sources::{Axis, Change};
use crate::simulation::Playthrough;
use crate::view::frame::Frame;
use crate::view::play::Inbox;
use crate::view::quality::Quality;
use crate::view::status::ModStatus;

/// The near plane's corners stay within the 0.1 m that the eye keeps clear.
const NEAR_CORNER: f32 = 0.095;
const FIRST_PERSON: f64 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(
        Update,
        (follow, fit).in_set(Frame::Blend).after(blend::blend),
    );
}

fn spawn(mut commands: Commands, quality: Res<Quality>) {
    let msaa = if *quality == Quality::High {
        Msaa::Sample4
    } else {
        Msaa::Off
    };
    commands.spawn((
        Camera3d::default(),
        msaa,
        Tonemapping::None,
        DebandDither::Disabled,
        ShadowFilteringMethod::Gaussian,
        ClusterConfig::Single,
    ));
}

fn follow(
    mut transform: Single<&mut Transform, With<Camera3d>>,
    mut moment: ResMut<Moment>,
    playthrough: NonSend<Playthrough>,
    previous: Res<Previous>,
    inbox: Res<Inbox>,
    status: Res<ModStatus>,
) {
    let Game {
        camera,
        player,
        level,
        actions,
        ..
    } = &*playthrough.game();
    let (before, now, share) = (&previous.camera, camera, moment.player_share);
    let angles = |camera: &OrbitCamera| DVec2::new(camera.settings.yaw, camera.settings.pitch);
    // What the mouse did in the last tick, and has done since, is shown whole. The rest is blended.
    let sensitivity = if playthrough.playback.is_over() {
        status.mouse_look * now.settings.sensitivity * DVec2::new(-1.0, 1.0)
    } else {
        DVec2::ZERO
    };
    let waiting: DVec2 = inbox
        .0
        .iter()
        .filter_map(|change| {
            if let Change::Axis(Axis::Mouse, by) = change {
                Some(by)
            } else {
                None
            }
        })
        .sum();
    let mut start = angles(before) + actions.devices.axis(Axis::Mouse) * sensitivity;
    start.y = start.y.clamp(-STEEPEST, STEEPEST);
    let DVec2 { x: yaw, y: pitch } = start.lerp(angles(now), share) + waiting * sensitivity;
    let orientation = orientation(
        before.rig.horizon.slerp(now.rig.horizon, share),
        yaw,
        pitch.clamp(-STEEPEST, STEEPEST),
    );

    let target = match now.settings.focus {
        Some(_) => before.rig.target.lerp(now.rig.target, share),
        None => {
            moment.centre
                + (before.rig.target - previous.player.body.centre)
                    .lerp(now.rig.target - player.body.centre, share)
        }
    };
    let length = |camera: &OrbitCamera| camera.rig.pulled_to.unwrap_or(camera.settings.distance);
    let (eye, length) = boom(
        level,
        moment.share,
        target,
        orientation * bevy::math::DVec3::Z,
        length(before).lerp(length(now), share),
    );
    moment.is_first_person =
        length < FIRST_PERSON * player.settings.radius / 0.4 && now.settings.focus.is_none();
    **transform =
        Transform::from_translation(eye.as_vec3()).with_rotation(orientation.as_quat().normalize());
}

fn fit(mut projection: Single<&mut Projection, With<Camera3d>>, playthrough: NonSend<Playthrough>) {
    let Game { camera, .. } = &*playthrough.game();
    let Projection::Perspective(old) = &**projection else {
        return;
    };
    let fov = camera.settings.fov.to_radians() as f32;
    let near = NEAR_CORNER
        / (Vec2::new(old.aspect_ratio, 1.0) * (fov / 2.0).tan())
            .extend(1.0)
            .length();
    if (old.fov, old.near) != (fov, near) {
        let near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -near);
        **projection = Projection::Perspective(PerspectiveProjection {
            fov,
            near,
            near_clip_plane,
            far: 2000.0,
            ..old.clone()
        });
    }
}
