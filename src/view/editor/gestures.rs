//! The keys, the mouse and fingers, as one stream of what the editor is being told to do.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseScrollUnit;
use bevy::input::touch::TouchPhase;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::camera::FreeCamera;
use crate::view::devices::PIXELS_PER_CLICK;
use crate::view::devices::physical::button_of_key;

/// Shift makes flying this many times as fast.
const HASTE: f64 = 3.0;

/// Places and movements are in logical pixels.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Gesture {
    /// These four come of the left button, or of one finger.
    Down(DVec2),
    Move(DVec2),
    Up,
    Cancel,
    Orbit(DVec2),
    Look(DVec2),
    Pan(DVec2),
    Zoom(f64),
    /// A key's name, which for a letter follows the player's layout.
    Key(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Modifiers {
    /// Or a Mac's Command.
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
}

/// What the events so far add up to.
#[derive(Resource, Default)]
pub(super) struct Hands {
    pub cursor: DVec2,
    /// Whether a finger, and not the mouse, was the last to press.
    pub is_touch: bool,
    /// What this frame's events came to, each with the keys that were held then.
    pub gestures: Vec<(Gesture, Modifiers)>,
    keys: Vec<KeyCode>,
    buttons: Vec<MouseButton>,
    fingers: Vec<(u64, DVec2)>,
}

pub(super) fn read(mut hands: ResMut<Hands>, mut events: MessageReader<WindowEvent>) {
    hands.gestures.clear();
    events.read().for_each(|event| hands.follow(event));
}

impl Hands {
    fn holds(&self, key: KeyCode) -> bool {
        self.keys.contains(&key)
    }

    fn is_flying(&self) -> bool {
        self.buttons.contains(&MouseButton::Right)
    }

    /// The way that the keys ask the camera to fly: right, up and back.
    pub fn flight(&self) -> DVec3 {
        use KeyCode::{KeyA, KeyD, KeyE, KeyQ, KeyS, KeyW};
        let axis =
            |[more, less]: [KeyCode; 2]| f64::from(self.holds(more)) - f64::from(self.holds(less));
        let way = DVec3::from([[KeyD, KeyA], [KeyE, KeyQ], [KeyS, KeyW]].map(axis));
        let haste = if self.modifiers().shift { HASTE } else { 1.0 };
        way * haste * f64::from(self.is_flying())
    }

    fn modifiers(&self) -> Modifiers {
        use KeyCode as K;
        let any = |keys: &[K]| keys.iter().any(|&key| self.holds(key));
        Modifiers {
            ctrl: any(&[K::ControlLeft, K::ControlRight, K::SuperLeft, K::SuperRight]),
            shift: any(&[K::ShiftLeft, K::ShiftRight]),
            alt: any(&[K::AltLeft, K::AltRight]),
        }
    }

    fn make(&mut self, gesture: Gesture) {
        self.gestures.push((gesture, self.modifiers()));
    }

    pub fn follow(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput(key) => self.follow_key(key),
            WindowEvent::CursorMoved(moved) => self.follow_cursor(moved.position.as_dvec2()),
            WindowEvent::MouseButtonInput(click) => {
                self.follow_button(click.button, click.state.is_pressed());
            }
            WindowEvent::MouseWheel(wheel) => {
                let clicks = match wheel.unit {
                    MouseScrollUnit::Line => wheel.y,
                    MouseScrollUnit::Pixel => wheel.y / PIXELS_PER_CLICK,
                };
                self.make(Gesture::Zoom(clicks.into()));
            }
            WindowEvent::TouchInput(touch) => self.follow_finger(touch),
            // The releases will go to another window.
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                self.keys.clear();
                self.buttons.clear();
                self.fingers.clear();
                self.make(Gesture::Cancel);
            }
            _ => {}
        }
    }

    fn follow_key(&mut self, event: &KeyboardInput) {
        self.keys.retain(|&key| key != event.key_code);
        if !event.state.is_pressed() {
            return;
        }
        self.keys.push(event.key_code);
        // While the right button is held, the letters fly.
        let is_order = !event.repeat && !self.is_flying();
        let Some(button) = button_of_key(event.key_code).filter(|_| is_order) else {
            return;
        };
        let name = match &event.logical_key {
            Key::Character(text) if text.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                text.to_ascii_lowercase()
            }
            _ => button.name().into(),
        };
        self.make(Gesture::Key(name));
    }

    fn follow_cursor(&mut self, at: DVec2) {
        let by = at - std::mem::replace(&mut self.cursor, at);
        let gesture = match self.buttons.last() {
            Some(MouseButton::Right) => Gesture::Look(by),
            Some(MouseButton::Middle) if self.modifiers().shift => Gesture::Pan(by),
            Some(MouseButton::Middle) => Gesture::Orbit(by),
            _ => Gesture::Move(at),
        };
        self.make(gesture);
    }

    fn follow_button(&mut self, button: MouseButton, is_down: bool) {
        self.is_touch = false;
        self.buttons.retain(|&held| held != button);
        if is_down {
            self.buttons.push(button);
        }
        match (button, is_down) {
            (MouseButton::Left, true) => self.make(Gesture::Down(self.cursor)),
            (MouseButton::Left, false) => self.make(Gesture::Up),
            (MouseButton::Right, true) => self.make(Gesture::Cancel),
            _ => {}
        }
    }

    fn follow_finger(&mut self, touch: &TouchInput) {
        self.is_touch = true;
        let at = touch.position.as_dvec2();
        let before = self.pinch();
        self.fingers.retain(|&(id, _)| id != touch.id);
        if matches!(touch.phase, TouchPhase::Started | TouchPhase::Moved) {
            self.fingers.push((touch.id, at));
        }
        match (touch.phase, self.fingers.len()) {
            (TouchPhase::Started, 1) => self.make(Gesture::Down(at)),
            (TouchPhase::Moved, 1) => self.make(Gesture::Move(at)),
            (TouchPhase::Ended, _) => self.make(Gesture::Up),
            (TouchPhase::Started | TouchPhase::Canceled, _) => self.make(Gesture::Cancel),
            (TouchPhase::Moved, _) => {
                if let Some(((from, narrow), (to, wide))) = before.zip(self.pinch()) {
                    self.make(Gesture::Pan(to - from));
                    self.make(Gesture::Zoom(FreeCamera::clicks_for(wide / narrow)));
                }
            }
        }
    }

    /// The point between two fingers, and how far apart they are.
    fn pinch(&self) -> Option<(DVec2, f64)> {
        let &[(_, a), (_, b)] = &self.fingers[..] else {
            return None;
        };
        Some((a.midpoint(b), a.distance(b).max(1.0)))
    }
}
