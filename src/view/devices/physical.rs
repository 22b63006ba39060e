//! Which key, or part of a mouse or pad, each named button is.

use bevy::input::gamepad::GamepadButton as P;
use bevy::input::keyboard::KeyCode as K;
use bevy::input::mouse::MouseButton as M;
use teacup_sim::input::control::Button;

use self::Physical::{Key, Mouse, Pad};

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

fn button_where(is_wanted: impl Fn(Physical) -> bool) -> Option<Button> {
    let &(name, _) = BUTTONS.iter().find(|&&(_, physical)| is_wanted(physical))?;
    Button::all().find(|button| button.name() == name)
}

/// The button that a part of the mouse or of a pad is, if it has a name.
pub(crate) fn button_of(part: Physical) -> Option<Button> {
    button_where(|physical| physical == part)
}

/// The button that a key works, if it has a name.
pub(crate) fn button_of_key(code: K) -> Option<Button> {
    button_where(|physical| matches!(physical, Key(codes) if codes.contains(&code)))
}

/// The part of a pad that a button is.
pub(crate) fn pad_part(button: Button) -> Option<P> {
    match BUTTONS.iter().find(|&&(name, _)| name == button.name())? {
        (_, Pad(part)) => Some(*part),
        _ => None,
    }
}
