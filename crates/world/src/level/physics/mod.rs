//! Props and joints, on Rapier.
//!
//! A tick has four steps:
//!
//! 1. [`plan`] compares the level with the [`mirror`] of what Rapier holds, and lists the changes.
//!    Props are dynamic bodies. A platform or a character has a body only while it is near a prop.
//! 2. [`world`] applies the changes, and has Rapier step each region that is awake.
//! 3. The [`zones`] sense the props along their ways.
//! 4. The props that moved are written back to the level.
//!
//! [`Physics`] does this as one plain value. Most other modules each make up for one thing that
//! Rapier gets wrong, or cannot know, and say which.

mod ballast;
mod engine;
mod form;
mod growth;
mod hooks;
mod joints;
mod jumps;
mod limits;
mod meetings;
mod mending;
mod mirror;
mod nearby;
mod plan;
mod props;
mod regions;
mod rolling;
mod scenery;
mod seams;
mod shapes;
mod steps;
#[cfg(test)]
mod tests;
mod value;
mod winding;
mod world;
mod zones;

pub use self::form::USUAL_FRICTION;
pub use self::scenery::CharacterCollider;
pub use self::value::Physics;
