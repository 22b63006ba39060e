//! What Rapier is told about a body: its form, which is built once, and its motion.

use glam::{DQuat, DVec3, Quat, Vec3};
use rapier3d::math::Pose as RapierPose;

use crate::level::bounds::Bounds;
use crate::level::{Pose, Shape, Thing};
use crate::tick::TICK_RATE;

/// No body is faster, in metres or radians a second. It keeps every product in the solver finite.
pub(super) const FASTEST: f32 = 1e4;
/// The friction between two things whose own `friction` is 1.
pub const USUAL_FRICTION: f32 = 0.8;
/// Rapier's contacts fail on a shape that is thinner than this, in metres.
const THINNEST: f32 = 1e-3;

/// A change to any of this makes the body anew, since Rapier would keep the old shape's contacts.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub shape: Shape,
    pub size: Vec3,
    pub scale: Vec3,
    pub friction: f32,
    pub bounce: f32,
    pub is_zone: bool,
}

impl Form {
    pub fn new(thing: &Thing, scale: Vec3) -> Self {
        Self {
            shape: thing.shape.clone(),
            size: thing.size,
            scale,
            friction: thing.friction,
            bounce: thing.bounce,
            is_zone: !thing.solid,
        }
    }

    /// A primitive's full extents, or the factor on a mesh.
    pub fn stretch(&self) -> Vec3 {
        let stretch = self.shape.stretch(self.size).as_vec3() * self.scale;
        let own_size = self.shape.own_size().max_element();
        stretch.max(Vec3::splat(THINNEST / own_size))
    }

    /// Its box in its own axes, in metres.
    pub fn bounds(&self) -> Bounds {
        self.shape.own_bounds().scaled(self.stretch().as_dvec3())
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Mesh(a), Shape::Mesh(b)) => a.fingerprint() == b.fingerprint(),
            (a, b) => a == b,
        }
    }
}

impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && self.scale == other.scale
            && self.friction == other.friction
            && self.bounce == other.bounce
            && self.is_zone == other.is_zone
            && self.has_shape_of(other)
    }
}

/// Where a body starts a tick, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Motion {
    pub position: DVec3,
    pub rotation: Quat,
    /// Of a prop's centre of mass, and of any other body's origin.
    pub velocity: Vec3,
    /// Radians a second.
    pub spin: Vec3,
}

impl Motion {
    /// The motion that takes one tick from one pose to the other.
    pub fn between(before: &Pose, now: &Pose) -> Self {
        let mut motion = Self {
            position: before.position,
            rotation: before.rotation.as_quat().normalize(),
            velocity: bounded(((now.position - before.position) * TICK_RATE).as_vec3()),
            spin: Vec3::ZERO,
        };
        if now.rotation != before.rotation {
            let turn = now.rotation * before.rotation.inverse();
            let shorter = if turn.w < 0.0 { -turn } else { turn };
            motion.spin = bounded((shorter.to_scaled_axis() * TICK_RATE).as_vec3());
        }
        motion
    }

    pub fn is_still(&self) -> bool {
        self.velocity == Vec3::ZERO && self.spin == Vec3::ZERO
    }

    pub fn velocity_at(&self, point: DVec3) -> Vec3 {
        self.velocity + self.spin.cross((point - self.position).as_vec3())
    }

    /// Its pose in single precision, as seen from a point nearby.
    pub fn pose_from(&self, origin: DVec3) -> RapierPose {
        RapierPose::from_parts((self.position - origin).as_vec3(), self.rotation)
    }

    pub fn exact_rotation(&self) -> DQuat {
        self.rotation.as_dquat()
    }

    /// The world box around a box in its own axes.
    pub fn to_world(self, own: Bounds) -> Bounds {
        own.turned(self.exact_rotation()).moved(self.position)
    }
}

/// A velocity or an acceleration that Rapier can take.
pub(super) fn bounded(vector: Vec3) -> Vec3 {
    if !vector.is_finite() {
        Vec3::ZERO
    } else if vector.length_squared() <= FASTEST * FASTEST {
        vector
    } else {
        (vector.as_dvec3().normalize() * f64::from(FASTEST)).as_vec3()
    }
}
