//! Pads that no mapping knows, read by the codes that they have.
//!
//! The codes are those of the Linux Gamepad Specification (`Documentation/input/gamepad.rst`).
//! Xbox pads and plain Bluetooth pads depart from it a little, and others only number their buttons.

use bevy::input::gamepad::GamepadAxis::*;
use bevy::input::gamepad::GamepadButton::{self, *};
use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key};

use super::layout::{Description, HIGH_HALF, LOW_HALF, Part, Role, WHOLE};

const MICROSOFT: u16 = 0x045e;
const VALVE: u16 = 0x28de;
/// A pad that says it is a joystick gives each axis in one byte. A flight stick or a wheel is finer.
/// Those are left alone, since a throttle or a pedal at rest would read as a stick that is held.
const WIDEST_JOYSTICK_AXIS: i64 = 255;
/// The usual order of buttons that are only numbered. Pads differ in the order of the first four.
#[rustfmt::skip]
const NUMBERED_BUTTONS: [GamepadButton; 12] = [
    South, East, West, North, LeftTrigger, RightTrigger, LeftTrigger2, RightTrigger2, Select, Start, LeftThumb, RightThumb,
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Its codes say where its buttons are. A pad for phones has all fifteen, in the same places.
    Named,
    /// It numbers its buttons from `BTN_SOUTH`.
    Numbered,
    /// The same, but its triggers are axes and have no numbers.
    NumberedXbox,
    /// It numbers its buttons from `BTN_TRIGGER`.
    Joystick,
}

fn kind_of(device: &Description) -> Option<Kind> {
    if !device.has_key(Key::BTN_SOUTH) {
        let &(low, high) = device.axes.get(&Abs::ABS_X.0)?;
        let is_coarse = i64::from(high) - i64::from(low) <= WIDEST_JOYSTICK_AXIS;
        return (is_coarse && device.has_key(Key::BTN_TRIGGER)).then_some(Kind::Joystick);
    }
    let in_order = (Key::BTN_SOUTH.0..=Key::BTN_THUMBR.0).take_while(|it| device.keys.contains(it));
    Some(match in_order.count() {
        10 | 11 if device.has_axis(Abs::ABS_Z) && device.has_axis(Abs::ABS_RX) => {
            Kind::NumberedXbox
        }
        8..=14 => Kind::Numbered,
        _ => Kind::Named,
    })
}

pub(super) fn roles(device: &Description) -> Option<Vec<(Part, Role)>> {
    let kind = kind_of(device)?;
    let mut roles = axis_roles(device, kind);
    for (code, button) in buttons(device, kind) {
        // Of a control that is reported in two ways, the first is read: an axis says more than a key.
        let role = Role::Button(button);
        if device.keys.contains(&code) && roles.iter().all(|(_, known)| *known != role) {
            roles.push((Part::Key(code), role));
        }
    }
    Some(roles)
}

fn buttons(device: &Description, kind: Kind) -> Vec<(u16, GamepadButton)> {
    let mut numbered = NUMBERED_BUTTONS.to_vec();
    let first = match kind {
        Kind::Named => return named_buttons(device),
        Kind::Joystick => Key::BTN_TRIGGER,
        Kind::Numbered | Kind::NumberedXbox => Key::BTN_SOUTH,
    };
    if kind == Kind::NumberedXbox {
        numbered.retain(|button| !matches!(button, LeftTrigger2 | RightTrigger2));
    }
    (first.0..).zip(numbered).collect()
}

fn named_buttons(device: &Description) -> Vec<(u16, GamepadButton)> {
    // Some drivers go by an Xbox pad's letters, and the code for X is also the code for north.
    let has_xbox_triggers = device.has_axis(Abs::ABS_Z) && !device.has_key(Key::BTN_TL2);
    let goes_by_letters = [MICROSOFT, VALVE].contains(&device.vendor)
        || has_xbox_triggers
        || device.has_axis(Abs::ABS_GAS);
    let [north, west] = if goes_by_letters {
        [West, North]
    } else {
        [North, West]
    };
    let buttons = [
        (Key::BTN_SOUTH, South),
        (Key::BTN_EAST, East),
        (Key::BTN_NORTH, north),
        (Key::BTN_WEST, west),
        (Key::BTN_TL, LeftTrigger),
        (Key::BTN_TR, RightTrigger),
        (Key::BTN_TL2, LeftTrigger2),
        (Key::BTN_TR2, RightTrigger2),
        (Key::BTN_SELECT, Select),
        (Key::BTN_START, Start),
        (Key::BTN_MODE, Mode),
        (Key::BTN_THUMBL, LeftThumb),
        (Key::BTN_THUMBR, RightThumb),
        (Key::BTN_DPAD_UP, DPadUp),
        (Key::BTN_DPAD_DOWN, DPadDown),
        (Key::BTN_DPAD_LEFT, DPadLeft),
        (Key::BTN_DPAD_RIGHT, DPadRight),
        // Wireless Xbox 360 pads have reported their D-pad as these.
        (Key::BTN_TRIGGER_HAPPY1, DPadLeft),
        (Key::BTN_TRIGGER_HAPPY2, DPadRight),
        (Key::BTN_TRIGGER_HAPPY3, DPadUp),
        (Key::BTN_TRIGGER_HAPPY4, DPadDown),
    ];
    buttons.map(|(key, button)| (key.0, button)).into()
}

fn axis_roles(device: &Description, kind: Kind) -> Vec<(Part, Role)> {
    let has_z_pair = device.has_axis(Abs::ABS_Z) && device.has_axis(Abs::ABS_RZ);
    // Plain pads have their right stick on the Z axes, which others use for triggers.
    let has_stick_on_z = has_z_pair && (kind == Kind::Numbered || !device.has_axis(Abs::ABS_RX));
    let mut sticks = vec![(Abs::ABS_X, LeftStickX), (Abs::ABS_Y, LeftStickY)];
    let mut triggers = Vec::new();
    if has_stick_on_z {
        sticks.extend([(Abs::ABS_Z, RightStickX), (Abs::ABS_RZ, RightStickY)]);
    }
    // A joystick's other axes mean something different on each model.
    if kind != Kind::Joystick {
        if !has_stick_on_z {
            sticks.extend([(Abs::ABS_RX, RightStickX), (Abs::ABS_RY, RightStickY)]);
        }
        let lower = if device.has_axis(Abs::ABS_GAS) {
            [Abs::ABS_BRAKE, Abs::ABS_GAS]
        } else if has_z_pair && !has_stick_on_z {
            [Abs::ABS_Z, Abs::ABS_RZ]
        } else {
            [Abs::ABS_HAT2Y, Abs::ABS_HAT2X]
        };
        triggers.extend(lower.into_iter().zip([LeftTrigger2, RightTrigger2]));
        triggers.extend([
            (Abs::ABS_HAT1Y, LeftTrigger),
            (Abs::ABS_HAT1X, RightTrigger),
        ]);
    }
    // A trigger starts at 0. An axis on its code that goes below is a touchpad or a second hat.
    triggers.retain(|(code, _)| device.axes.get(&code.0).is_some_and(|(low, _)| *low >= 0));

    let whole = |code: Abs| Part::Axis(code.0, WHOLE);
    let sticks = sticks
        .iter()
        .map(|&(code, axis)| (whole(code), Role::Stick(axis)));
    let triggers = triggers
        .iter()
        .map(|&(code, button)| (whole(code), Role::Button(button)));
    let mut roles: Vec<_> = sticks.chain(triggers).collect();
    if device.has_axis(Abs::ABS_HAT0X) && !device.has_key(Key::BTN_DPAD_UP) {
        let hat = [
            (Abs::ABS_HAT0X, LOW_HALF, DPadLeft),
            (Abs::ABS_HAT0X, HIGH_HALF, DPadRight),
            (Abs::ABS_HAT0Y, LOW_HALF, DPadUp),
            (Abs::ABS_HAT0Y, HIGH_HALF, DPadDown),
        ];
        roles.extend(hat.map(|(code, half, way)| (Part::Axis(code.0, half), Role::Button(way))));
    }
    roles
}
