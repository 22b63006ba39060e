//! Whether the pointer is locked or free.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};

use super::sender::Sender;
use crate::view::mode::{Inspector, Mode};
use teacup_sim::simulation::Playthrough;

#[derive(Resource, Default)]
pub(in crate::view) struct PointerLock {
    /// The player has asked for it to be free, or the window has lost the focus.
    is_freed: bool,
    /// A window says that it is focused before the system has told it so.
    has_had_focus: bool,
    pub is_locked: bool,
}

impl PointerLock {
    pub(super) fn toggle(&mut self) {
        self.is_freed = !self.is_freed;
    }

    pub(super) fn free(&mut self) {
        self.is_freed = true;
        self.is_locked = false;
    }

    pub(super) fn follow_focus(&mut self, is_focused: bool) {
        if is_focused {
            self.has_had_focus = true;
        } else if self.has_had_focus {
            self.is_freed = true;
        }
    }
}

pub(super) fn update(
    mut lock: ResMut<PointerLock>,
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
    playthrough: NonSend<Playthrough>,
    sender: Sender,
    inspector: Res<State<Inspector>>,
    clicks: Res<ButtonInput<MouseButton>>,
) {
    let (window, mut cursor) = window.into_inner();
    let is_playing = sender.mode() == Mode::Playing && !playthrough.timeline().is_paused();
    let level_frees_it = playthrough.game().actions.is_pointer_free;
    let may_lock = window.focused && lock.has_had_focus && is_playing && !level_frees_it;
    if may_lock && *inspector == Inspector::Closed && clicks.just_pressed(MouseButton::Left) {
        lock.is_freed = false;
    }
    lock.is_locked = may_lock && !lock.is_freed;
    if cursor.visible == lock.is_locked {
        cursor.visible = !lock.is_locked;
        cursor.grab_mode = if lock.is_locked {
            CursorGrabMode::Locked
        } else {
            CursorGrabMode::None
        };
    }
}
