//! The player: the one character that a game keeps as a resource.

use bevy::math::DVec3;
use bevy::prelude::*;

use super::neighbour::PLAYER;
use super::walker::Character;
use crate::level::{Id, Level};

/// The character that the camera follows. Write its `intent` in [`TickSet::Control`](crate::TickSet::Control).
#[derive(Resource, Clone, Default, Deref, DerefMut)]
pub struct Player(pub Character);

impl Player {
    /// Stands for the player in another character's [`SensorEvent`](crate::SensorEvent)s.
    pub const ID: Id = PLAYER;
}

// `Deref` does not reach paths such as `Player::position`, which released programs may name.
impl Player {
    /// See [`Character::position`].
    pub fn position(&self) -> DVec3 {
        self.0.position()
    }

    /// See [`Character::velocity`].
    pub fn velocity(&self) -> DVec3 {
        self.0.velocity()
    }

    /// See [`Character::up`].
    pub fn up(&self) -> DVec3 {
        self.0.up()
    }

    /// See [`Character::forward`].
    pub fn forward(&self) -> DVec3 {
        self.0.forward()
    }

    /// See [`Character::ground`].
    pub fn ground(&self) -> Option<Id> {
        self.0.ground()
    }

    /// See [`Character::can_jump`].
    pub fn can_jump(&self) -> bool {
        self.0.can_jump()
    }

    /// See [`Character::launch`].
    pub fn launch(&mut self, velocity: DVec3) {
        self.0.launch(velocity);
    }

    /// See [`Character::teleport`].
    pub fn teleport(&mut self, position: DVec3) {
        self.0.teleport(position);
    }

    /// See [`Character::respawn`].
    pub fn respawn(&mut self, level: &Level) {
        self.0.respawn(level);
    }
}
