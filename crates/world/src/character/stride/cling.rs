//! Gravity-free walking: hold to the nearest surface, and go over to one that is walked into.

use glam::DVec3;

use super::state::Stride;
use crate::character::capsule::Capsule;
use crate::character::directions::swing;
use crate::character::tolerances::SKIN;
use crate::level::bounds::Bounds;
use crate::level::solid::Contact;

/// A surface met more glancingly than this cosine is slid along and not climbed.
const HEAD_ON: f64 = 0.2;
/// Within this cosine of the ground's normal, a surface is the same ground going on.
pub(super) const SAME_GROUND: f64 = 0.5;
/// A surface is walked into once its gap is under this. Pushing out leaves exactly the skin.
const REACHED: f64 = SKIN * 1.5;
/// Between surfaces within this many metres of being as near as each other, the one below wins.
const FAVOUR_BELOW: f64 = 1e-3;
/// A wall whose normal points into the ground by more than this sine overhangs it.
const OVERHANGS: f64 = 0.05;
/// What the feet would meet is the wall that the head meets if their normals are within this cosine.
const SAME_WALL: f64 = 0.95;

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

    /// The surface that is walked into, or else the same ground going on, or else the nearest.
    fn next_ground(&self, normal: DVec3, heading: DVec3) -> Option<Contact> {
        let reach = self
            .settings
            .ground_distance
            .max(self.settings.radius / 4.0);
        let mut surfaces = self.space.contacts(self.lower_sphere(), reach);
        surfaces.retain(|contact| self.space.is_walkable(contact.id));
        let is_walked_into =
            |contact: &&Contact| contact.gap < REACHED && contact.normal.dot(heading) < -HEAD_ON;
        let goes_on = |contact: &&Contact| contact.normal.dot(normal) > SAME_GROUND;
        let walked_into = surfaces.iter().find(is_walked_into);
        let going_on = surfaces.iter().find(goes_on);
        walked_into.or(going_on).or(surfaces.first()).copied()
    }

    /// The head meets an overhanging wall before the feet can. Leaning out of the corner lets them reach it.
    fn overhang(&self, ground: DVec3, heading: DVec3) -> Option<DVec3> {
        // The body is taken as if it stood straight, or leaning would end its own cause and tremble.
        let mut upright = self.capsule();
        upright.high = upright.low + ground * self.settings.spine();
        let contacts = self.space.contacts(upright, self.settings.radius);
        let wall = contacts.iter().find(|contact| {
            contact.normal.dot(ground) < -OVERHANGS
                && contact.normal.dot(heading) < -HEAD_ON
                && self.reaches_the_feet(contact)
        })?;
        Some((ground + wall.normal).normalize_or(ground))
    }

    fn reaches_the_feet(&self, wall: &Contact) -> bool {
        let Some(solid) = self.space.walkable(wall.id) else {
            return false;
        };
        let settings = &self.settings;
        let hit = solid.first_hit(
            self.body.centre,
            -wall.normal,
            settings.height,
            settings.radius,
        );
        hit.is_some_and(|hit| hit.normal.dot(wall.normal) > SAME_WALL)
    }
}
