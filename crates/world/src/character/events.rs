//! What a character tells of its last tick.

use glam::DVec3;

use crate::level::Id;

/// Something that a character did, or that happened to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharacterEvent {
    /// It jumped.
    Jump,
    /// It came down on ground.
    Land,
    /// Moving solids left it no room. A respawn follows.
    Crush,
    /// It went back to its spawn.
    Respawn,
}

/// Something that a character met or left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SensorEvent {
    /// It began to stand on a solid, or to overlap a zone.
    Enter(Id),
    /// It stopped doing so.
    Leave(Id),
    /// It began to touch a solid or another character. The normal points from that at this one.
    Touch(Id, DVec3),
}
