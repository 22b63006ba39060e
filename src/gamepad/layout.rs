//! From the kernel's key and axis codes to Bevy's buttons and axes.

use std::collections::{BTreeMap, BTreeSet};

use bevy::input::gamepad::{GamepadAxis, GamepadButton};
use bevy::math::FloatExt;
use evdev::{AbsoluteAxisCode as Abs, EventSummary, InputEvent, KeyCode as Key};

use super::{listed, unlisted};

/// What a device says of itself.
#[derive(Clone, Default)]
pub(super) struct Description {
    pub name: String,
    pub bus: u16,
    pub vendor: u16,
    pub product: u16,
    pub version: u16,
    pub keys: BTreeSet<u16>,
    /// Each axis's least and greatest value.
    pub axes: BTreeMap<u16, (i32, i32)>,
}

impl Description {
    pub fn has_key(&self, key: Key) -> bool {
        self.keys.contains(&key.0)
    }

    pub fn has_axis(&self, axis: Abs) -> bool {
        self.axes.contains_key(&axis.0)
    }

    /// A driver that knows the pad gives each button the code of its place. The general driver
    /// hands out codes in order, so it uses that of a C button, which hardly any pad has.
    pub fn names_its_buttons(&self) -> bool {
        self.has_key(Key::BTN_SOUTH) && !self.has_key(Key::BTN_C)
    }
}

/// The part of an axis's travel that works a control, from off to fully on. The whole is -1 to 1.
pub(super) type Travel = [f32; 2];
pub(super) const WHOLE: Travel = [-1.0, 1.0];
pub(super) const LOW_HALF: Travel = [0.0, -1.0];
pub(super) const HIGH_HALF: Travel = [0.0, 1.0];

/// A part of a device, by its code.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Key(u16),
    Axis(u16, Travel),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Button(GamepadButton),
    Stick(GamepadAxis),
}

/// A control's new value: from 0 to 1 for a button, and from -1 to 1 with up positive for an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PadChange {
    Button(GamepadButton, f32),
    Axis(GamepadAxis, f32),
}

impl Role {
    fn change(self, share: f32) -> PadChange {
        use GamepadAxis::{LeftStickY, RightStickY};
        match self {
            Self::Button(button) => PadChange::Button(button, share),
            // The kernel's Y runs down.
            Self::Stick(axis @ (LeftStickY | RightStickY)) => {
                PadChange::Axis(axis, 1.0 - 2.0 * share)
            }
            Self::Stick(axis) => PadChange::Axis(axis, 2.0 * share - 1.0),
        }
    }
}

/// How one device's codes are read.
pub(super) struct Layout {
    roles: Vec<(Part, Role)>,
    ranges: BTreeMap<u16, (i32, i32)>,
}

impl Layout {
    /// Keyboards have none, nor have a pad's touchpad and motion sensors, which share its numbers.
    /// `own_mappings` are the player's, in SDL's format.
    pub fn of(device: &Description, own_mappings: &str) -> Option<Self> {
        let mut buttons = device.keys.range(Key::BTN_TRIGGER.0..=Key::BTN_THUMBR.0);
        buttons.next()?;
        let roles = listed::roles(device, own_mappings).or_else(|| unlisted::roles(device))?;
        let mut ranges = device.axes.clone();
        ranges.retain(|_, (low, high)| low < high);
        Some(Self { roles, ranges })
    }

    pub fn translate(&self, event: InputEvent) -> Vec<PadChange> {
        let change = |&(part, role): &(Part, Role)| Some(role.change(self.share(part, event)?));
        self.roles.iter().filter_map(change).collect()
    }

    /// How far the event puts the part on, if it is of that part.
    fn share(&self, part: Part, event: InputEvent) -> Option<f32> {
        match (part, event.destructure()) {
            // A value of 2 is the key repeating.
            (Part::Key(code), EventSummary::Key(_, key, value)) if key.0 == code => {
                Some(f32::from(value != 0))
            }
            (Part::Axis(code, [off, on]), EventSummary::AbsoluteAxis(_, axis, value))
                if axis.0 == code =>
            {
                let &(low, high) = self.ranges.get(&code)?;
                let [off, on] = [off, on].map(|at| at.remap(-1.0, 1.0, low as f32, high as f32));
                Some(f32::inverse_lerp(off, on, value as f32).clamp(0.0, 1.0))
            }
            _ => None,
        }
    }
}
