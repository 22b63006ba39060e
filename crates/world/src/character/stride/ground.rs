//! Finding the ground under gravity: slopes, edges and steps.
//!
//! The probe is the lower sphere, cast down. What it grazes on the way does not stop it, which makes
//! it a little thinner than the capsule: a wall beside the character is never taken for ground.

use glam::{DVec3, Vec3};

use super::state::Stride;
use crate::character::directions::incline;
use crate::character::gait::{PAST_EDGE, RayDown};
use crate::character::tolerances::{ROUNDING, SAME_FACE, SKIN};
use crate::level::solid::{Contact, RAY, Solid};

/// How much thinner than the capsule the probe is.
const GRAZE: f64 = 0.01;
/// Supports this close in height are level with each other.
pub(super) const LEVEL: f64 = 1e-4;
/// From how far above an edge its top is felt for. Gentle ground rises less within `PAST_EDGE`.
const ABOVE_EDGE: f64 = 0.05;

/// Ground that the probe has found.
#[derive(Clone, Copy)]
pub(super) struct Support {
    pub contact: Contact,
    /// The normal of the surface to walk on, which differs from the contact's on an edge.
    pub face: DVec3,
}

impl Stride<'_> {
    fn height(&self, point: DVec3) -> f64 {
        (point - self.body.centre).dot(self.vertical)
    }

    /// The height of the spot underfoot, from which steps are measured.
    fn footing(&self) -> Option<f64> {
        let anchor = self.body.ground.as_ref()?;
        Some(self.height(anchor.point(&self.space.pose(anchor.id))))
    }

    fn ray_down(&self, solid: &Solid) -> impl RayDown {
        move |from, reach| solid.first_hit(from, -self.vertical, reach, RAY)
    }

    /// The normal of the surface walked on at a contact: on an edge, that of the face beyond it.
    pub(super) fn face_at(&self, solid: &Solid, contact: &Contact) -> DVec3 {
        if self.settings.gravity_free {
            return contact.normal;
        }
        let ray = self.ray_down(solid);
        let top = self
            .gait
            .top_beyond(contact, self.vertical, PAST_EDGE, ABOVE_EDGE, ray);
        let face = top.filter(|top| top.normal.dot(contact.normal) < SAME_FACE);
        face.map_or(contact.normal, |top| top.normal)
    }

    /// The top of a steep contact, if it is low enough to step onto.
    fn step_top(&self, contact: &Contact) -> Option<Contact> {
        let ray = self.ray_down(self.space.walkable(contact.id)?);
        let rise = self.gait.highest_step_from(self.footing()?) - self.height(contact.point);
        self.gait
            .step_top(contact, self.vertical, rise, self.settings.radius, ray)
    }

    /// Where the character stands after walking to `centre`, if that is up a step with headroom.
    pub(super) fn step_up(&self, centre: DVec3, own: DVec3) -> Option<DVec3> {
        if self.body.ground.is_none() || self.settings.gravity_free || own == DVec3::ZERO {
            return None;
        }
        let contacts = self
            .space
            .contacts(self.capsule_at(centre), SKIN - ROUNDING);
        let is_riser =
            |contact: &&Contact| !self.is_gentle(contact.normal) && contact.normal.dot(own) < 0.0;
        let riser = contacts.iter().find(is_riser)?;
        let top = self.step_top(riser)?;
        let lift = (top.point - centre).dot(self.vertical) + self.standoff() + GRAZE;
        let above = centre + self.vertical * lift;
        let step = self.space.solid(riser.id)?;
        let perch = step.first_hit(above, -self.vertical, lift, self.standoff());
        let raised = above - self.vertical * perch.filter(|hit| hit.gap > 0.0)?.gap;
        let placed = self.push_out(raised)?;
        let has_headroom = (placed - raised).dot(self.vertical) > -GRAZE;
        let goes_forward = (placed - centre + own).dot(own) > 0.0;
        (has_headroom && goes_forward).then_some(placed)
    }

    /// A hit of the probe as ground, if it is ground.
    fn support(&self, hit: &Contact, own: DVec3) -> Option<Support> {
        let solid = self.space.walkable(hit.id)?;
        let face = if self.is_gentle(hit.normal) {
            self.face_at(solid, hit)
        } else {
            // A steep edge holds a character who is climbing it, or has the next stair below. A ledge does not.
            let top = self.step_top(hit)?;
            let is_climbing = hit.normal.dot(own) < 0.0;
            (is_climbing || self.has_stair_below(hit)).then_some(top.normal)?
        };
        Some(Support {
            contact: *hit,
            face,
        })
    }

    fn has_stair_below(&self, edge: &Contact) -> bool {
        let reach = self.gait.stair_reach - self.height(edge.point);
        let below = |from| {
            let hits = self.space.hits(from, -self.vertical, reach, RAY);
            hits.first().map(|hit| hit.normal)
        };
        let stair = self
            .gait
            .stair_below(self.body.centre, edge.point, self.vertical, below);
        stair.is_some()
    }

    /// Whether a body in the air would come down on ground within a step, whichever way its speed took it.
    pub(super) fn has_landing_below(&self) -> bool {
        let reach = self.gait.highest_step_from(0.0);
        let hits = self
            .space
            .hits(self.body.centre, -self.vertical, reach, self.standoff());
        hits.iter().any(|hit| {
            // A level throw down a slope meets it again this far below.
            let grade = hit.normal.angle_between(self.vertical).tan();
            let thrown =
                2.0 * (self.body.velocity.length() * grade).powi(2) / self.gravity.length();
            self.is_gentle(hit.normal) && hit.gap + thrown <= reach
        })
    }

    /// Of level supports the flattest wins, then a belt or turntable set flush in a floor, then the one held.
    fn preference(&self, support: &Support) -> (i64, bool, bool) {
        let Contact { id, normal, .. } = support.contact;
        let level = self.space.level;
        let flatness = (normal.dot(self.vertical) * ROUNDING.recip()).round() as i64;
        let moves = level.is_moving(id) || level.thing(id).conveyor != Vec3::ZERO;
        (flatness, moves, self.body.is_on(id))
    }

    /// The ground within `reach` below the feet.
    pub(super) fn probe(&self, reach: f64, own: DVec3) -> Option<Support> {
        let hits = self.space.hits(
            self.body.centre,
            -self.vertical,
            reach + LEVEL,
            self.standoff(),
        );
        let mut supports = hits.iter().filter_map(|hit| self.support(hit, own));
        let mut best = supports.next()?;
        let lowest_level = best.contact.gap + LEVEL;
        for support in supports.take_while(|support| support.contact.gap < lowest_level) {
            if self.preference(&support) > self.preference(&best) {
                best = support;
            }
        }
        let is_in_the_way =
            |hit: &Contact| (best.contact.gap - hit.gap) * hit.normal.dot(self.vertical) > GRAZE;
        (!hits.iter().any(is_in_the_way)).then_some(best)
    }

    /// Keeps a standing character on the ground after a move that aimed for `aim`, or lets go.
    pub(super) fn keep_ground(&mut self, aim: DVec3, own: DVec3) {
        if self.body.ground.is_none() {
            return;
        }
        if self.settings.gravity_free {
            return self.cling();
        }
        let Some(ground) = self.probe(self.settings.ground_distance, own) else {
            return self.body.release();
        };
        self.stand(&ground.contact, ground.face);
        self.body.change.step += (self.body.centre - aim).dot(self.vertical);
        let way = incline(self.body.velocity, self.vertical, ground.face).normalize_or_zero();
        self.body.velocity = way * self.body.velocity.length();
    }

    /// Anchors to a contact, and undoes any overlap that settling onto it made.
    pub(super) fn stand(&mut self, ground: &Contact, face: DVec3) {
        let before = self.body.centre;
        self.anchor_to(ground, face);
        let seat = self.body.centre;
        if before.distance(seat) <= ROUNDING {
            return;
        }
        // Under gravity a stair is taken at once. Gravity-free, ground can be as far off on any side.
        let aim = if self.settings.gravity_free {
            before.move_towards(seat, self.settings.leeway())
        } else {
            seat
        };
        self.rest_at(self.push_out(aim).unwrap_or(before));
    }
}
