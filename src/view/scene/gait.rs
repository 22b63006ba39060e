//! How a body is moving, smoothed for drawing.
//!
//! It runs on the simulation's time, so it holds during a pause and runs backward in a rewind.

use bevy::prelude::*;

use teacup_world::character::Character;

/// The figure's steps are full length from this speed on, in metres a second.
const FULL_PACE: f32 = 4.0;
/// Legs that kept up with more than this many metres a second would only flicker.
const FASTEST_STRIDE: f32 = 14.0;
/// The height that those speeds are for. A smaller body takes more steps to the metre.
pub(super) const USUAL_HEIGHT: f32 = 1.8;
/// How quickly each of these values nears its goal, as the rate of an exponential decay.
const SQUASH_RATE: f32 = 9.0;
const PACE_RATE: f32 = 14.0;
const AIRBORNE_RATE: f32 = 18.0;
/// A landing at this many metres a second would squash the body flat, were there no limit.
const FLATTENING_SPEED: f32 = 22.0;
const DEEPEST_SQUASH: f32 = 0.35;

#[derive(Clone, Copy, Default)]
pub(super) struct Gait {
    /// The simulation's time in the last frame.
    pub time: f64,
    /// Over the ground, as for a body of the usual height. It is zero in the air.
    pub speed: f32,
    /// Metres walked, on the same scale.
    pub distance: f64,
    /// From 0 when still to 1 at full stride.
    pub pace: f32,
    /// From 0 on the ground to 1 in the air.
    pub airborne: f32,
    /// Above zero after a landing.
    pub squash: f32,
    /// The speed against up, in the air.
    pub falling: f32,
    /// Seconds since a jump that would leave it rising or falling as fast, if it is in the air.
    pub flight: Option<f32>,
}

impl Gait {
    /// As if the body had always moved as it does now.
    pub fn new(character: &Character, time: f64) -> Self {
        let mut gait = Self { time, ..default() };
        gait.update(character, time, f32::INFINITY);
        gait.squash = 0.0;
        gait
    }

    pub fn advance(&mut self, character: &Character, time: f64) {
        let seconds = time - self.time;
        self.time = time;
        self.update(character, seconds, seconds.abs() as f32);
    }

    fn update(&mut self, character: &Character, seconds: f64, easing_seconds: f32) {
        let ease = |rate: f32| 1.0 - (-rate * easing_seconds).exp();
        let is_standing = character.ground().is_some();
        // This velocity is relative to the ground, so a rider stands still.
        let velocity = character.body.velocity;
        let falling = -velocity.dot(character.up()) as f32;
        self.squash = self.squash.lerp(0.0, ease(SQUASH_RATE));
        if is_standing {
            let scale = USUAL_HEIGHT / character.height() as f32;
            if seconds > 0.0 {
                let landing = (self.falling / FLATTENING_SPEED).min(DEEPEST_SQUASH);
                self.squash = self.squash.max(landing);
            }
            self.speed = (velocity.length() as f32 * scale).min(FASTEST_STRIDE);
            self.falling = 0.0;
            self.flight = None;
        } else {
            let lost = character.settings.jump_speed as f32 + falling;
            let pull = character.body.pull.length() as f32;
            self.speed = 0.0;
            self.falling = falling;
            self.flight = Some(lost.max(0.0) / pull.max(1.0));
        }
        self.distance += f64::from(self.speed) * seconds;
        let pace = (self.speed / FULL_PACE).min(1.0);
        self.pace = self.pace.lerp(pace, ease(PACE_RATE));
        self.airborne = self
            .airborne
            .lerp(f32::from(!is_standing), ease(AIRBORNE_RATE));
    }
}
