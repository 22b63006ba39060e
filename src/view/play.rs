//! Steps the game in real time, and hands it the input.

use std::sync::Arc;

use bevy::input::mouse::MouseButton;
use bevy::prelude::*;

use super::capture::Ending;
use super::frame::FrameSet;
use super::mode::Mode;
use super::preferences::Controls;
use crate::input::control::{Axis, Physical};
use crate::input::devices::Change;
use crate::simulation::Playthrough;
use crate::tick::TICK_RATE;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .init_resource::<Inbox>()
        .add_systems(FixedUpdate, step)
        .add_systems(Update, hold_time.in_set(FrameSet::Ask));
}

/// Changes from real devices that the next steps will take.
#[derive(Resource, Default)]
pub(super) struct Inbox(pub Vec<Change>);

impl Inbox {
    /// Takes one step's changes. What the pointer does after a click waits for the next step, so that the
    /// click lands where it was made however slow the frame is.
    fn take(&mut self) -> Vec<Change> {
        let left = Physical::Mouse(MouseButton::Left);
        let mut has_clicked = false;
        let waiting = self.0.iter().position(|change| match change {
            Change::Button(button, value) => {
                has_clicked |= button.physical() == left && *value > 0.0;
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
) {
    let mut changes = inbox.take();
    // The preferences wait for the player's first move. Until then, a replay that has ended with a key
    // held goes on as it would with no window.
    let is_move = |change: &Change| !matches!(change, Change::Axis(Axis::Pointer, _));
    if changes.iter().any(is_move) && playthrough.game().actions.devices.preferences != controls.0 {
        changes.push(Change::Preferences(Arc::clone(&controls.0)));
    }
    playthrough.step(changes);
}

/// No step is taken while the menu is open, so a recording knows nothing of it.
fn hold_time(mut time: ResMut<Time<Virtual>>, mode: Res<State<Mode>>, ending: Res<Ending>) {
    if *mode == Mode::Menu || ending.is_reached {
        time.pause();
    } else {
        time.unpause();
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;

    use super::*;
    use crate::input::control::Button;
    use crate::input::devices::Devices;

    #[test]
    fn two_clicks_in_one_frame_each_land_where_they_were_made() {
        let left = Button::of(Physical::Mouse(MouseButton::Left)).unwrap();
        let mut inbox = Inbox::default();
        for position in [DVec2::X, DVec2::Y] {
            inbox.0.push(Change::Axis(Axis::Pointer, position));
            inbox.0.push(Change::Button(left, 1.0));
            inbox.0.push(Change::Button(left, 0.0));
        }
        inbox.0.push(Change::Axis(Axis::Pointer, DVec2::ONE));
        let mut devices = Devices::default();
        for expected in [Some(DVec2::X), Some(DVec2::Y), None] {
            devices.advance(&inbox.take());
            assert_eq!(devices.click(), expected);
        }
        assert_eq!(devices.axis(Axis::Pointer), DVec2::ONE);
    }
}
