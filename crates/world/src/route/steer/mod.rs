//! Steering along a path. The character's own movement does the walking.
//!
//! 1. Keep out of the lane of one who has right of way, if there is any (`traffic`, `give_way`).
//! 2. Otherwise head for the next corner, slowing down for sharp corners and for stops (`pace`).
//! 3. Go round whoever is in the way (`avoid`).
//! 4. If the walker is getting nowhere, note the place as an obstacle and ask for another path (`stall`).
//! 5. Brake instead, if it could otherwise no longer stop short of a fall (`edges`).

mod avoid;
mod bystanders;
mod edges;
mod give_way;
mod lane;
mod pace;
mod stall;
mod steering;
mod traffic;
mod turn;

pub(super) use self::bystanders::Bystanders;
pub(super) use self::lane::Lane;
pub(super) use self::steering::{Course, Steering};
pub(super) use self::traffic::Traffic;
pub(super) use self::turn::Turn;
