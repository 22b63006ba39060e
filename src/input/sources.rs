//! The buttons and axes that can be bound, and their state in a tick.

use bevy::input::gamepad::GamepadButton as P;
use bevy::input::keyboard::KeyCode as K;
use bevy::input::mouse::MouseButton as M;
use bevy::math::DVec2;

use self::Physical::{Key, Mouse, Pad};
use crate::text::{quoted, suggest};

/// An analogue button is down from here on.
const HALF_WAY: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Physical {
    /// Any of these positions on the keyboard.
    Key(&'static [K]),
    Mouse(M),
    Pad(P),
}

#[rustfmt::skip]
const BUTTONS: &[(&str, Physical)] = &[
    ("a", Key(&[K::KeyA])), ("b", Key(&[K::KeyB])), ("c", Key(&[K::KeyC])), ("d", Key(&[K::KeyD])),
    ("e", Key(&[K::KeyE])), ("f", Key(&[K::KeyF])), ("g", Key(&[K::KeyG])), ("h", Key(&[K::KeyH])),
    ("i", Key(&[K::KeyI])), ("j", Key(&[K::KeyJ])), ("k", Key(&[K::KeyK])), ("l", Key(&[K::KeyL])),
    ("m", Key(&[K::KeyM])), ("n", Key(&[K::KeyN])), ("o", Key(&[K::KeyO])), ("p", Key(&[K::KeyP])),
    ("q", Key(&[K::KeyQ])), ("r", Key(&[K::KeyR])), ("s", Key(&[K::KeyS])), ("t", Key(&[K::KeyT])),
    ("u", Key(&[K::KeyU])), ("v", Key(&[K::KeyV])), ("w", Key(&[K::KeyW])), ("x", Key(&[K::KeyX])),
    ("y", Key(&[K::KeyY])), ("z", Key(&[K::KeyZ])), ("0", Key(&[K::Digit0])), ("1", Key(&[K::Digit1])),
    ("2", Key(&[K::Digit2])), ("3", Key(&[K::Digit3])), ("4", Key(&[K::Digit4])), ("5", Key(&[K::Digit5])),
    ("6", Key(&[K::Digit6])), ("7", Key(&[K::Digit7])), ("8", Key(&[K::Digit8])), ("9", Key(&[K::Digit9])),
    ("f1", Key(&[K::F1])), ("f2", Key(&[K::F2])), ("f3", Key(&[K::F3])), ("f4", Key(&[K::F4])), ("f5", Key(&[K::F5])),
    ("f6", Key(&[K::F6])), ("f7", Key(&[K::F7])), ("f8", Key(&[K::F8])), ("f9", Key(&[K::F9])),
    ("f10", Key(&[K::F10])), ("f11", Key(&[K::F11])), ("f12", Key(&[K::F12])), ("numpad_0", Key(&[K::Numpad0])),
    ("numpad_1", Key(&[K::Numpad1])), ("numpad_2", Key(&[K::Numpad2])), ("numpad_3", Key(&[K::Numpad3])),
    ("numpad_4", Key(&[K::Numpad4])), ("numpad_5", Key(&[K::Numpad5])), ("numpad_6", Key(&[K::Numpad6])),
    ("numpad_7", Key(&[K::Numpad7])), ("numpad_8", Key(&[K::Numpad8])), ("numpad_9", Key(&[K::Numpad9])),
    ("space", Key(&[K::Space])), ("enter", Key(&[K::Enter])), ("escape", Key(&[K::Escape])), ("tab", Key(&[K::Tab])),
    ("backspace", Key(&[K::Backspace])), ("shift", Key(&[K::ShiftLeft, K::ShiftRight])),
    ("ctrl", Key(&[K::ControlLeft, K::ControlRight])), ("alt", Key(&[K::AltLeft, K::AltRight])),
    ("super", Key(&[K::SuperLeft, K::SuperRight])), ("caps_lock", Key(&[K::CapsLock])),
    ("left", Key(&[K::ArrowLeft])), ("right", Key(&[K::ArrowRight])), ("up", Key(&[K::ArrowUp])),
    ("down", Key(&[K::ArrowDown])), ("insert", Key(&[K::Insert])), ("delete", Key(&[K::Delete])),
    ("home", Key(&[K::Home])), ("end", Key(&[K::End])), ("page_up", Key(&[K::PageUp])),
    ("page_down", Key(&[K::PageDown])), ("backquote", Key(&[K::Backquote])), ("minus", Key(&[K::Minus])),
    ("equal", Key(&[K::Equal])), ("bracket_left", Key(&[K::BracketLeft])), ("bracket_right", Key(&[K::BracketRight])),
    ("backslash", Key(&[K::Backslash])), ("semicolon", Key(&[K::Semicolon])), ("quote", Key(&[K::Quote])),
    ("comma", Key(&[K::Comma])), ("period", Key(&[K::Period])), ("slash", Key(&[K::Slash])),
    ("numpad_add", Key(&[K::NumpadAdd])), ("numpad_subtract", Key(&[K::NumpadSubtract])),
    ("numpad_multiply", Key(&[K::NumpadMultiply])), ("numpad_divide", Key(&[K::NumpadDivide])),
    ("numpad_decimal", Key(&[K::NumpadDecimal])), ("numpad_enter", Key(&[K::NumpadEnter])),
    ("mouse_left", Mouse(M::Left)), ("mouse_right", Mouse(M::Right)), ("mouse_middle", Mouse(M::Middle)),
    ("mouse_back", Mouse(M::Back)), ("mouse_forward", Mouse(M::Forward)), ("pad_south", Pad(P::South)),
    ("pad_east", Pad(P::East)), ("pad_west", Pad(P::West)), ("pad_north", Pad(P::North)), ("pad_up", Pad(P::DPadUp)),
    ("pad_down", Pad(P::DPadDown)), ("pad_left", Pad(P::DPadLeft)), ("pad_right", Pad(P::DPadRight)),
    ("pad_left_shoulder", Pad(P::LeftTrigger)), ("pad_right_shoulder", Pad(P::RightTrigger)),
    ("pad_left_trigger", Pad(P::LeftTrigger2)), ("pad_right_trigger", Pad(P::RightTrigger2)),
    ("pad_left_stick", Pad(P::LeftThumb)), ("pad_right_stick", Pad(P::RightThumb)), ("pad_start", Pad(P::Start)),
    ("pad_select", Pad(P::Select)),
];

const AXES: [(&str, Axis); 4] = [
    ("mouse", Axis::Mouse),
    ("wheel", Axis::Wheel),
    ("left_stick", Axis::LeftStick),
    ("right_stick", Axis::RightStick),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Button(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Mouse,
    Wheel,
    LeftStick,
    RightStick,
}

/// A button or an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    Button(Button),
    Axis(Axis),
}

impl Button {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..BUTTONS.len() as u8).map(Self)
    }

    pub fn name(self) -> &'static str {
        BUTTONS[self.0 as usize].0
    }

    pub fn physical(self) -> Physical {
        BUTTONS[self.0 as usize].1
    }
}

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        Button::all()
            .map(Self::Button)
            .chain(AXES.map(|(_, axis)| Self::Axis(axis)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Button(button) => button.name(),
            Self::Axis(axis) => AXES[axis as usize].0,
        }
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::all().find(|control| control.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            format!(
                "there is no key, button or axis {}{}",
                quoted(name),
                suggest(name, Self::all().map(Self::name))
            )
        })
    }
}

/// A line of a recording, less its tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Button(Button, f64),
    /// The mouse's y runs down, as on the screen. The wheel is in y.
    Axis(Axis, DVec2),
    /// A drag of the timeline by this many ticks, negative for back.
    Scrub(i32),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Devices {
    held: Vec<(Button, f64)>,
    /// What went down and came up during this tick, however briefly.
    pub pressed: Vec<Button>,
    pub released: Vec<Button>,
    axes: [DVec2; 4],
    pub scrub: i32,
}

impl Devices {
    pub fn value(&self, button: Button) -> f64 {
        self.held
            .iter()
            .find(|(held, _)| *held == button)
            .map_or(0.0, |&(_, value)| value)
    }

    pub fn is_down(&self, button: Button) -> bool {
        self.value(button) >= HALF_WAY
    }

    pub fn axis(&self, axis: Axis) -> DVec2 {
        self.axes[axis as usize]
    }

    /// Starts a tick, and takes its changes.
    pub fn advance(&mut self, changes: &[Change]) {
        self.pressed.clear();
        self.released.clear();
        (
            self.axes[Axis::Mouse as usize],
            self.axes[Axis::Wheel as usize],
            self.scrub,
        ) = (DVec2::ZERO, DVec2::ZERO, 0);
        for &change in changes {
            match change {
                Change::Button(button, value) => {
                    let edges = if value >= HALF_WAY {
                        &mut self.pressed
                    } else {
                        &mut self.released
                    };
                    let was_down = self
                        .held
                        .iter()
                        .any(|&(held, value)| held == button && value >= HALF_WAY);
                    if was_down != (value >= HALF_WAY) && !edges.contains(&button) {
                        edges.push(button);
                    }
                    self.held.retain(|&(held, _)| held != button);
                    self.held.extend((value > 0.0).then_some((button, value)));
                }
                Change::Axis(axis @ (Axis::Mouse | Axis::Wheel), by) => {
                    self.axes[axis as usize] += by
                }
                Change::Axis(stick, tilt) => self.axes[stick as usize] = tilt,
                Change::Scrub(ticks) => self.scrub = self.scrub.saturating_add(ticks),
            }
        }
    }
}
