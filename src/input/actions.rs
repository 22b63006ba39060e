//! Actions: what a set of bound sources adds up to in a tick.

use std::sync::Arc;

use bevy::math::DVec2;

use super::sources::{Axis, Button, Control, Devices};
use crate::tick::DT;

const DEAD_ZONE: f64 = 0.15;
/// Units of `look` in a second of full tilt: 180 degrees, at the default sensitivity.
const LOOK_RATE: f64 = 1200.0;

/// `F` is however the binder refers to a function of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source<F> {
    Control(Control),
    /// Up, down, left and right.
    Direction([Option<Button>; 4]),
    Function(F),
}

impl<F> Source<F> {
    pub fn buttons(&self) -> impl Iterator<Item = Button> + use<F> {
        match *self {
            Self::Control(Control::Button(button)) => [Some(button), None, None, None],
            Self::Direction(buttons) => buttons,
            _ => [None; 4],
        }
        .into_iter()
        .flatten()
    }
}

/// What one source says. A plain number points up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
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
pub(crate) struct Action {
    pub reading: Reading,
    pub down: bool,
    pub pressed: bool,
    pub released: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Actions {
    pub devices: Devices,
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
    pub fn press_jump(&self, intent: &mut crate::character::Intent) {
        intent.jump = self.get("jump").pressed;
    }

    /// Hands this tick's `look`, `zoom` and `pan` to the camera.
    pub fn aim(&self, camera: &mut crate::camera::OrbitCamera) {
        camera.look = self.get("look").reading.vector;
        camera.zoom = self.get("zoom").reading.vector.y;
        camera.pan = self.get("pan").reading.vector.clamp_length_max(1.0);
    }

    pub fn retain(&mut self, is_bound: impl Fn(&str) -> bool) {
        self.active.retain(|(name, _)| is_bound(name));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.active)
    }

    /// Works out an action for this tick. `computed` holds what its function sources returned.
    pub fn update<F>(&mut self, name: &Arc<str>, sources: &[Source<F>], computed: &[Reading]) {
        let devices = &self.devices;
        let rate = if **name == *"look" {
            LOOK_RATE * DT
        } else {
            1.0
        };
        // Movements add up. Of the things that are held, the strongest counts, so two are no faster than one.
        let (mut moved, mut held, mut down) = (Reading::default(), Reading::default(), false);
        let mut hold = |reading: Reading, is_down: bool| {
            down |= is_down;
            if reading.value.abs() > held.value.abs() {
                held = reading;
            }
        };
        for source in sources {
            match *source {
                Source::Control(Control::Button(button)) => hold(
                    Reading::number(devices.value(button)),
                    devices.is_down(button),
                ),
                Source::Control(Control::Axis(Axis::Mouse)) => {
                    moved = Reading::vector(
                        moved.vector + devices.axis(Axis::Mouse) * DVec2::new(1.0, -1.0),
                    )
                }
                Source::Control(Control::Axis(Axis::Wheel)) => {
                    moved = Reading {
                        value: moved.value + devices.axis(Axis::Wheel).y,
                        vector: moved.vector + devices.axis(Axis::Wheel),
                    };
                }
                Source::Control(Control::Axis(stick)) => {
                    let tilt = devices.axis(stick);
                    let live = ((tilt.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
                    hold(
                        Reading::vector(tilt.normalize_or_zero() * live * rate),
                        live > 0.0,
                    );
                }
                Source::Direction(buttons) => {
                    let [up, down, left, right] =
                        buttons.map(|button| button.map_or(0.0, |button| devices.value(button)));
                    let way = DVec2::new(right - left, up - down).clamp_length_max(1.0);
                    hold(Reading::vector(way * rate), way != DVec2::ZERO);
                }
                Source::Function(_) => {}
            }
        }
        for &reading in computed {
            hold(reading, reading.value != 0.0);
        }
        down |= moved.vector != DVec2::ZERO;

        let buttons = || sources.iter().flat_map(Source::buttons);
        let steady =
            buttons().any(|button| devices.is_down(button) && !devices.pressed.contains(&button));
        let struck = !steady && buttons().any(|button| devices.pressed.contains(&button));
        let let_go = !steady && buttons().any(|button| devices.released.contains(&button));
        let was_down = self.get(name).down;
        let action = Action {
            reading: Reading {
                value: held.value + moved.value,
                vector: held.vector + moved.vector,
            },
            down,
            pressed: (down && !was_down) || (struck && (!was_down || let_go)),
            released: (was_down && !down) || (struck && let_go),
        };
        self.active.retain(|(active, _)| active != name);
        if action.down || action.pressed || action.released || action.reading.value != 0.0 {
            self.active.push((name.clone(), action));
        }
    }
}
