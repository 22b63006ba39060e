//! What the mods have to show and what is bound, read once a frame.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::devices::caps::KeyCaps;
use super::frame::FrameSet;
use super::preferences::Controls;
use teacup_sim::input::control::{Axis, Control, Source};
use teacup_sim::script::ScreenStatus;
use teacup_sim::simulation::{EDIT, Playthrough};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ModStatus>()
        .add_systems(Update, read.after(FrameSet::Ask).before(FrameSet::Blend));
}

#[derive(Resource, Default, Deref)]
pub(super) struct ModStatus {
    /// Its bindings have the player's own laid over them.
    #[deref]
    status: ScreenStatus,
    /// What the camera's sensitivity is multiplied by for the mouse. It is zero if the mouse does not
    /// turn the view.
    pub mouse_look: DVec2,
    caps: KeyCaps,
    pub is_edit_a_tool: bool,
}

fn read(
    playthrough: NonSend<Playthrough>,
    controls: Res<Controls>,
    caps: Res<KeyCaps>,
    mut shown: ResMut<ModStatus>,
) {
    if caps.is_changed() {
        shown.caps = caps.clone();
    }
    shown.status = playthrough.scripts().status();
    shown.status.bindings = controls.0.lay_over(&shown.status.bindings);
    shown.is_edit_a_tool = playthrough.is_edit_a_tool();
    shown.mouse_look = DVec2::ZERO;
    if shown.works(Control::Axis(Axis::Mouse), "look") {
        shown.mouse_look = playthrough.game().actions.mouse_look_scale();
    }
}

impl ModStatus {
    /// The actions that have this control as a source.
    pub fn actions_of(&self, control: Control) -> impl Iterator<Item = &Arc<str>> {
        self.bindings
            .iter()
            .filter(move |(_, sources)| sources.contains(&Source::Control(control)))
            .map(|(action, _)| action)
    }

    pub fn works(&self, control: Control, action: &str) -> bool {
        self.actions_of(control).any(|worked| **worked == *action)
    }

    /// Whether it opens the editor. One that the player has chosen for another action does not.
    pub fn opens_editor(&self, control: Control) -> bool {
        self.is_edit_a_tool && self.actions_of(control).map(|action| &**action).eq([EDIT])
    }

    /// The first thing that works an action, as it is written on a key.
    pub fn key_for(&self, action: &str) -> Option<String> {
        let (_, sources) = self.bindings.iter().find(|(name, _)| **name == *action)?;
        sources.iter().find_map(|source| match *source {
            Source::Control(control) => Some(self.caps.of(control)),
            Source::Direction(buttons) => self.caps.of_direction(buttons),
            Source::Function(()) | Source::Taken(_) => None,
        })
    }
}
