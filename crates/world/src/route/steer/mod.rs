//! Steering along a path. The character's own movement does the walking.
//!
//! 1. Head for the next corner, slowing down for sharp corners and for stops (`pace`).
//! 2. Go round whoever is in the way (`avoid`).
//! 3. If the walker is getting nowhere, note the place as an obstacle and ask for another path (`stall`).
//! 4. Brake instead, if it could otherwise no longer stop short of a fall (`edges`).

mod avoid;
mod bystanders;
mod edges;
mod pace;
mod stall;
mod steering;
mod turn;

pub(super) use self::bystanders::Bystanders;
pub(super) use self::steering::{Course, Steering};
pub(super) use self::turn::Turn;
