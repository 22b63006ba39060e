//! What a body can stand on and walk over, asked of the level's own shapes.
//!
//! Nothing is baked. [`Terrain`] takes steps by the rules of the character's own movement, only longer
//! and with no velocity, so it works on whatever a character can walk on.

mod agent;
mod cling;
mod footing;
mod line;
mod movers;
mod nearest;
mod stance;
mod step;
mod terrain;

pub(super) use self::agent::Agent;
pub(super) use self::line::{Line, heading_to};
pub(super) use self::movers::{Frame, Movers, TICKS_APART, Track};
pub(super) use self::stance::{Spot, Stance, Stop};
pub use self::terrain::Gravity;
pub(super) use self::terrain::{Obstacle, Scene, Terrain, When};
