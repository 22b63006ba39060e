//! What solids take from the velocity.

use glam::DVec3;
use smallvec::SmallVec;

use super::state::Stride;
use crate::character::anchor::Anchor;
use crate::character::directions::flatten;
use crate::character::gait::SAME_GROUND;
use crate::character::planes::{Plane, Planes, least_change};
use crate::character::tolerances::{EDGE_ON, ROUNDING, SAME_FACE, SKIN, TOUCH};
use crate::level::solid::Contact;

/// Only a surface this near takes velocity. A neighbouring tile's edge is near without being pressed on.
const PRESSED: f64 = SKIN + 1e-5;
/// A steep face whose normal rises by less than this sine is a plain wall, which holds nothing up.
const UPRIGHT_WALL: f64 = 0.01;
/// Metres a second at which a character starts to slip off a head.
const SLIP: f64 = 0.5;
/// A move that holds this share of a velocity has tried it out. A fall from rest holds a half.
const ATTEMPTED: f64 = 0.4;
/// A velocity that makes less than this share of its way has stalled.
const STALLED: f64 = 0.25;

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
        // Closing jaws would take any speed at all. They take no more than they have.
        let speed = |contact| self.contact_velocity(contact).distance(self.body.inherited);
        let fastest = contacts.iter().map(speed).fold(0.0, f64::max);
        let held_back = change(self.body.velocity, f64::MAX).clamp_length_max(fastest);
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

    /// The velocity nearest to `velocity` that goes into none of the contacts, each taken along a normal.
    fn stopped<'c>(
        &self,
        velocity: DVec3,
        contacts: impl Iterator<Item = (&'c Contact, DVec3)>,
    ) -> DVec3 {
        let mut fastest = 0.0f64;
        let mut planes = Planes::new();
        for (contact, normal) in contacts {
            let solid_velocity = self.contact_velocity(contact);
            fastest = fastest.max(solid_velocity.length());
            planes.push(Plane {
                normal,
                depth: solid_velocity.dot(normal),
            });
        }
        // Closing jaws would need any speed at all to get out of. They give no more than they have.
        let escape = least_change(&planes).clamp_length_max(fastest);
        for plane in &mut planes {
            plane.depth = plane.depth.min(escape.dot(plane.normal)) - velocity.dot(plane.normal);
        }
        velocity + least_change(&planes)
    }

    fn slide_in_the_air(&mut self, contacts: &[Contact]) {
        // Running at a cliff is stopped level first, so that it does not become a climb.
        let cliffs = contacts.iter().filter(|contact| self.is_cliff(contact));
        let cliffs: SmallVec<[_; 4]> = cliffs
            .map(|cliff| (cliff, self.walking_normal(cliff)))
            .collect();
        let level = self.stopped(self.body.velocity, cliffs.iter().copied());
        self.body.velocity = self.stopped(
            level,
            contacts.iter().map(|contact| (contact, contact.normal)),
        );
        self.slip_off_heads(contacts);
        for &Contact { normal, .. } in contacts {
            let own = (self.body.velocity - self.body.inherited).dot(normal);
            let lost = own.min(-self.body.inherited.dot(normal));
            self.body.inherited += normal * lost.max(0.0);
        }
        self.body.cliffs = cliffs.iter().map(|&(_, normal)| normal).collect();
        if self.is_wedged(contacts) {
            self.allow_jump(self.contact_velocity(&contacts[0]));
        }
    }

    /// A character that comes to rest right on top of another slips off forward.
    fn slip_off_heads(&mut self, contacts: &[Contact]) {
        let is_head = |contact: &&Contact| {
            contact.normal.dot(self.vertical) > SAME_FACE
                && self.space.neighbour(contact.id).is_some()
        };
        if let Some(head) = contacts.iter().find(is_head)
            && self.body.velocity.distance(self.contact_velocity(head)) < SLIP / 2.0
        {
            self.body.velocity +=
                flatten(head.normal, self.vertical).unwrap_or(self.body.forward) * SLIP;
        }
    }

    /// Wedged between steep faces there is no ground, but a jump must still get out. It starts from
    /// the velocity of what holds the character, and not from that of the ground that was last left.
    fn allow_jump(&mut self, holder_velocity: DVec3) {
        if !self.jumped {
            self.body.inherited = holder_velocity;
            self.body.air_time = Some(-self.dt);
        }
    }

    /// Whether the steep contacts together hold the character up as well as gentle ground would.
    /// A gully that is itself steep does not, or it would be a ladder.
    fn is_wedged(&self, contacts: &[Contact]) -> bool {
        let holding = |contact: &Contact| Plane {
            normal: contact.normal,
            depth: contact.normal.dot(self.vertical),
        };
        let steep = contacts
            .iter()
            .filter(|contact| !self.is_gentle(contact.normal));
        let support = least_change(&steep.map(holding).collect::<Planes>());
        self.is_gentle(support.normalize_or_zero())
    }

    /// A move can be refused for want of room where no surface faces it, as in a narrowing gap.
    /// The velocity that asked for it is lost, just as it is against a wall.
    pub(super) fn stall(&mut self, made: DVec3, own: DVec3, seconds: f64) {
        let expected = self.body.velocity * seconds;
        let share_of = |step: DVec3| step.dot(expected) / expected.length_squared();
        // The last sub-step of a tick may be so short that all of it is lost to rounding.
        if expected.length() > ROUNDING && share_of(own) > ATTEMPTED && share_of(made) < STALLED {
            self.body.velocity *= share_of(made).max(0.0);
            if self.body.ground.is_none()
                && own.dot(self.vertical) < 0.0
                && self.body.velocity == DVec3::ZERO
            {
                self.allow_jump(DVec3::ZERO);
            }
        }
    }
}
