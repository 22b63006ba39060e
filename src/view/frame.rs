//! The order of a frame.

use bevy::prelude::*;

/// These run one after another, in `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Frame {
    /// What is asked of the simulation.
    Ask,
    /// The moment between two ticks that is shown, and the camera there.
    Blend,
    Draw,
}
