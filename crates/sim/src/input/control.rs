//! The buttons and axes that can be bound, by name.

use serde::{Deserialize, Serialize};

use teacup_text::{quoted, suggest};

/// What a button is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonDevice {
    Keyboard,
    Mouse,
    Pad,
}

/// Keys are named for their positions on a US keyboard.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v",
    "w", "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "f1", "f2", "f3", "f4", "f5", "f6", "f7",
    "f8", "f9", "f10", "f11", "f12", "numpad_0", "numpad_1", "numpad_2", "numpad_3", "numpad_4", "numpad_5",
    "numpad_6", "numpad_7", "numpad_8", "numpad_9", "space", "enter", "escape", "tab", "backspace", "shift", "ctrl",
    "alt", "super", "caps_lock", "left", "right", "up", "down", "insert", "delete", "home", "end", "page_up",
    "page_down", "backquote", "minus", "equal", "bracket_left", "bracket_right", "backslash", "semicolon", "quote",
    "comma", "period", "slash", "numpad_add", "numpad_subtract", "numpad_multiply", "numpad_divide",
    "numpad_decimal", "numpad_enter",
];
#[rustfmt::skip]
const MOUSE_BUTTONS: &[&str] = &[
    "mouse_left", "mouse_right", "mouse_middle", "mouse_back", "mouse_forward",
];
#[rustfmt::skip]
const PAD_BUTTONS: &[&str] = &[
    "pad_south", "pad_east", "pad_west", "pad_north", "pad_up", "pad_down", "pad_left", "pad_right",
    "pad_left_shoulder", "pad_right_shoulder", "pad_left_trigger", "pad_right_trigger", "pad_left_stick",
    "pad_right_stick", "pad_start", "pad_select",
];

const AXES: [(&str, Axis); Axis::COUNT] = [
    ("mouse", Axis::Mouse),
    ("wheel", Axis::Wheel),
    ("left_stick", Axis::LeftStick),
    ("right_stick", Axis::RightStick),
    ("pointer", Axis::Pointer),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Button(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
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
pub enum Control {
    Button(Button),
    Axis(Axis),
}

impl Button {
    pub const MOUSE_LEFT: Self = Self(KEYS.len() as u8);
    pub const MOUSE_RIGHT: Self = Self(Self::MOUSE_LEFT.0 + 1);

    pub fn all() -> impl Iterator<Item = Self> {
        let count = KEYS.len() + MOUSE_BUTTONS.len() + PAD_BUTTONS.len();
        (0..count as u8).map(Self)
    }

    pub fn name(self) -> &'static str {
        let mut names = KEYS.iter().chain(MOUSE_BUTTONS).chain(PAD_BUTTONS);
        names.nth(self.0.into()).expect("a button has a name")
    }

    pub fn device(self) -> ButtonDevice {
        match usize::from(self.0) {
            at if at < KEYS.len() => ButtonDevice::Keyboard,
            at if at < KEYS.len() + MOUSE_BUTTONS.len() => ButtonDevice::Mouse,
            _ => ButtonDevice::Pad,
        }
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

    pub fn named(name: &str) -> Result<Self, UnknownControl> {
        let found = Self::all().find(|control| control.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownControl(name.into()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no key, button or axis {}{}", quoted(.0), suggest(.0, Control::all().map(Control::name)))]
pub struct UnknownControl(String);

impl TryFrom<String> for Control {
    type Error = UnknownControl;

    fn try_from(name: String) -> Result<Self, UnknownControl> {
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
pub enum ControlUse {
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
pub enum Source<F> {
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
