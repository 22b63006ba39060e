//! The camera that draws. It follows the simulation's, but takes up the mouse at the display's rate.

use bevy::camera::{Hdr, ScalingMode};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::ShadowFilteringMethod;
use bevy::light::cluster::ClusterConfig;
use bevy::math::{DQuat, DVec2, DVec3};
use bevy::post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter};
use bevy::prelude::*;

use super::blend::{self, FrameTime, Previous};
use crate::view::frame::FrameSet;
use crate::view::play::Inbox;
use crate::view::preferences::Screen;
use crate::view::quality::Quality;
use crate::view::status::ModStatus;
use teacup_sim::game::Game;
use teacup_sim::input::control::Axis;
use teacup_sim::input::devices::Change;
use teacup_sim::simulation::Playthrough;
use teacup_sim::visuals::Shot;
use teacup_world::camera::{OrbitCamera, STEEPEST, boom, orientation};

/// The near plane's corners stay within the 0.1 m that the eye keeps clear.
const NEAR_CORNER: f32 = 0.095;
/// Nearer than this many of the player's radii, the view is first person.
const FIRST_PERSON: f64 = 1.75;
/// Nothing is drawn past this many metres, even with no fog.
const FARTHEST: f32 = 100_000.0;
/// An orthographic view is this many of its heights deep. Its depth buffer is linear, so a fixed
/// depth would make the faces of a small scene fight.
const ORTHOGRAPHIC_DEPTH: f32 = 200.0;
/// A directed view that moves more metres than this in a tick has cut to another shot, and does not glide there.
const CUT: f64 = 3.0;
/// Only what is brighter than white blooms, and only a glow is.
const BLOOM: Bloom = Bloom {
    intensity: 0.5,
    prefilter: BloomPrefilter {
        threshold: 1.0,
        threshold_softness: 0.0,
    },
    composite_mode: BloomCompositeMode::Additive,
    ..Bloom::NATURAL
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Viewpoint>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                apply_quality.run_if(resource_changed::<Quality>),
                follow,
                direct,
                project,
            )
                .chain()
                .in_set(FrameSet::Blend)
                .after(blend::blend),
        )
        .configure_sets(Update, SteerLens.after(direct).before(project));
}

/// Systems in it may change the [`Viewpoint`] that the game has asked for.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::view) struct SteerLens;

/// Where this frame is seen from.
#[derive(Resource, Default)]
pub(in crate::view) struct Viewpoint {
    pub eye: DVec3,
    pub orientation: DQuat,
    pub target: DVec3,
    /// The vertical field of view, in radians.
    pub fov: f64,
    /// Of an orthographic view, in metres.
    pub height: Option<f64>,
    pub(super) shadows: ShadowRange,
    /// In first person the player's body is hidden.
    pub is_first_person: bool,
}

impl Viewpoint {
    /// To be called when the eye, the target or the height has been changed.
    pub fn fit_shadows(&mut self, quality: Quality) {
        self.shadows = ShadowRange::of(self.eye.distance(self.target), self.height, quality);
    }
}

/// The depths between which shadows are drawn, in metres from the eye, in rising order.
#[derive(Clone, Copy, Default)]
pub(super) struct ShadowRange {
    pub start: f32,
    pub sharp_until: f32,
    pub end: f32,
}

impl ShadowRange {
    /// It is fitted around the target, so that a distant or orthographic view has shadows too.
    fn of(depth: f64, height: Option<f64>, quality: Quality) -> Self {
        let is_high = quality == Quality::High;
        let depth = (depth as f32).min(FARTHEST);
        match height {
            Some(height) => {
                let height = (height as f32).clamp(0.1, FARTHEST);
                Self {
                    start: (depth - 1.5 * height).max(0.0),
                    sharp_until: depth + height,
                    end: depth + height * if is_high { 6.0 } else { 1.5 },
                }
            }
            None => {
                // In steps, so that zooming seldom moves the shadows' texels.
                let scale = (depth / 15.0).max(1.0).log2().ceil().exp2();
                Self {
                    start: 0.0,
                    sharp_until: 18.0 * scale,
                    end: scale * if is_high { 120.0 } else { 36.0 },
                }
            }
        }
    }
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        DebandDither::Disabled,
        DistanceFog::default(),
        ClusterConfig::Single,
    ));
}

fn apply_quality(
    mut commands: Commands,
    camera: Single<Entity, With<Camera3d>>,
    quality: Res<Quality>,
) {
    let mut camera = commands.entity(*camera);
    match *quality {
        Quality::High => camera.insert((Msaa::Sample4, ShadowFilteringMethod::Gaussian, BLOOM)),
        Quality::Low => camera
            .insert((Msaa::Off, ShadowFilteringMethod::Hardware2x2))
            .remove::<(Bloom, Hdr)>(),
    };
}

fn follow(
    mut viewpoint: ResMut<Viewpoint>,
    playthrough: NonSend<Playthrough>,
    moment: Res<FrameTime>,
    previous: Res<Previous>,
    inbox: Res<Inbox>,
    status: Res<ModStatus>,
    quality: Res<Quality>,
) {
    let game = playthrough.game();
    let mouse_look = if playthrough.playback.is_over() {
        status.mouse_look
    } else {
        DVec2::ZERO
    };
    let before = &previous.camera;
    let now = &game.camera;
    let share = moment.player_share;
    let angles = blended_angles(game, before, share, &inbox, mouse_look);
    let horizon = before.rig.horizon.slerp(now.rig.horizon, share);
    let orientation = orientation(horizon, angles.x, angles.y);
    let target = match now.settings.focus {
        Some(_) => before.rig.target.lerp(now.rig.target, share),
        None => {
            let old_offset = before.rig.target - previous.player.body.centre;
            let new_offset = now.rig.target - game.player.body.centre;
            moment.centre + old_offset.lerp(new_offset, share)
        }
    };
    let back = orientation * DVec3::Z;
    let (eye, length) = if now.settings.orthographic.is_some() {
        let length = now.settings.distance + now.settings.setback();
        (target + back * length, f64::INFINITY)
    } else {
        let length =
            |camera: &OrbitCamera| camera.rig.pulled_to.unwrap_or(camera.settings.distance);
        let wanted = length(before).lerp(length(now), share);
        boom(&game.level, moment.share, target, back, wanted)
    };
    *viewpoint = Viewpoint {
        eye,
        orientation,
        target,
        fov: now.settings.fov.to_radians(),
        height: now.settings.orthographic,
        shadows: ShadowRange::of(
            now.settings.distance + now.settings.setback(),
            now.settings.orthographic,
            *quality,
        ),
        is_first_person: length < FIRST_PERSON * game.player.radius()
            && now.settings.focus.is_none(),
    };
}

/// Blends in the view that a script directs, and shakes the result.
fn direct(
    mut viewpoint: ResMut<Viewpoint>,
    playthrough: NonSend<Playthrough>,
    moment: Res<FrameTime>,
    previous: Res<Previous>,
    screen: Res<Screen>,
) {
    let visuals = &playthrough.game().visuals;
    let (before, now) = (&previous.director, &visuals.director);
    let mut shot = Shot {
        eye: viewpoint.eye,
        target: viewpoint.target,
        up: viewpoint.orientation * DVec3::Y,
        orientation: viewpoint.orientation,
    };
    if let Some(wanted) = now.shot.or(before.shot) {
        let from = before
            .shot
            .filter(|from| from.eye.distance(wanted.eye) < CUT);
        let directed = from.unwrap_or(wanted).lerp(wanted, moment.share);
        let share = before.share().lerp(now.share(), moment.share);
        shot = shot.lerp(directed, share);
        viewpoint.is_first_person &= share == 0.0;
    }
    if !screen.steady {
        shot.eye += shot.orientation * visuals.shakes.offset(moment.time).extend(0.0);
    }
    viewpoint.eye = shot.eye;
    viewpoint.target = shot.target;
    viewpoint.orientation = shot.orientation;
}

/// The yaw and the pitch. What the mouse did in the last tick, and has done since, is shown whole,
/// and the rest is blended.
fn blended_angles(
    game: &Game,
    before: &OrbitCamera,
    share: f64,
    inbox: &Inbox,
    mouse_look: DVec2,
) -> DVec2 {
    let angles = |camera: &OrbitCamera| DVec2::new(camera.settings.yaw, camera.settings.pitch);
    let held = |angles: DVec2| angles.with_y(angles.y.clamp(-STEEPEST, STEEPEST));
    let sensitivity = mouse_look * game.camera.settings.sensitivity * DVec2::new(-1.0, 1.0);
    let movement = |change: &Change| match change {
        Change::Axis(Axis::Mouse, by) => *by,
        _ => DVec2::ZERO,
    };
    let waiting: DVec2 = inbox.0.iter().map(movement).sum();
    let start = held(angles(before) + game.actions.devices.axis(Axis::Mouse) * sensitivity);
    held(start.lerp(angles(&game.camera), share) + waiting * sensitivity)
}

pub(super) fn project(
    camera: Single<(&Camera, &mut Transform, &mut Projection)>,
    viewpoint: Res<Viewpoint>,
) {
    let (camera, mut transform, mut projection) = camera.into_inner();
    transform.translation = viewpoint.eye.as_vec3();
    transform.rotation = viewpoint.orientation.as_quat().normalize();
    let size = camera.logical_viewport_size().unwrap_or(Vec2::ONE);
    let size = size.max(Vec2::ONE);
    *projection = match viewpoint.height {
        Some(height) => Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::FixedVertical {
                viewport_height: height as f32,
            },
            far: viewpoint.shadows.end + height as f32 * ORTHOGRAPHIC_DEPTH,
            ..OrthographicProjection::default_3d()
        }),
        None => {
            let fov = viewpoint.fov as f32;
            let corner = Vec2::new(size.x / size.y, 1.0) * (fov / 2.0).tan();
            let near = NEAR_CORNER / corner.extend(1.0).length();
            Projection::Perspective(PerspectiveProjection {
                fov,
                near,
                near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -near),
                far: FARTHEST,
                ..default()
            })
        }
    };
    projection.update(size.x, size.y);
}
