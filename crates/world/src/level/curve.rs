//! The functions of `base:motion`, as values.
//!
//! Each does the same arithmetic as its twin in scripts/base/motion.lua, in the same order and
//! precision, so that the two agree to the last bit. Lua's numbers are `f64` and its vectors `f32`.

use std::f64::consts::PI;

use glam::Vec3;

#[derive(Clone, Debug)]
pub enum Curve {
    /// Degrees a second.
    Spin(Vec3),
    Wave {
        center: Vec3,
        amplitude: Vec3,
        cycle: Cycle,
    },
    /// A wave of plain numbers, which is the same on every axis.
    Pulse {
        center: f64,
        amplitude: f64,
        cycle: Cycle,
    },
    /// `start` is the offset at angle zero, and `side` the one a quarter turn on.
    Circle {
        center: Vec3,
        start: Vec3,
        side: Vec3,
        cycle: Cycle,
    },
    /// With no period, it is travelled once.
    Path {
        legs: Box<[Leg]>,
        ease: Ease,
        period: Option<f64>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub period: f64,
    pub phase: f64,
}

/// A straight part of a path.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub start: f64,
    pub duration: f64,
    pub from: Vec3,
    pub to: Vec3,
}

/// The easings that never overshoot.
#[derive(Clone, Copy, Debug)]
pub enum Ease {
    Linear,
    Sine,
    In,
    Out,
}

impl Cycle {
    fn turns(self, time: f64) -> f64 {
        time / self.period + self.phase
    }

    fn sine(self, time: f64) -> f64 {
        (2.0 * PI * self.turns(time)).sin()
    }
}

impl Ease {
    fn apply(self, share: f64) -> f64 {
        match self {
            Self::Linear => share,
            Self::Sine => (1.0 - (PI * share).cos()) / 2.0,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
        }
    }
}

impl Curve {
    pub fn at(&self, time: f64) -> Vec3 {
        match *self {
            Self::Spin(rate) => {
                rate.map(|degrees| whole_turns_dropped(f64::from(degrees) * time) as f32)
            }
            Self::Wave {
                center,
                amplitude,
                cycle,
            } => center + amplitude * cycle.sine(time) as f32,
            Self::Pulse {
                center,
                amplitude,
                cycle,
            } => Vec3::splat((center + amplitude * cycle.sine(time)) as f32),
            Self::Circle {
                center,
                start,
                side,
                cycle,
            } => {
                let angle = (360.0 * cycle.turns(time)).to_radians();
                center + (start * angle.cos() as f32 + side * angle.sin() as f32)
            }
            Self::Path {
                ref legs,
                ease,
                period,
            } => along(legs, ease, period, time),
        }
    }

    /// The least and the most that it ever gives on each axis, but for rounding.
    pub fn range(&self) -> [Vec3; 2] {
        let around = |center: Vec3, reach: Vec3| [center - reach, center + reach];
        match *self {
            Self::Spin(_) => around(Vec3::ZERO, Vec3::splat(360.0)),
            Self::Wave {
                center, amplitude, ..
            } => around(center, amplitude.abs()),
            Self::Pulse {
                center, amplitude, ..
            } => around(
                Vec3::splat(center as f32),
                Vec3::splat(amplitude.abs() as f32),
            ),
            Self::Circle {
                center,
                start,
                side,
                ..
            } => around(center, (start * start + side * side).map(f32::sqrt)),
            Self::Path { ref legs, .. } => {
                let points = legs.iter().flat_map(|leg| [leg.from, leg.to]);
                points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| {
                    [low.min(point), high.max(point)]
                })
            }
        }
    }
}

/// The remainder is slow to work out, and most axes of a spin need none.
fn whole_turns_dropped(degrees: f64) -> f64 {
    if degrees.abs() < 360.0 {
        degrees
    } else {
        degrees % 360.0
    }
}

fn along(legs: &[Leg], ease: Ease, period: Option<f64>, time: f64) -> Vec3 {
    // This is Lua's `%`, which rounds down.
    let time = period.map_or(time.max(0.0), |period| {
        time - (time / period).floor() * period
    });
    let leg = legs[legs
        .partition_point(|leg| leg.start <= time)
        .saturating_sub(1)];
    let is_travelling = time < leg.start + leg.duration;
    let share = if is_travelling {
        ease.apply((time - leg.start) / leg.duration)
    } else {
        1.0
    };
    leg.from + (leg.to - leg.from) * share as f32
}
