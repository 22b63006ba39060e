//! Getting out of a gap, gravity-free.
//!
//! Up lags behind the ground, so a body can pass a narrow place at a slant and straighten beyond it,
//! where no straight move leads out. A body that is boxed in leans whichever way lets its feet go on.

use std::f64::consts::TAU;

use bevy::math::{DQuat, DVec3};

use super::state::Stride;
use crate::character::directions::swing;

/// Seconds for which leaning goes on after the body was last boxed in, so that it gets well clear.
const WRIGGLE_TIME: f64 = 0.5;
/// A walker is held if it makes less than this share of what its legs would add from a standstill.
const HELD: f64 = 0.25;
/// A way is open if this many sub-steps can be taken along it, which is a little over the body's width.
const OPEN_STEPS: usize = 6;
/// How many ways are tried, evenly spread.
const WAYS: u32 = 8;
/// A sub-step counts as taken if it makes this share of its way.
const TAKEN: f64 = 0.5;

impl Stride<'_> {
    /// Leans to let a held walker go on. While this gives `true`, up must not be straightened.
    pub(super) fn wriggle(&mut self) -> bool {
        if !self.settings.gravity_free || self.body.wish == DVec3::ZERO {
            self.body.wriggle_time = 0.0;
            return false;
        }
        self.body.wriggle_time = (self.body.wriggle_time - self.dt).max(0.0);
        let wish = swing(self.body.up, self.vertical, self.body.forward) * self.body.wish;
        let heading = wish.normalize_or_zero();
        let pace = (self.settings.acceleration * self.dt).min(self.settings.speed * wish.length());
        if self.body.ground.is_none() || self.travelled.length() >= pace * self.dt * HELD {
            return self.body.wriggle_time > 0.0 && self.body.ground.is_some();
        }
        if self.is_boxed_in(heading) {
            self.body.wriggle_time = WRIGGLE_TIME;
        }
        if self.body.wriggle_time > 0.0 {
            self.lean_to_pass(heading);
        }
        self.body.wriggle_time > 0.0
    }

    /// Directions along the ground, starting with the one opposite to `heading`.
    fn ways(&self, heading: DVec3) -> impl Iterator<Item = DVec3> + use<> {
        let vertical = self.vertical;
        (0..WAYS).map(move |way| {
            DQuat::from_axis_angle(vertical, f64::from(way) * TAU / f64::from(WAYS)) * -heading
        })
    }

    /// Where a move from `from` ends, if it makes enough of its way.
    fn take_step(&self, from: DVec3, step: DVec3) -> Option<DVec3> {
        let end = self.press_on(from, step)?;
        ((end - from).dot(step) > step.length_squared() * TAKEN).then_some(end)
    }

    fn is_boxed_in(&self, heading: DVec3) -> bool {
        !self.ways(heading).any(|way| {
            let step = way * self.settings.sub_step();
            (0..OPEN_STEPS)
                .try_fold(self.body.centre, |from, _| self.take_step(from, step))
                .is_some()
        })
    }

    /// Makes the first lean after which the feet can go along `heading`. The head trails, if that will do.
    fn lean_to_pass(&mut self, heading: DVec3) {
        let angle = (self.settings.align_speed * self.dt).to_radians() / 2.0;
        let step = heading * self.settings.leeway() / 2.0;
        for way in self.ways(heading) {
            let Some(axis) = self.body.up.cross(way).try_normalize() else {
                continue;
            };
            let before = self.body.clone();
            let vertical = self.vertical;
            let has_leant =
                self.try_tilt(DQuat::from_axis_angle(axis, angle), self.settings.leeway());
            if has_leant && self.take_step(self.body.centre, step).is_some() {
                return;
            }
            *self.body = before;
            self.vertical = vertical;
        }
    }
}
