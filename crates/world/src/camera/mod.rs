//! The third-person camera. It is placed after its character has moved.

mod obstacles;
mod orbit;
mod settings;

pub use self::obstacles::boom;
pub use self::orbit::OrbitCamera;
pub use self::orbit::{Rig, STEEPEST, orientation};
pub use self::settings::CameraSettings;
