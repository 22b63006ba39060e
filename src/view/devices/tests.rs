use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::input::{ButtonState, InputPlugin};
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::ui::UiGlobalTransform;
use bevy::window::{
    CursorGrabMode, CursorOptions, PrimaryWindow, WindowEvent, WindowFocused, WindowResolution,
};

use super::sender::MenuPresses;
use crate::view::mode::{self, Mode};
use crate::view::play::Inbox;
use crate::view::status::ModStatus;
use crate::view::style::TakesClicks;
use teacup_sim::input::control::{Axis, Control};
use teacup_sim::input::devices::Change;
use teacup_sim::simulation::Playthrough;

fn button(name: &str, value: f64) -> Change {
    let Ok(Control::Button(button)) = Control::named(name) else {
        panic!("{name} is no button")
    };
    Change::Button(button, value)
}

/// A window with no screen behind it.
struct Rig {
    app: App,
    window: Entity,
}

impl Rig {
    fn new(resolution: WindowResolution) -> Self {
        let mut app = App::new();
        app.add_plugins((InputPlugin, StatesPlugin, mode::plugin, super::plugin))
            .add_message::<WindowEvent>()
            .init_resource::<Time<Real>>()
            .init_resource::<Inbox>()
            .init_resource::<ModStatus>()
            .insert_non_send(Playthrough::empty());
        let window = Window {
            resolution,
            ..default()
        };
        let window = app.world_mut().spawn((window, PrimaryWindow)).id();
        Self { app, window }
    }

    fn send(&mut self, event: impl Into<WindowEvent>) {
        self.app.world_mut().write_message(event.into());
    }

    fn focus(&mut self, focused: bool) {
        self.send(WindowFocused {
            window: self.window,
            focused,
        });
    }

    fn click_at(&mut self, position: Vec2) {
        let window = self.window;
        self.send(CursorMoved {
            window,
            position,
            delta: None,
        });
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.send(MouseButtonInput {
                button: MouseButton::Left,
                state,
                window,
            });
        }
    }

    fn frame(&mut self) -> Vec<Change> {
        self.app.update();
        std::mem::take(&mut self.app.world_mut().resource_mut::<Inbox>().0)
    }

    fn grab(&self) -> CursorGrabMode {
        self.app
            .world()
            .get::<CursorOptions>(self.window)
            .unwrap()
            .grab_mode
    }
}

#[test]
fn a_pad_works_when_plugged_in_and_lets_go_when_pulled_out() {
    let mut rig = Rig::new(default());
    assert_eq!(rig.frame(), []);
    let mut pad = Gamepad::default();
    pad.analog_mut().set(GamepadButton::South, 1.0);
    pad.analog_mut().set(GamepadAxis::LeftStickY, 0.5);
    let pad = rig.app.world_mut().spawn(pad).id();
    let tilt = |y| Change::Axis(Axis::LeftStick, DVec2::new(0.0, y));
    assert_eq!(rig.frame(), [button("pad_south", 1.0), tilt(0.5)]);
    rig.app.world_mut().despawn(pad);
    assert_eq!(rig.frame(), [button("pad_south", 0.0), tilt(0.0)]);
}

#[test]
fn losing_the_focus_releases_keys_and_frees_the_pointer() {
    let mut rig = Rig::new(default());
    rig.focus(true);
    rig.send(KeyboardInput {
        key_code: KeyCode::ShiftRight,
        logical_key: Key::Shift,
        state: ButtonState::Pressed,
        text: None,
        repeat: false,
        window: rig.window,
    });
    assert_eq!(rig.frame(), [button("shift", 1.0)]);
    assert_eq!(rig.grab(), CursorGrabMode::Locked);
    rig.focus(false);
    assert_eq!(rig.frame(), [button("shift", 0.0)]);
    assert_eq!(rig.grab(), CursorGrabMode::None);
}

#[test]
fn the_pointer_is_in_half_heights_at_any_size_and_scale_factor() {
    for (width, height, scale) in [(1280, 720, 1.0), (600, 900, 1.5), (3840, 2160, 2.0)] {
        let mut rig =
            Rig::new(WindowResolution::new(width, height).with_scale_factor_override(scale));
        let half = Vec2::new(width as f32, height as f32) / scale / 2.0;
        rig.click_at(half + Vec2::new(0.5, -0.25) * half.y);
        let pointer = Change::Axis(Axis::Pointer, DVec2::new(0.5, 0.25));
        assert_eq!(
            rig.frame(),
            [
                pointer,
                button("mouse_left", 1.0),
                button("mouse_left", 0.0)
            ]
        );
    }
}

#[test]
fn a_click_on_a_widget_or_in_the_menu_is_not_a_click_on_the_level() {
    let mut rig = Rig::new(WindowResolution::new(800, 600).with_scale_factor_override(2.0));
    let node = ComputedNode {
        size: Vec2::splat(100.0),
        ..default()
    };
    let place = UiGlobalTransform::from_translation(Vec2::splat(200.0));
    rig.app.world_mut().spawn((TakesClicks, node, place));
    let clicks_level = |rig: &mut Rig, logical: f32| {
        rig.click_at(Vec2::splat(logical));
        rig.frame().contains(&button("mouse_left", 1.0))
    };
    assert!(!clicks_level(&mut rig, 100.0));
    assert!(clicks_level(&mut rig, 200.0));
    rig.app
        .world_mut()
        .resource_mut::<NextState<Mode>>()
        .set(Mode::Menu);
    assert!(!clicks_level(&mut rig, 200.0));
    assert_eq!(rig.app.world().resource::<MenuPresses>().0.len(), 1);
}

#[test]
fn a_tap_is_a_click_and_a_swipe_is_not() {
    use bevy::input::touch::TouchPhase::{Canceled, Ended, Moved, Started};
    let mut rig = Rig::new(WindowResolution::new(800, 600));
    rig.focus(true);
    rig.frame();
    let mut touch = |steps: &[_]| {
        for &(phase, x) in steps {
            let (position, window) = (Vec2::new(x, 150.0), rig.window);
            rig.send(TouchInput {
                phase,
                position,
                window,
                force: None,
                id: 1,
            });
        }
        rig.frame()
    };
    assert_eq!(
        touch(&[(Started, 550.0), (Moved, 590.0), (Ended, 550.0)]),
        []
    );
    assert_eq!(touch(&[(Started, 550.0), (Canceled, 550.0)]), []);
    let pointer = Change::Axis(Axis::Pointer, DVec2::splat(0.5));
    assert_eq!(
        touch(&[(Started, 546.0), (Moved, 548.0), (Ended, 550.0)]),
        [
            pointer,
            button("mouse_left", 1.0),
            button("mouse_left", 0.0)
        ]
    );
}
