//! The level, characters and the camera as Bevy plugins, for games that are written in Rust.
//!
//! [`GameplayPlugin`] owns the clock and the physics, and its game builds a [`Level`](crate::Level).
//! [`CharacterPlugin`] and [`OrbitCameraPlugin`] are guests in a game that has its own of each.

mod bodies;
mod colliders;
mod entities;
mod gameplay;
mod guest;
mod player;
mod shapes;
#[cfg(test)]
mod tests;
mod tick;
mod walkers;

pub use self::entities::LevelEntities;
pub use self::gameplay::GameplayPlugin;
pub use self::guest::{CameraTarget, CharacterPlugin, CharacterSet, OrbitCameraPlugin};
pub use self::player::Player;
pub use self::tick::{Tick, TickSet};
