//! The player's own bindings and sensitivity, laid over what the mods bind.
//!
//! They reach the simulation as input, so a recording holds them and replays the same anywhere.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::control::{Axis, Button, ButtonDevice, Control, ControlUse, Source, take_buttons};

/// These give up a button that the player has chosen for another action. The menu keeps its own, or
/// there might be no way to choose again.
const TOOLS: [&str; 8] = [
    "pause", "step", "rewind", "restart", "reload", "inspect", "console", "cursor",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub mouse_sensitivity: Sensitivity,
    /// Of looking by a stick or by buttons.
    pub stick_sensitivity: Sensitivity,
    pub invert_x: bool,
    pub invert_y: bool,
    /// For each action, the slots that the player has changed. `None` is one that was cleared.
    pub bindings: BTreeMap<String, BTreeMap<Device, BTreeMap<ControlUse, Option<Control>>>>,
}

/// A factor on the level's own `camera.sensitivity`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Sensitivity(f64);

impl Sensitivity {
    pub const RANGE: RangeInclusive<f64> = 0.1..=4.0;

    pub fn get(self) -> f64 {
        self.0
    }
}

impl Default for Sensitivity {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f64> for Sensitivity {
    type Error = BadSensitivity;

    fn try_from(factor: f64) -> Result<Self, BadSensitivity> {
        if Self::RANGE.contains(&factor) {
            return Ok(Self(factor));
        }
        Err(BadSensitivity(factor))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a sensitivity must be from {} to {}, not {}", Sensitivity::RANGE.start(), Sensitivity::RANGE.end(), self.0)]
pub struct BadSensitivity(f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// The mouse counts as part of it.
    Keyboard,
    Pad,
}

impl Device {
    pub const ALL: [Self; 2] = [Self::Keyboard, Self::Pad];

    pub fn of(control: Control) -> Self {
        match control {
            Control::Axis(Axis::LeftStick | Axis::RightStick) => Self::Pad,
            Control::Button(button) if button.device() == ButtonDevice::Pad => Self::Pad,
            _ => Self::Keyboard,
        }
    }
}

impl ControlUse {
    /// The parts that the player may bind, given what the mods have bound. So no preference brings back
    /// a jump or a side that a level has taken away.
    pub fn all_of<F>(declared: &[Source<F>]) -> Vec<Self> {
        let mut parts = Vec::new();
        for source in declared {
            parts.extend(controls_of(source).map(|(part, _)| part));
            match source {
                Source::Function(_) => parts.push(Self::Button),
                Source::Taken(part) => parts.push(*part),
                Source::Control(Control::Axis(Axis::Pointer)) => {}
                Source::Control(Control::Axis(Axis::Wheel)) => parts.extend([Self::Up, Self::Down]),
                Source::Control(Control::Axis(_)) => parts.extend(Self::SIDES),
                _ => {}
            }
        }
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}

/// One place for a control in an action's binding, such as the keyboard's "up" of `move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub device: Device,
    pub part: ControlUse,
}

impl Slot {
    /// What these sources have in the slot.
    pub fn controls<F>(self, sources: &[Source<F>]) -> Vec<Control> {
        let all = sources.iter().flat_map(controls_of);
        all.filter(|&(part, control)| self.holds(part, control))
            .map(|(_, control)| control)
            .collect()
    }

    fn holds(self, part: ControlUse, control: Control) -> bool {
        part == self.part && Device::of(control) == self.device
    }

    fn clear(self, sources: &mut Vec<Source<()>>) {
        sources.retain_mut(|source| match source {
            Source::Control(control) => !self.holds(whole_part(*control), *control),
            Source::Direction(buttons) => {
                for (button, side) in buttons.iter_mut().zip(ControlUse::SIDES) {
                    button.take_if(|button| self.holds(side, Control::Button(*button)));
                }
                true
            }
            Source::Function(()) | Source::Taken(_) => true,
        });
    }

    fn fill(self, sources: &mut Vec<Source<()>>, control: Control) {
        let side = ControlUse::SIDES.iter().position(|&side| side == self.part);
        let (Some(side), Control::Button(button)) = (side, control) else {
            // The first source is the one that the screen names, and it names keys before pads.
            let place = if self.device == Device::Keyboard {
                0
            } else {
                sources.len()
            };
            return sources.insert(place, Source::Control(control));
        };
        // The sides of one device stay in one direction, or there would be no diagonals.
        let is_of_device = |button| Device::of(Control::Button(button)) == self.device;
        for source in sources.iter_mut() {
            if let Source::Direction(buttons) = source
                && buttons.iter().flatten().copied().all(is_of_device)
            {
                buttons[side] = Some(button);
                return;
            }
        }
        let mut buttons = [None; 4];
        buttons[side] = Some(button);
        sources.push(Source::Direction(buttons));
    }
}

fn whole_part(control: Control) -> ControlUse {
    match control {
        Control::Button(_) => ControlUse::Button,
        Control::Axis(_) => ControlUse::Axis,
    }
}

/// Each control of a source, with the part that it plays.
pub(crate) fn controls_of<F>(
    source: &Source<F>,
) -> impl Iterator<Item = (ControlUse, Control)> + use<F> {
    let mut controls = [None; 4];
    match *source {
        Source::Control(control) => controls[0] = Some((whole_part(control), control)),
        Source::Direction(buttons) => {
            controls = std::array::from_fn(|side| {
                Some((ControlUse::SIDES[side], Control::Button(buttons[side]?)))
            });
        }
        Source::Function(_) | Source::Taken(_) => {}
    }
    controls.into_iter().flatten()
}

impl Preferences {
    pub fn mouse_scale(&self) -> DVec2 {
        self.signs() * self.mouse_sensitivity.0
    }

    pub fn stick_scale(&self) -> DVec2 {
        self.signs() * self.stick_sensitivity.0
    }

    fn signs(&self) -> DVec2 {
        let sign = |is_inverted| if is_inverted { -1.0 } else { 1.0 };
        DVec2::new(sign(self.invert_x), sign(self.invert_y))
    }

    /// Puts a control in a slot, in place of whatever the mods put there.
    pub fn bind(&mut self, action: &str, slot: Slot, control: Option<Control>) {
        let devices = self.bindings.entry(action.into()).or_default();
        devices
            .entry(slot.device)
            .or_default()
            .insert(slot.part, control);
    }

    /// The player's changes to an action, less those of parts that the mods have not bound.
    fn changes<F>(&self, action: &str, declared: &[Source<F>]) -> Vec<(Slot, Option<Control>)> {
        let mut changes = Vec::new();
        for (&device, parts) in self.bindings.get(action).into_iter().flatten() {
            let allowed = ControlUse::all_of(declared);
            for (&part, &control) in parts.iter().filter(|(part, _)| allowed.contains(part)) {
                changes.push((Slot { device, part }, control));
            }
        }
        changes
    }

    /// The buttons that the player has chosen for these actions, which are all that a level has.
    pub fn chosen_buttons<'a, F: 'a>(
        &self,
        declared: impl Iterator<Item = (&'a Arc<str>, &'a Vec<Source<F>>)>,
    ) -> Vec<Button> {
        let changes = declared.flat_map(|(action, sources)| self.changes(action, sources));
        let button = |(_, control)| match control {
            Some(Control::Button(button)) => Some(button),
            _ => None,
        };
        changes.filter_map(button).collect()
    }

    /// An action's sources with the player's changes, or `None` if they leave it as it is.
    /// `chosen` comes from [`Self::chosen_buttons`].
    pub fn rebind<F>(
        &self,
        action: &str,
        declared: &[Source<F>],
        chosen: &[Button],
    ) -> Option<Vec<Source<()>>> {
        let changes = self.changes(action, declared);
        let taken = if TOOLS.contains(&action) { chosen } else { &[] };
        if changes.is_empty() && taken.is_empty() {
            return None;
        }
        let mut sources = declared.iter().map(Source::bare).collect();
        take_buttons(&mut sources, taken);
        for (slot, control) in changes {
            slot.clear(&mut sources);
            if let Some(control) = control {
                slot.fill(&mut sources, control);
            }
        }
        Some(sources)
    }

    /// All of a level's actions, with the player's changes.
    pub fn lay_over(
        &self,
        declared: &[(Arc<str>, Vec<Source<()>>)],
    ) -> Vec<(Arc<str>, Vec<Source<()>>)> {
        let chosen =
            self.chosen_buttons(declared.iter().map(|(action, sources)| (action, sources)));
        let mut live = declared.to_vec();
        for (action, sources) in &mut live {
            if let Some(rebound) = self.rebind(action, sources, &chosen) {
                *sources = rebound;
            }
        }
        live
    }
}
