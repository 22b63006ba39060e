//! A pose that is a known function of time.
//!
//! A driven thing has one box in the index for all its travel, and its pose is worked out only when
//! something asks. So a tick costs nothing for those that nobody is near.

use glam::Vec3;

use super::curve::Curve;
use super::pose::LocalPose;
use crate::tick::TICK_RATE;

/// A clock is a line through time, so that one that runs evenly costs nothing to advance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    pub start: f64,
    pub since: u64,
    pub rate: f64,
}

impl Clock {
    #[inline]
    pub fn time(&self, tick: u64) -> f64 {
        self.start + self.rate * (tick as i64 - self.since as i64) as f64 / TICK_RATE
    }
}

#[derive(Clone, Debug)]
pub struct Drive {
    /// For the position, the rotation and the scale. A part with none keeps its value in `rest`.
    pub curves: [Option<Curve>; 3],
    pub rest: LocalPose,
    pub clock: Clock,
}

impl Drive {
    pub fn pose(&self, tick: u64) -> LocalPose {
        let time = self.clock.time(tick);
        let part =
            |curve: &Option<Curve>, rest| curve.as_ref().map_or(rest, |curve| curve.at(time));
        let [position, rotation, scale] = &self.curves;
        LocalPose {
            position: part(position, self.rest.position),
            rotation: part(rotation, self.rest.rotation),
            scale: part(scale, self.rest.scale),
        }
    }

    /// Whether its pose at this tick differs from the one before.
    pub fn moves_in(&self, tick: u64) -> bool {
        let before = self.clock.time(tick.wrapping_sub(1));
        let now = self.clock.time(tick);
        // A spin is the cheapest to ask, and the likeliest to have changed.
        let [position, rotation, scale] = &self.curves;
        [rotation, position, scale]
            .into_iter()
            .flatten()
            .any(|curve| curve.at(before) != curve.at(now))
    }

    /// The corners of a box around every position that it has.
    pub fn positions(&self) -> [Vec3; 2] {
        self.curves[0]
            .as_ref()
            .map_or([self.rest.position; 2], Curve::range)
    }

    pub fn largest_scale(&self) -> f32 {
        let largest = self.curves[2]
            .as_ref()
            .map_or(self.rest.scale, |curve| curve.range()[1]);
        largest.max_element().max(0.0)
    }
}
