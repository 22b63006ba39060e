//! What is written on the player's own keys.
//!
//! A key is bound by its place, and named as on a US keyboard. On a French one, `w` has a Z on it.
//! The system is asked for its layout where it can say, and each press corrects that.

mod system;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::WindowFocused;

use super::physical::button_of_key;
use teacup_sim::input::control::{Button, Control};

/// The keys that layouts move about, as runs along a row: the first one's scan code, and the names.
/// Digits are left out, since every layout writes them in the same places.
const ROWS: [(u8, &str); 4] = [
    (12, "minus equal"),
    (16, "q w e r t y u i o p bracket_left bracket_right"),
    (30, "a s d f g h j k l semicolon quote backquote"),
    (43, "backslash z x c v b n m comma period slash"),
];
/// What a US keyboard has on those.
const US_LAYOUT: &str = r"-=qwertyuiop[]asdfghjkl;'`\zxcvbnm,./";

/// Each one's scan code and name.
fn movable_keys() -> impl Iterator<Item = (u8, &'static str)> {
    let keys_of = |(first, names): (u8, &'static str)| (first..).zip(names.split(' '));
    ROWS.into_iter().flat_map(keys_of)
}

pub(in crate::view) fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut caps: ResMut<KeyCaps>| caps.ask_the_system())
        .add_systems(PreUpdate, follow.after(bevy::input::InputSystems));
}

/// What each key that a layout moves types, by its name.
#[derive(Resource, Clone)]
pub(in crate::view) struct KeyCaps(BTreeMap<&'static str, char>);

impl Default for KeyCaps {
    fn default() -> Self {
        let names = movable_keys().map(|(_, name)| name);
        Self(names.zip(US_LAYOUT.chars()).collect())
    }
}

impl KeyCaps {
    /// A control's name as it is written on the key.
    pub fn of(&self, control: Control) -> String {
        let name = control.name();
        match self.0.get(name) {
            // The capital of ß is two letters, which no key has on it.
            Some(typed) if typed.to_uppercase().len() > 1 => typed.to_string(),
            Some(typed) => typed.to_uppercase().collect(),
            None if name == "escape" => "Esc".into(),
            None => name[..1].to_uppercase() + &name[1..].replace('_', " "),
        }
    }

    /// The keys of a direction together, as in "WASD".
    pub fn of_direction(&self, [up, down, left, right]: [Option<Button>; 4]) -> Option<String> {
        let buttons = [up, left, down, right].into_iter().flatten();
        let caps: Vec<_> = buttons.map(|it| self.of(Control::Button(it))).collect();
        if caps.is_empty() {
            None
        } else if caps == ["Up", "Left", "Down", "Right"] {
            Some("Arrows".into())
        } else if caps.iter().all(|cap| cap.chars().count() == 1) {
            Some(caps.concat())
        } else {
            Some(caps.join(" "))
        }
    }

    fn ask_the_system(&mut self) {
        let Some(typed_by) = system::layout() else {
            return;
        };
        for (scan_code, name) in movable_keys() {
            self.0
                .extend(typed_by(scan_code).map(|typed| (name, typed)));
        }
    }

    /// A press that does not type what its key was thought to, with the key's name.
    fn surprise(&self, press: &KeyboardInput) -> Option<(&'static str, char)> {
        let typed = match &press.logical_key {
            Key::Character(text) => text.parse().ok()?,
            Key::Dead(accent) => (*accent)?,
            _ => return None,
        };
        let name = button_of_key(press.key_code)?.name();
        // Caps lock changes only the case.
        let is_known = self.0.get(name)?.to_lowercase().eq(typed.to_lowercase());
        (!is_known && !typed.is_control()).then_some((name, typed))
    }
}

fn follow(
    mut caps: ResMut<KeyCaps>,
    mut presses: MessageReader<KeyboardInput>,
    mut focuses: MessageReader<WindowFocused>,
    held: Res<ButtonInput<KeyCode>>,
) {
    use KeyCode::{AltLeft, AltRight, ShiftLeft, ShiftRight};
    if focuses.read().any(|focus| focus.focused) {
        caps.ask_the_system();
    }
    let modifiers = [ShiftLeft, ShiftRight, AltLeft, AltRight];
    let is_modified = held.any_pressed(modifiers) || held.any_just_released(modifiers);
    for press in presses
        .read()
        .filter(|it| it.state.is_pressed() && !is_modified)
    {
        if let Some((name, typed)) = caps.surprise(press) {
            caps.0.insert(name, typed);
        }
    }
}
