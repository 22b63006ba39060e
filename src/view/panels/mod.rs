//! The mods' panels: `look` styles them, `draw` keeps their entities, and `focus` works their buttons.

mod draw;
mod focus;
mod look;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

pub(super) use self::draw::PanelPlaces;
pub(super) use self::focus::Focus;
use super::frame::FrameSet;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<draw::OnScreen>().add_systems(
        Update,
        (focus::follow, draw::draw).chain().in_set(FrameSet::Draw),
    );
}
