//! The spot of the ground that a standing character keeps to.

use glam::{DQuat, DVec3, Vec3};

use crate::level::solid::Contact;
use crate::level::{Id, Pose, Shape, Thing};

/// Where the lower sphere touches the ground, in the ground's own scaled space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    pub id: Id,
    pub(super) spot: DVec3,
    normal: DVec3,
    /// The normal of the surface walked on. It differs from `normal` on an edge.
    pub(super) face: DVec3,
    /// The ground's size when the character was last seated on it.
    pub(super) size: Vec3,
    /// The fingerprint of its mesh at that time, if it had one.
    pub(super) mesh: Option<u64>,
    /// The ground's rotation at that time.
    pub(super) rotation: DQuat,
    /// Where that put the lower sphere's centre, in the world.
    pub(super) seat: DVec3,
    /// How far another solid keeps the centre from its seat, in the ground's axes.
    pub(super) held_off: DVec3,
}

impl Anchor {
    /// An anchor at a contact with ground that has this pose.
    pub(super) fn new(
        contact: &Contact,
        face: DVec3,
        pose: &Pose,
        ground: &Thing,
        standoff: f64,
    ) -> Self {
        Self {
            id: contact.id,
            spot: pose.to_local(contact.point),
            normal: normal_to_local(pose, contact.normal),
            face: normal_to_local(pose, face),
            size: ground.size,
            mesh: mesh_of(ground),
            rotation: pose.rotation,
            seat: contact.point + contact.normal * standoff,
            held_off: DVec3::ZERO,
        }
    }

    /// The same anchor at another spot of the ground's space.
    pub(super) fn moved_to(mut self, spot: DVec3) -> Self {
        self.spot = spot;
        self
    }

    pub fn point(&self, pose: &Pose) -> DVec3 {
        pose.to_world(self.spot)
    }

    pub fn normal(&self, pose: &Pose) -> DVec3 {
        normal_to_world(pose, self.normal)
    }

    pub fn face(&self, pose: &Pose) -> DVec3 {
        normal_to_world(pose, self.face)
    }

    /// Where the lower sphere's centre belongs while the ground has this pose.
    pub(super) fn seat_at(&self, pose: &Pose, standoff: f64) -> DVec3 {
        self.point(pose) + self.normal(pose) * standoff
    }

    /// Where the ground carries the centre, which is its seat unless it is held off that.
    pub(super) fn centre_at(&self, pose: &Pose, standoff: f64) -> DVec3 {
        self.seat_at(pose, standoff) + pose.rotation * self.held_off
    }
}

pub(super) fn mesh_of(ground: &Thing) -> Option<u64> {
    match &ground.shape {
        Shape::Mesh(mesh) => Some(mesh.fingerprint()),
        _ => None,
    }
}

/// Normals go through the inverse of a scale, or they would tilt the wrong way on a stretched slope.
fn normal_to_world(pose: &Pose, normal: DVec3) -> DVec3 {
    pose.rotation * (normal / pose.scale).normalize_or(normal)
}

pub(crate) fn normal_to_local(pose: &Pose, normal: DVec3) -> DVec3 {
    (pose.rotation.inverse() * normal * pose.scale).normalize_or(DVec3::Y)
}
