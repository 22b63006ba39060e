//! Recordings of input: their format, playing them back, and writing them.

mod file;
mod recorder;

pub(crate) use self::file::{Playback, format_line, header};
pub(crate) use self::recorder::Recorder;
