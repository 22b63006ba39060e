//! The questions that a game can ask of the level.

use glam::DVec3;

use crate::level::solid::RAY;
use crate::level::{Id, Level};

/// Where a cast met a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was met.
    pub thing: Id,
    /// On its surface.
    pub position: DVec3,
    /// Out of its surface.
    pub normal: DVec3,
    /// How far the ray, or the sphere's centre, went.
    pub distance: f64,
}

impl Level {
    /// The first solid thing on the way from one point to another, as of the last tick.
    pub fn cast_ray(&self, from: DVec3, to: DVec3) -> Option<Hit> {
        self.cast_sphere(from, to, 0.0)
    }

    /// The first solid thing that a sphere meets on that way.
    pub fn cast_sphere(&self, from: DVec3, to: DVec3, radius: f64) -> Option<Hit> {
        let contact = self.cast(from, to, radius.max(RAY), true, |thing| thing.solid)?;
        Some(Hit {
            thing: contact.id,
            position: contact.point,
            normal: contact.normal,
            distance: contact.gap,
        })
    }

    /// The things within `radius` of a point as of the last tick, zones included, oldest first.
    pub fn things_within(&self, centre: DVec3, radius: f64) -> Vec<Id> {
        self.overlap(centre, radius)
    }
}
