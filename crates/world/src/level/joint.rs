//! Joints, which hold a prop to a prop, to a platform or to the world.

use glam::{DQuat, DVec3};

use super::id::Id;
use super::pose::Pose;

/// What a joint leaves free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    Fixed,
    Ball,
    /// Turning about the axis, within limits in degrees.
    Hinge(Option<[f32; 2]>),
    /// Moving along the axis, within limits in metres.
    Slider(Option<[f32; 2]>),
    /// Any motion that keeps `a`'s centre within this many metres of the joint.
    Rope(f32),
}

/// Where a joint is fastened to one of its two things, in that thing's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fastening {
    pub point: DVec3,
    /// It turns +X onto the joint's axis.
    pub rotation: DQuat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub freedom: Freedom,
    /// A prop.
    pub a: Id,
    /// With none, `a` is held to the world.
    pub b: Option<Id>,
    pub on_a: Fastening,
    pub on_b: Fastening,
}

impl Joint {
    /// More joints than this, with their extra solver steps, would stall the game.
    pub const MOST: usize = 4096;

    /// A joint at the world point `at`, which is at rest when its things have these poses.
    pub fn new(
        freedom: Freedom,
        (a, pose_a): (Id, Pose),
        b: Option<(Id, Pose)>,
        at: DVec3,
        axis: DVec3,
    ) -> Self {
        let turn = DQuat::from_rotation_arc(DVec3::X, axis.normalize_or(DVec3::X));
        let fasten = |pose: Pose, point: DVec3| Fastening {
            point: pose.to_local(point),
            rotation: pose.rotation.inverse() * turn,
        };
        let held_at = match freedom {
            Freedom::Rope(_) => pose_a.position,
            _ => at,
        };
        Self {
            freedom,
            a,
            b: b.map(|(id, _)| id),
            on_a: fasten(pose_a, held_at),
            on_b: fasten(b.map_or(Pose::IDENTITY, |(_, pose)| pose), at),
        }
    }
}

impl Fastening {
    /// Its pose in the world, given its thing's.
    pub fn in_world(&self, thing: &Pose) -> Pose {
        Pose {
            position: thing.to_world(self.point),
            rotation: thing.rotation * self.rotation,
            scale: DVec3::ONE,
        }
    }
}
