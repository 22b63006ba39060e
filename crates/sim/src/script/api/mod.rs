//! What scripts see: one file for each global. [`catalog`] lists them all.

mod basics;
mod camera;
pub mod catalog;
mod character;
pub mod copy;
mod declare;
mod dispatch;
mod events;
pub mod files;
pub mod hud;
pub mod input;
mod install;
mod joint;
mod kept;
pub mod levels;
pub mod looks;
mod messages;
mod movement;
mod option;
pub mod panel;
mod particles;
mod paths;
mod platform;
mod player;
mod pointing;
mod prop;
mod queries;
mod require;
mod route;
pub mod scenery;
pub mod sensing;
mod shapes;
pub mod sound;
mod surface;
mod tags;
mod thing;
mod world;

pub use self::camera::{CAMERA_CONTROL, declared_yaw};
pub use self::character::ON_RESPAWN;
pub use self::install::install;
pub use self::movement::CONTROL;
pub use self::pointing::ON_CLICK;
pub use self::queries::hit_value;
pub use self::require::run_main;

pub use self::world::GRAVITY;
