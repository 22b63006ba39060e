//! The keyboard and the mouse. Their events are read as one stream, so a click follows the move before it.

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit};
use bevy::input::touch::TouchPhase;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::lock::PointerLock;
use super::physical::{Physical, button_of, button_of_key};
use super::sender::Sender;
use super::widgets::Widgets;
use crate::view::mode::Mode;
use crate::view::status::ModStatus;
use teacup_sim::input::control::{Axis, Button, Control};

/// A touchpad scrolls in pixels. This many count as one click of a wheel.
pub(in crate::view) const PIXELS_PER_CLICK: f32 = 40.0;
/// The pointer is rounded to this many steps a unit: finer than any screen's pixels, and short to record.
const POINTER_STEPS: f64 = 10_000.0;

/// A finger that moves more pixels than this is dragging, and makes no click.
const TAP_SLIP: f32 = 10.0;

/// What the events so far add up to.
#[derive(Default)]
pub(super) struct Seen {
    keys: Vec<KeyCode>,
    /// In logical pixels from the top left corner.
    cursor: Option<Vec2>,
    /// The finger that may turn out to be a click, and where it came down.
    tap: Option<(u64, Vec2)>,
}

impl Seen {
    /// Follows a finger that is down, and says whether it has been lifted where it began.
    fn ends_tap(&mut self, touch: &TouchInput) -> bool {
        let Some((_, start)) = self.tap.filter(|&(id, _)| id == touch.id) else {
            return false;
        };
        let is_still = touch.position.distance(start) <= TAP_SLIP;
        if !is_still || touch.phase != TouchPhase::Moved {
            self.tap = None;
        }
        is_still && touch.phase == TouchPhase::Ended
    }
}

pub(super) fn read(
    mut events: MessageReader<WindowEvent>,
    mut sender: Sender,
    mut lock: ResMut<PointerLock>,
    widgets: Widgets,
    mut seen: Local<Seen>,
) {
    let window = *widgets.window;
    let is_on_widget = |cursor| widgets.cover(cursor);
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(key) => read_key(key, &mut seen.keys, &mut sender),
            WindowEvent::CursorMoved(moved) => {
                seen.cursor = Some(moved.position);
                sender.hover(moved.position * window.scale_factor());
            }
            WindowEvent::TouchInput(touch) if touch.phase == TouchPhase::Started => {
                lock.free();
                let is_taken = is_on_widget(touch.position)
                    || sender.choose_at(touch.position * window.scale_factor());
                seen.tap = (!is_taken).then_some((touch.id, touch.position));
            }
            WindowEvent::TouchInput(touch) => {
                let is_tap = seen.ends_tap(touch);
                if is_tap && sender.mode() == Mode::Playing {
                    seen.cursor = Some(touch.position);
                    point(&mut sender, &lock, window, seen.cursor);
                    sender.button(Button::MOUSE_LEFT, 1.0);
                    sender.button(Button::MOUSE_LEFT, 0.0);
                }
            }
            WindowEvent::MouseButtonInput(click) => {
                let is_down = click.state.is_pressed();
                if is_down && !lock.is_locked && seen.cursor.is_some_and(is_on_widget) {
                    continue;
                }
                let pixel = seen.cursor.map(|cursor| cursor * window.scale_factor());
                let may_choose = is_down && !lock.is_locked && click.button == MouseButton::Left;
                if may_choose && pixel.is_some_and(|pixel| sender.choose_at(pixel)) {
                    continue;
                }
                point(&mut sender, &lock, window, seen.cursor);
                if let Some(button) = button_of(Physical::Mouse(click.button)) {
                    sender.button(button, is_down.into());
                }
            }
            WindowEvent::WindowFocused(focus) => {
                lock.follow_focus(focus.focused);
                if !focus.focused {
                    sender.lose_focus();
                    seen.keys.clear();
                }
            }
            _ => {}
        }
    }
    point(&mut sender, &lock, window, seen.cursor);
}

fn read_key(event: &KeyboardInput, held: &mut Vec<KeyCode>, sender: &mut Sender) {
    let Some(button) = button_of_key(event.key_code) else {
        return;
    };
    if event.repeat {
        return sender.repeat(button);
    }
    held.retain(|&key| key != event.key_code);
    if event.state.is_pressed() {
        held.push(event.key_code);
    }
    // Both shift keys are one button, which is down while either is.
    let is_down = held.iter().any(|&key| button_of_key(key) == Some(button));
    sender.button(button, is_down.into());
}

/// Sends the `pointer` source. A locked pointer is in the middle of the view.
fn point(sender: &mut Sender, lock: &PointerLock, window: &Window, cursor: Option<Vec2>) {
    if sender.mode() != Mode::Playing || window.height() <= 0.0 {
        return;
    }
    let middle = window.size() / 2.0;
    let cursor = cursor.filter(|_| !lock.is_locked).unwrap_or(middle);
    let position = DVec2::new((cursor.x - middle.x).into(), (middle.y - cursor.y).into())
        / f64::from(middle.y);
    sender.place(
        Axis::Pointer,
        (position * POINTER_STEPS).round() / POINTER_STEPS,
    );
}

/// Sends the mouse's movement and the wheel's.
pub(super) fn read_motion(
    mut sender: Sender,
    lock: Res<PointerLock>,
    status: Res<ModStatus>,
    clicks: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    scroll: Res<AccumulatedMouseScroll>,
    widgets: Widgets,
) {
    if sender.mode() != Mode::Playing {
        return;
    }
    // A free pointer looks around only while its right button is held. Where the simulation sees to that
    // itself, the movement is still sent for the sake of other actions.
    let has_other_use = status.mouse_look == DVec2::ZERO
        && status
            .actions_of(Control::Axis(Axis::Mouse))
            .any(|action| **action != *"look");
    if lock.is_locked || clicks.pressed(MouseButton::Right) || has_other_use {
        sender.shift(Axis::Mouse, motion.delta);
    }
    let cursor = widgets.window.cursor_position().filter(|_| !lock.is_locked);
    if cursor.is_some_and(|cursor| widgets.cover(cursor)) {
        return;
    }
    let wheel = match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / PIXELS_PER_CLICK,
    };
    sender.shift(Axis::Wheel, Vec2::new(0.0, wheel));
}
