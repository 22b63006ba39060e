//! The whole game as one value, which `play`, `sim`, `check`, `solve` and the tests all run.
//!
//! A [`Simulation`] ticks, and can be snapshotted and restored. A [`Timeline`] adds pause and rewind to
//! one, and a [`Playthrough`] adds input files and the reloading of saved mods.

mod bodies;
mod ghost;
mod playthrough;
mod tick;
mod timeline;

pub use self::playthrough::{Command, Playthrough, Watch};
pub use self::tick::{Simulation, Snapshot};
