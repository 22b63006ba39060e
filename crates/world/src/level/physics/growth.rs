//! Moving props with the surface of a platform that grows or shrinks.
//!
//! Rapier knows nothing of growth: it is handed the new shape, and would find the prop inside. So
//! before the step, a prop that rests on the platform goes with its spot, and one that the surface
//! reaches is pushed ahead of it. What lies on or against that prop follows.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use rapier3d::math::Pose as RapierPose;
use rapier3d::parry::query::{Contact, contact};

use super::form::Form;
use super::nearby::{NearPlatform, NearPlatforms};
use super::props::{PlannedProp, position_of};
use super::scenery::SceneryList;
use super::shapes::Pieces;
use crate::level::bounds::Bounds;

/// A prop this near to the surface under it, in metres, rests on it.
const RESTING_GAP: f32 = 0.02;

/// How far each prop is to be moved, by its place in the list.
#[derive(Default)]
struct Shifts(BTreeMap<usize, Vec3>);

impl Shifts {
    /// Two surfaces that push the same way do not add up.
    fn add(&mut self, at: usize, shift: Vec3) {
        let (way, length) = shift.normalize_and_length();
        if length > 0.0 {
            let total = self.0.entry(at).or_default();
            *total += way * (length - total.dot(way)).max(0.0);
        }
    }

    /// `former` is the platform's form in the last tick, if it had a body then.
    fn add_platform(
        &mut self,
        platform: &NearPlatform,
        former: Option<&Form>,
        props: &[PlannedProp],
    ) {
        let form = &platform.form;
        let former = former.filter(|former| former.has_shape_of(form));
        let size = former.map_or(form.size, |former| former.size);
        let scale = former.map_or(platform.before.scale.as_vec3(), |former| former.scale);
        if scale.min_element() <= 0.0 || (size == form.size && scale == form.scale) {
            return;
        }
        let former = Form {
            size,
            scale,
            ..form.clone()
        };
        let former = Pieces::of(&former);
        for &at in platform.boxes.iter().filter(|&&at| !props[at].is_held) {
            if let Some(shift) = shift_of(&props[at], platform, &former) {
                self.add(at, shift);
            }
        }
    }

    /// Passes the shifts on through the props that touch, each prop once.
    fn spread(&mut self, props: &[PlannedProp]) {
        let mut waiting: VecDeque<_> = self.0.keys().copied().collect();
        while let Some(at) = waiting.pop_front() {
            let shift = self.0[&at];
            for touch in props[at].known.iter().flat_map(|known| &known.contacts) {
                let inward = touch.normal;
                let Some(other) = position_of(props, touch.other) else {
                    continue;
                };
                if self.0.contains_key(&other) {
                    continue;
                }
                if props[other].body().rests_on(-inward) {
                    self.add(other, shift);
                } else {
                    self.add(other, inward * shift.dot(inward).min(0.0));
                }
                waiting.extend(self.0.contains_key(&other).then_some(other));
            }
        }
    }
}

/// Says whether any prop was moved.
pub(super) fn shift_props(
    nearby: &NearPlatforms,
    scenery: &SceneryList,
    props: &mut [PlannedProp],
    reaches: &mut [Bounds],
) -> bool {
    let mut shifts = Shifts::default();
    for (&id, platform) in nearby.solids() {
        let former = scenery.former_platform(id).map(|(form, _)| form);
        shifts.add_platform(platform, former, props);
    }
    shifts.spread(props);
    for (&at, shift) in &shifts.0 {
        let shift = shift.as_dvec3();
        props[at].shift(shift);
        reaches[at] = reaches[at].moved(shift);
    }
    !shifts.0.is_empty()
}

/// All but the result is in the platform's axes at the start of the tick.
fn shift_of(prop: &PlannedProp, platform: &NearPlatform, pieces: &Pieces) -> Option<Vec3> {
    let former = pieces.form;
    let body = prop.body();
    let frame = platform.motion;
    let pose = frame.pose_from(frame.position).inverse() * body.motion.pose_from(frame.position);
    let growth = platform.form.stretch() / former.stretch() - 1.0;

    let inverse = frame.exact_rotation().inverse();
    let bounds = prop.bounds.moved(-frame.position).turned(inverse);
    // The surface that reaches the prop in this tick starts from somewhere in this box.
    let source = bounds.union(bounds.scaled((growth + 1.0).recip().as_dvec3()));
    let reach = (source.size() - bounds.size()).length() as f32 + RESTING_GAP;
    let mut nearest: Option<Contact> = None;
    pieces.visit(source.grown(RESTING_GAP.into()), |piece| {
        if let Ok(Some(found)) = contact(&RapierPose::IDENTITY, piece, &pose, &*body.shape, reach)
            && nearest.is_none_or(|nearest| found.dist < nearest.dist)
        {
            nearest = Some(found);
        }
    });
    let nearest = nearest?;

    let normal = nearest.normal1;
    let outward = (nearest.point1 * growth).dot(normal);
    let shift = if nearest.dist < RESTING_GAP && body.rests_on(frame.rotation * normal) {
        // A change of scale spreads the surface under it. A change of size only moves the edges.
        let spreading = platform.form.scale / former.scale - 1.0;
        let spot = pose.translation - normal * (pose.translation - nearest.point1).dot(normal);
        normal * outward + (spot * spreading).reject_from_normalized(normal)
    } else {
        normal * (outward - nearest.dist.max(0.0)).max(0.0)
    };
    shift.is_finite().then_some(frame.rotation * shift)
}
