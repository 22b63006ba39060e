//! What scripts see: one file for each global. [`catalog`] lists them all.

mod basics;
mod camera;
pub mod catalog;
mod declare;
mod dispatch;
mod events;
mod files;
pub mod hud;
mod input;
mod install;
mod looks;
mod movement;
mod option;
mod paths;
mod platform;
mod player;
mod pointing;
mod prop;
mod queries;
mod require;
mod shapes;
mod thing;
mod world;

pub use self::camera::declared_yaw;
pub use self::install::install;
pub use self::movement::CONTROL;
pub use self::platform::{ON_ENTER, ON_LEAVE};
pub use self::pointing::ON_CLICK;
pub use self::queries::hit_value;
pub use self::require::run_main;
pub use self::thing::ON_TOUCH;
pub use self::world::{GRAVITY, SKY};
