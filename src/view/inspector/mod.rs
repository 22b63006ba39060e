//! The inspector: what the characters feel, where platforms are going, what a thing is, and why.

pub(super) mod edges;
mod lines;
mod panel;
mod paths;
mod pick;
pub(super) mod why;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        pick::plugin,
        paths::plugin,
        panel::plugin,
        lines::plugin,
        why::plugin,
    ));
}
