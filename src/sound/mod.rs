//! Sound: one mixer, for a device or a file.
//!
//! The simulation knows only what is asked for. After each tick that becomes a [`SoundScene`], and
//! the mixer starts, moves and stops its voices to match. [`Speaker`] sends the mix to a device,
//! and [`WavFile`] writes the same mix to a file.

mod limiter;
mod mixer;
#[cfg(not(target_family = "wasm"))]
mod retry;
mod scene;
#[cfg_attr(target_family = "wasm", path = "page.rs")]
mod speaker;
#[cfg(test)]
mod tests;
#[cfg(not(target_family = "wasm"))]
mod wav_file;

pub(crate) use self::scene::{SoundScene, Volumes};
pub(crate) use self::speaker::Speaker;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::wav_file::WavFile;
