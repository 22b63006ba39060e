//! The window's states: what has the keyboard, and whether the inspector is open.

use bevy::prelude::*;
use bevy::state::state::FreelyMutableState;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Mode>().init_state::<Inspector>();
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    #[default]
    Playing,
    Menu,
    Console,
    Editor,
}

impl Mode {
    /// The actions that open a mode.
    pub const ACTIONS: [(&str, Self); 2] = [("menu", Self::Menu), ("console", Self::Console)];
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Inspector {
    #[default]
    Closed,
    Open,
}

/// A state as it will be after the next transition. One frame may hold many key presses.
pub(super) fn upcoming<S: FreelyMutableState + Copy>(now: &State<S>, next: &NextState<S>) -> S {
    match *next {
        NextState::Pending(state) | NextState::PendingIfNeq(state) => state,
        NextState::Unchanged => *now.get(),
    }
}
