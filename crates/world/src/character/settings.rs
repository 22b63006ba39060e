//! How a character moves.

use glam::DVec3;

/// The settings of the player, which are those of any character.
pub type PlayerSettings = CharacterSettings;

/// Metres, seconds and degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterSettings {
    /// Where the feet start.
    pub spawn: DVec3,
    /// The heading at the spawn. 0 faces -Z.
    pub spawn_yaw: f64,
    /// Of the capsule.
    pub radius: f64,
    /// From the feet to the top of the head. Under twice the radius, the body is a ball.
    pub height: f64,
    /// Along the ground and relative to it.
    pub speed: f64,
    /// For starting, stopping and turning. At 0 the ground is perfect ice.
    pub acceleration: f64,
    /// Share of the acceleration in the air.
    pub air_control: f64,
    /// Along up, added to the ground's velocity.
    pub jump_speed: f64,
    /// A jump still counts this long after leaving the ground.
    pub coyote_time: f64,
    /// A jump still counts this long before reaching the ground.
    pub jump_buffer: f64,
    /// Smoothing time of the facing. At 0 it snaps.
    pub turn_time: f64,
    /// Steeper ground is a wall.
    pub max_slope: f64,
    /// Measured from the spot underfoot.
    pub step_height: f64,
    /// How far below the feet ground is held while standing. At 0 it hops over every crest.
    pub ground_distance: f64,
    /// The same while falling.
    pub ground_distance_falling: f64,
    /// The same while rising. A large value swallows jumps.
    pub ground_distance_rising: f64,
    /// Up follows the surface underfoot and not gravity.
    pub gravity_free: bool,
    /// Most degrees a second that up turns, relative to the ground.
    pub align_speed: f64,
    /// Gravity-free and in the air, the nearest surface within this distance of the lower sphere pulls.
    pub attach_distance: f64,
    /// In kilograms. It presses on a prop that a joint holds.
    pub mass: f64,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            spawn: DVec3::ZERO,
            spawn_yaw: 0.0,
            radius: 0.4,
            height: 1.8,
            speed: 6.0,
            acceleration: 40.0,
            air_control: 0.4,
            jump_speed: 5.0,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            turn_time: 0.2,
            max_slope: 45.0,
            step_height: 0.35,
            ground_distance: 0.3,
            ground_distance_falling: 0.05,
            ground_distance_rising: 0.0,
            gravity_free: false,
            align_speed: 540.0,
            attach_distance: 5.0,
            mass: 70.0,
        }
    }
}

impl CharacterSettings {
    /// The distance between the centres of the capsule's two spheres.
    pub fn spine(&self) -> f64 {
        (self.height - 2.0 * self.radius).max(0.0)
    }

    /// The most relative motion in a sub-step. Well under the radius, so nothing is ever half-way through.
    pub(super) fn sub_step(&self) -> f64 {
        self.radius * 0.375
    }

    /// How much farther than asked a move of the character's own may take it, without seeming a leap.
    pub(super) fn leeway(&self) -> f64 {
        self.sub_step() / 2.0
    }
}
