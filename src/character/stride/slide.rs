//! What solids take from the velocity.

use bevy::math::DVec3;

use super::cling::SAME_GROUND;
use super::state::Stride;
use crate::character::anchor::Anchor;
use crate::character::planes::{Plane, Planes, least_change};
use crate::character::tolerances::{EDGE_ON, SAME_FACE, SKIN, TOUCH};
use crate::level::solid::Contact;

/// Only a surface this near takes velocity. A neighbouring tile's edge is near without being pressed on.
const PRESSED: f64 = SKIN + 1e-5;
/// A steep face whose normal rises by less than this sine is a plain wall, which holds nothing up.
const UPRIGHT_WALL: f64 = 0.01;
/// A surface whose normal opposes a steep face's by more than this cosine wedges the character.
const OPPOSED: f64 = 0.1;
/// A wedged character that sinks more slowly than this, in metres a second, is at rest.
const RESTING: f64 = 0.05;

impl Stride<'_> {
    /// Takes from the velocity what goes into the solids being touched.
    pub(super) fn slide(&mut self, seconds: f64) {
        let mut contacts = self.space.contacts(self.capsule(), TOUCH);
        for contact in &contacts {
            self.note_touch(contact);
            self.shove(contact, seconds);
        }
        contacts.retain(|contact| contact.gap < PRESSED);
        match self.body.ground {
            Some(anchor) => self.slide_on_the_ground(&anchor, &contacts),
            None => self.slide_in_the_air(&contacts),
        }
    }

    fn slide_on_the_ground(&mut self, anchor: &Anchor, contacts: &[Contact]) {
        let pose = self.space.pose(anchor.id);
        let normal = anchor.normal(&pose);
        let walls: Planes = contacts
            .iter()
            .filter(|contact| {
                contact.normal.dot(normal) < SAME_FACE && self.stops_a_walker(contact)
            })
            .filter_map(|wall| self.wall_plane(wall, anchor.face(&pose)))
            .collect();
        // A wall may slow a walker, but what it adds by pushing is only position: it never throws.
        let change = |velocity: DVec3, fastest_push: f64| {
            let plane = |wall: &Plane| Plane {
                normal: wall.normal,
                depth: wall.depth.min(fastest_push) - velocity.dot(wall.normal),
            };
            least_change(&walls.iter().map(plane).collect::<Planes>())
        };
        self.body.velocity += change(self.body.velocity, 0.0);
        let held_back = change(self.body.velocity, f64::MAX);
        let free = self.body.velocity + self.body.inherited;
        let slows = (free + held_back).length() < free.length();
        self.body.held_back = if slows { held_back } else { DVec3::ZERO };
        self.body.cliffs.clear();
    }

    fn stops_a_walker(&self, contact: &Contact) -> bool {
        let is_gentle = if self.settings.gravity_free {
            contact.normal.dot(self.vertical) > SAME_GROUND
        } else {
            self.is_gentle(contact.normal)
        };
        !(is_gentle && self.space.is_walkable(contact.id))
    }

    /// A wall's normal along the ground, and its speed that way relative to the ground.
    fn wall_plane(&self, wall: &Contact, face: DVec3) -> Option<Plane> {
        let pushes = if self.settings.gravity_free {
            wall.normal
        } else {
            self.walking_normal(wall)
        };
        let along = pushes.reject_from_normalized(face);
        let normal = (along.length() > EDGE_ON).then(|| along.normalize())?;
        let depth = (self.contact_velocity(wall) - self.body.inherited).dot(normal);
        Some(Plane { normal, depth })
    }

    /// Whether a contact is too steep to stand on, yet holds the character up a little.
    fn is_cliff(&self, contact: &Contact) -> bool {
        !self.settings.gravity_free
            && contact.normal.dot(self.vertical) > UPRIGHT_WALL
            && !self.is_gentle(contact.normal)
    }

    /// The change that keeps `velocity` from going into a contact along `normal`.
    fn stopping_plane(&self, contact: &Contact, normal: DVec3, velocity: DVec3) -> Plane {
        let depth = (self.contact_velocity(contact) - velocity).dot(normal);
        Plane { normal, depth }
    }

    fn slide_in_the_air(&mut self, contacts: &[Contact]) {
        // Running at a cliff is stopped level first, so that it does not become a climb.
        let velocity = self.body.velocity;
        let cliffs: Planes = contacts
            .iter()
            .filter(|contact| self.is_cliff(contact))
            .map(|cliff| self.stopping_plane(cliff, self.walking_normal(cliff), velocity))
            .collect();
        let stopped = velocity + least_change(&cliffs);
        let planes: Planes = contacts
            .iter()
            .map(|contact| self.stopping_plane(contact, contact.normal, stopped))
            .collect();
        self.body.velocity = stopped + least_change(&planes);
        for plane in planes {
            let own = (self.body.velocity - self.body.inherited).dot(plane.normal);
            let lost = own.min(-self.body.inherited.dot(plane.normal));
            self.body.inherited += plane.normal * lost.max(0.0);
        }
        self.body.cliffs = cliffs.iter().map(|cliff| cliff.normal).collect();
        // Wedged between steep faces there is no ground, but a jump must still get out.
        if !self.jumped && self.is_wedged(contacts) {
            self.body.air_time = Some(-self.dt);
        }
    }

    fn is_wedged(&self, contacts: &[Contact]) -> bool {
        let is_opposed = |cliff: &Contact| {
            let outward = cliff.normal.reject_from_normalized(self.vertical);
            contacts
                .iter()
                .any(|other| outward.dot(other.normal) < -OPPOSED)
        };
        let rests_on = |cliff: &Contact| {
            let relative = self.body.velocity - self.contact_velocity(cliff);
            relative.dot(self.vertical).abs() < RESTING
        };
        contacts
            .iter()
            .any(|cliff| self.is_cliff(cliff) && is_opposed(cliff) && rests_on(cliff))
    }
}
