//! Riding: the character keeps to a spot of the ground, wherever that spot goes.
//!
//! The spot is stored in the ground's own scaled space, and the character's place is worked out from
//! it afresh on every sub-step. No velocity is integrated, so no error builds up.

use glam::{DQuat, DVec3, Vec3};

use super::state::Stride;
use crate::character::anchor::{Anchor, mesh_of};
use crate::character::capsule::Capsule;
use crate::character::directions::twist;
use crate::character::tolerances::{FASTEST, ROUNDING};
use crate::level::solid::Contact;
use crate::level::{Id, Pose};

/// Ground whose spot is this much more than a radius from the character has jumped away.
const LEFT_BEHIND: f64 = 0.5;
/// Ground that has jumped still holds a character whose feet are this near to its surface.
const STILL_UNDERFOOT: f64 = 0.02;
/// How far above and below the feet resized ground is looked for, the nearest first.
const RESIZE_REACHES: [f64; 2] = [STILL_UNDERFOOT, 0.5];
/// The same after a reload, which may have changed the shape as well.
const RELOAD_REACHES: [f64; 4] = [STILL_UNDERFOOT, 0.5, 2.0, 8.0];
/// After a reload, a seat this near to the ground's surface is kept as it is.
const SEAT_FITS: f64 = 1e-3;

impl Stride<'_> {
    /// Stands on a contact.
    pub(super) fn anchor_to(&mut self, contact: &Contact, face: DVec3) {
        let pose = self.space.pose(contact.id);
        let ground = self.space.level.thing(contact.id);
        let anchor = Anchor::new(contact, face, &pose, ground, self.standoff());
        self.body.centre = anchor.seat;
        self.body.ground = Some(anchor);
        self.body.inherited = self.spot_velocity(&anchor);
    }

    fn seat(&self, anchor: &Anchor, pose: &Pose) -> DVec3 {
        anchor.seat_at(pose, self.standoff())
    }

    /// Rides on, and has the neighbours give way so that they block only the character's own move.
    /// In the air there is no ground to hold on to, so their motion does push.
    pub(super) fn ride_among_others(&mut self, share: f64, seconds: f64) {
        if self.body.ground.is_none() {
            self.make_way(self.body.centre);
        }
        self.ride_to(share);
        self.sink_to_seat(seconds);
        if self.body.ground.is_some() && !self.space.neighbours.is_empty() {
            let pushed = self.push_out_of_platforms(self.body.centre);
            self.make_way(pushed.unwrap_or(self.body.centre));
        }
        self.soften_props(seconds);
    }

    /// Advances the solids to a share of the tick, and a rider with its ground.
    fn ride_to(&mut self, share: f64) {
        self.space.seek(share);
        let Some(mut anchor) = self.body.ground else {
            return;
        };
        let pose = self.space.pose(anchor.id);
        anchor.seat = self.seat(&anchor, &pose);
        self.body.centre = anchor.seat + pose.rotation * anchor.held_off;
        if pose.rotation != anchor.rotation {
            self.turn_with_ground((pose.rotation * anchor.rotation.inverse()).normalize());
        }
        anchor.rotation = pose.rotation;
        self.body.ground = Some(anchor);
    }

    /// Puts a standing character's centre at a place on or off its seat, which the ground then carries.
    pub(super) fn rest_at(&mut self, centre: DVec3) {
        self.body.centre = centre;
        if let Some(anchor) = &mut self.body.ground {
            anchor.held_off = anchor.rotation.inverse() * (centre - anchor.seat);
        }
    }

    /// Brings a body that is held off its seat nearer to it, as room allows. It never goes the other
    /// way, so it cannot shake.
    fn sink_to_seat(&mut self, seconds: f64) {
        let Some(anchor) = self.body.ground.filter(|one| one.held_off != DVec3::ZERO) else {
            return;
        };
        // A walker finds its seat anew with each step.
        if self.body.velocity != DVec3::ZERO {
            return;
        }
        let centre = self.body.centre;
        let aim = centre.move_towards(anchor.seat, self.settings.leeway() * seconds / self.dt);
        let is_nearer = |room: &DVec3| {
            room.distance(anchor.seat) < anchor.held_off.length() - ROUNDING
                && room.distance(centre) <= self.settings.leeway() + ROUNDING
        };
        if let Some(room) = self.push_out(aim).filter(is_nearer) {
            self.rest_at(room);
        }
    }

    fn turn_with_ground(&mut self, turn: DQuat) {
        let body = &mut *self.body;
        let spin = twist(turn, body.up);
        let yaw = DQuat::from_axis_angle(body.up, spin);
        body.change.spin += spin;
        body.velocity = turn * body.velocity;
        body.forward = yaw * body.forward;
        body.facing = yaw * body.facing;
        if self.settings.gravity_free {
            self.tilt(turn * yaw.inverse());
        }
    }

    /// Where the ground alone would have the character at the end of the tick.
    pub(super) fn carried_to_end(&self) -> Capsule {
        let Some(anchor) = &self.body.ground else {
            return self.capsule();
        };
        let pose = self.space.end_pose(anchor.id);
        let mut capsule = self.capsule_at(anchor.centre_at(&pose, self.standoff()));
        if self.settings.gravity_free {
            let turn = pose.rotation * anchor.rotation.inverse();
            capsule.high = capsule.low + turn * (capsule.high - capsule.low);
        }
        capsule
    }

    pub(super) fn ground_is_turning(&self) -> bool {
        let is_turning =
            |anchor: Anchor| self.space.end_pose(anchor.id).rotation != anchor.rotation;
        self.body.ground.is_some_and(is_turning)
    }

    /// A conveyor's velocity along the surface underfoot.
    pub(super) fn belt(&self, anchor: &Anchor) -> DVec3 {
        let conveyor = self.space.level.thing(anchor.id).conveyor;
        if conveyor == Vec3::ZERO {
            return DVec3::ZERO;
        }
        let pose = self.space.pose(anchor.id);
        (pose.rotation * conveyor.as_dvec3())
            .reject_from_normalized(anchor.face(&pose))
            .clamp_length_max(FASTEST)
    }

    fn can_hold(&self, id: Id) -> bool {
        // The ground is nearly always at hand, but it may have jumped far away.
        let solid = self
            .space
            .solid(id)
            .map(|solid| **solid)
            .or_else(|| self.space.level.solid(id));
        solid.is_some_and(|solid| solid.thing.solid && solid.thing.walkable)
    }

    /// Lets go of ground that has gone, jumped away, shrunk from underfoot or become too steep.
    pub(super) fn check_ground(&mut self) {
        let Some(anchor) = self.body.ground else {
            return;
        };
        if !self.can_hold(anchor.id) {
            return self.body.release();
        }
        let level = self.space.level;
        let pose = self.space.pose(anchor.id);
        let carried = anchor.centre_at(&pose, self.standoff());
        let astray = carried.distance(self.body.centre);
        let has_jumped = level.has_teleported(anchor.id) || astray > LEFT_BEHIND + self.standoff();
        let stays = if has_jumped {
            self.stand_on(anchor.id, self.body.centre, STILL_UNDERFOOT)
        } else if level.thing(anchor.id).size == anchor.size {
            true
        } else {
            let [same_place, _] = self.spots_after_resize(&anchor);
            self.stand_near(&anchor.moved_to(same_place), &RESIZE_REACHES)
        };
        let is_too_steep =
            |anchor: Anchor| !self.settings.gravity_free && !self.is_gentle(anchor.face(&pose));
        if !stays || self.body.ground.is_some_and(is_too_steep) {
            self.body.release();
        }
    }

    /// Where a spot is on ground whose size has changed: the same distance from its middle, and
    /// moved in proportion, which takes it in with an edge that no longer reaches that far.
    fn spots_after_resize(&self, anchor: &Anchor) -> [DVec3; 2] {
        let ratio = (self.space.level.thing(anchor.id).size / anchor.size).as_dvec3();
        let in_proportion = anchor.spot * DVec3::select(ratio.is_finite_mask(), ratio, DVec3::ONE);
        let rise = (in_proportion - anchor.spot).project_onto_normalized(anchor.face);
        [anchor.spot + rise, in_proportion]
    }

    /// Stands on the surface above or below an anchor, within the first of `reaches` that finds one.
    fn stand_near(&mut self, anchor: &Anchor, reaches: &[f64]) -> bool {
        let centre = self.seat(anchor, &self.space.pose(anchor.id));
        reaches
            .iter()
            .any(|&reach| self.stand_on(anchor.id, centre, reach))
    }

    /// Stands on one solid, if its surface is within `reach` above or below the feet at `centre`.
    fn stand_on(&mut self, id: Id, centre: DVec3, reach: f64) -> bool {
        let Some(mut solid) = self.space.level.solid(id) else {
            return false;
        };
        solid.pose = self.space.pose(id);
        let up = self.body.up;
        let hit = solid.first_hit(centre + up * reach, -up, reach * 2.0, self.standoff());
        let Some(hit) = hit.filter(|hit| hit.gap > 0.0) else {
            return false;
        };
        self.anchor_to(&hit, self.face_at(&solid, &hit));
        true
    }

    /// Puts a rider back on its spot of ground that was changed with no motion.
    pub fn reseat(mut self) {
        self.body.change = Default::default();
        self.space.share = 1.0;
        self.find_spot_again();
        self.grow();
    }

    fn find_spot_again(&mut self) {
        let Some(anchor) = self.body.ground else {
            return;
        };
        let solid = self.space.level.solid(anchor.id);
        let Some(solid) = solid.filter(|_| self.can_hold(anchor.id)) else {
            return self.body.release();
        };
        // Ground that has not changed leaves the character exactly where it was, so that a replay is exact.
        let centre = self.seat(&anchor, &solid.pose);
        let inherited = self.body.inherited;
        if solid.pose.rotation != anchor.rotation || centre.distance(anchor.seat) > ROUNDING {
            // A new mesh may make up for the new pose, as when a transform is applied in Blender.
            let is_remodelled = mesh_of(solid.thing) != anchor.mesh;
            if is_remodelled && self.stand_on(anchor.id, anchor.seat, STILL_UNDERFOOT) {
                self.body.inherited = inherited;
                return;
            }
            self.ride_to(1.0);
        }
        let contact = solid.closest(centre, centre, self.standoff(), SEAT_FITS);
        if contact.is_some_and(|contact| contact.gap > -SEAT_FITS) {
            if let Some(anchor) = &mut self.body.ground {
                anchor.size = solid.thing.size;
                anchor.mesh = mesh_of(solid.thing);
            }
            return;
        }
        let mut spots = self.spots_after_resize(&anchor).into_iter();
        if !spots.any(|spot| self.stand_near(&anchor.moved_to(spot), &RELOAD_REACHES)) {
            self.body.release();
        }
        self.body.inherited = inherited;
    }
}
