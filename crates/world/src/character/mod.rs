//! Characters: capsules that ride, walk, jump and are pushed. The player is one of them.
//!
//! [`stride`] is one tick of one character. [`group`] ticks several so that they block one another,
//! and [`crowd`] keeps a level's characters as one plain value.

mod advance;
mod anchor;
mod body;
mod capsule;
mod controller;
mod crowd;
mod directions;
mod events;
pub(crate) mod gait;
mod group;
mod motion;
mod nearby;
mod neighbour;
mod planes;
mod separate;
mod settings;
mod sleep;
mod space;
mod stride;
#[cfg(test)]
mod tests;
mod tolerances;

pub(crate) use self::anchor::normal_to_local;
pub use self::body::Body;
pub use self::controller::{Character, Intent};
pub use self::crowd::Crowd;
pub(crate) use self::directions::twist;
pub use self::directions::upright;
pub use self::events::{CharacterEvent, SensorEvent};
pub use self::group::advance_together;
pub use self::neighbour::{GroupMember, PLAYER, body_id};
pub use self::settings::{CharacterSettings, PlayerSettings};
