//! What is only seen: a directed camera, shakes and particles. Play never reads any of it.
//!
//! It is part of the game, so it holds in a pause and goes back in a rewind.

mod director;
mod particles;
mod shake;
#[cfg(test)]
mod tests;

pub use self::director::{Director, Shot};
pub use self::particles::{Burst, Bursts, MOST_PARTICLES, Particle};
pub use self::shake::Shakes;
use teacup_world::shared::Shared;

#[derive(Clone)]
pub struct Visuals {
    pub director: Director,
    pub shakes: Shakes,
    pub bursts: Shared<Bursts>,
    /// How fast the window runs ticks, as a multiple of real time.
    pub speed: f64,
    /// Whether the strip of keys shows.
    pub hints: bool,
}

impl Default for Visuals {
    fn default() -> Self {
        Self {
            director: Director::default(),
            shakes: Shakes::default(),
            bursts: Shared::default(),
            speed: 1.0,
            hints: true,
        }
    }
}
