use bevy::input::{ButtonState, InputPlugin};
use bevy::input_focus::{FocusCause, InputDispatchPlugin, InputFocus, InputFocusPlugin};
use bevy::ui_widgets::EditableTextInputPlugin;
use bevy::window::{Ime, PrimaryWindow};

use super::*;

/// Sends each key in a frame of its own to a focused line, and gives what it would insert.
fn typed(strokes: &[(KeyCode, Key, ButtonState)]) -> String {
    let mut app = App::new();
    app.add_plugins((
        InputPlugin,
        InputFocusPlugin,
        InputDispatchPlugin,
        EditableTextInputPlugin,
        plugin,
    ));
    app.add_message::<Ime>().init_resource::<UiScale>();
    let world = app.world_mut();
    let window = world.spawn((Window::default(), PrimaryWindow)).id();
    let line = world.spawn(EditableText::default()).id();
    world
        .resource_mut::<InputFocus>()
        .set(line, FocusCause::Navigated);
    for (key_code, logical_key, state) in strokes.iter().cloned() {
        let text = match &logical_key {
            Key::Character(text) => Some(text.clone()),
            Key::Space => Some(" ".into()),
            _ => None,
        };
        let world = app.world_mut();
        world.write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text,
            repeat: false,
            window,
        });
        world.run_schedule(PreUpdate);
    }
    let edits = &app.world().get::<EditableText>(line).unwrap().pending_edits;
    let inserted = edits.iter().filter_map(|edit| match edit {
        TextEdit::Insert(text) => Some(text.as_str()),
        _ => None,
    });
    inserted.collect()
}

fn down(code: KeyCode, key: Key) -> (KeyCode, Key, ButtonState) {
    (code, key, ButtonState::Pressed)
}

fn up(code: KeyCode, key: Key) -> (KeyCode, Key, ButtonState) {
    (code, key, ButtonState::Released)
}

#[test]
fn option_and_altgr_type_once_and_shortcuts_do_not() {
    let alt = down(KeyCode::AltLeft, Key::Alt);
    let control = down(KeyCode::ControlLeft, Key::Control);
    let altgr = down(KeyCode::AltRight, Key::AltGraph);
    let brace = down(KeyCode::Digit7, Key::Character("{".into()));
    assert_eq!(typed(&[alt.clone(), brace.clone()]), "{");
    assert_eq!(typed(&[control.clone(), alt, brace.clone()]), "{");
    assert_eq!(typed(&[altgr, brace.clone()]), "{");
    assert_eq!(typed(&[control, brace]), "");
    assert_eq!(
        typed(&[
            down(KeyCode::ShiftLeft, Key::Shift),
            down(KeyCode::Space, Key::Space)
        ]),
        " "
    );
}

#[test]
fn a_modifier_that_comes_up_under_another_name_is_let_go() {
    let strokes = [
        down(KeyCode::ControlLeft, Key::Control),
        up(KeyCode::ControlLeft, Key::GroupNext),
        down(KeyCode::KeyX, Key::Character("x".into())),
    ];
    assert_eq!(typed(&strokes), "x");
}
