//! The editor's camera, which orbits, pans and flies, and takes points to the screen and back.

use std::f64::consts::FRAC_PI_2;

use bevy::math::{DQuat, DVec2, DVec3, EulerRot};

use crate::view::scene::Viewpoint;
use teacup_world::level::bounds::Bounds;

const RADIANS_A_PIXEL: f64 = 0.006;
/// What one click of the wheel divides the distance by.
const ZOOM_STEP: f64 = 1.15;
/// In metres from the pivot.
const DISTANCE_RANGE: [f64; 2] = [0.2, 20_000.0];
/// A first-person view has its target in the eye, which is nothing to orbit.
const LEAST_FIRST_DISTANCE: f64 = 4.0;
/// A flat view's eye is this many of its heights behind the pivot, so that nothing near is cut off.
const FLAT_SETBACK: f64 = 2.0;
/// What is framed takes up this share of the view's shorter side.
const FRAMED_SHARE: f64 = 0.45;

/// A line from the eye. Its direction is a unit vector.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

#[derive(Clone, Copy)]
pub(super) struct FreeCamera {
    pub pivot: DVec3,
    distance: f64,
    /// Its Y is up, which on a planet is not the world's.
    horizon: DQuat,
    /// These three are in radians.
    yaw: f64,
    pitch: f64,
    fov: f64,
    /// Whether it is orthographic.
    pub is_flat: bool,
    /// Of the window, in logical pixels.
    pub size: DVec2,
}

impl FreeCamera {
    /// One that sees what the game's camera sees.
    pub fn taking_over(view: &Viewpoint, horizon: DQuat, size: DVec2) -> Self {
        let level = horizon.inverse() * view.orientation;
        let (right, forward) = (level * DVec3::X, level * DVec3::NEG_Z);
        let mut camera = Self {
            pivot: view.target,
            distance: view.eye.distance(view.target).max(LEAST_FIRST_DISTANCE),
            horizon,
            yaw: f64::atan2(-right.z, right.x),
            pitch: forward.y.clamp(-1.0, 1.0).asin(),
            fov: view.fov,
            is_flat: view.height.is_some(),
            size,
        };
        match view.height {
            Some(height) => camera.distance = height / camera.height_at(1.0),
            None => camera.pivot = view.eye + camera.forward() * camera.distance,
        }
        camera
    }

    pub fn put(&self, view: &mut Viewpoint) {
        view.eye = self.eye();
        view.orientation = self.orientation();
        view.target = self.pivot;
        view.fov = self.fov;
        view.height = self.is_flat.then(|| self.height_at(self.distance));
    }

    pub fn orientation(&self) -> DQuat {
        self.horizon * DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn forward(&self) -> DVec3 {
        self.orientation() * DVec3::NEG_Z
    }

    pub fn up(&self) -> DVec3 {
        self.horizon * DVec3::Y
    }

    fn eye(&self) -> DVec3 {
        let setback = f64::from(self.is_flat) * FLAT_SETBACK * self.height_at(self.distance);
        self.pivot - self.forward() * self.distance.max(setback)
    }

    /// How many metres the window's height covers at a depth, in perspective.
    fn height_at(&self, depth: f64) -> f64 {
        2.0 * depth * (self.fov / 2.0).tan()
    }

    /// How many metres one pixel covers at a point. It is negative behind the eye.
    pub fn pixel_at(&self, point: DVec3) -> f64 {
        let depth = if self.is_flat {
            self.distance
        } else {
            (point - self.eye()).dot(self.forward())
        };
        self.height_at(depth) / self.size.y
    }

    /// Where a point is on the screen, unless it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.orientation().inverse() * (point - self.pivot);
        let pixel = self.pixel_at(point);
        (pixel > 0.0).then(|| self.size / 2.0 + DVec2::new(seen.x, -seen.y) / pixel)
    }

    /// The point of the screen that is as deep as the pivot.
    pub fn unproject(&self, at: DVec2) -> DVec3 {
        let offset = (at - self.size / 2.0) * self.pixel_at(self.pivot);
        self.pivot + self.orientation() * DVec3::new(offset.x, -offset.y, 0.0)
    }

    pub fn ray(&self, at: DVec2) -> Ray {
        let through = self.unproject(at);
        let mut origin = self.eye();
        if self.is_flat {
            origin += through - self.pivot;
        }
        let direction = (through - origin).normalize();
        Ray { origin, direction }
    }

    pub fn orbit(&mut self, pixels: DVec2) {
        self.yaw -= pixels.x * RADIANS_A_PIXEL;
        self.pitch = (self.pitch - pixels.y * RADIANS_A_PIXEL).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns about the eye.
    pub fn look(&mut self, pixels: DVec2) {
        let before = self.forward();
        self.orbit(pixels / 2.0);
        if !self.is_flat {
            self.pivot += (self.forward() - before) * self.distance;
        }
    }

    /// What is as deep as the pivot follows the pointer.
    pub fn pan(&mut self, pixels: DVec2) {
        self.pivot = self.unproject(self.size / 2.0 - pixels);
    }

    pub fn zoom(&mut self, clicks: f64) {
        self.set_distance(self.distance / ZOOM_STEP.powf(clicks));
    }

    /// The clicks of the wheel that make what is seen this many times as large.
    pub fn clicks_for(factor: f64) -> f64 {
        factor.log(ZOOM_STEP)
    }

    fn set_distance(&mut self, distance: f64) {
        let [least, most] = DISTANCE_RANGE;
        self.distance = distance.clamp(least, most);
    }

    /// `way` is right, up and back. From farther out it flies faster.
    pub fn fly(&mut self, way: DVec3, seconds: f64) {
        let way = self.orientation() * way.with_y(0.0) + self.up() * way.y;
        self.pivot += way * self.distance.max(LEAST_FIRST_DISTANCE) * 1.5 * seconds;
    }

    pub fn frame(&mut self, bounds: Bounds) {
        let narrowness = (self.size.x / self.size.y).min(1.0);
        let height = bounds.size().length().max(2.0) / FRAMED_SHARE / narrowness;
        self.pivot = bounds.middle();
        self.set_distance(height / self.height_at(1.0));
    }

    /// In degrees.
    pub fn face(&mut self, [yaw, pitch]: [f64; 2]) {
        self.yaw = yaw.to_radians();
        self.pitch = pitch.to_radians();
    }
}
