//! Recordings of input: their format, playing them back, and writing them.

mod cue;
mod file;
mod recorder;

pub use self::file::{Playback, format_line, header};
pub use self::recorder::Recorder;

pub use self::cue::{Cue, Ending, ModSet, Order, Shortfall};
