//! The player: the one character that a game keeps as a resource.

use bevy::math::DVec3;
use bevy::prelude::*;

use teacup_world::character::{Character, CharacterSettings, Intent, PLAYER};
use teacup_world::level::{Id, Level};

/// The character that the camera follows. Write its `intent` in [`TickSet::Control`](crate::TickSet::Control).
///
/// It dereferences to a [`Character`] for reading, and [`Player::edit`] lends that for writing.
#[derive(Resource, Clone, Default, Deref)]
pub struct Player {
    /// How it moves.
    pub settings: CharacterSettings,
    /// What it is asked to do this tick.
    pub intent: Intent,
    /// Its own `settings` and `intent` are copies of the two above, which each edit brings up to date.
    #[deref]
    character: Character,
}

impl Player {
    /// Stands for the player in another character's [`SensorEvent`](crate::SensorEvent)s.
    pub const ID: Id = PLAYER;

    /// Does to the player whatever can be done to a [`Character`].
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Character) -> T) -> T {
        self.character.settings = self.settings;
        self.character.intent = self.intent;
        let result = change(&mut self.character);
        self.settings = self.character.settings;
        self.intent = self.character.intent;
        result
    }

    /// See [`Character::position`].
    pub fn position(&self) -> DVec3 {
        self.character.position()
    }

    /// See [`Character::velocity`].
    pub fn velocity(&self) -> DVec3 {
        self.character.velocity()
    }

    /// See [`Character::up`].
    pub fn up(&self) -> DVec3 {
        self.character.up()
    }

    /// See [`Character::forward`].
    pub fn forward(&self) -> DVec3 {
        self.character.forward()
    }

    /// See [`Character::ground`].
    pub fn ground(&self) -> Option<Id> {
        self.character.ground()
    }

    /// See [`Character::can_jump`].
    pub fn can_jump(&self) -> bool {
        self.character.body.can_jump(&self.settings)
    }

    /// See [`Character::launch`].
    pub fn launch(&mut self, velocity: DVec3) {
        self.edit(|character| character.launch(velocity));
    }

    /// See [`Character::teleport`].
    pub fn teleport(&mut self, position: DVec3) {
        self.edit(|character| character.teleport(position));
    }

    /// See [`Character::respawn`].
    pub fn respawn(&mut self, level: &Level) {
        self.edit(|character| character.respawn(level));
    }
}
