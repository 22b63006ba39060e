//! A mod's tests in the window.

mod after_saves;
mod corner;
mod shown;

use bevy::prelude::*;

/// `shown` is the text of `play --test`.
pub(super) fn plugin(app: &mut App, shown: Option<String>) {
    app.add_plugins(corner::plugin);
    match shown {
        Some(text) => shown::plugin(app, text),
        None => after_saves::plugin(app),
    }
}
