//! The order of a frame.

use bevy::prelude::*;

/// These run one after another, in `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum FrameSet {
    /// What is asked of the simulation.
    Ask,
    /// The moment between two ticks that is shown, and the camera there.
    Blend,
    Draw,
}

/// Empties the game's log, after each step and in [`FrameSet::Blend`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ReadLog;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StillLoading>().configure_sets(
        Update,
        (FrameSet::Ask, FrameSet::Blend, FrameSet::Draw).chain(),
    );
}

/// Whether something that should be in the picture is still on its way.
#[derive(Resource, Default)]
pub(super) struct StillLoading(pub bool);
