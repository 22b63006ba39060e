//! Gravity-free walking: hold to the nearest surface, and go over to one that is walked into.

use bevy::math::DVec3;

use super::SKIN;
use super::align::swing;
use super::space::Capsule;
use super::stride::Stride;
use crate::level::bounds::Bounds;
use crate::level::solid::Contact;

/// A surface met more glancingly than this cosine is slid along and not climbed.
const HEAD_ON: f64 = 0.2;
/// Within this cosine of the ground's normal, a surface is the same ground going on.
const SAME_GROUND: f64 = 0.5;

impl Stride<'_> {
    fn lower_sphere(&self) -> Capsule {
        Capsule {
            high: self.body.centre,
            ..self.capsule()
        }
    }

    pub fn nearest_surface(&self, range: f64) -> Option<Contact> {
        let walkable = self
            .space
            .solids
            .iter()
            .filter(|solid| solid.thing.walkable);
        let contacts = walkable.filter_map(|solid| self.lower_sphere().closest(solid, range));
        // Between surfaces as near as each other, the one below wins.
        let cost = |contact: &Contact| contact.gap - contact.normal.dot(self.body.up) * 1e-3;
        contacts.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// In the air, makes the nearest surface pull in place of the world's gravity.
    pub fn pull_to_surface(&mut self) {
        if !self.settings.gravity_free {
            return;
        }
        let range = self.settings.attach_distance;
        let normal = match self.body.ground {
            Some(anchor) => Some(anchor.normal(&self.space.pose(anchor.id))),
            None => {
                self.space.cover(Bounds::around(
                    self.body.centre,
                    DVec3::splat(range + self.settings.radius),
                ));
                self.nearest_surface(range).map(|contact| contact.normal)
            }
        };
        if let Some(normal) = normal {
            (self.vertical, self.gravity) = (normal, normal * -self.gravity.length());
        }
    }

    pub fn cling(&mut self) {
        let Some(anchor) = self.body.ground else {
            return;
        };
        let normal = anchor.normal(&self.space.pose(anchor.id));
        let heading =
            (swing(self.body.up, normal, self.body.forward) * self.body.wish).normalize_or_zero();
        let mut surfaces = self.space.contacts(
            self.lower_sphere(),
            self.settings
                .ground_distance
                .max(self.settings.radius / 4.0),
        );
        surfaces.retain(|contact| self.space.level.thing(contact.id).walkable);
        let walked_into = surfaces
            .iter()
            .find(|contact| contact.gap < SKIN * 1.5 && contact.normal.dot(heading) < -HEAD_ON);
        let going_on = || {
            surfaces
                .iter()
                .find(|contact| contact.normal.dot(normal) > SAME_GROUND)
        };
        let Some(&ground) = walked_into.or_else(going_on).or(surfaces.first()) else {
            return self.body.release();
        };
        self.stand(&ground, ground.normal);
        self.body.velocity = (swing(normal, ground.normal, heading) * self.body.velocity)
            .reject_from_normalized(ground.normal);
        self.vertical = ground.normal;
        self.lean = self
            .overhang(normal, heading)
            .filter(|_| ground.normal.dot(normal) > SAME_GROUND);
    }

    /// The head meets an overhanging wall before the feet can. Leaning out of the corner lets them reach it.
    fn overhang(&self, ground: DVec3, heading: DVec3) -> Option<DVec3> {
        self.space
            .contacts(self.capsule(), self.settings.radius)
            .iter()
            .find_map(|contact| {
                let solid = self
                    .space
                    .solid(contact.id)
                    .filter(|solid| solid.thing.walkable)?;
                let overhangs =
                    contact.normal.dot(ground) < -0.05 && contact.normal.dot(heading) < -HEAD_ON;
                let same_face = |piece: Contact| piece.normal.dot(contact.normal) > 0.95;
                let reaches_the_feet = || {
                    solid
                        .first_hit(
                            self.body.centre,
                            -contact.normal,
                            self.settings.height,
                            self.settings.radius,
                        )
                        .is_some_and(same_face)
                };
                (overhangs && reaches_the_feet())
                    .then(|| (ground + contact.normal).normalize_or(ground))
            })
    }
}
