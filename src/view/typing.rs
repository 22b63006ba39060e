//! Lines of text that can be typed into, and two mends of how Bevy's widget reads the keyboard.

use std::collections::HashMap;

use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input_focus::{FocusedInput, InputFocusSystems};
use bevy::prelude::*;
use bevy::text::{EditableText, TextCursorStyle, TextEdit};

use super::style::TEAL;

const LONGEST_LINE: usize = 4096;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        release_renamed_keys
            .after(InputSystems)
            .before(InputFocusSystems::Dispatch),
    )
    .add_observer(type_what_the_widget_drops);
}

pub(super) fn line(text: EditableText, face: (TextFont, TextColor)) -> impl Bundle {
    (
        Node {
            flex_grow: 1.0,
            ..default()
        },
        EditableText {
            allow_newlines: false,
            max_characters: Some(LONGEST_LINE),
            ..text
        },
        TextCursorStyle {
            color: face.1.0,
            selection_color: TEAL.with_alpha(0.5),
            ..default()
        },
        TextLayout::no_wrap(),
        face,
    )
}

pub(super) fn replace(line: &mut EditableText, text: &str) {
    line.editor_mut().set_text(text);
    line.queue_edit(TextEdit::TextEnd(false));
}

/// A key can come up under another name than it went down with: on X11, Alt let go under Shift is Meta.
/// Bevy would hold the first name for ever, and the widget types nothing while Alt is held.
fn release_renamed_keys(
    mut events: MessageReader<KeyboardInput>,
    mut keys: ResMut<ButtonInput<Key>>,
    mut held: Local<HashMap<KeyCode, Key>>,
) {
    for event in events.read() {
        if event.state.is_pressed() {
            held.entry(event.key_code)
                .or_insert_with(|| event.logical_key.clone());
        } else {
            held.remove(&event.key_code);
        }
    }
    let is_stuck = |key: &&Key| held.values().all(|name| name != *key);
    let stuck: Vec<Key> = keys.get_pressed().filter(is_stuck).cloned().collect();
    for key in stuck {
        keys.release(key);
    }
}

/// The widget drops a space under Shift, and all that is typed with Option or with AltGr as Ctrl+Alt.
fn type_what_the_widget_drops(
    event: On<FocusedInput<KeyboardInput>>,
    keys: Res<ButtonInput<Key>>,
    mut lines: Query<&mut EditableText>,
) {
    let Ok(mut line) = lines.get_mut(event.focused_entity) else {
        return;
    };
    let input = &event.input;
    let is_shortcut =
        keys.pressed(Key::Super) || (keys.pressed(Key::Control) && !keys.pressed(Key::Alt));
    if !input.state.is_pressed() || is_shortcut || line.is_composing() {
        return;
    }
    let is_dropped =
        keys.pressed(Key::Alt) || (input.logical_key == Key::Space && keys.pressed(Key::Shift));
    if let Some(text) = &input.text
        && is_dropped
        && !text.contains(char::is_control)
    {
        line.queue_edit(TextEdit::Insert(text.clone()));
    }
}

#[cfg(test)]
mod tests;
