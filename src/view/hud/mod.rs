//! What is written over the game: messages and the controls, around the mods' own text.

mod controls;
mod layout;
mod messages;

use bevy::prelude::*;

pub(super) use self::layout::HudLayout;
pub(super) use self::messages::Messages;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<layout::HudLayout>()
        .add_plugins((controls::plugin, messages::plugin));
}
