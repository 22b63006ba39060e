//! The page's touch controls. The stick and the jump button are one more gamepad, and a drag is the mouse.

use std::cell::RefCell;

use bevy::input::InputSystems;
use bevy::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use super::host;
use crate::view::mode::Mode;
use crate::view::play::Inbox;
use teacup_sim::input::control::Axis;
use teacup_sim::input::devices::Change;

/// A thumb has less room than a mouse, so each of its pixels turns the view further.
const LOOK_GAIN: f32 = 2.5;

enum Touch {
    Stick(Vec2),
    Jump(bool),
    Look(Vec2),
}

thread_local! {
    static TOUCHES: RefCell<Vec<Touch>> = RefCell::default();
}

#[derive(Component)]
#[require(Gamepad)]
struct TouchPad;

pub(super) fn plugin(app: &mut App) {
    app.world_mut().spawn(TouchPad);
    app.add_systems(PreUpdate, read.in_set(InputSystems))
        .add_systems(Last, report_mode.run_if(state_changed::<Mode>));
}

/// The page hides the controls while they would cover the menu or a tool.
fn report_mode(mode: Res<State<Mode>>) {
    host::with(|host| host.playing(*mode == Mode::Playing));
}

/// Works `left_stick`, `pad_south` or `look`.
#[wasm_bindgen]
pub fn send(source: &str, x: f32, y: f32) -> Result<(), String> {
    let touch = match source {
        "left_stick" => Touch::Stick(Vec2::new(x, y).clamp_length_max(1.0)),
        "pad_south" => Touch::Jump(x > 0.0),
        "look" => Touch::Look(Vec2::new(x, y)),
        _ => return Err(format!("there is no touch control called {source}")),
    };
    TOUCHES.with_borrow_mut(|touches| touches.push(touch));
    Ok(())
}

fn read(
    mut pad: Single<&mut Gamepad, With<TouchPad>>,
    mut inbox: ResMut<Inbox>,
    mode: Res<State<Mode>>,
) {
    let mut touches = TOUCHES.take();
    // A release waits for the next frame, so that a quick tap is seen.
    let press = touches
        .iter()
        .position(|it| matches!(it, Touch::Jump(true)));
    TOUCHES.set(touches.split_off(press.map_or(touches.len(), |at| at + 1)));
    for touch in touches {
        let analog = pad.analog_mut();
        match touch {
            Touch::Stick(tilt) => {
                analog.set(GamepadAxis::LeftStickX, tilt.x);
                analog.set(GamepadAxis::LeftStickY, tilt.y);
            }
            Touch::Jump(is_down) => _ = analog.set(GamepadButton::South, is_down.into()),
            Touch::Look(by) if *mode == Mode::Playing => {
                let by = (by * LOOK_GAIN).as_dvec2();
                inbox.0.push(Change::Axis(Axis::Mouse, by));
            }
            Touch::Look(_) => {}
        }
    }
}
