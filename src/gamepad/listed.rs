//! Pads that SDL's list of mappings knows.
//!
//! A mapping is a line of `GUID,name,a:b0,leftx:a0,dpup:h0.1,...`. It counts a device's buttons, axes
//! and hats from zero, in the order that SDL gives them.

use bevy::input::gamepad::{GamepadAxis, GamepadButton};
use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key};

use super::layout::{Description, HIGH_HALF, LOW_HALF, Part, Role, WHOLE};

/// build.rs takes these from SDL's source.
const MAPPINGS: &str = include_str!(concat!(env!("OUT_DIR"), "/gamepads.txt"));

/// What the mapping that suits the device best says of its parts.
pub(super) fn roles(device: &Description, own_mappings: &str) -> Option<Vec<(Part, Role)>> {
    let parts = NumberedParts::of(device);
    let checksum = checksum(&device.name);
    let rank = |(mapping, is_own): (Mapping, bool)| {
        let is_exact = (mapping.bus, mapping.version) == (device.bus, device.version);
        // Another version may be under another driver, so a driver that knows the pad is trusted more.
        let may_suit = is_own || is_exact || !device.names_its_buttons();
        if (mapping.vendor, mapping.product) != (device.vendor, device.product)
            || mapping.checksum().is_some_and(|wanted| wanted != checksum)
            || !may_suit
        {
            return None;
        }
        let found = mapping
            .roles()
            .map(|(part, role)| Some((parts.find(part)?, role)));
        let roles: Vec<_> = found.flatten().collect();
        let has_every_part = roles.len() == mapping.roles().count();
        let distance = (
            !is_own,
            mapping.bus != device.bus,
            mapping.version.abs_diff(device.version),
            mapping.checksum().is_none(),
        );
        (is_own || is_exact || has_every_part).then_some((distance, roles))
    };
    let all = [(own_mappings, true), (MAPPINGS, false)];
    let all = all.into_iter().flat_map(|(text, is_own)| {
        let mappings = text.lines().filter_map(Mapping::parse);
        mappings.map(move |mapping| (mapping, is_own))
    });
    let (_, best) = all.filter_map(rank).min_by_key(|(distance, _)| *distance)?;
    Some(best)
}

/// CRC-16/ARC of a device's name, which tells apart pads that have the same numbers.
fn checksum(name: &str) -> u16 {
    let shift = |sum: u16, _| (sum >> 1) ^ ((sum & 1) * 0xa001);
    name.bytes()
        .fold(0, |sum, byte| (0..8).fold(sum ^ u16::from(byte), shift))
}

#[derive(Clone, Copy)]
struct Mapping<'a> {
    bus: u16,
    vendor: u16,
    product: u16,
    version: u16,
    fields: &'a str,
}

impl<'a> Mapping<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (guid, rest) = line.trim().split_once(',')?;
        let (_name, fields) = rest.split_once(',')?;
        let guid = u128::from_str_radix(guid, 16).ok()?.to_be_bytes();
        let word = |at: usize| u16::from_le_bytes([guid[2 * at], guid[2 * at + 1]]);
        let mapping = Self {
            bus: word(0),
            vendor: word(2),
            product: word(4),
            version: word(6),
            fields,
        };
        let is_for_linux = mapping.field("platform").is_none_or(|it| it == "Linux");
        is_for_linux.then_some(mapping)
    }

    fn fields(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let pairs = self.fields.split(',').filter_map(|it| it.split_once(':'));
        pairs.filter(|(_, value)| !value.is_empty())
    }

    fn field(self, name: &str) -> Option<&'a str> {
        Some(self.fields().find(|&(known, _)| known == name)?.1)
    }

    fn checksum(self) -> Option<u16> {
        u16::from_str_radix(self.field("crc")?, 16).ok()
    }

    /// Each part as it is written, such as `b0`, with its role.
    fn roles(self) -> impl Iterator<Item = (&'a str, Role)> {
        self.fields()
            .filter_map(|(name, part)| Some((part, role_named(name)?)))
    }
}

/// Only those that a mod can bind.
fn role_named(name: &str) -> Option<Role> {
    use GamepadButton::*;
    Some(Role::Button(match name {
        "leftx" => return Some(Role::Stick(GamepadAxis::LeftStickX)),
        "lefty" => return Some(Role::Stick(GamepadAxis::LeftStickY)),
        "rightx" => return Some(Role::Stick(GamepadAxis::RightStickX)),
        "righty" => return Some(Role::Stick(GamepadAxis::RightStickY)),
        "a" => South,
        "b" => East,
        "x" => West,
        "y" => North,
        "leftshoulder" => LeftTrigger,
        "rightshoulder" => RightTrigger,
        "lefttrigger" => LeftTrigger2,
        "righttrigger" => RightTrigger2,
        "back" => Select,
        "start" => Start,
        "leftstick" => LeftThumb,
        "rightstick" => RightThumb,
        "dpup" => DPadUp,
        "dpdown" => DPadDown,
        "dpleft" => DPadLeft,
        "dpright" => DPadRight,
        _ => return None,
    }))
}

/// A device's codes, in the order in which mappings count them.
struct NumberedParts {
    buttons: Vec<u16>,
    axes: Vec<u16>,
    /// The code of each one's X axis. Its Y is the next.
    hats: Vec<u16>,
}

impl NumberedParts {
    fn of(device: &Description) -> Self {
        let keys = &device.keys;
        let first = Key::BTN_TRIGGER.0;
        let is_hat = |code: &u16| {
            let has_three_places = device.axes[code] == (-1, 1);
            has_three_places && (Abs::ABS_HAT0X.0..=Abs::ABS_HAT3Y.0).contains(code)
        };
        let (mut hats, axes): (Vec<u16>, _) = device.axes.keys().copied().partition(is_hat);
        for code in &mut hats {
            *code &= !1;
        }
        hats.dedup();
        let buttons = keys.range(first..).chain(keys.range(..first));
        Self {
            buttons: buttons.copied().collect(),
            axes,
            hats,
        }
    }

    /// `b0` is a button, and `h0.4` a direction of a hat. `a0` is an axis, `+a0` and `-a0` are its
    /// halves, and `a0~` runs backward.
    fn find(&self, written: &str) -> Option<Part> {
        let code = |codes: &[u16], number: &str| codes.get(number.parse::<usize>().ok()?).copied();
        let (kind, number) = written.split_at_checked(written.find(char::is_numeric)?)?;
        let mut travel = match kind {
            "b" => return Some(Part::Key(code(&self.buttons, number)?)),
            "h" => {
                let (number, direction) = number.split_once('.')?;
                let x = code(&self.hats, number)?;
                return match direction {
                    "1" => Some(Part::Axis(x + 1, LOW_HALF)),
                    "2" => Some(Part::Axis(x, HIGH_HALF)),
                    "4" => Some(Part::Axis(x + 1, HIGH_HALF)),
                    "8" => Some(Part::Axis(x, LOW_HALF)),
                    _ => None,
                };
            }
            "a" => WHOLE,
            "+a" => HIGH_HALF,
            "-a" => LOW_HALF,
            _ => return None,
        };
        if number.ends_with('~') {
            travel.reverse();
        }
        let axis = code(&self.axes, number.trim_end_matches('~'))?;
        Some(Part::Axis(axis, travel))
    }
}
