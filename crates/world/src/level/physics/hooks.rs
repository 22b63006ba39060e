//! What Rapier calls during a step, and the tags by which its colliders are known there.

use rapier3d::prelude::*;

use super::mirror::ColliderOwner;
use super::rolling;
use super::seams::Seams;
use crate::level::Id;

/// The bit of a collider's user data that marks a character.
const CHARACTER: u128 = 1 << 64;
/// At this many metres a second, a prop sinks 2 mm into a soft contact.
const HARD_IMPACT: f32 = 20.0;
/// In metres. It is well above the rounding of a contact's points.
const IMPACT_GAP: f32 = 5e-4;

impl ColliderOwner {
    pub fn to_bits(self) -> u128 {
        match self {
            Self::Thing(id) => u128::from(id.serial) << 32 | u128::from(id.slot),
            Self::Character(number) => CHARACTER | u128::from(number),
        }
    }

    pub fn from_bits(bits: u128) -> Self {
        if bits & CHARACTER != 0 {
            return Self::Character(bits as u32);
        }
        Self::Thing(Id {
            serial: (bits >> 32) as u32,
            slot: bits as u32,
        })
    }

    pub fn thing(self) -> Option<Id> {
        match self {
            Self::Thing(id) => Some(id),
            Self::Character(_) => None,
        }
    }
}

pub(super) struct Hooks<'a> {
    pub ignored: &'a [(Id, ColliderOwner)],
    pub seams: Seams,
    /// The seconds in the step.
    pub dt: f32,
}

impl Hooks<'_> {
    /// Whether two colliders pass through each other.
    pub fn ignores(&self, colliders: &ColliderSet, pair: [ColliderHandle; 2]) -> bool {
        let [a, b] = pair.map(|handle| ColliderOwner::from_bits(colliders[handle].user_data));
        let ignores = |prop: ColliderOwner, other| {
            prop.thing()
                .is_some_and(|id| self.ignored.binary_search(&(id, other)).is_ok())
        };
        ignores(a, b) || ignores(b, a)
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let pair = [context.collider1, context.collider2];
        (!self.ignores(context.colliders, pair)).then_some(SolverFlags::COMPUTE_IMPULSES)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.seams.smooth(context);
        rolling::smooth(context, self.dt);
        harden_impacts(context);
        follow_arc(context, self.dt);
    }
}

/// Rapier's contacts are springs once the shapes overlap, and a shot would sink through a thin wall
/// on one. Across a gap they are rigid, so a hard impact is given a small gap.
fn harden_impacts(context: &mut ContactModificationContext) {
    let (Some(first), Some(second)) = (context.rigid_body1, context.rigid_body2) else {
        return;
    };
    for contact in context.solver_contacts.iter_mut() {
        let velocity = context.bodies[first].velocity_at_point(contact.anchor1)
            - context.bodies[second].velocity_at_point(contact.anchor2);
        if velocity.dot(*context.normal) > HARD_IMPACT {
            contact.dist = contact.dist.max(IMPACT_GAP);
        }
    }
}

/// Rapier gives a spot of a turning platform its velocity at the start of the step, along the tangent.
/// A rider that kept to it would spiral outward, so it is bent onto the chord of the spot's arc.
fn follow_arc(context: &mut ContactModificationContext, dt: f32) {
    let sides = [(context.rigid_body1, 1.0), (context.rigid_body2, -1.0)];
    for (handle, sign) in sides {
        let body = handle.map(|handle| &context.bodies[handle]);
        let Some(platform) = body.filter(|body| body.is_kinematic()) else {
            continue;
        };
        let spin = platform.angvel();
        for contact in context.solver_contacts.iter_mut() {
            let arm = contact.anchor1 - platform.translation();
            let bend = spin.cross(spin.cross(arm)) * dt / 2.0;
            contact.tangent_velocity = bend.reject_from_normalized(*context.normal) * sign;
        }
    }
}
