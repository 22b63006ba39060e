use bevy::input::{ButtonState, InputPlugin};

use super::*;

fn control(name: &str) -> Control {
    Control::named(name).unwrap()
}

/// The caps after these keys have gone down, each typing this.
fn after(presses: &[(KeyCode, &str)]) -> KeyCaps {
    let mut app = App::new();
    app.add_plugins(InputPlugin)
        .add_message::<WindowFocused>()
        .init_resource::<KeyCaps>()
        .add_systems(Update, follow);
    for &(key_code, typed) in presses {
        app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Character(typed.into()),
            state: ButtonState::Pressed,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
        app.update();
    }
    app.world().resource::<KeyCaps>().clone()
}

#[test]
fn keys_are_at_first_named_as_on_a_us_keyboard() {
    let caps = KeyCaps::default();
    assert!(movable_keys().all(|(_, name)| Control::named(name).is_ok()));
    let names = ["minus", "p", "backquote", "slash", "page_up", "1"];
    let written = names.map(|name| caps.of(control(name)));
    assert_eq!(written, ["-", "P", "`", "/", "Page up", "1"]);
}

#[test]
fn a_press_shows_what_is_on_its_key_unless_shift_is_held() {
    let caps = after(&[
        (KeyCode::KeyW, "z"),
        (KeyCode::KeyA, "ф"),
        (KeyCode::Minus, "ß"),
        (KeyCode::Digit1, "&"),
        (KeyCode::ShiftLeft, ""),
        (KeyCode::Period, ">"),
    ]);
    let written = ["minus", "1", "period"].map(|name| caps.of(control(name)));
    assert_eq!(written, ["ß", "1", "."]);
    let wasd = ["w", "s", "a", "d"].map(|name| Button::all().find(|it| it.name() == name));
    assert_eq!(caps.of_direction(wasd).unwrap(), "ZФSD");
}
