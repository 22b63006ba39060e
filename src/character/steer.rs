//! Velocity: what the intent adds to it, and what solids take from it.

use bevy::math::DVec3;

use super::align::swing;
use super::ground::incline;
use super::push::{Plane, least_change};
use super::stride::Stride;
use super::{PlayerEvent, SKIN};
use crate::level::Kind;
use crate::level::solid::Contact;
use crate::tick::DT;

/// Newtons with which the player pushes a prop. Under the default gravity it shifts about 100 kg.
const STRENGTH: f64 = 800.0;

impl Stride<'_> {
    pub fn steer(&mut self) {
        let (up, settings) = (self.body.up, self.settings);
        let flat = |direction: DVec3| {
            direction
                .reject_from_normalized(up)
                .try_normalize()
                .filter(|flat| flat.dot(direction) > 1e-6 * direction.length())
        };
        let heading = flat(self.intent.movement);
        self.body.wish = heading.unwrap_or_default() * self.intent.movement.length().min(1.0);
        self.body.facing = self
            .intent
            .face
            .and_then(flat)
            .or(heading)
            .unwrap_or(self.body.facing);

        // Up may lag behind the surface or gravity, so the wish is turned the rest of the way.
        let wish = swing(up, self.vertical, self.body.forward) * self.body.wish;
        match self.body.ground {
            Some(anchor) => {
                let goal = incline(
                    wish * settings.speed,
                    self.vertical,
                    anchor.face(&self.space.pose(anchor.id)),
                );
                self.body.velocity = self
                    .body
                    .velocity
                    .move_towards(goal, settings.acceleration * DT);
            }
            None if wish != DVec3::ZERO => self.steer_in_the_air(wish),
            None => {}
        }
    }

    fn steer_in_the_air(&mut self, wish: DVec3) {
        let settings = self.settings;
        let own = (self.body.velocity - self.body.inherited).reject_from_normalized(self.vertical);
        let heading = wish.normalize_or_zero();
        // Holding on the way one is already flying never brakes.
        let goal = heading * own.dot(heading).max(wish.length() * settings.speed);
        let mut change =
            own.move_towards(goal, settings.acceleration * settings.air_control * DT) - own;
        // Otherwise pushing at a steep slope would climb it.
        for &cliff in &self.body.cliffs {
            change -= cliff * change.dot(cliff).min(0.0);
        }
        self.body.velocity += change;
    }

    pub fn jump(&mut self) {
        let (body, settings) = (&mut *self.body, self.settings);
        let waited = body
            .jump_age
            .map(|age| age + DT)
            .filter(|&age| age <= settings.jump_buffer + DT + 1e-6 && settings.jump_buffer > 0.0);
        body.jump_age = if self.intent.jump { Some(0.0) } else { waited };
        if body.jump_age.is_none() || !body.can_jump(&settings) {
            body.air_time = body.air_time.map(|time| time + DT);
            return;
        }
        // Running uphill, the climb is kept, or the slope would swallow the jump.
        let climb = if body.ground.is_some() && !settings.gravity_free {
            body.velocity.dot(self.vertical).max(0.0)
        } else {
            0.0
        };
        body.release();
        // While up lags round a corner, a jump along it could go into the surface.
        let up = if body.up.dot(self.vertical) > 0.7 {
            body.up
        } else {
            self.vertical
        };
        body.velocity +=
            up * (settings.jump_speed + climb - (body.velocity - body.inherited).dot(up));
        (body.air_time, body.jump_age, self.jumped) = (None, None, true);
        self.events.push(PlayerEvent::Jump);
    }

    /// Takes from the velocity what goes into the solids being touched.
    pub fn slide(&mut self, seconds: f64) {
        let contacts = self.space.contacts(self.capsule(), SKIN * 2.0);
        for contact in &contacts {
            if self.touched.iter().all(|touched| touched.id != contact.id) {
                self.touched.push(*contact);
            }
            self.shove(contact, seconds);
        }
        // A neighbouring tile's or triangle's edge is near without being touched.
        let touching = contacts.iter().filter(|contact| contact.gap < SKIN + 1e-5);
        match self.body.ground {
            Some(anchor) => {
                let pose = self.space.pose(anchor.id);
                let (normal, face) = (anchor.normal(&pose), anchor.face(&pose));
                let walls = touching.filter(|contact| {
                    contact.normal.dot(normal) < 0.999 && self.stops_a_walker(contact)
                });
                let planes: Vec<_> = walls
                    .filter_map(|wall| self.wall_plane(wall, face))
                    .collect();
                // A wall may slow a walker, but what it adds by pushing is only position: it never throws.
                let against = |velocity: DVec3, most: f64| {
                    let plane = |wall: &Plane| Plane {
                        depth: wall.depth.min(most) - velocity.dot(wall.normal),
                        ..*wall
                    };
                    least_change(&planes.iter().map(plane).collect::<Vec<_>>())
                };
                self.body.velocity += against(self.body.velocity, 0.0);
                let (held_back, free) = (
                    against(self.body.velocity, f64::MAX),
                    self.body.velocity + self.body.inherited,
                );
                self.body.held_back = if (free + held_back).length() < free.length() {
                    held_back
                } else {
                    DVec3::ZERO
                };
                self.body.cliffs.clear();
            }
            None => self.slide_in_the_air(&touching.copied().collect::<Vec<_>>()),
        }
    }

    fn stops_a_walker(&self, contact: &Contact) -> bool {
        let gentle = if self.settings.gravity_free {
            contact.normal.dot(self.vertical) > 0.5
        } else {
            self.is_gentle(contact.normal)
        };
        !(gentle && self.space.level.thing(contact.id).walkable)
    }

    /// A wall's normal along the ground, and its speed that way relative to the ground.
    fn wall_plane(&self, wall: &Contact, face: DVec3) -> Option<Plane> {
        let pushes = if self.settings.gravity_free {
            wall.normal
        } else {
            self.walking_normal(wall)
        };
        let along = pushes.reject_from_normalized(face);
        let normal = (along.length() > 0.05).then(|| along.normalize())?;
        Some(Plane {
            normal,
            depth: (self.contact_velocity(wall) - self.body.inherited).dot(normal),
        })
    }

    fn slide_in_the_air(&mut self, contacts: &[Contact]) {
        let (velocity, vertical) = (self.body.velocity, self.vertical);
        let plane = |contact: &Contact, normal: DVec3, velocity: DVec3| Plane {
            normal,
            depth: (self.contact_velocity(contact) - velocity).dot(normal),
        };
        let is_cliff = |contact: &&Contact| {
            !self.settings.gravity_free
                && contact.normal.dot(vertical) > 0.01
                && !self.is_gentle(contact.normal)
        };
        let steep: Vec<_> = contacts.iter().filter(is_cliff).collect();
        let cliffs: Vec<_> = steep
            .iter()
            .map(|cliff| plane(cliff, self.walking_normal(cliff), velocity))
            .collect();
        // Running at a cliff is stopped level first, so that it does not become a climb.
        let stopped = velocity + least_change(&cliffs);
        let planes: Vec<_> = contacts
            .iter()
            .map(|contact| plane(contact, contact.normal, stopped))
            .collect();
        self.body.velocity = stopped + least_change(&planes);
        for plane in planes {
            let lost = (self.body.velocity - self.body.inherited)
                .dot(plane.normal)
                .min(-self.body.inherited.dot(plane.normal));
            self.body.inherited += plane.normal * lost.max(0.0);
        }
        self.body.cliffs = cliffs.iter().map(|cliff| cliff.normal).collect();
        // Wedged between steep faces there is no ground, but a jump must still get out.
        let holds = |a: &Contact| {
            contacts
                .iter()
                .any(|b| a.normal.reject_from_normalized(vertical).dot(b.normal) < -0.1)
        };
        let resting = |contact: &Contact| {
            (self.body.velocity - self.contact_velocity(contact))
                .dot(vertical)
                .abs()
                < 0.05
        };
        if !self.jumped && steep.iter().any(|cliff| holds(cliff) && resting(cliff)) {
            self.body.air_time = Some(-DT);
        }
    }

    /// Pushes a prop that is walked into, up to walking pace.
    fn shove(&mut self, contact: &Contact, seconds: f64) {
        let prop = self.space.level.thing(contact.id);
        if prop.kind != Kind::Prop
            || self
                .body
                .ground
                .is_some_and(|anchor| anchor.id == contact.id)
        {
            return;
        }
        let Some(way) = (-contact.normal)
            .reject_from_normalized(self.body.up)
            .try_normalize()
            .filter(|way| way.dot(contact.normal) < -0.5)
        else {
            return;
        };
        let given: DVec3 = self
            .outcome
            .shoves
            .iter()
            .filter(|(id, _)| *id == contact.id)
            .map(|(_, change)| change)
            .sum();
        let pace = self.body.wish.dot(way) * self.settings.speed;
        let lag = pace - (prop.motion.velocity.as_dvec3() + given - self.body.inherited).dot(way);
        if pace > 0.0 && lag > 0.0 {
            self.outcome.shoves.push((
                contact.id,
                way * lag.min(STRENGTH / f64::from(prop.mass) * seconds),
            ));
        }
    }
}
