//! Easing between the player's own camera and one that a script directs.

use glam::{DMat3, DQuat, DVec3};
use teacup_world::camera::OrbitCamera;

/// Where the view is from, and what it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub eye: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    /// Looks along -Z.
    pub orientation: DQuat,
}

impl Shot {
    pub fn of(camera: &OrbitCamera) -> Self {
        Self {
            eye: camera.rig.eye,
            target: camera.rig.target,
            up: camera.rig.horizon * DVec3::Y,
            orientation: camera.rotation(),
        }
    }

    /// A view straight along `up` has +X on its right.
    pub fn looking(eye: DVec3, target: DVec3, up: DVec3) -> Self {
        let up = up.normalize_or(DVec3::Y);
        let back = (eye - target).normalize_or(DVec3::Z);
        let along_x = DVec3::X.reject_from_normalized(back);
        let right = up.cross(back).normalize_or(along_x.normalize_or(DVec3::Z));
        let axes = DMat3::from_cols(right, back.cross(right), back);
        Self {
            eye,
            target,
            up,
            orientation: DQuat::from_mat3(&axes).normalize(),
        }
    }

    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            eye: self.eye.lerp(other.eye, share),
            target: self.target.lerp(other.target, share),
            up: self.up.lerp(other.up, share).normalize_or(other.up),
            orientation: self.orientation.slerp(other.orientation, share),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Director {
    /// Seconds that a change between the two cameras takes.
    pub blend: f64,
    /// The last that a script asked for, until the view has eased back from it.
    pub shot: Option<Shot>,
    /// How far the change has come, from 0 at the player's camera to 1 at the shot.
    progress: f64,
}

impl Default for Director {
    fn default() -> Self {
        Self {
            blend: 0.5,
            shot: None,
            progress: 0.0,
        }
    }
}

impl Director {
    /// Takes `dt` seconds toward a shot, or with none back toward the player's camera.
    pub fn advance(&mut self, wanted: Option<Shot>, dt: f64) {
        let step = if dt >= self.blend {
            1.0
        } else {
            dt / self.blend
        };
        let change = if wanted.is_some() { step } else { -step };
        self.progress = (self.progress + change).clamp(0.0, 1.0);
        self.shot = wanted.or(self.shot.filter(|_| self.progress > 0.0));
    }

    /// The shot's share of the view, which starts and ends gently.
    pub fn share(&self) -> f64 {
        self.progress * self.progress * (3.0 - 2.0 * self.progress)
    }

    /// What is seen, given the player's own view.
    pub fn view(&self, own: Shot) -> Shot {
        self.shot.map_or(own, |shot| own.lerp(shot, self.share()))
    }
}
