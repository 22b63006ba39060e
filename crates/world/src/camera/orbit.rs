//! The camera's boom, and how it turns with a character.

use std::f64::consts::TAU;

#[cfg(feature = "bevy")]
use bevy_transform::components::Transform;
use glam::{DQuat, DVec2, DVec3};

use super::obstacles::{boom, reach};
use super::settings::CameraSettings;
use crate::character::{Character, twist, upright};
use crate::level::Level;
use crate::tick::{DT, TICK_RATE};

/// Degrees. At the pole itself, right and left would be undefined.
pub const STEEPEST: f64 = 89.0;
/// Metres for one unit of zoom.
const ZOOM_STEP: f64 = 0.5;
/// Degrees a second, just under the promised 360 so that rounding never passes it.
const HORIZON_SPEED: f64 = 359.0;
/// The share of what is left that the horizon makes up in a sixtieth of a second.
const HORIZON_EASING: f64 = 0.16;
/// Easing never arrives, so the horizon turns this many radians more on each tick.
const LEAST_HORIZON_TURN: f64 = 1e-4;
/// The share of a step's offset that the target makes up in a sixtieth of a second.
const STEP_EASING: f64 = 0.14;
/// On fast stairs the target falls no farther behind than this, so the character stays in view.
const MOST_LAG: f64 = 0.6;
/// Under this sine, the cross product of two ups is as good as the rotation between them.
const SMALL_SLIP: f64 = 0.1;

/// A camera on a boom. It draws nothing: copy [`OrbitCamera::transform`] to a `Camera3d`.
#[derive(Clone, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::resource::Resource))]
pub struct OrbitCamera {
    /// How it follows.
    pub settings: CameraSettings,
    /// Turns the view right and up by this, times the sensitivity. The tick clears it.
    pub look: DVec2,
    /// Each unit is half a metre nearer. The tick clears it.
    pub zoom: f64,
    /// Moves the target right and up, at up to `pan_speed`. The tick clears it.
    pub pan: DVec2,
    pub rig: Rig,
}

/// Where the camera is. A rewind restores this, and also the yaw, the pitch and the distance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rig {
    /// Its Y is the player's up. It is carried along as up turns and never worked out afresh, which
    /// is why there is no pole at which the view flips.
    frame: DQuat,
    /// Eases after `frame`.
    pub horizon: DQuat,
    panned: DVec2,
    /// What is left of the steps that the target has not followed yet.
    lag: f64,
    /// The boom's length, while an obstacle has made it shorter than the camera's distance.
    pub pulled_to: Option<f64>,
    pub target: DVec3,
    pub eye: DVec3,
    /// The player's count of spawns when last seen.
    spawns: u32,
}

impl OrbitCamera {
    /// Where the view is from, and the way it looks.
    #[cfg(feature = "bevy")]
    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.rig.eye.as_vec3()).with_rotation(self.rotation().as_quat())
    }

    /// The way that the view looks.
    pub fn rotation(&self) -> DQuat {
        orientation(self.rig.horizon, self.settings.yaw, self.settings.pitch)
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
        self.ray_from(self.rig.eye, self.rotation(), point)
    }

    /// The same, for this camera's lens put at another eye and turned another way.
    pub fn ray_from(&self, eye: DVec3, orientation: DQuat, point: DVec2) -> (DVec3, DVec3) {
        let settings = &self.settings;
        if let Some(height) = settings.orthographic {
            let offset = (point * height / 2.0).extend(settings.setback());
            return (eye + orientation * offset, orientation * DVec3::NEG_Z);
        }
        let spread = (settings.fov.to_radians() / 2.0).tan();
        let direction = orientation * (point * spread).extend(-1.0);
        (eye, direction.normalize())
    }

    /// Goes behind a character who has just spawned, unless it has already. Says whether it did.
    pub fn catch_up(&mut self, character: &Character) -> bool {
        let has_spawned = self.rig.spawns != character.body.spawns;
        if has_spawned {
            let frame = upright(character.up());
            self.rig = Rig {
                frame,
                horizon: frame,
                spawns: character.body.spawns,
                ..Default::default()
            };
            self.settings.yaw = character.settings.spawn_yaw;
        }
        has_spawned
    }

    /// Makes the yaw count from where it does at a spawn, with no change to the view. A walk round a planet
    /// turns the direction that it counts from.
    pub fn realign_yaw(&mut self) {
        let rig = &mut self.rig;
        let turned = upright(rig.frame * DVec3::Y).inverse() * rig.frame;
        let angle = twist(turned, DVec3::Y);
        let back = DQuat::from_rotation_y(-angle);
        rig.frame *= back;
        rig.horizon *= back;
        self.settings.yaw += angle.to_degrees();
    }

    /// Takes one tick, after the character has moved.
    pub fn follow(&mut self, character: &Character, level: &Level) {
        self.follow_for(character, level, DT);
    }

    /// Takes a tick of `dt` seconds.
    pub fn follow_for(&mut self, character: &Character, level: &Level, dt: f64) {
        if !self.catch_up(character) {
            self.turn_with(character);
            let lag = (self.rig.lag + character.body.change.step).clamp(-MOST_LAG, MOST_LAG);
            self.rig.lag = lag * (1.0 - eased_share(STEP_EASING, dt));
        }
        self.ease_horizon(dt);
        self.take_input(dt);
        self.place(character, level);
    }

    fn ease_horizon(&mut self, dt: f64) {
        let rig = &mut self.rig;
        let (_, angle) = (rig.frame * rig.horizon.inverse()).to_axis_angle();
        let behind = angle.min(TAU - angle);
        let eased = behind * eased_share(HORIZON_EASING, dt) + LEAST_HORIZON_TURN;
        let step = eased.min((HORIZON_SPEED * dt).to_radians());
        rig.horizon = if behind <= step {
            rig.frame
        } else {
            rig.horizon.slerp(rig.frame, step / behind).normalize()
        };
    }

    /// Takes up the last change of the character's up and of the ground's yaw.
    pub fn turn_with(&mut self, character: &Character) {
        // An orthographic view of a fixed point is a picture of the level, and stays as it is.
        if self.settings.orthographic.is_some() && self.settings.focus.is_some() {
            return;
        }
        let carried = character.body.change.tilt * self.rig.frame;
        let slip = (carried * DVec3::Y).cross(character.up());
        let correction = if slip.length() < SMALL_SLIP {
            DQuat::from_scaled_axis(slip)
        } else {
            DQuat::from_rotation_arc(carried * DVec3::Y, character.up())
        };
        self.rig.frame = (correction * carried).normalize();
        if self.settings.follow_spin {
            self.settings.yaw += character.body.change.spin.to_degrees();
        }
    }

    /// Takes one tick's look, zoom and pan. This goes on while the game is paused.
    pub fn look_around(&mut self, character: &Character, level: &Level) {
        self.take_input(DT);
        self.place(character, level);
    }

    fn take_input(&mut self, dt: f64) {
        let settings = &mut self.settings;
        let turn = std::mem::take(&mut self.look) * settings.sensitivity;
        settings.yaw -= turn.x;
        settings.pitch -= turn.y;
        settings.distance -= std::mem::take(&mut self.zoom) * ZOOM_STEP;
        let panned = self.rig.panned + std::mem::take(&mut self.pan) * settings.pan_speed * dt;
        let at_the_feet = DVec2::new(f64::MIN, -settings.height.max(0.0));
        self.rig.panned = panned.clamp_length_max(settings.pan_limit).max(at_the_feet);
        if let Some(length) = &mut self.rig.pulled_to {
            *length += settings.return_speed * dt;
        }
    }

    /// Works out the target and the eye, with no time passing.
    pub fn place(&mut self, character: &Character, level: &Level) {
        let settings = &mut self.settings;
        settings.pitch = settings.pitch.clamp(-STEEPEST, STEEPEST);
        settings.distance = settings
            .distance
            .min(settings.max_distance)
            .max(settings.min_distance);
        let distance = settings.distance;
        let back = orientation(self.rig.horizon, settings.yaw, settings.pitch) * DVec3::Z;
        let (start, wanted_target) = self.way_to_target(character);
        let rig = &mut self.rig;
        if self.settings.orthographic.is_some() {
            rig.target = wanted_target;
            rig.eye = rig.target + back * distance;
            rig.pulled_to = None;
            return;
        }
        rig.target = reach(level, start, wanted_target);
        let wanted_length = rig
            .pulled_to
            .map_or(distance, |length| length.min(distance));
        let (eye, length) = boom(level, 1.0, rig.target, back, wanted_length);
        rig.eye = eye;
        rig.pulled_to = (length < distance).then_some(length);
    }

    /// A point that is known to be clear, and where the target would be if nothing were in the way.
    fn way_to_target(&self, character: &Character) -> (DVec3, DVec3) {
        let up = character.up();
        let pan = self.right() * self.rig.panned.x + up * self.rig.panned.y;
        if let Some(focus) = self.settings.focus {
            return (focus, focus + pan);
        }
        let height = self.settings.height - self.rig.lag;
        let [low, high] = character.spine();
        let rise = (height - character.radius()).clamp(0.0, low.distance(high));
        (low + up * rise, character.position() + up * height + pan)
    }
}

/// The share of the way that an easing covers in `dt` seconds, given its share in a sixtieth.
fn eased_share(share: f64, dt: f64) -> f64 {
    (share * (dt * TICK_RATE)).min(1.0)
}

/// Looks along -Z, with +Y up.
pub fn orientation(frame: DQuat, yaw: f64, pitch: f64) -> DQuat {
    frame * DQuat::from_rotation_y(yaw.to_radians()) * DQuat::from_rotation_x(-pitch.to_radians())
}
