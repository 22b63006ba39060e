//! Teacup is a 3D gameplay sandbox: platforms that move, turn, scale and nest, a character that rides
//! them, and Lua mods that reload as you play.
//!
//! Data flows one way: files (`mods`) → scripts (`script`) → [`Level`] → [`Player`] → [`OrbitCamera`] →
//! the window (`view`). The middle three know nothing of Lua or of drawing, and [`GameplayPlugin`] adds
//! them to any Bevy app. [`TickSet`] is the order of a tick. `examples/ride.rs` shows it all in use.
//!
//! The player is one [`Character`]; a second is a second `spawn`. A game that has its own Rapier plugin,
//! clock and gravity adds [`CharacterPlugin`] and [`OrbitCameraPlugin`], as `examples/own_rapier.rs` does.

#![warn(missing_docs)]

#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(target_os = "linux")]
mod gamepad;
#[cfg(not(target_family = "wasm"))]
mod interrupt;
mod plugins;
mod sound;
mod view;

pub use teacup_world::camera::{CameraSettings, OrbitCamera};
pub use teacup_world::character::{
    Character, CharacterEvent, CharacterSettings, Intent, PlayerSettings, SensorEvent,
};
pub use teacup_world::level::{
    Hit, Id, Kind, Level, LocalPose, MeshError, Pose, Shape, Thing, TriangleMesh,
};
pub use teacup_world::tick::{DT, TICK_RATE};

#[cfg(not(target_family = "wasm"))]
pub use self::cli::run;
pub use self::plugins::{
    CameraTarget, CharacterPlugin, CharacterSet, GameplayPlugin, LevelEntities, OrbitCameraPlugin,
    Player, Tick, TickSet,
};
