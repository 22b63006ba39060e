//! Stopping two fast props where they meet.
//!
//! Rapier sweeps a fast prop against what is slow, and stops it at the touch for the next step to
//! resolve. It does not sweep two fast ones against each other, so the same is done for them here.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::prelude::*;
use smallvec::SmallVec;

use super::hooks::Hooks;
use super::limits::MOST_PAIRS;
use crate::level::bounds::build_tree;
use crate::level::effort::CutShort;

/// They are stopped this many metres apart, which is near enough for Rapier to find the contact.
const GAP: f32 = 0.005;

/// A prop's way through one step.
pub(super) struct Way {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub start: Pose,
    /// How far it reaches from its origin.
    pub radius: f32,
    pub safe_travel: f32,
}

impl Way {
    fn travel(&self, bodies: &RigidBodySet) -> Vec3 {
        bodies[self.body].translation() - self.start.translation
    }

    fn bounds(&self, travel: Vec3) -> Aabb {
        let start = self.start.translation;
        Aabb::new(start.min(start + travel), start.max(start + travel)).loosened(self.radius)
    }
}

/// The props of a region, after a step.
pub(super) struct Meetings<'a> {
    pub ways: &'a [Way],
    pub colliders: &'a ColliderSet,
    pub narrow_phase: &'a NarrowPhase,
    pub hooks: &'a Hooks<'a>,
}

impl Meetings<'_> {
    /// Puts the props that have passed into or through each other back to where they met.
    pub fn stop_props(&self, bodies: &mut RigidBodySet) -> Result<(), CutShort> {
        let ways = self.ways;
        let travels: Vec<_> = ways.iter().map(|way| way.travel(bodies)).collect();
        let is_fast = |at: usize| travels[at].length_squared() > ways[at].safe_travel.powi(2);
        let bounds = |at: usize| ways[at].bounds(travels[at]);
        let fast = (0..ways.len()).filter(|&at| is_fast(at));
        let tree = build_tree(fast.map(|at| (at, bounds(at))).collect());
        if tree.is_empty() {
            return Ok(());
        }
        let fast_near = |at| -> SmallVec<[usize; 16]> {
            tree.intersect_aabb(&bounds(at))
                .map(|other| other as usize)
                .collect()
        };

        // The share of its way that each stopped prop goes.
        let mut shares = BTreeMap::<usize, f32>::new();
        let pairs = (0..ways.len()).flat_map(|a| fast_near(a).into_iter().map(move |b| (a, b)));
        let mut pairs = pairs.filter(|&(a, b)| b < a || !is_fast(a));
        for (a, b) in pairs.by_ref().take(MOST_PAIRS) {
            if let Some(share) = self.share_at_meeting(&ways[a], &ways[b], travels[b] - travels[a])
            {
                for at in [a, b] {
                    let first = shares.entry(at).or_insert(share);
                    *first = first.min(share);
                }
            }
        }

        // A prop that was pushing a stopped one goes no farther than that does.
        let mut waiting: Vec<_> = shares.keys().copied().collect();
        while let Some(ahead) = waiting.pop() {
            for behind in fast_near(ahead) {
                let share = shares[&ahead] * travels[ahead].length() / travels[behind].length();
                let toward = ways[ahead].start.translation - ways[behind].start.translation;
                let is_behind = toward.dot(travels[behind] + travels[ahead]) > 0.0;
                if is_behind
                    && share < shares.get(&behind).copied().unwrap_or(1.0)
                    && self.had_contact(&ways[ahead], &ways[behind])
                    && shares.insert(behind, share).is_none()
                {
                    waiting.push(behind);
                }
            }
        }

        for (at, share) in shares {
            let (start, body) = (ways[at].start, &mut bodies[ways[at].body]);
            let position = start.translation + travels[at] * share;
            let rotation = start.rotation.slerp(*body.rotation(), share);
            body.set_position(Pose::from_parts(position, rotation), true);
        }
        pairs.next().map_or(Ok(()), |_| Err(CutShort))
    }

    fn had_contact(&self, a: &Way, b: &Way) -> bool {
        let pair = self.narrow_phase.contact_pair(a.collider, b.collider);
        pair.is_some_and(ContactPair::has_any_active_contact)
    }

    /// The share of the step at which two props meet, if Rapier has let them go on too deep from there.
    fn share_at_meeting(&self, a: &Way, b: &Way, closing: Vec3) -> Option<f32> {
        let depth = a.safe_travel.min(b.safe_travel);
        if closing.length() <= depth
            || self.had_contact(a, b)
            || self.hooks.ignores(self.colliders, [a.collider, b.collider])
        {
            return None;
        }
        let options = ShapeCastOptions {
            target_distance: GAP,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let [a_shape, b_shape] = [a, b].map(|way| self.colliders[way.collider].shape());
        let hit = cast_shapes(
            &a.start,
            Vec3::ZERO,
            a_shape,
            &b.start,
            closing,
            b_shape,
            options,
        );
        let hit = hit.ok()??;
        let inward = -closing.dot(a.start.rotation * hit.normal1);
        let share = hit.time_of_impact;
        (share > 0.0 && inward * (1.0 - share) > depth).then_some(share)
    }
}
