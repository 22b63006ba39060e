//! How the camera follows.

use glam::{DVec2, DVec3};

/// An orthographic picture starts at least this many of its heights before the target. Its lower edge
/// would otherwise start under the ground, at any pitch below about 45 degrees.
const ORTHOGRAPHIC_SETBACK: f64 = 2.0;

/// Metres, seconds and degrees. Looking and zooming change `yaw`, `pitch` and `distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraSettings {
    /// From the target, where nothing is in the way.
    pub distance: f64,
    /// The nearest that zoom goes. An obstacle may bring the camera nearer.
    pub min_distance: f64,
    /// The farthest that zoom goes.
    pub max_distance: f64,
    /// Above the horizon, held within ±89.
    pub pitch: f64,
    /// About up. A spawn sets it to the player's heading.
    pub yaw: f64,
    /// Of the target, above the feet.
    pub height: f64,
    /// A fixed point to look at in place of the player.
    pub focus: Option<DVec3>,
    /// The vertical field of view.
    pub fov: f64,
    /// Degrees per unit of look, across and up. Negative inverts.
    pub sensitivity: DVec2,
    /// How fast pan moves the target.
    pub pan_speed: f64,
    /// How far pan moves the target.
    pub pan_limit: f64,
    /// How fast it backs out once an obstacle is gone.
    pub return_speed: f64,
    /// Turn with the yaw of the platform underfoot.
    pub follow_spin: bool,
    /// Show the pointer and do not lock it.
    pub free_pointer: bool,
    /// The view's height, with no perspective. Obstacles do not move such a view.
    pub orthographic: Option<f64>,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            distance: 9.0,
            min_distance: 0.1,
            max_distance: 15.0,
            pitch: 30.0,
            yaw: 0.0,
            height: 1.4,
            focus: None,
            fov: 60.0,
            sensitivity: DVec2::splat(0.15),
            pan_speed: 1.8,
            pan_limit: 2.0,
            return_speed: 10.0,
            follow_spin: false,
            free_pointer: false,
            orthographic: None,
        }
    }
}

impl CameraSettings {
    /// How far behind the eye the picture starts. It is zero unless the view is orthographic.
    pub fn setback(&self) -> f64 {
        let depth = self.orthographic.unwrap_or(0.0) * ORTHOGRAPHIC_SETBACK;
        (depth - self.distance).max(0.0)
    }
}
