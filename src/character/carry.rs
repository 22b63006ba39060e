//! Riding: the player keeps to a spot of the ground, wherever that spot goes.
//!
//! The spot is stored in the ground's own scaled space, and the player's place is worked out from it
//! afresh on every sub-step. No velocity is integrated, so no error builds up.

use bevy::math::{DQuat, DVec3, Vec3};

use super::space::Capsule;
use super::stride::Stride;
use crate::level::solid::Contact;
use crate::level::{Id, Pose};

/// Where the lower sphere touches the ground, in the ground's space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub id: Id,
    point: DVec3,
    normal: DVec3,
    /// The normal of the surface walked on. It differs from `normal` on an edge.
    face: DVec3,
    /// The ground's size and rotation when the player was last seated on it, and where that put the centre.
    size: Vec3,
    rotation: DQuat,
    seat: DVec3,
}

/// Normals go through the inverse of a scale, or they would tilt the wrong way on a stretched slope.
fn normal_to_world(pose: &Pose, normal: DVec3) -> DVec3 {
    pose.rotation * (normal / pose.scale).normalize_or(normal)
}

impl Anchor {
    pub fn point(&self, pose: &Pose) -> DVec3 {
        pose.to_world(self.point)
    }

    pub fn normal(&self, pose: &Pose) -> DVec3 {
        normal_to_world(pose, self.normal)
    }

    pub fn face(&self, pose: &Pose) -> DVec3 {
        normal_to_world(pose, self.face)
    }

    pub(super) fn spot(&self) -> DVec3 {
        self.point
    }
}

/// The radians of a rotation that are about `axis`.
fn twist(rotation: DQuat, axis: DVec3) -> f64 {
    let rotation = if rotation.w < 0.0 {
        -rotation
    } else {
        rotation
    };
    2.0 * rotation.xyz().dot(axis).atan2(rotation.w)
}

impl Stride<'_> {
    /// Stands on a contact.
    pub fn anchor_to(&mut self, contact: &Contact, face: DVec3) {
        let pose = self.space.pose(contact.id);
        let to_local =
            |normal: DVec3| (pose.rotation.inverse() * normal * pose.scale).normalize_or(DVec3::Y);
        let anchor = Anchor {
            id: contact.id,
            point: pose.to_local(contact.point),
            normal: to_local(contact.normal),
            face: to_local(face),
            size: self.space.level.thing(contact.id).size,
            rotation: pose.rotation,
            seat: contact.point + contact.normal * self.standoff(),
        };
        self.body.centre = anchor.seat;
        self.body.ground = Some(anchor);
        self.body.inherited = self.spot_velocity(&anchor);
    }

    fn seat(&self, anchor: &Anchor, pose: &Pose) -> DVec3 {
        anchor.point(pose) + anchor.normal(pose) * self.standoff()
    }

    /// Advances the solids to a share of the tick, and a rider with its ground.
    pub fn ride_to(&mut self, share: f64) {
        self.space.seek(share);
        let Some(anchor) = self.body.ground else {
            return;
        };
        let pose = self.space.pose(anchor.id);
        self.body.centre = self.seat(&anchor, &pose);
        if pose.rotation != anchor.rotation {
            let turn = (pose.rotation * anchor.rotation.inverse()).normalize();
            let spin = twist(turn, self.body.up);
            let yaw = DQuat::from_axis_angle(self.body.up, spin);
            self.body.change.spin += spin;
            self.body.velocity = turn * self.body.velocity;
            (self.body.forward, self.body.facing) =
                (yaw * self.body.forward, yaw * self.body.facing);
            if self.settings.gravity_free {
                self.tilt(turn * yaw.inverse());
            }
        }
        self.body.ground = Some(Anchor {
            rotation: pose.rotation,
            seat: self.body.centre,
            ..anchor
        });
    }

    /// Where the ground alone would have the player at the end of the tick.
    pub fn carried_to_end(&self) -> Capsule {
        let Some(anchor) = self.body.ground else {
            return self.capsule();
        };
        let pose = self.space.level.pose_at(anchor.id, 1.0);
        let mut capsule = self.capsule_at(self.seat(&anchor, &pose));
        if self.settings.gravity_free {
            capsule.high = capsule.low
                + pose.rotation * anchor.rotation.inverse() * (capsule.high - capsule.low);
        }
        capsule
    }

    pub fn ground_is_turning(&self) -> bool {
        self.body.ground.is_some_and(|anchor| {
            self.space.level.pose_at(anchor.id, 1.0).rotation != anchor.rotation
        })
    }

    /// A conveyor's velocity along the surface underfoot.
    pub fn belt(&self, anchor: &Anchor) -> DVec3 {
        let conveyor = self.space.level.thing(anchor.id).conveyor;
        if conveyor == Vec3::ZERO {
            return DVec3::ZERO;
        }
        let pose = self.space.pose(anchor.id);
        (pose.rotation * conveyor.as_dvec3())
            .reject_from_normalized(anchor.face(&pose))
            .clamp_length_max(super::FASTEST)
    }

    fn can_hold(&self, id: Id) -> bool {
        self.space
            .level
            .solid(id)
            .is_some_and(|solid| solid.thing.solid && solid.thing.walkable)
    }

    /// Lets go of ground that has gone, jumped away, shrunk from underfoot or become too steep.
    pub fn check_ground(&mut self) {
        let Some(anchor) = self.body.ground else {
            return;
        };
        if !self.can_hold(anchor.id) {
            return self.body.release();
        }
        let pose = self.space.pose(anchor.id);
        let stays = if self.space.level.has_teleported(anchor.id)
            || self.seat(&anchor, &pose).distance(self.body.centre) > 0.5 + self.standoff()
        {
            self.stand_on(anchor.id, self.body.centre, 0.02)
        } else if self.space.level.thing(anchor.id).size == anchor.size {
            true
        } else {
            self.refit(&anchor, false)
        };
        let too_steep =
            |anchor: Anchor| !self.settings.gravity_free && !self.is_gentle(anchor.face(&pose));
        if !stays || self.body.ground.is_some_and(too_steep) {
            self.body.release();
        }
    }

    /// Finds the spot again on ground whose size or shape has changed, the same distance from its
    /// middle. If `insist`, ground that no longer reaches that far takes the player in with its edge.
    fn refit(&mut self, anchor: &Anchor, insist: bool) -> bool {
        let pose = self.space.pose(anchor.id);
        let ratio = (self.space.level.thing(anchor.id).size / anchor.size).as_dvec3();
        let in_proportion = anchor.point * DVec3::select(ratio.is_finite_mask(), ratio, DVec3::ONE);
        let same_place =
            anchor.point + (in_proportion - anchor.point).project_onto_normalized(anchor.face);
        let reach: &[f64] = if insist {
            &[0.02, 0.5, 2.0, 8.0]
        } else {
            &[0.02, 0.5]
        };
        [same_place, in_proportion]
            .into_iter()
            .take(1 + usize::from(insist))
            .any(|point| {
                let centre = self.seat(&Anchor { point, ..*anchor }, &pose);
                reach
                    .iter()
                    .any(|&reach| self.stand_on(anchor.id, centre, reach))
            })
    }

    /// Stands on one solid, if its surface is within `reach` above or below the feet at `centre`.
    fn stand_on(&mut self, id: Id, centre: DVec3, reach: f64) -> bool {
        let Some(mut solid) = self.space.level.solid(id) else {
            return false;
        };
        solid.pose = self.space.pose(id);
        let (from, up) = (centre + self.body.up * reach, self.body.up);
        let hit = solid
            .first_hit(from, -up, reach * 2.0, self.standoff())
            .filter(|hit| hit.gap > 0.0);
        hit.inspect(|hit| self.anchor_to(hit, self.face_at(&solid, hit)))
            .is_some()
    }

    /// Puts a rider back on its spot of ground that was changed with no motion.
    pub fn reseat(mut self) {
        self.body.change = Default::default();
        self.space.share = 1.0;
        let Some(anchor) = self.body.ground else {
            return;
        };
        let Some(solid) = self
            .space
            .level
            .solid(anchor.id)
            .filter(|_| self.can_hold(anchor.id))
        else {
            return self.body.release();
        };
        // Ground that has not changed leaves the player exactly where it was, so that a replay is exact.
        let centre = self.seat(&anchor, &solid.pose);
        if solid.pose.rotation != anchor.rotation || centre.distance(anchor.seat) > 1e-6 {
            self.ride_to(1.0);
        }
        let fits = solid
            .closest(centre, centre, self.standoff(), 1e-3)
            .is_some_and(|contact| contact.gap > -1e-3);
        let inherited = self.body.inherited;
        if let Some(anchor) = &mut self.body.ground
            && fits
        {
            anchor.size = solid.thing.size;
        } else if !self.refit(&anchor, true) {
            self.body.release();
        }
        self.body.inherited = inherited;
    }
}
