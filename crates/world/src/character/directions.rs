//! Turning and tilting directions.

use glam::{DQuat, DVec3};

use super::tolerances::ROUNDING;

/// Unit vectors whose cross product's squared length is under this have no axis between them.
const PARALLEL: f64 = 1e-24;
/// The least cosine between up and a surface that is divided by, so that a wall gives no infinity.
const STEEPEST_INCLINE: f64 = 1e-3;
/// A velocity with less than this along a surface's normal lies in the surface already.
const IN_SURFACE: f64 = 1e-9;

/// The shortest rotation between two unit vectors. Between opposites it is about `pivot`.
pub(super) fn swing(from: DVec3, to: DVec3, pivot: DVec3) -> DQuat {
    let cross = from.cross(to);
    let axis = if cross.length_squared() > PARALLEL {
        cross.normalize()
    } else {
        let flat_pivot = pivot.reject_from_normalized(from);
        flat_pivot.normalize_or(from.any_orthonormal_vector())
    };
    DQuat::from_axis_angle(axis, cross.length().atan2(from.dot(to)))
}

/// The rotation that stands +Y along `up`. Upside down, it rolls, so that -Z stays forward.
pub fn upright(up: DVec3) -> DQuat {
    swing(DVec3::Y, up, DVec3::Z)
}

/// The radians of a rotation that are about `axis`.
pub(crate) fn twist(rotation: DQuat, axis: DVec3) -> f64 {
    let shorter = if rotation.w < 0.0 {
        -rotation
    } else {
        rotation
    };
    2.0 * shorter.xyz().dot(axis).atan2(shorter.w)
}

/// Tilts a velocity onto a surface, keeping its heading about `up` and its speed along the surface.
pub(super) fn incline(velocity: DVec3, up: DVec3, normal: DVec3) -> DVec3 {
    let along = velocity - up * (velocity.dot(normal) / up.dot(normal).max(STEEPEST_INCLINE));
    let speed = if velocity.dot(normal).abs() < IN_SURFACE {
        velocity.length()
    } else {
        velocity.reject_from_normalized(up).length()
    };
    along.normalize_or_zero() * speed
}

/// The unit vector at right angles to `up` that goes the way of `direction`, unless that is along `up`.
pub(super) fn flatten(direction: DVec3, up: DVec3) -> Option<DVec3> {
    let flat = direction.reject_from_normalized(up).try_normalize()?;
    (flat.dot(direction) > ROUNDING * direction.length()).then_some(flat)
}
