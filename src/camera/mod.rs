//! The third-person camera. It is placed after the player has moved.

mod obstacles;

use bevy::math::{DQuat, DVec2, DVec3};
use bevy::prelude::*;

use crate::character::{Character, Player, upright};
use crate::level::Level;
use crate::tick::{DT, Tick, TickSet};

/// Degrees. At the pole itself, right and left would be undefined.
pub(crate) const STEEPEST: f64 = 89.0;
/// Metres for one unit of zoom.
const ZOOM_STEP: f64 = 0.5;
/// Degrees a second, just under the promised 360 so that rounding never passes it.
const HORIZON_SPEED: f64 = 359.0;
/// Shares of what is left that the horizon and a step's offset make up in a tick.
const HORIZON_EASING: f64 = 0.16;
const STEP_EASING: f64 = 0.14;

/// An orthographic picture starts at least this many of its heights before the target. Its lower edge
/// would otherwise start under the ground, at any pitch below about 45 degrees.
const ORTHOGRAPHIC_DEPTH: f64 = 2.0;

pub(crate) fn plugin(app: &mut App) {
    let follow =
        |mut camera: ResMut<OrbitCamera>, player: Res<Player>, mut level: ResMut<Level>| {
            level.refresh_index();
            camera.follow(&player, &level);
        };
    app.init_resource::<OrbitCamera>()
        .add_systems(Tick, follow.in_set(TickSet::Camera));
}

/// Metres, seconds and degrees. Looking and zooming change `yaw`, `pitch` and `distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraSettings {
    /// From the target, where nothing is in the way.
    pub distance: f64,
    /// The nearest that zoom goes. An obstacle may bring the camera nearer.
    pub min_distance: f64,
    /// The farthest that zoom goes.
    pub max_distance: f64,
    /// Above the horizon, held within ±89.
    pub pitch: f64,
    /// About up. A spawn sets it to the player's heading.
    pub yaw: f64,
    /// Of the target, above the feet.
    pub height: f64,
    /// A fixed point to look at in place of the player.
    pub focus: Option<DVec3>,
    /// The vertical field of view.
    pub fov: f64,
    /// Degrees per unit of look, across and up. Negative inverts.
    pub sensitivity: DVec2,
    /// How fast pan moves the target.
    pub pan_speed: f64,
    /// How far pan moves the target.
    pub pan_limit: f64,
    /// How fast it backs out once an obstacle is gone.
    pub return_speed: f64,
    /// Turn with the yaw of the platform underfoot.
    pub follow_spin: bool,
    /// Show the pointer and do not lock it.
    pub free_pointer: bool,
    /// The view's height, with no perspective. Obstacles do not move such a view.
    pub orthographic: Option<f64>,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            distance: 9.0,
            min_distance: 0.1,
            max_distance: 15.0,
            pitch: 30.0,
            yaw: 0.0,
            height: 1.4,
            focus: None,
            fov: 60.0,
            sensitivity: DVec2::splat(0.15),
            pan_speed: 1.8,
            pan_limit: 2.0,
            return_speed: 10.0,
            follow_spin: false,
            free_pointer: false,
            orthographic: None,
        }
    }
}

impl CameraSettings {
    /// How far behind the eye the picture starts. It is zero unless the view is orthographic.
    pub fn setback(&self) -> f64 {
        let depth = self.orthographic.unwrap_or(0.0) * ORTHOGRAPHIC_DEPTH;
        (depth - self.distance).max(0.0)
    }
}

/// A camera on a boom. It draws nothing: copy [`OrbitCamera::transform`] to a `Camera3d`.
#[derive(Resource, Clone, Default)]
pub struct OrbitCamera {
    /// How it follows.
    pub settings: CameraSettings,
    /// Turns the view right and up by this, times the sensitivity. The tick clears it.
    pub look: DVec2,
    /// Each unit is half a metre nearer. The tick clears it.
    pub zoom: f64,
    /// Moves the target right and up, at up to `pan_speed`. The tick clears it.
    pub pan: DVec2,
    pub(crate) rig: Rig,
}

/// All that a rewind restores, with the three settings that looking changes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rig {
    /// Its Y is the player's up. It is carried along as up turns and never worked out afresh, which
    /// is why there is no pole at which the view flips.
    frame: DQuat,
    /// Eases after `frame`.
    pub horizon: DQuat,
    panned: DVec2,
    /// What is left of the steps that the target has not followed yet.
    lag: f64,
    /// How much nearer than its distance an obstacle has it, if any.
    pub pulled_to: Option<f64>,
    pub target: DVec3,
    pub eye: DVec3,
    /// The player's count of spawns when last seen.
    spawns: u32,
}

impl OrbitCamera {
    /// Where the view is from, and the way it looks.
    pub fn transform(&self) -> Transform {
        let orientation = orientation(self.rig.horizon, self.settings.yaw, self.settings.pitch);
        Transform::from_translation(self.rig.eye.as_vec3()).with_rotation(orientation.as_quat())
    }

    /// Forward, flat against the player's up.
    pub fn heading(&self) -> DVec3 {
        orientation(self.rig.frame, self.settings.yaw, 0.0) * DVec3::NEG_Z
    }

    /// At right angles to the heading and the player's up.
    pub fn right(&self) -> DVec3 {
        orientation(self.rig.frame, self.settings.yaw, 0.0) * DVec3::X
    }

    /// The origin and unit direction of the line through a point of the view. The point's x runs right
    /// and its y up from the middle, in units of half the view's height.
    pub fn ray(&self, point: DVec2) -> (DVec3, DVec3) {
        let settings = &self.settings;
        let orientation = orientation(self.rig.horizon, settings.yaw, settings.pitch);
        if let Some(height) = settings.orthographic {
            let offset = (point * height / 2.0).extend(settings.setback());
            return (
                self.rig.eye + orientation * offset,
                orientation * DVec3::NEG_Z,
            );
        }
        let spread = (settings.fov.to_radians() / 2.0).tan();
        let direction = orientation * (point * spread).extend(-1.0);
        (self.rig.eye, direction.normalize())
    }

    /// Goes behind a player who has just spawned, unless it has already.
    pub(crate) fn catch_up(&mut self, player: &Character) -> bool {
        let spawned = self.rig.spawns != player.body.spawns;
        if spawned {
            let frame = upright(player.up());
            self.rig = Rig {
                frame,
                horizon: frame,
                spawns: player.body.spawns,
                ..default()
            };
            self.settings.yaw = player.settings.spawn_yaw;
        }
        spawned
    }

    /// Takes one tick, after the player has moved.
    pub(crate) fn follow(&mut self, player: &Character, level: &Level) {
        if !self.catch_up(player) {
            self.turn_with(player);
            self.rig.lag =
                (self.rig.lag + player.body.change.step).clamp(-0.6, 0.6) * (1.0 - STEP_EASING);
        }
        let (_, behind) = (self.rig.frame * self.rig.horizon.inverse()).to_axis_angle();
        let behind = behind.min(std::f64::consts::TAU - behind);
        let step = (behind * HORIZON_EASING + 1e-4).min((HORIZON_SPEED * DT).to_radians());
        self.rig.horizon = if behind <= step {
            self.rig.frame
        } else {
            self.rig
                .horizon
                .slerp(self.rig.frame, step / behind)
                .normalize()
        };
        self.look_around(player, level);
    }

    /// Takes up the last change of the player's up and of the ground's yaw.
    pub(crate) fn turn_with(&mut self, player: &Character) {
        let carried = player.body.change.tilt * self.rig.frame;
        let slip = (carried * DVec3::Y).cross(player.up());
        let level = if slip.length() < 0.1 {
            DQuat::from_scaled_axis(slip)
        } else {
            DQuat::from_rotation_arc(carried * DVec3::Y, player.up())
        };
        self.rig.frame = (level * carried).normalize();
        if self.settings.follow_spin {
            self.settings.yaw += player.body.change.spin.to_degrees();
        }
    }

    /// Takes one tick's look, zoom and pan. This goes on while the game is paused.
    pub(crate) fn look_around(&mut self, player: &Character, level: &Level) {
        let settings = &mut self.settings;
        let turn = std::mem::take(&mut self.look) * settings.sensitivity;
        settings.yaw -= turn.x;
        settings.pitch -= turn.y;
        settings.distance -= std::mem::take(&mut self.zoom) * ZOOM_STEP;
        let panned = self.rig.panned + std::mem::take(&mut self.pan) * settings.pan_speed * DT;
        self.rig.panned = panned
            .clamp_length_max(settings.pan_limit)
            .max(DVec2::new(f64::MIN, -settings.height.max(0.0)));
        self.rig.pulled_to = self
            .rig
            .pulled_to
            .map(|length| length + settings.return_speed * DT);
        self.place(player, level);
    }

    /// Works out the target and the eye, with no time passing.
    pub(crate) fn place(&mut self, player: &Character, level: &Level) {
        let settings = &mut self.settings;
        settings.pitch = settings.pitch.clamp(-STEEPEST, STEEPEST);
        settings.distance = settings
            .distance
            .min(settings.max_distance)
            .max(settings.min_distance);
        let (settings, rig) = (self.settings, self.rig);
        let pan = self.right() * rig.panned.x + player.up() * rig.panned.y;
        let above_feet = player.position() + player.up() * (settings.height - rig.lag);
        let back = orientation(rig.horizon, settings.yaw, settings.pitch) * DVec3::Z;
        if settings.orthographic.is_some() {
            self.rig.target = settings.focus.unwrap_or(above_feet) + pan;
            self.rig.eye = self.rig.target + back * settings.distance;
            self.rig.pulled_to = None;
            return;
        }
        let target = match settings.focus {
            Some(focus) => obstacles::reach(level, focus, focus + pan),
            None => {
                let [low, high] = player.spine();
                let rise = (settings.height - rig.lag - player.settings.radius)
                    .clamp(0.0, low.distance(high));
                obstacles::reach(level, low + player.up() * rise, above_feet + pan)
            }
        };
        let wanted = rig
            .pulled_to
            .map_or(settings.distance, |length| length.min(settings.distance));
        let (eye, length) = boom(level, 1.0, target, back, wanted);
        self.rig = Rig {
            target,
            eye,
            pulled_to: (length < settings.distance).then_some(length),
            ..rig
        };
    }
}

pub(crate) use self::obstacles::boom;

/// Looks along -Z, with +Y up.
pub(crate) fn orientation(frame: DQuat, yaw: f64, pitch: f64) -> DQuat {
    frame * DQuat::from_rotation_y(yaw.to_radians()) * DQuat::from_rotation_x(-pitch.to_radians())
}
