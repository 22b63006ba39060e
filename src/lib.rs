//! Teacup is a 3D gameplay sandbox: platforms that move, turn, scale and nest, a character that rides
//! them, and Lua mods that reload as you play.
//!
//! Data flows one way: files (`mods`) → scripts (`script`) → [`Level`] → [`Player`] → [`OrbitCamera`] →
//! the window (`view`). The middle three know nothing of Lua or of drawing, and [`GameplayPlugin`] adds
//! them to any Bevy app. [`TickSet`] is the order of a tick. `examples/ride.rs` shows it all in use.
//!
//! The player is one [`Character`]; a second is a second `spawn`. A game that has its own Rapier plugin,
//! clock and gravity adds [`CharacterPlugin`] and [`OrbitCameraPlugin`], as `examples/own_rapier.rs` does.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod camera;
mod character;
mod cli;
mod disk;
mod game;
#[cfg(target_os = "linux")]
mod gamepad;
mod input;
mod interrupt;
mod level;
mod log;
#[allow(unsafe_code)]
mod luau;
mod mods;
mod plugins;
mod route;
mod script;
mod simulation;
mod solve;
mod sound;
mod store;
#[cfg(test)]
mod tests;
mod text;
mod tick;
mod view;

pub use self::camera::{CameraSettings, OrbitCamera};
pub use self::character::{
    Character, CharacterEvent, CharacterSettings, Intent, Player, PlayerSettings, SensorEvent,
};
pub use self::cli::run;
pub use self::level::{Id, Kind, Level, LocalPose, Pose, Shape, Thing, TriangleMesh};
pub use self::plugins::{
    CameraTarget, CharacterPlugin, CharacterSet, GameplayPlugin, Hit, LevelEntities,
    OrbitCameraPlugin,
};
pub use self::tick::{DT, TICK_RATE, Tick, TickSet};
