//! The menu, worked by the mouse, the keys or a pad. And mods dropped on the window.
//!
//! `pages` lists what there is to choose as plain rows, `operate` turns presses into choices, `session`
//! carries those out, and `draw` shows the rows with Bevy's widgets.

mod bindings;
mod draw;
mod drops;
mod model;
mod offers;
mod operate;
mod pages;
mod prompt;
mod session;
#[cfg(test)]
mod tests;
mod widgets;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((operate::plugin, draw::plugin, prompt::plugin, drops::plugin));
}
