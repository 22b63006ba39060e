//! The buttons and axes that can be bound, by name.

use bevy::input::gamepad::GamepadButton as P;
use bevy::input::keyboard::KeyCode as K;
use bevy::input::mouse::MouseButton as M;
use serde::{Deserialize, Serialize};

use self::Physical::{Key, Mouse, Pad};
use crate::text::{quoted, suggest};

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

const AXES: [(&str, Axis); Axis::COUNT] = [
    ("mouse", Axis::Mouse),
    ("wheel", Axis::Wheel),
    ("left_stick", Axis::LeftStick),
    ("right_stick", Axis::RightStick),
    ("pointer", Axis::Pointer),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Button(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Mouse,
    Wheel,
    LeftStick,
    RightStick,
    /// A position: x right and y up from the middle of the view, in units of half its height.
    Pointer,
}

impl Axis {
    pub const COUNT: usize = 5;
}

/// A button or an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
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

    /// The button that a part of the mouse or of a pad is, if it has a name.
    pub fn of(physical: Physical) -> Option<Self> {
        Self::all().find(|button| button.physical() == physical)
    }

    /// The button that a key works, if it has a name.
    pub fn of_key(code: K) -> Option<Self> {
        Self::all().find(|button| matches!(button.physical(), Key(codes) if codes.contains(&code)))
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

impl TryFrom<String> for Control {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name)
    }
}

impl From<Control> for &str {
    fn from(control: Control) -> Self {
        control.name()
    }
}

/// The way in which a control works an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ControlUse {
    Button,
    Up,
    Down,
    Left,
    Right,
    Axis,
}

impl ControlUse {
    /// In the order of `Source::Direction`.
    pub(super) const SIDES: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
}

/// One of the things that work an action. `F` is however the binder refers to a function of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source<F> {
    Control(Control),
    /// Up, down, left and right.
    Direction([Option<Button>; 4]),
    Function(F),
    /// The place of a button that another action has taken. It does nothing, but the player may fill it.
    Taken(ControlUse),
}

/// Takes these buttons away from an action's sources.
pub(crate) fn take_buttons<F>(sources: &mut Vec<Source<F>>, taken: &[Button]) {
    let mut emptied = Vec::new();
    for source in sources.iter_mut() {
        match source {
            Source::Control(Control::Button(button)) if taken.contains(button) => {
                *source = Source::Taken(ControlUse::Button);
            }
            Source::Direction(buttons) => {
                for (button, side) in buttons.iter_mut().zip(ControlUse::SIDES) {
                    if button.take_if(|button| taken.contains(button)).is_some() {
                        emptied.push(Source::Taken(side));
                    }
                }
            }
            _ => {}
        }
    }
    sources.retain(|source| !matches!(source, Source::Direction([None, None, None, None])));
    sources.extend(emptied);
}

impl<F> Source<F> {
    /// The same source, without the binder's own function.
    pub fn bare(&self) -> Source<()> {
        match *self {
            Self::Control(control) => Source::Control(control),
            Self::Direction(buttons) => Source::Direction(buttons),
            Self::Function(_) => Source::Function(()),
            Self::Taken(part) => Source::Taken(part),
        }
    }

    pub fn buttons(&self) -> impl Iterator<Item = Button> + use<F> {
        match *self {
            Self::Control(Control::Button(button)) => [Some(button), None, None, None],
            Self::Direction(buttons) => buttons,
            _ => [None; 4],
        }
        .into_iter()
        .flatten()
    }
}
