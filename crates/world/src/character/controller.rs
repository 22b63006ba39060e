//! A character as its game sees it: settings and an intent in, a pose and events out.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};

use super::body::Body;
use super::capsule::Capsule;
use super::directions::{flatten, incline, upright};
use super::events::{CharacterEvent, SensorEvent};
use super::separate::HEAP_TIME;
use super::settings::CharacterSettings;
use super::sleep::Sleep;
use super::tolerances::FASTEST;
use crate::level::{Id, Level};

/// A body that walks, jumps and rides. Each tick writes its feet and facing to its `Transform`.
///
/// It starts at `settings.spawn`, or where its `Transform` is if that setting is left at zero.
#[derive(Clone, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
#[cfg_attr(feature = "bevy", require(bevy_transform::components::Transform))]
pub struct Character {
    /// How it moves.
    pub settings: CharacterSettings,
    /// What it is asked to do this tick.
    pub intent: Intent,
    /// The gravity where it is, if that is not the world's.
    pub gravity: Option<DVec3>,
    pub body: Body,
    pub events: Vec<CharacterEvent>,
    pub sensor_events: Vec<SensorEvent>,
    pub(super) sleep: Option<Arc<Sleep>>,
}

/// What a character is asked to do.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Intent {
    /// World space, length up to 1. It is laid flat against up, keeping its length.
    pub movement: DVec3,
    /// A direction to face. With none, the character faces the way it moves.
    pub face: Option<DVec3>,
    /// A press of the jump button. The tick clears it.
    pub jump: bool,
    /// Whether to refuse a step that would start a fall. The tick clears it.
    pub(crate) keeps_footing: bool,
}

impl Intent {
    /// Asks for a route's move.
    pub fn follow_route(&mut self, movement: DVec3) {
        self.movement = movement;
        self.face = None;
        self.keeps_footing = true;
    }
}

impl Character {
    /// A character with these settings, which has not been put in the world yet.
    pub fn new(settings: CharacterSettings) -> Self {
        Self {
            settings,
            ..Default::default()
        }
    }

    /// The feet.
    pub fn position(&self) -> DVec3 {
        self.body.centre - self.body.up * self.body.radius
    }

    /// In world space, the ground's included.
    pub fn velocity(&self) -> DVec3 {
        let carried = match self.body.ground {
            Some(_) => self.body.inherited + self.body.held_back,
            None => DVec3::ZERO,
        };
        self.body.velocity + carried
    }

    /// From the feet to the head.
    pub fn up(&self) -> DVec3 {
        self.body.up
    }

    /// The way the body faces.
    pub fn forward(&self) -> DVec3 {
        self.body.forward
    }

    /// The rotation that takes +Y to up and -Z to forward.
    pub fn rotation(&self) -> DQuat {
        let right = self.forward().cross(self.up());
        DQuat::from_mat3(&DMat3::from_cols(right, self.up(), -self.forward())).normalize()
    }

    /// The capsule's radius now. It grows to its setting as room allows.
    pub fn radius(&self) -> f64 {
        if self.body.placed {
            self.body.radius
        } else {
            self.settings.radius
        }
    }

    /// The capsule's height now. It grows to its setting as room allows.
    pub fn height(&self) -> f64 {
        if self.body.placed {
            self.body.firm_height + self.body.stretch
        } else {
            self.settings.height
        }
    }

    /// What is underfoot.
    pub fn ground(&self) -> Option<Id> {
        self.body.ground.map(|anchor| anchor.id)
    }

    /// The normal of the surface underfoot.
    pub fn ground_normal(&self, level: &Level) -> Option<DVec3> {
        let anchor = self.body.ground?;
        Some(anchor.face(&level.pose(anchor.id)?))
    }

    /// The normal of a wall touched in the last tick.
    pub fn wall(&self) -> Option<DVec3> {
        self.body.wall
    }

    /// The speed into the ground at the last landing.
    pub fn impact(&self) -> f64 {
        self.body.impact
    }

    /// Whether a jump asked for now would happen, coyote time included.
    pub fn can_jump(&self) -> bool {
        self.body.can_jump(&self.settings)
    }

    /// What happened to it in the last tick, in order.
    pub fn events(&self) -> &[CharacterEvent] {
        &self.events
    }

    /// What it met and left in the last tick, in order.
    pub fn sensor_events(&self) -> &[SensorEvent] {
        &self.sensor_events
    }

    /// One press of the jump button.
    pub fn jump(&mut self) {
        self.intent.jump = true;
    }

    /// Leaves the ground with a world velocity, and uses up coyote time and a buffered jump.
    pub fn launch(&mut self, velocity: DVec3) {
        self.body.release();
        self.body.velocity = velocity.clamp_length_max(FASTEST);
        self.body.inherited = DVec3::ZERO;
        self.body.air_time = None;
        self.body.jump_age = None;
        self.intent.jump = false;
    }

    /// Sets the world velocity. A standing character keeps to the ground.
    pub fn set_velocity(&mut self, velocity: DVec3, level: &Level) {
        let velocity = velocity.clamp_length_max(FASTEST);
        let relative = velocity - self.body.inherited - self.body.held_back;
        self.body.velocity = match self.ground_normal(level) {
            Some(normal) => incline(relative, self.body.up, normal),
            None => velocity,
        };
    }

    /// Puts the feet at a position, at rest. Nothing on the way is met.
    pub fn teleport(&mut self, position: DVec3) {
        if !self.body.placed {
            self.stand_at_spawn(DVec3::NEG_Y);
        }
        self.launch(DVec3::ZERO);
        self.body.centre = position + self.body.up * self.body.radius;
        self.body.nearby_motion = Default::default();
        self.body.wall = None;
        self.body.heap_time = HEAP_TIME;
        self.body.warps = self.body.warps.wrapping_add(1);
    }

    /// Teleports, and turns at once to face a direction, which is laid flat against up.
    pub fn teleport_facing(&mut self, position: DVec3, facing: Option<DVec3>) {
        self.teleport(position);
        if let Some(facing) = facing.and_then(|facing| flatten(facing, self.body.up)) {
            self.face_at_once(facing);
        }
    }

    /// Goes back to the spawn.
    pub fn respawn(&mut self, level: &Level) {
        self.stand_at_spawn(self.gravity.unwrap_or(level.gravity));
        if self.events.last() != Some(&CharacterEvent::Respawn) {
            self.events.push(CharacterEvent::Respawn);
        }
    }

    pub fn is_placed(&self) -> bool {
        self.body.placed
    }

    pub fn stand_at_spawn(&mut self, gravity: DVec3) {
        let former_up = if self.body.placed {
            self.body.up
        } else {
            DVec3::Y
        };
        self.body.up = (-gravity).try_normalize().unwrap_or(former_up);
        let yaw = DQuat::from_rotation_y(self.settings.spawn_yaw.to_radians());
        self.face_at_once(upright(self.body.up) * yaw * DVec3::NEG_Z);
        self.body.change = Default::default();
        self.body.resize(self.settings.radius, self.settings.height);
        self.body.stretch = 0.0;
        self.body.placed = true;
        self.body.spawns = self.body.spawns.wrapping_add(1);
        self.teleport(self.settings.spawn);
    }

    fn face_at_once(&mut self, facing: DVec3) {
        self.body.forward = facing;
        self.body.facing = facing;
        self.body.turn_rate = 0.0;
    }

    /// How far below the feet ground is being looked for.
    pub fn probe_reach(&self) -> f64 {
        if self.body.ground.is_some() {
            self.settings.ground_distance
        } else if self.body.velocity.dot(self.body.up) > 0.0 {
            self.settings.ground_distance_rising
        } else {
            self.settings.ground_distance_falling
        }
    }

    pub(crate) fn spine_length(&self) -> f64 {
        (self.height() - 2.0 * self.radius()).max(0.0)
    }

    /// The centres of the lower and upper spheres.
    pub fn spine(&self) -> [DVec3; 2] {
        let low = self.body.centre;
        [low, low + self.body.up * self.spine_length()]
    }

    pub fn middle(&self) -> DVec3 {
        self.body.centre + self.body.up * (self.spine_length() / 2.0)
    }

    pub fn capsule(&self) -> Capsule {
        let [low, high] = self.spine();
        Capsule {
            low,
            high,
            radius: self.radius(),
        }
    }
}
