//! Poses, in a parent's space and in the world's.
//!
//! World poses are `f64`, so that a ride a kilometre out is as steady as one at the origin.

use glam::{DQuat, DVec3, EulerRot, Vec3};

/// Nested scales multiply, so world values are held within this to stay finite.
const FARTHEST: f64 = 1e12;

/// A pose in the parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalPose {
    /// Metres.
    pub position: Vec3,
    /// Degrees: about Z first, then X, then Y.
    pub rotation: Vec3,
    /// Per axis. Zero or less on any axis takes the thing out of the world.
    pub scale: Vec3,
}

impl Default for LocalPose {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
        }
    }
}

impl LocalPose {
    pub fn widen(&self) -> Pose {
        Pose {
            position: self.position.as_dvec3(),
            rotation: from_degrees(self.rotation),
            scale: self.scale.as_dvec3(),
        }
    }
}

fn from_degrees(degrees: Vec3) -> DQuat {
    let radians = degrees.as_dvec3().map(f64::to_radians);
    // Most things are unturned or only yawed, and those need little or no trigonometry.
    if radians.x != 0.0 || radians.z != 0.0 {
        DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
    } else if radians.y != 0.0 {
        DQuat::from_rotation_y(radians.y)
    } else {
        DQuat::IDENTITY
    }
}

pub fn to_degrees(rotation: DQuat) -> Vec3 {
    let (y, x, z) = rotation.normalize().to_euler(EulerRot::YXZ);
    DVec3::new(x, y, z).map(f64::to_degrees).as_vec3()
}

/// A pose in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Metres.
    pub position: DVec3,
    /// A unit quaternion.
    pub rotation: DQuat,
    /// Along the thing's own axes.
    pub scale: DVec3,
}

impl Pose {
    pub const IDENTITY: Self = Self {
        position: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        scale: DVec3::ONE,
    };

    /// A point of the thing's own space, in the world.
    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.position + self.rotation * (self.scale * point)
    }

    /// A point of the world, in the thing's own space. An axis scaled to nothing gives zero.
    pub fn to_local(&self, point: DVec3) -> DVec3 {
        let local = self.rotation.inverse() * (point - self.position) / self.scale;
        DVec3::select(local.is_finite_mask(), local, DVec3::ZERO)
    }

    /// Scales multiply axis by axis, so nesting never shears.
    pub fn child(&self, own: &Pose) -> Pose {
        let limit = DVec3::splat(FARTHEST);
        Pose {
            position: self.to_world(own.position).clamp(-limit, limit),
            rotation: self.rotation * own.rotation,
            scale: (self.scale * own.scale).clamp(-limit, limit),
        }
    }

    pub fn lerp(&self, to: &Pose, share: f64) -> Pose {
        Pose {
            position: self.position.lerp(to.position, share),
            rotation: self.rotation.slerp(to.rotation, share).normalize(),
            scale: self.scale.lerp(to.scale, share),
        }
    }

    pub fn has_volume(&self) -> bool {
        self.scale.min_element() > 0.0
    }
}
