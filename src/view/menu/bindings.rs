//! The rows for rebinding actions, with their clashes.

use std::collections::HashMap;
use std::sync::Arc;

use super::model::{Choice, MenuCell, Row, Widget};
use crate::view::devices::caps::KeyCaps;
use crate::view::preferences::PlayerPreferences;
use teacup_sim::input::control::{Control, ControlUse, Source};
use teacup_sim::input::preferences::{Device, Slot};

pub(super) const SECTION: &str = "Bindings: keyboard and mouse, then gamepad";
/// A row names no more than this many of the others that it clashes with.
const CLASHES_NAMED: usize = 3;

/// One part of one action.
struct BindingRow {
    action: Arc<str>,
    part: ControlUse,
    /// For each device.
    controls: [Vec<Control>; 2],
}

/// The name of an action's part, such as "move up".
pub(super) fn title(action: &str, part: ControlUse) -> String {
    let part = match part {
        ControlUse::Button => "",
        ControlUse::Up => " up",
        ControlUse::Down => " down",
        ControlUse::Left => " left",
        ControlUse::Right => " right",
        ControlUse::Axis => " (axis)",
    };
    action.replace('_', " ") + part
}

/// A row for each part of each action that the mods have bound.
pub(super) fn rows(
    declared: &[(Arc<str>, Vec<Source<()>>)],
    preferences: &PlayerPreferences,
) -> Vec<Row> {
    let mut bindings = Vec::new();
    let live = preferences.controls().lay_over(declared);
    for ((action, sources), (_, live)) in declared.iter().zip(&live) {
        for part in ControlUse::all_of(sources) {
            let controls = Device::ALL.map(|device| Slot { device, part }.controls(live));
            bindings.push(BindingRow {
                action: action.clone(),
                part,
                controls,
            });
        }
    }

    let mut users = HashMap::<&str, Vec<&BindingRow>>::new();
    for binding in &bindings {
        for control in binding.controls.iter().flatten() {
            users.entry(control.name()).or_default().push(binding);
        }
    }
    bindings
        .iter()
        .map(|binding| row(binding, &users, &preferences.key_caps))
        .collect()
}

fn row(binding: &BindingRow, users: &HashMap<&str, Vec<&BindingRow>>, key_caps: &KeyCaps) -> Row {
    let mut row = Row::new(SECTION, &title(&binding.action, binding.part), []);
    let mut clashes = Vec::new();
    for (device, controls) in Device::ALL.into_iter().zip(&binding.controls) {
        let others = controls
            .iter()
            .flat_map(|control| &users[control.name()])
            .filter(|other| !std::ptr::eq(**other, binding));
        let others: Vec<_> = others
            .take(CLASHES_NAMED)
            .map(|other| title(&other.action, other.part))
            .collect();
        let caps: Vec<_> = controls.iter().map(|&it| key_caps.of(it)).collect();
        let text = if caps.is_empty() {
            "–".into()
        } else {
            caps.join(", ")
        };
        let choice = Choice::Binding(
            binding.action.clone(),
            Slot {
                device,
                part: binding.part,
            },
        );
        row.cells
            .push(MenuCell::new(choice, Widget::Button, text).lit(!others.is_empty()));
        clashes.extend(others);
    }
    clashes.dedup();
    if !clashes.is_empty() {
        row.note = format!("Clashes with {}", clashes.join(", "));
        row.warns = true;
    }
    row
}
