//! A tick: its length, and the world's steps in it.
//!
//! Whoever runs a world calls the four steps in this order, and does the game's own work between
//! them. The game's simulation and the Bevy plugins both do, so they behave alike.
//!
//! | `TickSet` | Step |
//! |---|---|
//! | `Clock` | [`begin`], whose result is kept for [`move_props`] |
//! | `Motion` | The game gives platforms their poses. |
//! | `Physics` | [`move_props`] |
//! | `Control` | The game writes the characters' intents. |
//! | `Character` | [`move_characters`] |
//! | `Events` | The game reacts to what the characters and props met. |
//! | `Camera` | [`move_camera`] |
//!
//! The two middle steps give warnings about limits, which the caller shows. None is given twice.

use crate::camera::OrbitCamera;
use crate::character::{Character, Crowd};
use crate::level::Level;
use crate::level::physics::{CharacterCollider, Physics};

/// Ticks in a second.
pub const TICK_RATE: f64 = 60.0;
/// Seconds in a tick.
pub const DT: f64 = 1.0 / TICK_RATE;

/// The characters apart from the player, wherever they are kept: in a [`Crowd`], or as entities.
pub trait Others {
    /// Begins each one's tick, and gives the capsules of those that are in the world.
    fn begin(&mut self, level: &Level) -> Vec<CharacterCollider>;

    /// Advances them together with the player. It may give a warning.
    fn advance(&mut self, player: &mut Character, level: &mut Level) -> Option<&'static str>;
}

impl Others for Crowd {
    fn begin(&mut self, level: &Level) -> Vec<CharacterCollider> {
        self.begin_tick(level);
        self.colliders(level).map(|(_, one)| one).collect()
    }

    fn advance(&mut self, player: &mut Character, level: &mut Level) -> Option<&'static str> {
        Crowd::advance(self, player, level)
    }
}

/// Advances the level's clock, and gives the capsules that props meet in this tick.
pub fn begin(
    level: &mut Level,
    player: &mut Character,
    others: &mut impl Others,
) -> Vec<CharacterCollider> {
    let mut colliders = vec![player.begin_tick(level)];
    colliders.extend(others.begin(level));
    level.begin_tick();
    colliders
}

/// Makes the platforms' wanted poses real, and moves the props among them.
pub fn move_props(
    level: &mut Level,
    physics: &mut Physics,
    colliders: &[CharacterCollider],
) -> Vec<&'static str> {
    physics.step(level, colliders);
    physics.take_warnings()
}

/// Carries the player and the other characters, and has them walk as they intend.
pub fn move_characters(
    level: &mut Level,
    player: &mut Character,
    others: &mut impl Others,
) -> Option<&'static str> {
    others.advance(player, level)
}

/// Has the camera follow the player, clear of all that the game has changed in this tick.
pub fn move_camera(level: &mut Level, player: &Character, camera: &mut OrbitCamera) {
    level.refresh_index();
    camera.follow(player, level);
}
