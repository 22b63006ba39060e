//! What the mods have to show and what is bound, read once a frame.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::frame::Frame;
use crate::input::control::{Axis, Control, Source};
use crate::script::Status;
use crate::simulation::Playthrough;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ModStatus>()
        .add_systems(Update, read.after(Frame::Ask).before(Frame::Blend));
}

#[derive(Resource, Default, Deref)]
pub(super) struct ModStatus {
    #[deref]
    status: Status,
    /// What the camera's sensitivity is multiplied by for the mouse. It is zero if the mouse does not
    /// turn the view.
    pub mouse_look: DVec2,
}

fn read(playthrough: NonSend<Playthrough>, mut shown: ResMut<ModStatus>) {
    shown.status = playthrough.scripts().status();
    let mouse = Source::Control(Control::Axis(Axis::Mouse));
    let looks = shown
        .bindings
        .iter()
        .any(|(action, sources)| **action == *"look" && sources.contains(&mouse));
    shown.mouse_look = if looks {
        playthrough.game().actions.mouse_look_scale()
    } else {
        DVec2::ZERO
    };
}
