//! Teacup is a 3D gameplay sandbox: platforms that move, turn, scale and nest, a character that rides
//! them, and Lua mods that reload as you play.
//!
//! Data flows one way: files (`mods`) → scripts (`script`) → [`Level`] → [`Player`] → [`OrbitCamera`] →
//! the window (`view`). The middle three know nothing of Lua or of drawing, and [`GameplayPlugin`] adds
//! them to any Bevy app. [`TickSet`] is the order of a tick. `examples/ride.rs` shows it all in use.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod camera;
mod character;
mod cli;
mod game;
mod input;
mod level;
mod log;
#[allow(unsafe_code, dead_code, unused_imports)]
mod luau;
mod mods;
mod script;
mod simulation;
mod sound;
#[cfg(test)]
mod tests;
mod text;
mod tick;

mod view;

use bevy::prelude::*;

pub use self::camera::{CameraSettings, OrbitCamera};
pub use self::character::{Character, Intent, Player, PlayerSettings};
pub use self::cli::run;
pub use self::level::{Id, Kind, Level, LocalPose, Pose, Shape, Thing, TriangleMesh};
pub use self::tick::{DT, TICK_RATE, Tick, TickSet};

/// The level, the player and the camera, with Rapier, ticking in `FixedUpdate` at 60 Hz.
pub struct GameplayPlugin;

impl Plugin for GameplayPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((
            tick::plugin,
            level::plugin,
            character::plugin,
            camera::plugin,
        ));
    }
}
