//! The level, its characters, their routes and the camera, as plain values.
//!
//! It knows nothing of Lua or of drawing, and uses no ECS. The `bevy` feature only lets a Bevy app
//! hold these values as resources and components.

pub mod camera;
pub mod character;
pub mod level;
pub mod route;
pub mod shared;
pub mod testing;
pub mod tick;
