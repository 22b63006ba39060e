//! Letting balls and wheels roll smoothly on platforms.
//!
//! Rapier takes a contact for a spot that is fixed on the prop. On a fast roll, that goes wrong twice:
//!
//! - A spot on a seam that is even a little ahead of the hub is coming down, and would vault the prop.
//!   So it is moved to straight under the hub.
//! - The spot lifts off early in the step, and the prop sinks until it is stopped at each seam. So its
//!   depth is made to seem greater.

use glam::Vec3;
use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::ContactModificationContext;

use super::seams::{is_flat_at, sides};

/// A cylinder rolls if its axis is within this sine of the surface.
const ON_ITS_SIDE: f32 = 0.1;
/// A contact within this many metres of straight under the hub is left where it is.
const UNDER_THE_HUB: f32 = 0.001;
/// For each radian that a prop rolls in a step, its depth counts this many times more. A ball of any
/// size then stays within a few millimetres of the surface.
const DEEPENING: f32 = 15.0;
/// The most metres that are added, so that a prop that has landed hard is not lifted clear.
const MOST_DEEPENING: f32 = 0.03;

/// `dt` is the seconds in the step.
pub(super) fn smooth(context: &mut ContactModificationContext, dt: f32) {
    let (platform, prop, is_first) = sides(context);
    let up = *context.normal * if is_first { 1.0 } else { -1.0 };
    let axis = prop.position().rotation * Vec3::Y;
    let (radius, axle) = match prop.shape().as_typed_shape() {
        TypedShape::Ball(ball) => (ball.radius, Vec3::ZERO),
        TypedShape::Cylinder(wheel) if axis.dot(up).abs() < ON_ITS_SIDE => (wheel.radius, axis),
        _ => return,
    };
    let to_rim = (axle * axle.dot(up) - up).normalize() * radius;
    let spin = prop
        .parent()
        .map_or(Vec3::ZERO, |body| context.bodies[body].angvel());
    let deepening = spin.cross(up).length() * dt * DEEPENING;
    for contact in context.solver_contacts.iter_mut() {
        let (on_platform, on_prop) = if is_first {
            (&mut contact.anchor1, &mut contact.anchor2)
        } else {
            (&mut contact.anchor2, &mut contact.anchor1)
        };
        let hub = prop.translation() + axle * axle.dot(*on_prop - prop.translation());
        let lowest = hub + to_rim;
        if lowest.distance(*on_prop) > UNDER_THE_HUB && is_flat_at(platform, prop, *on_platform, up)
        {
            contact.dist = (lowest - *on_platform).dot(up);
            *on_platform = lowest - up * contact.dist;
            *on_prop = lowest;
        }
        // The two points part evenly, since the prop rolls on the spot between them.
        let extra = (-contact.dist * deepening).clamp(0.0, MOST_DEEPENING);
        contact.dist -= extra;
        *on_platform += up * extra / 2.0;
        *on_prop -= up * extra / 2.0;
    }
}
