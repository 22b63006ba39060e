//! Real keys, the mouse and gamepads, as changes for the next tick. And the pointer's lock.

use bevy::ecs::system::SystemParam;
use bevy::input::InputSystems;
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::{
    AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButtonInput, MouseScrollUnit,
};
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowFocused};

use super::Mode;
use super::capture::Ending;
use super::hud::Board;
use super::inspector::Inspector;
use super::play::Inbox;
use crate::game::Game;
use crate::input::sources::{Axis, Button, Change, Physical};
use crate::simulation::Playthrough;

/// A touchpad scrolls in pixels.
const PIXELS_PER_CLICK: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sent>()
        .init_resource::<Pointer>()
        .add_systems(
            PreUpdate,
            (buttons, pads, lock_pointer, mouse)
                .chain()
                .after(InputSystems),
        )
        .add_systems(FixedUpdate, follow_actions.after(super::play::step));
}

/// What the simulation has been told is held.
#[derive(Resource, Default)]
struct Sent {
    keys: Vec<KeyCode>,
    buttons: Vec<(Button, f64)>,
    sticks: [DVec2; 2],
}

#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// The player has asked for it to be free, or the window has lost the focus.
    freed: bool,
    has_had_focus: bool,
    pub is_locked: bool,
}

#[derive(SystemParam)]
struct Sender<'w> {
    inbox: ResMut<'w, Inbox>,
    sent: ResMut<'w, Sent>,
    mode: ResMut<'w, Mode>,
    board: Res<'w, Board>,
}

impl Sender<'_> {
    fn button(&mut self, button: Button, value: f64) {
        let before = self
            .sent
            .buttons
            .iter()
            .find(|(held, _)| *held == button)
            .map_or(0.0, |&(_, value)| value);
        if before == value {
            return;
        }
        self.sent.buttons.retain(|&(held, _)| held != button);
        self.sent
            .buttons
            .extend((value > 0.0).then_some((button, value)));
        // These act at once and not in a tick, so that what is typed next never moves the player.
        let opens = [("menu", Mode::Menu), ("console", Mode::Console)]
            .into_iter()
            .find(|(action, _)| self.board.works(button, action));
        let is_press = before < 0.5 && value >= 0.5;
        match (*self.mode, opens) {
            (Mode::Playing, None) => self.inbox.0.push(Change::Button(button, value)),
            (Mode::Playing, Some((_, mode))) if is_press => {
                self.release_all();
                *self.mode = mode;
            }
            (mode, _)
                if is_press
                    && (button.name() == "escape"
                        || opens.is_some_and(|(_, opened)| opened == mode)) =>
            {
                *self.mode = Mode::Playing
            }
            _ => {}
        }
    }

    fn release_all(&mut self) {
        self.inbox.0.extend(
            self.sent
                .buttons
                .iter()
                .map(|&(button, _)| Change::Button(button, 0.0)),
        );
        self.sticks([DVec2::ZERO; 2]);
    }

    fn sticks(&mut self, tilts: [DVec2; 2]) {
        for ((axis, tilt), sent) in [Axis::LeftStick, Axis::RightStick]
            .into_iter()
            .zip(tilts)
            .zip(&mut self.sent.sticks)
        {
            if std::mem::replace(sent, tilt) != tilt {
                self.inbox.0.push(Change::Axis(axis, tilt));
            }
        }
    }
}

fn buttons(
    mut sender: Sender,
    mut pointer: ResMut<Pointer>,
    (mut keys, mut clicks, mut focus): (
        MessageReader<KeyboardInput>,
        MessageReader<MouseButtonInput>,
        MessageReader<WindowFocused>,
    ),
) {
    for event in keys.read().filter(|event| !event.repeat) {
        sender.sent.keys.retain(|&key| key != event.key_code);
        sender
            .sent
            .keys
            .extend(event.state.is_pressed().then_some(event.key_code));
        for button in Button::all() {
            if let Physical::Key(codes) = button.physical()
                && codes.contains(&event.key_code)
            {
                let is_down = codes.iter().any(|code| sender.sent.keys.contains(code));
                sender.button(button, is_down.into());
            }
        }
    }
    for event in clicks.read() {
        for button in
            Button::all().filter(|button| button.physical() == Physical::Mouse(event.button))
        {
            sender.button(button, event.state.is_pressed().into());
        }
    }
    for event in focus.read() {
        if !event.focused {
            sender.release_all();
            *sender.sent = Sent::default();
            pointer.freed |= pointer.has_had_focus;
        }
        pointer.has_had_focus |= event.focused;
    }
}

/// All the pads that are plugged in act as one, and one that is pulled out lets go.
fn pads(mut sender: Sender, pads: Query<&Gamepad>, window: Single<&Window, With<PrimaryWindow>>) {
    // Rounding keeps a trembling stick from filling a recording.
    let rounded = |value: f32| (f64::from(value) * 500.0).round() / 500.0;
    let pads = || pads.iter().filter(|_| window.focused);
    for button in Button::all() {
        if let Physical::Pad(part) = button.physical() {
            // A tap may come and go within a frame.
            if pads().any(|pad| pad.just_pressed(part) && !pad.pressed(part)) {
                sender.button(button, 1.0);
            }
            sender.button(
                button,
                pads()
                    .filter_map(|pad| pad.get(part))
                    .map(rounded)
                    .fold(0.0, f64::max)
                    .min(1.0),
            );
        }
    }
    let strongest = |stick: fn(&Gamepad) -> Vec2| {
        let tilt = pads()
            .map(stick)
            .max_by(|a, b| a.length().total_cmp(&b.length()))
            .filter(|_| *sender.mode == Mode::Playing)
            .unwrap_or_default();
        DVec2::new(rounded(tilt.x), rounded(tilt.y))
    };
    let tilts = [
        strongest(Gamepad::left_stick),
        strongest(Gamepad::right_stick),
    ];
    sender.sticks(tilts);
}

fn lock_pointer(
    mut pointer: ResMut<Pointer>,
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
    playthrough: NonSend<Playthrough>,
    mode: Res<Mode>,
    inspector: Res<Inspector>,
    clicks: Res<ButtonInput<MouseButton>>,
) {
    let (window, mut cursor) = window.into_inner();
    let may_lock = window.focused
        && pointer.has_had_focus
        && *mode == Mode::Playing
        && !playthrough.timeline().paused;
    pointer.freed &= !(may_lock && !inspector.is_open && clicks.just_pressed(MouseButton::Left));
    pointer.is_locked = may_lock && !pointer.freed;
    if cursor.visible == pointer.is_locked {
        (cursor.visible, cursor.grab_mode) = if pointer.is_locked {
            (false, CursorGrabMode::Locked)
        } else {
            (true, CursorGrabMode::None)
        };
    }
}

/// A free pointer looks around while its right button is held.
fn mouse(
    mut sender: Sender,
    pointer: Res<Pointer>,
    clicks: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    scroll: Res<AccumulatedMouseScroll>,
) {
    if *sender.mode != Mode::Playing {
        return;
    }
    let looks = pointer.is_locked || clicks.pressed(MouseButton::Right);
    let wheel = scroll.delta
        / if scroll.unit == MouseScrollUnit::Pixel {
            PIXELS_PER_CLICK
        } else {
            1.0
        };
    let moves = [
        (Axis::Mouse, if looks { motion.delta } else { Vec2::ZERO }),
        (Axis::Wheel, Vec2::new(0.0, wheel.y)),
    ];
    sender.inbox.0.extend(
        moves
            .into_iter()
            .filter(|&(_, by)| by != Vec2::ZERO && by.is_finite())
            .map(|(axis, by)| Change::Axis(axis, by.as_dvec2())),
    );
}

/// The actions that are the window's. A menu would stall a replay, so one opens only for a picture.
fn follow_actions(
    mut sender: Sender,
    playthrough: NonSend<Playthrough>,
    ending: Res<Ending>,
    (mut pointer, mut inspector): (ResMut<Pointer>, ResMut<Inspector>),
) {
    let Game { actions, .. } = &*playthrough.game();
    pointer.freed ^= actions.get("cursor").pressed;
    inspector.is_open ^= actions.get("inspect").pressed;
    for (action, mode) in [("menu", Mode::Menu), ("console", Mode::Console)] {
        if actions.get(action).pressed && (playthrough.playback.is_over() || ending.hurries) {
            sender.release_all();
            *sender.mode = mode;
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::keyboard::Key;
    use bevy::input::{ButtonState, InputPlugin};

    use super::*;
    use crate::input::sources::Control;

    fn button(name: &str, value: f64) -> Change {
        let Ok(Control::Button(button)) = Control::named(name) else {
            panic!("{name} is no button")
        };
        Change::Button(button, value)
    }

    fn app() -> (App, Entity) {
        let mut app = App::new();
        app.add_plugins((InputPlugin, plugin))
            .add_message::<WindowFocused>();
        app.init_resource::<Inbox>()
            .init_resource::<Mode>()
            .init_resource::<Board>()
            .insert_non_send(Playthrough::empty())
            .init_resource::<Inspector>();
        let window = app
            .world_mut()
            .spawn((Window::default(), PrimaryWindow))
            .id();
        (app, window)
    }

    fn frame(app: &mut App) -> Vec<Change> {
        app.update();
        std::mem::take(&mut app.world_mut().resource_mut::<Inbox>().0)
    }

    #[test]
    fn a_pad_works_when_plugged_in_and_lets_go_when_pulled_out() {
        let (mut app, _) = app();
        assert_eq!(frame(&mut app), []);
        let mut pad = Gamepad::default();
        pad.analog_mut().set(GamepadButton::South, 1.0);
        pad.analog_mut().set(GamepadAxis::LeftStickY, 0.5);
        let pad = app.world_mut().spawn(pad).id();
        assert_eq!(
            frame(&mut app),
            [
                button("pad_south", 1.0),
                Change::Axis(Axis::LeftStick, DVec2::new(0.0, 0.5))
            ]
        );
        app.world_mut().despawn(pad);
        assert_eq!(
            frame(&mut app),
            [
                button("pad_south", 0.0),
                Change::Axis(Axis::LeftStick, DVec2::ZERO)
            ]
        );
    }

    #[test]
    fn losing_the_focus_releases_keys_and_frees_the_pointer() {
        let (mut app, window) = app();
        let grab = |app: &App| app.world().get::<CursorOptions>(window).unwrap().grab_mode;
        let (key_code, logical_key, state) =
            (KeyCode::ShiftRight, Key::Shift, ButtonState::Pressed);
        app.world_mut().write_message(WindowFocused {
            window,
            focused: true,
        });
        app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        });
        assert_eq!(
            (frame(&mut app), grab(&app)),
            (vec![button("shift", 1.0)], CursorGrabMode::Locked)
        );
        app.world_mut().write_message(WindowFocused {
            window,
            focused: false,
        });
        assert_eq!(
            (frame(&mut app), grab(&app)),
            (vec![button("shift", 0.0)], CursorGrabMode::None)
        );
    }
}
