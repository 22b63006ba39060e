//! Getting out of a gap.
//!
//! A runner passes a neck that is a little too narrow within one sub-step, and could not return from a
//! standstill. So a held walker tries a whole sub-step too.
//!
//! Gravity-free, up lags behind the ground, so a body can pass a narrow place at a slant and straighten
//! beyond it, where no straight move leads out. A body that is boxed in leans whichever way lets its
//! feet go on.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::state::Stride;
use crate::character::tolerances::ROUNDING;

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
/// One that makes this share has gone through a neck, and has not merely slid round a post.
const THROUGH: f64 = 0.75;
/// One that is pushed up by more than this has gone over a ledge, which may be too high to step onto.
const MOST_CLIMB: f64 = 0.01;

/// A lean that gains less than this is not made, so that a body at a dead end does not writhe.
const LEAST_GAIN: f64 = 0.001;

impl Stride<'_> {
    /// Takes a walker through a neck, if its move `own` was held to `made` by one.
    pub(super) fn slip_through(&mut self, made: DVec3, own: DVec3) {
        // The last sub-step of a tick may be so short that all of it is lost to rounding.
        let is_held = own.length() > ROUNDING && made.dot(own) < own.length_squared() * HELD;
        let is_walking = self.body.ground.is_some() && self.body.wish.dot(own) > 0.0;
        // On top of a push, or twice in a tick, this would be a leap.
        let has_gone_far = (self.travelled + made).length() > self.settings.leeway() / 2.0;
        if !is_held || !is_walking || has_gone_far {
            return;
        }
        let from = self.body.centre;
        let heading = own.normalize();
        let usual = self.settings.sub_step();
        // Being pushed out adds to a runner's sub-step, so the way in may have been this long.
        let longest = usual + self.settings.leeway();
        for length in [usual, longest] {
            let step = heading * length;
            let is_through = |end: &DVec3| {
                let made = *end - from;
                let climb = (made - step).dot(self.vertical);
                made.dot(heading) > usual * THROUGH
                    && made.length() <= longest + ROUNDING
                    && climb < MOST_CLIMB
            };
            if let Some(end) = self.press_on(from, step).filter(is_through)
                && (length == usual || self.is_boxed_in(heading))
                && self.walk_to(end, step)
            {
                return;
            }
        }
    }

    /// Leans to let a held walker go on. While this gives `true`, up must not be straightened.
    pub(super) fn wriggle(&mut self) -> bool {
        if !self.settings.gravity_free || self.body.wish == DVec3::ZERO {
            self.body.wriggle_time = 0.0;
            return false;
        }
        self.body.wriggle_time = (self.body.wriggle_time - self.dt).max(0.0);
        let wish = self.turned_wish();
        let heading = wish.normalize_or_zero();
        let pace = (self.settings.acceleration * self.dt).min(self.settings.speed * wish.length());
        if self.travelled.length() >= pace * self.dt * HELD {
            return self.body.wriggle_time > 0.0 && !self.touched.is_empty();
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

    /// Makes the lean after which the feet get farthest along `heading`, if any helps.
    fn lean_to_pass(&mut self, heading: DVec3) {
        let angle = (self.settings.align_speed * self.dt).to_radians() / 2.0;
        let leeway = self.settings.leeway();
        let before = self.body.clone();
        let vertical = self.vertical;
        let progress = |stride: &Self| {
            let end = stride.press_on(stride.body.centre, heading * leeway);
            (end.unwrap_or(stride.body.centre) - before.centre).dot(heading)
        };
        let mut best_progress = progress(self) + LEAST_GAIN;
        let mut best_turn = None;
        for axis in self
            .ways(heading)
            .filter_map(|way| before.up.cross(way).try_normalize())
        {
            let turn = DQuat::from_axis_angle(axis, angle);
            if self.try_tilt(turn, leeway) && progress(self) > best_progress {
                best_progress = progress(self);
                best_turn = Some(turn);
            }
            *self.body = before.clone();
            self.vertical = vertical;
        }
        if let Some(turn) = best_turn {
            self.try_tilt(turn, leeway);
        }
    }
}
