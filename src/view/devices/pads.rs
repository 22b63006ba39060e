//! Gamepads. All that are plugged in act as one, and one that is pulled out lets go.

use std::time::Duration;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::physical::{Physical, button_of, pad_part};
use super::sender::Sender;
use crate::view::mode::Mode;
use teacup_sim::input::control::{Axis, Button};

/// Values are rounded to this many steps, which keeps a trembling stick from filling a recording.
const STEPS: f64 = 500.0;
/// A stick tilted this far counts as a direction in the menu.
const MENU_TILT: f32 = 0.6;
const FIRST_REPEAT: Duration = Duration::from_millis(400);
const NEXT_REPEAT: Duration = Duration::from_millis(90);
const DIRECTIONS: [(GamepadButton, Vec2); 4] = [
    (GamepadButton::DPadUp, Vec2::Y),
    (GamepadButton::DPadDown, Vec2::NEG_Y),
    (GamepadButton::DPadLeft, Vec2::NEG_X),
    (GamepadButton::DPadRight, Vec2::X),
];

fn rounded(value: f32) -> f64 {
    (f64::from(value) * STEPS).round() / STEPS
}

fn strongest(pads: &[&Gamepad], stick: fn(&Gamepad) -> Vec2) -> DVec2 {
    let tilts = pads.iter().copied().map(stick);
    let tilt = tilts
        .max_by(|a, b| a.length().total_cmp(&b.length()))
        .unwrap_or_default();
    DVec2::new(rounded(tilt.x), rounded(tilt.y))
}

pub(super) fn read(
    mut sender: Sender,
    pads: Query<&Gamepad>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let pads: Vec<_> = pads.iter().filter(|_| window.focused).collect();
    for button in Button::all() {
        let Some(part) = pad_part(button) else {
            continue;
        };
        // A tap may come and go within a frame.
        if pads
            .iter()
            .any(|pad| pad.just_pressed(part) && !pad.pressed(part))
        {
            sender.button(button, 1.0);
        }
        let values = pads.iter().filter_map(|pad| pad.get(part)).map(rounded);
        sender.button(button, values.fold(0.0, f64::max).min(1.0));
    }
    if sender.mode() == Mode::Playing {
        sender.place(Axis::LeftStick, strongest(&pads, Gamepad::left_stick));
        sender.place(Axis::RightStick, strongest(&pads, Gamepad::right_stick));
    }
}

/// Repeats a held direction for the menu, as a keyboard does. The left stick counts as the D-pad.
pub(super) fn repeat(
    mut sender: Sender,
    pads: Query<&Gamepad>,
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
    mut next_repeat: Local<Option<(GamepadButton, Duration)>>,
) {
    let is_pressed = |part| pads.iter().any(|pad| pad.pressed(part));
    let is_tilted = |way| pads.iter().any(|pad| pad.left_stick().dot(way) > MENU_TILT);
    let held = DIRECTIONS
        .into_iter()
        .find(|&(part, way)| is_pressed(part) || is_tilted(way));
    let Some((part, _)) = held.filter(|_| window.focused) else {
        *next_repeat = None;
        return;
    };
    let now = time.elapsed();
    let is_new = next_repeat.is_none_or(|(before, _)| before != part);
    if !is_new && next_repeat.is_some_and(|(_, due)| now < due) {
        return;
    }
    *next_repeat = Some((part, now + if is_new { FIRST_REPEAT } else { NEXT_REPEAT }));
    // The D-pad's own first press has been sent already.
    if let Some(button) = button_of(Physical::Pad(part))
        && !(is_new && is_pressed(part))
    {
        sender.repeat(button);
    }
}
