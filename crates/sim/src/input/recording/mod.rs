//! Recordings of input: their format, playing them back, and writing them.

mod cue;
mod error;
mod file;
mod recorder;

pub use self::error::{LineError, PlaybackError, RecordingError};
pub use self::file::{Playback, format_line, header};
pub use self::recorder::Recorder;

pub use self::cue::{Cue, Ending, ModSet, Order, Shortfall};
