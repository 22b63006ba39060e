//! Steps the game in real time, and hands it the input.

use std::sync::Arc;

use bevy::prelude::*;

use super::capture::Ending;
use super::frame::FrameSet;
use super::mode::Mode;
use super::preferences::Controls;
use teacup_sim::input::control::{Axis, Button};
use teacup_sim::input::devices::Change;
use teacup_sim::simulation::Playthrough;
use teacup_world::tick::TICK_RATE;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .init_resource::<Inbox>()
        .add_systems(FixedUpdate, step)
        .add_systems(Update, hold_time.in_set(FrameSet::Ask))
        .add_systems(OnEnter(Mode::Menu), store_saved_data)
        .add_systems(Last, store_saved_data.run_if(on_message::<AppExit>));
}

/// Changes from real devices that the next steps will take.
#[derive(Resource, Default)]
pub(super) struct Inbox(pub Vec<Change>);

impl Inbox {
    /// Takes one step's changes. What the pointer does after a click waits for the next step, so that the
    /// click lands where it was made however slow the frame is.
    fn take(&mut self) -> Vec<Change> {
        let mut has_clicked = false;
        let waiting = self.0.iter().position(|change| match change {
            Change::Button(button, value) => {
                has_clicked |= *button == Button::MOUSE_LEFT && *value > 0.0;
                false
            }
            Change::Axis(Axis::Pointer, _) => has_clicked,
            _ => false,
        });
        self.0.drain(..waiting.unwrap_or(self.0.len())).collect()
    }
}

pub(super) fn step(
    mut playthrough: NonSendMut<Playthrough>,
    mut inbox: ResMut<Inbox>,
    controls: Res<Controls>,
    mode: Res<State<Mode>>,
) {
    if *mode == Mode::Editor {
        return playthrough.step_in_editor(&mut inbox.0);
    }
    let mut changes = inbox.take();
    // The preferences wait for the player's first move. Until then, a replay that has ended with a key
    // held goes on as it would with no window.
    let is_move = |change: &Change| !matches!(change, Change::Axis(Axis::Pointer, _));
    if changes.iter().any(is_move) && playthrough.game().actions.devices.preferences != controls.0 {
        changes.push(Change::Preferences(Arc::clone(&controls.0)));
    }
    playthrough.step(changes);
}

fn store_saved_data(mut playthrough: NonSendMut<Playthrough>) {
    playthrough.store_saved_data();
}

/// No step is taken while the menu is open, so a recording knows nothing of it.
fn hold_time(
    mut time: ResMut<Time<Virtual>>,
    mode: Res<State<Mode>>,
    ending: Res<Ending>,
    playthrough: NonSend<Playthrough>,
) {
    // A pause and a rewind are the player's own, and are never slowed.
    let is_playing = playthrough.timeline().advancing && !playthrough.timeline().is_paused();
    time.set_relative_speed_f64(if is_playing {
        playthrough.game().visuals.speed
    } else {
        1.0
    });
    if *mode == Mode::Menu || ending.is_reached {
        time.pause();
    } else {
        time.unpause();
    }
}

#[cfg(test)]
mod tests;
