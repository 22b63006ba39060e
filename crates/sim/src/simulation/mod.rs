//! The whole game as one value, which `play`, `sim`, `check`, `solve` and the tests all run.
//!
//! A [`Simulation`] ticks, and can be snapshotted and restored. A [`Timeline`] adds pause and rewind to
//! one, and a [`Playthrough`] adds input files and the reloading of saved mods.

mod commands;
mod draft;
mod event;
mod ghost;
mod history;
mod playthrough;
mod questions;
mod saving;
mod testing;
mod tick;
mod timeline;
mod viewer;

pub use self::commands::Command;
pub use self::draft::EDIT;
pub use self::playthrough::{Playthrough, Watch};
pub use self::questions::{Answer, BadQuestion, Inquiry, Question};
pub use self::tick::{Simulation, Snapshot};
pub use self::timeline::Timeline;
