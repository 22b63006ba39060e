//! The state of the buttons and axes in a tick, and the changes that make it up.

use std::sync::Arc;

use glam::DVec2;

use super::control::{Axis, Button};
use super::preferences::Preferences;

/// An analogue button is down from here on.
pub const HALF_WAY: f64 = 0.5;

/// A line of a recording, less its tick.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Button(Button, f64),
    /// The mouse's y runs down, as on the screen. The wheel is in y.
    Axis(Axis, DVec2),
    /// A drag of the timeline by this many ticks, negative for back.
    Scrub(i32),
    /// A tool pauses the game, unless it is paused already.
    Halt,
    /// A button on the screen is chosen, by its panel's id.
    Choose(Arc<str>),
    /// The player's own bindings and sensitivity, from this tick on.
    Preferences(Arc<Preferences>),
}

#[derive(Clone, Debug, Default)]
pub struct Devices {
    held: Vec<(Button, f64)>,
    /// What went down and came up during this tick, however briefly.
    pub pressed: Vec<Button>,
    pub released: Vec<Button>,
    axes: [DVec2; Axis::COUNT],
    pub scrub: i32,
    pub halts: bool,
    /// The buttons on the screen that were chosen in this tick.
    pub chosen: Vec<Arc<str>>,
    pub preferences: Arc<Preferences>,
}

impl Devices {
    pub fn value(&self, button: Button) -> f64 {
        self.held
            .iter()
            .find(|(held, _)| *held == button)
            .map_or(0.0, |&(_, value)| value)
    }

    pub fn is_down(&self, button: Button) -> bool {
        self.value(button) >= HALF_WAY
    }

    pub fn axis(&self, axis: Axis) -> DVec2 {
        self.axes[axis as usize]
    }

    /// Where the pointer is, if the left button went down in this tick.
    pub fn click(&self) -> Option<DVec2> {
        self.pressed
            .contains(&Button::MOUSE_LEFT)
            .then(|| self.axis(Axis::Pointer))
    }

    /// Whether the right button is held, which lets a free pointer turn the view.
    pub fn is_dragging_view(&self) -> bool {
        self.is_down(Button::MOUSE_RIGHT)
    }

    /// Starts a tick, and takes its changes.
    pub fn advance(&mut self, changes: &[Change]) {
        self.pressed.clear();
        self.released.clear();
        self.axes[Axis::Mouse as usize] = DVec2::ZERO;
        self.axes[Axis::Wheel as usize] = DVec2::ZERO;
        self.scrub = 0;
        self.halts = false;
        self.chosen.clear();
        for change in changes {
            match *change {
                Change::Button(button, value) => self.set(button, value),
                Change::Axis(axis @ (Axis::Mouse | Axis::Wheel), by) => {
                    self.axes[axis as usize] += by
                }
                Change::Axis(axis, position) => self.axes[axis as usize] = position,
                Change::Scrub(ticks) => self.scrub = self.scrub.saturating_add(ticks),
                Change::Halt => self.halts = true,
                Change::Choose(ref id) => self.chosen.push(id.clone()),
                Change::Preferences(ref preferences) => self.preferences = preferences.clone(),
            }
        }
    }

    fn set(&mut self, button: Button, value: f64) {
        let is_down = value >= HALF_WAY;
        let has_changed = is_down != self.is_down(button);
        let edges = if is_down {
            &mut self.pressed
        } else {
            &mut self.released
        };
        if has_changed && !edges.contains(&button) {
            edges.push(button);
        }
        self.held.retain(|&(held, _)| held != button);
        if value > 0.0 {
            self.held.push((button, value));
        }
    }
}
