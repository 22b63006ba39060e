//! Gravity-free walking: hold to the nearest surface, and go over to one that is walked into.

use glam::DVec3;

use super::state::Stride;
use crate::character::capsule::Capsule;
use crate::character::directions::swing;
use crate::character::gait::{HEAD_ON, SAME_GROUND, lean_under, surface_to_hold};
use crate::character::settings::CharacterSettings;
use crate::character::tolerances::SKIN;
use crate::level::bounds::Bounds;
use crate::level::solid::Contact;

/// A surface is walked into once its gap is under this. Pushing out leaves exactly the skin.
const REACHED: f64 = SKIN * 1.5;
/// Between surfaces within this many metres of being as near as each other, the one below wins.
const FAVOUR_BELOW: f64 = 1e-3;

impl Stride<'_> {
    fn lower_sphere(&self) -> Capsule {
        Capsule::ball(self.body.centre, self.settings.radius)
    }

    pub(super) fn nearest_surface(&self, range: f64) -> Option<Contact> {
        let walkable = self
            .space
            .solids
            .iter()
            .filter(|solid| solid.thing.walkable);
        let contacts = walkable.filter_map(|solid| self.lower_sphere().closest(solid, range));
        let cost =
            |contact: &Contact| contact.gap - contact.normal.dot(self.body.up) * FAVOUR_BELOW;
        contacts.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// Makes the ground, or in the air the nearest surface, pull in place of the world's gravity.
    pub(super) fn pull_to_surface(&mut self) {
        if !self.settings.gravity_free {
            return;
        }
        let normal = match &self.body.ground {
            Some(anchor) => Some(anchor.normal(&self.space.pose(anchor.id))),
            None => {
                let range = self.settings.attach_distance;
                let reach = DVec3::splat(range + self.settings.radius);
                self.space.cover(Bounds::around(self.body.centre, reach));
                self.nearest_surface(range).map(|contact| contact.normal)
            }
        };
        if let Some(normal) = normal {
            self.vertical = normal;
            self.gravity = normal * -self.gravity.length();
        }
    }

    /// Finds the ground again after a move.
    pub(super) fn cling(&mut self) {
        let Some(anchor) = self.body.ground else {
            return;
        };
        let normal = anchor.normal(&self.space.pose(anchor.id));
        let wish = swing(self.body.up, normal, self.body.forward) * self.body.wish;
        let heading = wish.normalize_or_zero();
        let Some(ground) = self.next_ground(normal, heading) else {
            return self.body.release();
        };
        self.stand(&ground, ground.normal);
        let turned = swing(normal, ground.normal, heading) * self.body.velocity;
        self.body.velocity = turned.reject_from_normalized(ground.normal);
        self.vertical = ground.normal;
        let is_same_ground = ground.normal.dot(normal) > SAME_GROUND;
        self.lean = self.overhang(normal, heading).filter(|_| is_same_ground);
    }

    fn next_ground(&self, normal: DVec3, heading: DVec3) -> Option<Contact> {
        let reach = self
            .settings
            .ground_distance
            .max(self.settings.radius / 4.0);
        let mut surfaces = self.space.contacts(self.lower_sphere(), reach);
        surfaces.retain(|contact| self.space.is_walkable(contact.id));
        surface_to_hold(&surfaces, normal, |contact| {
            contact.gap < REACHED && contact.normal.dot(heading) < -HEAD_ON
        })
    }

    /// The lean under an overhanging wall that is walked into.
    fn overhang(&self, ground: DVec3, heading: DVec3) -> Option<DVec3> {
        // The body is taken as if it stood straight, or leaning would end its own cause and tremble.
        let mut upright = self.capsule();
        upright.high = upright.low + ground * self.settings.spine();
        let contacts = self.space.contacts(upright, self.settings.radius);
        let CharacterSettings { height, radius, .. } = self.settings;
        let mut walls = contacts
            .iter()
            .filter(|wall| wall.normal.dot(heading) < -HEAD_ON);
        walls.find_map(|wall| {
            lean_under(wall.normal, ground, || {
                let solid = self.space.walkable(wall.id)?;
                solid.first_hit(self.body.centre, -wall.normal, height, radius)
            })
        })
    }
}
