//! Actions: what a set of bound sources adds up to in a tick.

use std::sync::Arc;

use glam::DVec2;

use super::control::{Axis, Button, Control, Source};
use super::devices::Devices;
use teacup_world::tick::DT;

const DEAD_ZONE: f64 = 0.15;
/// Units of `look` in a second of full tilt: 180 degrees, at the default sensitivity.
const LOOK_RATE: f64 = 1200.0;

/// What one source says. A plain number points up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub value: f64,
    pub vector: DVec2,
}

impl Reading {
    pub fn number(value: f64) -> Self {
        Self {
            value,
            vector: DVec2::new(0.0, value),
        }
    }

    pub fn vector(vector: DVec2) -> Self {
        Self {
            value: vector.length(),
            vector,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Action {
    pub reading: Reading,
    pub down: bool,
    pub pressed: bool,
    pub released: bool,
}

#[derive(Clone, Default)]
pub struct Actions {
    pub devices: Devices,
    /// Whether the camera leaves the pointer free.
    pub is_pointer_free: bool,
    /// A script has launched the player in this tick, which takes the place of a jump.
    pub is_jump_spent: bool,
    /// What a test holds, as further sources, and the button that it chooses in the next tick.
    pub held_by_test: Vec<(Arc<str>, Reading)>,
    pub chosen_by_test: Option<Arc<str>>,
    /// Only those that are not at rest, which keeps a tick's copy small.
    active: Vec<(Arc<str>, Action)>,
}

impl Actions {
    pub fn get(&self, name: &str) -> Action {
        self.active
            .iter()
            .find(|(active, _)| **active == *name)
            .map_or_else(Action::default, |&(_, action)| action)
    }

    /// Hands this tick's press of `jump` to a character.
    pub fn press_jump(&self, intent: &mut teacup_world::character::Intent) {
        intent.jump |= self.get("jump").pressed && !self.is_jump_spent;
    }

    /// Uses up this tick's press of an action.
    pub fn consume(&mut self, name: &str) {
        for (_, action) in self
            .active
            .iter_mut()
            .filter(|(active, _)| **active == *name)
        {
            action.pressed = false;
        }
    }

    /// Hands this tick's `look`, `zoom` and `pan` to the camera.
    pub fn aim(&self, camera: &mut teacup_world::camera::OrbitCamera) {
        camera.look = self.get("look").reading.vector;
        camera.zoom = self.get("zoom").reading.vector.y;
        camera.pan = self.get("pan").reading.vector.clamp_length_max(1.0);
    }

    pub fn retain(&mut self, is_bound: impl Fn(&str) -> bool) {
        self.active.retain(|(name, _)| is_bound(name));
    }

    pub fn is_at_rest(&self) -> bool {
        self.active.is_empty()
    }

    /// What the mouse's movement is multiplied by on its way to `look`.
    pub fn mouse_look_scale(&self) -> DVec2 {
        if self.is_pointer_free && !self.devices.is_dragging_view() {
            return DVec2::ZERO;
        }
        self.devices.preferences.mouse_scale()
    }

    /// Works out an action for this tick. `computed` holds what its function sources returned,
    /// and `chosen` the buttons that the player has chosen.
    pub fn update<F>(
        &mut self,
        name: &Arc<str>,
        sources: &[Source<F>],
        computed: &[Reading],
        chosen: &[Button],
    ) {
        let rebound = self.devices.preferences.rebind(name, sources, chosen);
        let action = match rebound {
            Some(rebound) => self.read(name, &rebound, computed),
            None => self.read(name, sources, computed),
        };
        self.active.retain(|(active, _)| active != name);
        if action.down || action.pressed || action.released || action.reading.value != 0.0 {
            self.active.push((name.clone(), action));
        }
    }

    fn read<F>(&self, name: &str, sources: &[Source<F>], computed: &[Reading]) -> Action {
        let devices = &self.devices;
        let mut sum = Sum::default();
        for source in sources {
            self.add(&mut sum, source, name == "look");
        }
        let of_test = self
            .held_by_test
            .iter()
            .filter(|(action, _)| **action == *name);
        for &reading in computed.iter().chain(of_test.map(|(_, reading)| reading)) {
            sum.hold(reading, reading.value != 0.0);
        }
        let down = sum.down || sum.moved.vector != DVec2::ZERO;

        let buttons = || sources.iter().flat_map(Source::buttons);
        let steady =
            buttons().any(|button| devices.is_down(button) && !devices.pressed.contains(&button));
        let struck = !steady && buttons().any(|button| devices.pressed.contains(&button));
        let let_go = !steady && buttons().any(|button| devices.released.contains(&button));
        let was_down = self.get(name).down;
        Action {
            reading: Reading {
                value: sum.held.value + sum.moved.value,
                vector: sum.held.vector + sum.moved.vector,
            },
            down,
            pressed: (down && !was_down) || (struck && (!was_down || let_go)),
            released: (was_down && !down) || (struck && let_go),
        }
    }

    fn add<F>(&self, sum: &mut Sum, source: &Source<F>, is_look: bool) {
        let devices = &self.devices;
        let mut mouse_scale = DVec2::ONE;
        let mut rate = DVec2::ONE;
        if is_look {
            mouse_scale = self.mouse_look_scale();
            rate = LOOK_RATE * DT * devices.preferences.stick_scale();
        }
        match *source {
            Source::Control(Control::Button(button)) => {
                sum.hold(
                    Reading::number(devices.value(button)),
                    devices.is_down(button),
                );
            }
            Source::Control(Control::Axis(Axis::Mouse)) => {
                let upward = devices.axis(Axis::Mouse) * DVec2::new(1.0, -1.0);
                sum.moved = Reading::vector(sum.moved.vector + upward * mouse_scale);
            }
            Source::Control(Control::Axis(Axis::Wheel)) => {
                sum.moved.value += devices.axis(Axis::Wheel).y;
                sum.moved.vector += devices.axis(Axis::Wheel);
            }
            // A position has no dead zone, and is never down.
            Source::Control(Control::Axis(Axis::Pointer)) => {
                sum.hold(Reading::vector(devices.axis(Axis::Pointer)), false);
            }
            Source::Control(Control::Axis(stick)) => {
                let tilt = devices.axis(stick);
                let live = ((tilt.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
                sum.hold(
                    Reading::vector(tilt.normalize_or_zero() * live * rate),
                    live > 0.0,
                );
            }
            Source::Direction(buttons) => {
                let [up, down, left, right] =
                    buttons.map(|button| button.map_or(0.0, |button| devices.value(button)));
                let way = DVec2::new(right - left, up - down).clamp_length_max(1.0);
                sum.hold(Reading::vector(way * rate), way != DVec2::ZERO);
            }
            Source::Function(_) | Source::Taken(_) => {}
        }
    }
}

/// An action's sources so far. Movements add up. Of the things that are held the strongest counts, so
/// that two are no faster than one.
#[derive(Default)]
struct Sum {
    moved: Reading,
    held: Reading,
    down: bool,
}

impl Sum {
    fn hold(&mut self, reading: Reading, is_down: bool) {
        self.down |= is_down;
        if reading.value.abs() > self.held.value.abs() {
            self.held = reading;
        }
    }
}
