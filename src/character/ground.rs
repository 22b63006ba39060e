//! Finding the ground under gravity: slopes, edges, steps and landings.
//!
//! The probe is the lower sphere, cast down. What it grazes on the way does not stop it, which makes
//! it a little thinner than the capsule: a wall beside the player is never taken for ground.

use bevy::math::DVec3;

use super::PlayerEvent;
use super::stride::Stride;
use crate::level::solid::{Contact, RAY, Solid};

/// How much thinner than the capsule the probe is.
const GRAZE: f64 = 0.01;
/// Supports this close in height are level with each other.
const LEVEL: f64 = 1e-4;
/// How far past an edge its top is felt for.
const PAST_EDGE: f64 = 0.01;

/// Tilts a velocity onto a surface, keeping its heading about `up` and its speed along the surface.
pub(super) fn incline(velocity: DVec3, up: DVec3, normal: DVec3) -> DVec3 {
    let along = velocity - up * (velocity.dot(normal) / up.dot(normal).max(1e-3));
    let speed = if velocity.dot(normal).abs() < 1e-9 {
        velocity.length()
    } else {
        velocity.reject_from_normalized(up).length()
    };
    along.normalize_or_zero() * speed
}

impl Stride<'_> {
    pub fn is_gentle(&self, normal: DVec3) -> bool {
        normal.dot(self.vertical) >= self.settings.max_slope.min(89.0).to_radians().cos() - 1e-6
    }

    fn height(&self, point: DVec3) -> f64 {
        (point - self.body.centre).dot(self.vertical)
    }

    /// The height of the spot underfoot, from which steps are measured.
    fn footing(&self) -> Option<f64> {
        self.body
            .ground
            .map(|anchor| self.height(anchor.point(&self.space.pose(anchor.id))))
    }

    /// The top of a solid, `past` beyond a contact and at most `rise` above it.
    fn top(&self, solid: &Solid, contact: &Contact, past: f64, rise: f64) -> Option<Contact> {
        let inward = -contact
            .normal
            .reject_from_normalized(self.vertical)
            .try_normalize()?;
        let from = contact.point + inward * past + self.vertical * rise;
        solid
            .first_hit(from, -self.vertical, rise + past * 4.0, RAY)
            .filter(|top| top.gap > 0.0)
    }

    /// The normal of the surface walked on at a contact: on an edge, that of the face beyond it.
    pub fn face_at(&self, solid: &Solid, contact: &Contact) -> DVec3 {
        if self.settings.gravity_free {
            return contact.normal;
        }
        let is_edge =
            |top: &Contact| top.normal.dot(contact.normal) < 0.999 && self.is_gentle(top.normal);
        self.top(solid, contact, PAST_EDGE, 0.05)
            .filter(is_edge)
            .map_or(contact.normal, |top| top.normal)
    }

    /// The top of a steep contact, if it is low enough to step onto. That tells a stair from a steep ramp.
    fn step_top(&self, contact: &Contact) -> Option<Contact> {
        let solid = self
            .space
            .solid(contact.id)
            .filter(|solid| solid.thing.walkable)?;
        let rise = self.footing()? + self.settings.step_height + 0.002 - self.height(contact.point);
        let top = |past| {
            self.top(solid, contact, past, rise)
                .filter(|top| self.is_gentle(top.normal))
        };
        // The second try reaches over a bevel or a rounded nose.
        (rise > 0.0 && self.settings.step_height > 0.0)
            .then(|| top(PAST_EDGE).or_else(|| top(self.settings.radius / 2.0)))
            .flatten()
    }

    /// Where the player stands after walking to `centre`, if that is up a step with headroom.
    pub fn step_up(&self, centre: DVec3, own: DVec3) -> Option<DVec3> {
        if self.body.ground.is_none() || self.settings.gravity_free || own == DVec3::ZERO {
            return None;
        }
        let contacts = self
            .space
            .contacts(self.capsule_at(centre), super::SKIN - 1e-6);
        let riser = contacts
            .iter()
            .find(|contact| !self.is_gentle(contact.normal) && contact.normal.dot(own) < 0.0)?;
        let top = self.step_top(riser)?;
        let clear = (top.point - centre).dot(self.vertical) + self.standoff() + GRAZE;
        let from = centre + self.vertical * clear;
        let perch = self
            .space
            .solid(riser.id)?
            .first_hit(from, -self.vertical, clear, self.standoff())
            .filter(|hit| hit.gap > 0.0)?;
        let raised = from - self.vertical * perch.gap;
        self.push_out(raised).filter(|&placed| {
            (placed - raised).dot(self.vertical) > -GRAZE && (placed - centre + own).dot(own) > 0.0
        })
    }

    /// The face to walk on at a hit of the probe, if it is ground.
    fn support(&self, hit: &Contact, own: DVec3) -> Option<DVec3> {
        let solid = self
            .space
            .solid(hit.id)
            .filter(|solid| solid.thing.walkable)?;
        if self.is_gentle(hit.normal) {
            return Some(self.face_at(solid, hit));
        }
        // A steep edge holds a player who is climbing it, or has the next stair below. A ledge does not.
        let top = self.step_top(hit)?;
        let reach = self.settings.ground_distance * 1.2 - self.height(hit.point);
        let stair_below = || {
            self.space
                .hits(self.body.centre, -self.vertical, reach, RAY)
                .first()
                .is_some_and(|below| self.is_gentle(below.normal))
        };
        (hit.normal.dot(own) < 0.0 || stair_below()).then_some(top.normal)
    }

    /// The ground within `reach` below the feet, and the face to walk on.
    fn probe(&self, reach: f64, own: DVec3) -> Option<(Contact, DVec3)> {
        let hits = self.space.hits(
            self.body.centre,
            -self.vertical,
            reach + LEVEL,
            self.standoff(),
        );
        let mut supports = hits
            .iter()
            .filter_map(|hit| Some((*hit, self.support(hit, own)?)));
        let first = supports.next()?;
        // Of level supports, a belt or turntable set flush in a floor wins; then the one already held.
        let rank = |hit: &Contact| {
            let moves = self.space.level.is_moving(hit.id)
                || self.space.level.thing(hit.id).conveyor != bevy::math::Vec3::ZERO;
            let squarely = (hit.normal.dot(self.vertical) * 1e6).round() as i64;
            (
                squarely,
                moves,
                self.body.ground.is_some_and(|anchor| anchor.id == hit.id),
            )
        };
        let level = supports.take_while(|(hit, _)| hit.gap < first.0.gap + LEVEL);
        let (ground, face) = level.fold(first, |best, next| {
            if rank(&next.0) > rank(&best.0) {
                next
            } else {
                best
            }
        });
        let in_the_way =
            |hit: &Contact| (ground.gap - hit.gap) * hit.normal.dot(self.vertical) > GRAZE;
        (!hits.iter().any(in_the_way)).then_some((ground, face))
    }

    /// Keeps a standing player on the ground after a move that aimed for `aim`, or lets go.
    pub fn hold_ground(&mut self, aim: DVec3, own: DVec3) {
        let Some((ground, face)) = self.probe(self.settings.ground_distance, own) else {
            return self.body.release();
        };
        self.stand(&ground, face);
        self.body.change.step += (self.body.centre - aim).dot(self.vertical);
        let speed = self.body.velocity.length();
        self.body.velocity =
            incline(self.body.velocity, self.vertical, face).normalize_or_zero() * speed;
    }

    /// Anchors to a contact, and undoes any overlap that settling onto it made.
    pub fn stand(&mut self, ground: &Contact, face: DVec3) {
        let before = self.body.centre;
        self.anchor_to(ground, face);
        if before.distance(self.body.centre) > 1e-6 {
            self.body.centre = self.push_out(self.body.centre).unwrap_or(before);
        }
    }

    /// Lands, if there is ground within the probe's reach. `blocked` says that the last move hit something.
    pub fn land(&mut self, blocked: bool) {
        let (falling, rising) = (
            self.settings.ground_distance_falling,
            self.settings.ground_distance_rising,
        );
        let reach = falling.max(rising);
        let found = if self.settings.gravity_free {
            self.nearest_surface(reach + super::SKIN * 2.0)
                .map(|contact| {
                    (
                        Contact {
                            gap: contact.gap - super::SKIN,
                            ..contact
                        },
                        contact.normal,
                    )
                })
        } else {
            self.probe(reach, DVec3::ZERO)
        };
        let Some((ground, face)) = found else { return };
        let leaving =
            (self.body.velocity - self.contact_velocity(&ground)).dot(ground.normal) > 1e-6;
        let struck = blocked && ground.gap < LEVEL;
        let within = if leaving {
            ground.gap < rising
        } else {
            ground.gap <= falling + LEVEL
        };
        let lands = if self.jumped {
            struck && !leaving
        } else {
            struck || within
        };
        if !lands {
            return;
        }
        self.stand(&ground, face);
        let relative = self.body.velocity - self.body.inherited;
        // The fall's own speed is dropped, not turned downhill, so a landing on a slope does not skid.
        let up = if self.settings.gravity_free {
            face
        } else {
            self.vertical
        };
        self.body.velocity = incline(relative.reject_from_normalized(up), up, face);
        self.events.push(PlayerEvent::Land);
    }
}
