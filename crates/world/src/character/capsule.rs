//! A character's shape.

use glam::DVec3;

use super::tolerances::ROUNDING;
use crate::level::bounds::Bounds;
use crate::level::solid::{Contact, Solid};

/// A ray that has not met a capsule after this many advances only grazes it.
const MOST_ADVANCES: usize = 48;

/// All that is within `radius` of the segment from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub low: DVec3,
    pub high: DVec3,
    pub radius: f64,
}

/// How two capsules lie to each other.
#[derive(Clone, Copy)]
pub struct Approach {
    /// On the other capsule's surface.
    pub point: DVec3,
    /// Out of the other capsule, or nothing where the two segments meet.
    pub normal: Option<DVec3>,
    /// Negative for overlap.
    pub gap: f64,
}

impl Capsule {
    pub fn ball(centre: DVec3, radius: f64) -> Self {
        Self {
            low: centre,
            high: centre,
            radius,
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::between(self.low, self.high).grown(self.radius)
    }

    pub fn shifted(&self, by: DVec3) -> Self {
        Self {
            low: self.low + by,
            high: self.high + by,
            radius: self.radius,
        }
    }

    pub fn lerp(&self, to: &Self, share: f64) -> Self {
        Self {
            low: self.low.lerp(to.low, share),
            high: self.high.lerp(to.high, share),
            radius: to.radius,
        }
    }

    pub fn closest(&self, solid: &Solid, range: f64) -> Option<Contact> {
        solid.closest(self.low, self.high, self.radius, range)
    }

    /// The point of the segment that is nearest to `point`.
    fn nearest_on_segment(&self, point: DVec3) -> DVec3 {
        let axis = self.high - self.low;
        let share = (point - self.low).dot(axis) / axis.length_squared().max(f64::MIN_POSITIVE);
        self.low + axis * share.clamp(0.0, 1.0)
    }

    pub fn approach(&self, other: &Self) -> Approach {
        // Start from where the two lines are nearest. Clamping to each segment in turn is then exact.
        let axis = self.high - self.low;
        let other_axis = other.high - other.low;
        let across = axis.cross(other_axis);
        let share = if across.length() > ROUNDING {
            (other.low - self.low).cross(other_axis).dot(across) / across.length_squared()
        } else {
            0.0
        };
        let theirs = other.nearest_on_segment(self.low + axis * share.clamp(0.0, 1.0));
        let ours = self.nearest_on_segment(theirs);
        let distance = ours.distance(theirs);
        let normal = (distance > ROUNDING).then(|| (ours - theirs) / distance);
        Approach {
            point: theirs + normal.unwrap_or_default() * other.radius,
            normal,
            gap: distance - self.radius - other.radius,
        }
    }

    /// How far a ray goes along a unit direction before it meets the capsule, and the normal there.
    /// A ray that starts inside meets it at once.
    pub fn cast(&self, from: DVec3, direction: DVec3, reach: f64) -> Option<(f64, DVec3)> {
        let mut travelled = 0.0;
        for _ in 0..MOST_ADVANCES {
            let point = from + direction * travelled;
            let (normal, distance) =
                (point - self.nearest_on_segment(point)).normalize_and_length();
            let gap = distance - self.radius;
            if gap < -ROUNDING {
                return Some((travelled, -direction));
            }
            let closing = -normal.dot(direction);
            if closing < ROUNDING {
                return None;
            }
            if gap < ROUNDING {
                return Some((travelled, normal));
            }
            // This never overshoots a convex shape.
            travelled += gap / closing;
            if travelled > reach {
                return None;
            }
        }
        None
    }
}
