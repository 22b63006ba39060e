//! The inspector: what the characters feel, where platforms are going, and what a thing is.

pub(super) mod edges;
mod lines;
mod panel;
mod paths;
mod pick;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((pick::plugin, paths::plugin, panel::plugin, lines::plugin));
}
