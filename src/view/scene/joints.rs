//! Where a joint is, for the ropes and the inspector.

use teacup_world::level::joint::Joint;
use teacup_world::level::{Id, Level, Pose};

/// A joint, with the world poses of its two fastenings.
pub(in crate::view) struct PlacedJoint<'a> {
    pub id: Id,
    pub joint: &'a Joint,
    pub on_a: Pose,
    pub on_b: Pose,
}

impl<'a> PlacedJoint<'a> {
    /// The joint at a `share` of the way through the tick, or none while one of its things is disabled.
    pub fn of(level: &'a Level, id: Id, share: f64) -> Option<Self> {
        let joint = level.get(id)?.joint.as_deref()?;
        let pose_of = |id| level.is_enabled(id).then(|| level.pose_at(id, share));
        let holder = joint.b.map_or(Some(Pose::IDENTITY), pose_of)?;
        Some(Self {
            id,
            joint,
            on_a: joint.on_a.in_world(&pose_of(joint.a)?),
            on_b: joint.on_b.in_world(&holder),
        })
    }
}
