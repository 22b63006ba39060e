//! What is written over the game: the mods' own text and images, messages, and the controls.

mod controls;
mod items;
mod layout;
mod messages;

use bevy::prelude::*;

pub(super) use self::messages::Messages;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<layout::HudLayout>().add_plugins((
        controls::plugin,
        items::plugin,
        messages::plugin,
    ));
}
