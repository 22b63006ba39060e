//! From the kernel's key and axis codes to Bevy's buttons and axes.
//!
//! The codes are those of the Linux Gamepad Specification (`Documentation/input/gamepad.rst`).
//! Xbox pads and plain Bluetooth pads depart from it, and are told by the codes that they have.
//! Many cheap USB pads say that they are joysticks, and only number their buttons.

use std::collections::{BTreeMap, BTreeSet};

use bevy::input::gamepad::{GamepadAxis, GamepadButton};
use evdev::{AbsoluteAxisCode as Abs, EventSummary, InputEvent, KeyCode as Key};

const MICROSOFT: u16 = 0x045e;
const VALVE: u16 = 0x28de;
/// A pad that says it is a joystick gives each axis in one byte. A flight stick or a wheel is finer.
/// Those are left alone, since a throttle or a pedal at rest would read as a stick that is held.
const WIDEST_JOYSTICK_AXIS: i64 = 255;
/// What a joystick's buttons count as, from `BTN_TRIGGER` on. Pads differ in the order of the first four.
const NUMBERED_BUTTONS: [GamepadButton; 12] = [
    GamepadButton::South,
    GamepadButton::East,
    GamepadButton::West,
    GamepadButton::North,
    GamepadButton::LeftTrigger,
    GamepadButton::RightTrigger,
    GamepadButton::LeftTrigger2,
    GamepadButton::RightTrigger2,
    GamepadButton::Select,
    GamepadButton::Start,
    GamepadButton::LeftThumb,
    GamepadButton::RightThumb,
];

/// What a device says of itself.
#[derive(Clone, Default)]
pub(super) struct Description {
    pub name: String,
    pub vendor: u16,
    pub product: u16,
    pub keys: BTreeSet<u16>,
    /// Each axis's least and greatest value.
    pub axes: BTreeMap<u16, (i32, i32)>,
}

impl Description {
    /// Keyboards, and a pad's touchpad and motion sensors, are not.
    pub fn is_gamepad(&self) -> bool {
        self.has_key(Key::BTN_SOUTH) || self.is_joystick_pad()
    }

    fn is_joystick_pad(&self) -> bool {
        let is_coarse =
            |&(low, high): &(i32, i32)| i64::from(high) - i64::from(low) <= WIDEST_JOYSTICK_AXIS;
        self.has_key(Key::BTN_TRIGGER)
            && !self.has_key(Key::BTN_SOUTH)
            && self.axes.get(&Abs::ABS_X.0).is_some_and(is_coarse)
    }

    fn has_key(&self, key: Key) -> bool {
        self.keys.contains(&key.0)
    }

    fn has_axis(&self, axis: Abs) -> bool {
        self.axes.contains_key(&axis.0)
    }
}

/// A control's new value: from 0 to 1 for a button, and from -1 to 1 with up positive for an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PadChange {
    Button(GamepadButton, f32),
    Axis(GamepadAxis, f32),
}

#[derive(Clone, Copy)]
enum Role {
    /// With the sign that turns the kernel's down into Bevy's up.
    Stick(GamepadAxis, f32),
    Trigger(GamepadButton),
    /// The buttons at its low and high ends.
    DPad(GamepadButton, GamepadButton),
}

struct DeviceAxis {
    role: Role,
    low: f32,
    high: f32,
}

/// How one device's codes are read.
pub(super) struct Layout {
    keys: BTreeMap<u16, GamepadButton>,
    axes: BTreeMap<u16, DeviceAxis>,
}

impl Layout {
    pub fn of(device: &Description) -> Self {
        let mut keys = key_roles(device);
        let mut axes = BTreeMap::new();
        for (code, role) in axis_roles(device) {
            let range = device.axes.get(&code.0);
            let Some(&(low, high)) = range.filter(|(low, high)| low < high) else {
                continue;
            };
            // Of a control that is reported in both ways, the trigger's axis and the pad's keys
            // say more.
            match role {
                Role::Trigger(button) => keys.retain(|_, other| *other != button),
                Role::DPad(..) if device.has_key(Key::BTN_DPAD_UP) => continue,
                _ => {}
            }
            let axis = DeviceAxis {
                role,
                low: low as f32,
                high: high as f32,
            };
            axes.insert(code.0, axis);
        }
        Self { keys, axes }
    }

    pub fn translate(&self, event: InputEvent) -> Vec<PadChange> {
        match event.destructure() {
            EventSummary::Key(_, key, value) => {
                // A value of 2 is the key repeating.
                let change = |&button| PadChange::Button(button, f32::from(value != 0));
                self.keys.get(&key.0).map(change).into_iter().collect()
            }
            EventSummary::AbsoluteAxis(_, code, value) => {
                let axis = self.axes.get(&code.0);
                axis.map_or_else(Vec::new, |axis| axis.translate(value))
            }
            _ => Vec::new(),
        }
    }
}

impl DeviceAxis {
    fn translate(&self, value: i32) -> Vec<PadChange> {
        let share = ((value as f32 - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        let centred = 2.0 * share - 1.0;
        match self.role {
            Role::Stick(axis, sign) => vec![PadChange::Axis(axis, sign * centred)],
            Role::Trigger(button) => vec![PadChange::Button(button, share)],
            Role::DPad(low, high) => vec![
                PadChange::Button(low, (-centred).max(0.0)),
                PadChange::Button(high, centred.max(0.0)),
            ],
        }
    }
}

fn key_roles(device: &Description) -> BTreeMap<u16, GamepadButton> {
    use GamepadButton::*;
    if device.is_joystick_pad() {
        return (Key::BTN_TRIGGER.0..).zip(NUMBERED_BUTTONS).collect();
    }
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
    let roles = [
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
    let has_dpad = device.has_key(Key::BTN_DPAD_UP) || device.has_axis(Abs::ABS_HAT0X);
    let is_extra = |key: Key| has_dpad && key.0 >= Key::BTN_TRIGGER_HAPPY1.0;
    let roles = roles.into_iter().filter(|(key, _)| !is_extra(*key));
    roles.map(|(key, button)| (key.0, button)).collect()
}

fn axis_roles(device: &Description) -> Vec<(Abs, Role)> {
    use GamepadAxis::*;
    use GamepadButton::*;
    let mut roles = vec![
        (Abs::ABS_X, Role::Stick(LeftStickX, 1.0)),
        (Abs::ABS_Y, Role::Stick(LeftStickY, -1.0)),
        (Abs::ABS_HAT0X, Role::DPad(DPadLeft, DPadRight)),
        (Abs::ABS_HAT0Y, Role::DPad(DPadUp, DPadDown)),
    ];
    // A plain Bluetooth pad has its right stick on the Z axes, which others use for triggers.
    let has_stick_on_z = !device.has_axis(Abs::ABS_RX) && device.has_axis(Abs::ABS_RZ);
    // A joystick's other axes mean something different on each model.
    if device.is_joystick_pad() && !(has_stick_on_z && device.has_axis(Abs::ABS_Z)) {
        return roles;
    }
    let [right_x, right_y] = if has_stick_on_z {
        [Abs::ABS_Z, Abs::ABS_RZ]
    } else {
        [Abs::ABS_RX, Abs::ABS_RY]
    };
    let [left_lower, right_lower] = if device.has_axis(Abs::ABS_GAS) {
        [Abs::ABS_BRAKE, Abs::ABS_GAS]
    } else if device.has_axis(Abs::ABS_Z) && !has_stick_on_z {
        [Abs::ABS_Z, Abs::ABS_RZ]
    } else {
        [Abs::ABS_HAT2Y, Abs::ABS_HAT2X]
    };
    roles.extend([
        (right_x, Role::Stick(RightStickX, 1.0)),
        (right_y, Role::Stick(RightStickY, -1.0)),
        (Abs::ABS_HAT1Y, Role::Trigger(LeftTrigger)),
        (Abs::ABS_HAT1X, Role::Trigger(RightTrigger)),
        (left_lower, Role::Trigger(LeftTrigger2)),
        (right_lower, Role::Trigger(RightTrigger2)),
    ]);
    // A trigger starts at 0. An axis on its code that goes below is a touchpad or a second hat.
    let starts_at_zero = |code: &Abs| device.axes.get(&code.0).is_some_and(|(low, _)| *low >= 0);
    roles.retain(|(code, role)| !matches!(role, Role::Trigger(_)) || starts_at_zero(code));
    roles
}
