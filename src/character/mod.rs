//! The player: a capsule that rides, walks, jumps and is pushed.
//!
//! [`stride`] is one tick of it, and reads as the list of the other modules' steps.

mod align;
mod carry;
mod cling;
mod ground;
mod momentum;
mod push;
mod senses;
mod settings;
mod space;
mod steer;
mod stride;

use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;

use self::carry::Anchor;
pub(crate) use self::senses::SensorEvent;
pub use self::settings::PlayerSettings;
use crate::level::physics::CharacterCollider;
use crate::level::{Id, Level};
use crate::tick::{DT, Tick, TickSet};

/// The gap kept from every surface, so that rounding never turns touching into overlap.
const SKIN: f64 = 0.002;
/// No velocity is greater, which keeps every product of one finite.
const FASTEST: f64 = 1e6;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Player>().add_systems(
        Tick,
        (
            forget_events.before(TickSet::Clock),
            advance.in_set(TickSet::Character),
        ),
    );
}

/// The character that the camera follows. Write its `intent` in [`TickSet::Control`].
#[derive(Resource, Clone, Default, Deref, DerefMut)]
pub struct Player(pub Character);

/// A body that walks, jumps and rides.
#[derive(Component, Clone, Default)]
pub struct Character {
    /// How it moves.
    pub settings: PlayerSettings,
    /// What it is asked to do this tick.
    pub intent: Intent,
    /// The gravity where it is, if that is not the level's.
    pub(crate) gravity: Option<DVec3>,
    pub(crate) body: Body,
    pub(crate) events: Vec<CharacterEvent>,
    pub(crate) sensor_events: Vec<SensorEvent>,
}

/// What the player is asked to do.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Intent {
    /// World space, length up to 1. It is laid flat against up, keeping its length.
    pub movement: DVec3,
    /// A direction to face. With none, the player faces the way it moves.
    pub face: Option<DVec3>,
    /// A press of the jump button. The tick clears it.
    pub jump: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CharacterEvent {
    Jump,
    Land,
    Crush,
    Respawn,
}

pub(crate) use self::CharacterEvent as PlayerEvent;

/// All that a rewind restores.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    /// Whether it has been put in the world yet.
    placed: bool,
    /// Of the lower sphere.
    pub centre: DVec3,
    radius: f64,
    pub up: DVec3,
    pub forward: DVec3,
    pub facing: DVec3,
    turn_rate: f64,
    /// This tick's wished move, laid flat.
    pub wish: DVec3,
    /// Relative to the ground while standing, and to the world in the air.
    pub velocity: DVec3,
    /// The velocity of the spot underfoot, or of the one last left.
    inherited: DVec3,
    /// What a wall takes from that, as it scrapes a rider off.
    held_back: DVec3,
    pub ground: Option<Anchor>,
    /// The last tick's gravity, or the pull of the nearest surface.
    pub pull: DVec3,
    /// Seconds since the ground was left, while a late jump may still count.
    air_time: Option<f64>,
    /// Seconds since a jump was asked for that has not happened yet.
    jump_age: Option<f64>,
    /// Horizontal normals of the steep surfaces touched in the air.
    cliffs: Vec<DVec3>,
    memory: momentum::Memory,
    /// The ground and the zones that it is in.
    pub occupied: Vec<Id>,
    touching: Vec<Id>,
    pub change: Change,
    /// How many times it has been put at its spawn, and moved without travelling.
    pub spawns: u32,
    pub warps: u32,
}

/// What the last tick did that the camera follows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Change {
    /// How up turned.
    pub tilt: DQuat,
    /// Radians that the ground turned the player about up.
    pub spin: f64,
    /// Metres gained along up by steps, and not by the slope.
    pub step: f64,
}

impl Character {
    /// The feet.
    pub fn position(&self) -> DVec3 {
        self.body.centre - self.body.up * self.body.radius
    }

    /// In world space, the ground's included.
    pub fn velocity(&self) -> DVec3 {
        self.body.velocity
            + if self.body.ground.is_some() {
                self.body.inherited + self.body.held_back
            } else {
                DVec3::ZERO
            }
    }

    /// From the feet to the head.
    pub fn up(&self) -> DVec3 {
        self.body.up
    }

    /// The way the body faces.
    pub fn forward(&self) -> DVec3 {
        self.body.forward
    }

    /// What is underfoot.
    pub fn ground(&self) -> Option<Id> {
        self.body.ground.map(|anchor| anchor.id)
    }

    /// Whether a jump asked for now would happen, coyote time included.
    pub fn can_jump(&self) -> bool {
        self.body.can_jump(&self.settings)
    }

    /// Leaves the ground with a world velocity, and uses up coyote time and a buffered jump.
    pub fn launch(&mut self, velocity: DVec3) {
        self.body.release();
        (self.body.velocity, self.body.inherited) =
            (velocity.clamp_length_max(FASTEST), DVec3::ZERO);
        (self.body.air_time, self.body.jump_age, self.intent.jump) = (None, None, false);
    }

    /// Puts the feet at a position, at rest. Nothing on the way is met.
    pub fn teleport(&mut self, position: DVec3) {
        if !self.body.placed {
            self.stand_at_spawn(DVec3::NEG_Y);
        }
        self.launch(DVec3::ZERO);
        self.body.centre = position + self.body.up * self.body.radius;
        self.body.memory = default();
        self.body.warps = self.body.warps.wrapping_add(1);
    }

    /// Goes back to the spawn.
    pub fn respawn(&mut self, level: &Level) {
        self.stand_at_spawn(self.gravity.unwrap_or(level.gravity));
        if self.events.last() != Some(&CharacterEvent::Respawn) {
            self.events.push(CharacterEvent::Respawn);
        }
    }

    pub(crate) fn stand_at_spawn(&mut self, gravity: DVec3) {
        let body = &mut self.body;
        body.up =
            (-gravity)
                .try_normalize()
                .unwrap_or(if body.placed { body.up } else { DVec3::Y });
        body.forward = upright(body.up)
            * DQuat::from_rotation_y(self.settings.spawn_yaw.to_radians())
            * DVec3::NEG_Z;
        (body.facing, body.turn_rate, body.change) = (body.forward, 0.0, default());
        (body.radius, body.placed) = (self.settings.radius, true);
        body.spawns = body.spawns.wrapping_add(1);
        self.teleport(self.settings.spawn);
    }

    /// Sets the world velocity. A standing player keeps to the ground.
    pub(crate) fn set_velocity(&mut self, velocity: DVec3, level: &Level) {
        let velocity = velocity.clamp_length_max(FASTEST);
        self.body.velocity = match self.ground_normal(level) {
            Some(normal) => ground::incline(
                velocity - self.body.inherited - self.body.held_back,
                self.body.up,
                normal,
            ),
            None => velocity,
        };
    }

    pub(crate) fn ground_normal(&self, level: &Level) -> Option<DVec3> {
        self.body
            .ground
            .and_then(|anchor| Some(anchor.face(&level.pose(anchor.id)?)))
    }

    /// How far below the feet ground is being looked for.
    pub(crate) fn probe_reach(&self) -> f64 {
        match (self.body.ground, self.body.velocity.dot(self.body.up) > 0.0) {
            (Some(_), _) => self.settings.ground_distance,
            (None, true) => self.settings.ground_distance_rising,
            (None, false) => self.settings.ground_distance_falling,
        }
    }

    /// The centres of the lower and upper spheres.
    pub(crate) fn spine(&self) -> [DVec3; 2] {
        [
            self.body.centre,
            self.body.centre + self.body.up * self.settings.spine(),
        ]
    }

    pub(crate) fn middle(&self) -> DVec3 {
        self.body.centre + self.body.up * (self.settings.spine() / 2.0)
    }

    /// Puts a rider back on its spot after the level has changed with no motion.
    pub(crate) fn reseat(&mut self, level: &Level) {
        stride::Stride::new(level, self).reseat();
    }

    pub(crate) fn collider(&self) -> CharacterCollider {
        let velocity = self
            .body
            .ground
            .map_or(DVec3::ZERO, |_| self.body.inherited);
        CharacterCollider {
            spine: self.spine(),
            radius: self.settings.radius,
            velocity,
        }
    }
}

impl Body {
    /// What a copy holds beyond its own size.
    pub fn bytes(&self) -> usize {
        self.memory.bytes() + size_of_val(&*self.occupied) + size_of_val(&*self.touching)
    }

    fn can_jump(&self, settings: &PlayerSettings) -> bool {
        self.ground.is_some()
            || self
                .air_time
                .is_some_and(|time| time + DT <= settings.coyote_time + 1e-6)
    }

    /// Lets go of the ground, keeping its velocity.
    fn release(&mut self) {
        if self.ground.take().is_some() {
            self.velocity += self.inherited + std::mem::take(&mut self.held_back);
            self.air_time = Some(0.0);
        }
    }
}

/// The rotation that stands +Y along `up`. Upside down, it rolls, so that -Z stays forward.
pub(crate) fn upright(up: DVec3) -> DQuat {
    align::swing(DVec3::Y, up, DVec3::Z)
}

impl Character {
    /// Starts a tick, and gives the capsule that props meet in it.
    pub(crate) fn begin_tick(&mut self, level: &Level) -> CharacterCollider {
        if !self.body.placed {
            self.stand_at_spawn(level.gravity);
        }
        self.events.clear();
        self.collider()
    }

    /// Carries and walks for one tick.
    pub(crate) fn advance(&mut self, level: &mut Level) {
        level.refresh_index();
        let outcome = stride::Stride::new(level, self).run();
        let fell = level
            .kill_height
            .is_some_and(|height| self.position().y < height);
        if outcome.crushed {
            self.events.push(CharacterEvent::Crush);
        }
        if outcome.crushed || fell {
            self.respawn(level);
        }
        for (prop, change) in outcome.shoves {
            level.motion_mut(prop).velocity += change.as_vec3();
        }
    }
}

fn forget_events(
    mut player: ResMut<Player>,
    mut collider: ResMut<CharacterCollider>,
    level: Res<Level>,
) {
    *collider = player.begin_tick(&level);
}

fn advance(mut player: ResMut<Player>, mut level: ResMut<Level>) {
    player.advance(&mut level);
}
