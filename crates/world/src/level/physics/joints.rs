//! The level's joints as Rapier's.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3, Vec3};
use rapier3d::dynamics::{GenericJoint, JointAxesMask, JointAxis, RopeJoint};
use rapier3d::math::Pose as RapierPose;
use rapier3d::parry::query::contact;
use rapier3d::parry::shape::Shape;

use super::form::{Form, Motion, bounded};
use super::mirror::{JointBody, PropBody};
use super::shapes;
use crate::level::bounds::Bounds;
use crate::level::joint::{Fastening, Freedom, Joint};
use crate::level::{Id, Kind, Level, Pose};

/// Rapier needs a rope to have some length, in metres.
const SHORTEST_ROPE: f32 = 1e-3;
/// Joined things that are nearer than this at rest, in metres, would rub or jam if they collided.
const RUBBING: f32 = 0.02;

/// A bridge has at least this many props. They lie within this share of the distance between its
/// ends from the middle of those, which tells it from a swing that hangs on two chains.
const SHORTEST_BRIDGE: usize = 3;
const BRIDGE_REACH: f64 = 0.6;

/// The joints whose things are all in the world, oldest first.
pub(super) fn active(level: &Level) -> Vec<(Id, &Joint)> {
    let with_joint = |id| Some((id, level.thing(id).joint.as_deref()?));
    let is_whole = |&(id, joint): &(Id, &Joint)| {
        level.is_enabled(id)
            && level.is_enabled(joint.a)
            && joint.b.is_none_or(|b| level.is_enabled(b))
    };
    level
        .joints()
        .filter_map(with_joint)
        .filter(is_whole)
        .collect()
}

/// The props that are strung between two places, as in a bridge. Each comes with the velocity that
/// it would have if it were fixed to what holds the bridge.
pub(super) fn spans(level: &Level, joints: &[(Id, &Joint)]) -> BTreeMap<Id, Vec3> {
    let prop_at_b = |joint: &Joint| joint.b.filter(|&b| level.thing(b).kind == Kind::Prop);
    let mut unvisited = BTreeMap::<_, Vec<_>>::new();
    for &(_, joint) in joints {
        for prop in [Some(joint.a), prop_at_b(joint)].into_iter().flatten() {
            unvisited.entry(prop).or_default().push(joint);
        }
    }
    let mut spans = BTreeMap::new();
    while let Some((&first, _)) = unvisited.first_key_value() {
        let mut props = Vec::new();
        let mut anchors = Vec::new();
        let mut waiting = vec![first];
        while let Some(prop) = waiting.pop() {
            let Some(joints) = unvisited.remove(&prop) else {
                continue;
            };
            props.push((prop, level.local(prop).position.as_dvec3()));
            for joint in joints {
                match prop_at_b(joint) {
                    Some(b) => waiting.extend([joint.a, b]),
                    None => anchors.push(anchor_motion(level, joint)),
                }
            }
        }
        let is_bridge =
            Bounds::of_points(anchors.iter().map(|one| one.position)).is_some_and(|ends| {
                let reach = ends.size().length() * BRIDGE_REACH;
                props
                    .iter()
                    .all(|(_, at)| at.distance(ends.middle()) < reach)
            });
        if is_bridge && props.len() >= SHORTEST_BRIDGE {
            spans.extend(
                props
                    .iter()
                    .map(|&(id, at)| (id, bounded(anchors[0].velocity_at(at)))),
            );
        }
    }
    spans
}

/// The joint for Rapier. `b` is the body of the prop at its far end, if there is one.
pub(super) fn body(joint: &Joint, a: &PropBody, b: Option<&PropBody>) -> JointBody {
    let mut data = GenericJoint::new(JointAxesMask::empty());
    let mut middle_angle = 0.0;
    match joint.freedom {
        Freedom::Fixed => _ = data.lock_axes(JointAxesMask::LOCKED_FIXED_AXES),
        Freedom::Ball => _ = data.lock_axes(JointAxesMask::LOCKED_SPHERICAL_AXES),
        Freedom::Rope(length) => data = RopeJoint::new(length.max(SHORTEST_ROPE)).data,
        Freedom::Slider(limits) => {
            data.lock_axes(JointAxesMask::LOCKED_PRISMATIC_AXES);
            if let Some(limits) = limits {
                data.set_limits(JointAxis::LinX, limits);
            }
        }
        Freedom::Hinge(limits) => {
            data.lock_axes(JointAxesMask::LOCKED_REVOLUTE_AXES);
            if let Some([low, high]) = limits.filter(|[low, high]| high - low < 360.0) {
                // Rapier's angles end at half a turn each way, so they are taken from the range's middle.
                middle_angle = low.midpoint(high).to_radians();
                let half = ((high - low) / 2.0).to_radians();
                data.set_limits(JointAxis::AngX, [-half, half]);
            }
        }
    }
    let far_end = b.map_or(RapierPose::IDENTITY, |b| frame(&joint.on_b, &b.form));
    let to_middle = DQuat::from_rotation_x(middle_angle.into()).as_quat();
    data.set_local_frame1(far_end * RapierPose::from_rotation(to_middle));
    data.set_local_frame2(frame(&joint.on_a, &a.form));
    JointBody {
        a: joint.a,
        b: b.and(joint.b),
        data,
    }
}

fn frame(fastening: &Fastening, form: &Form) -> RapierPose {
    let rotation = fastening.rotation.as_quat().normalize();
    RapierPose::from_parts(fastening.point.as_vec3() * form.scale, rotation)
}

/// The motion of a joint's far end, where that is a platform, a prop that holds still, or the world.
pub(super) fn anchor_motion(level: &Level, joint: &Joint) -> Motion {
    let at = |share| {
        let thing = joint.b.map_or(Pose::IDENTITY, |b| level.pose_at(b, share));
        joint.on_b.in_world(&thing)
    };
    Motion::between(&at(0.0), &at(1.0))
}

/// Whether a joint's two things pass through each other. They do if they touch at rest, as a door
/// and its post do. Otherwise they collide, so that a seesaw comes down on the deck that holds it.
pub(super) fn passes_through(level: &Level, joint: &Joint, a: &PropBody) -> bool {
    let Some(b) = joint.b.and_then(|b| level.solid(b)) else {
        return false;
    };
    match joint.freedom {
        Freedom::Fixed => return true,
        Freedom::Rope(_) => return false,
        _ => {}
    }
    let form = Form::new(b.thing, b.pose.scale.as_vec3());
    let rest = frame(&joint.on_b, &form) * frame(&joint.on_a, &a.form).inverse();
    let touches = |piece: &dyn Shape| {
        let found = contact(&RapierPose::IDENTITY, piece, &rest, &*a.shape, RUBBING);
        found.is_ok_and(|found| found.is_some())
    };
    if b.thing.kind == Kind::Prop {
        return touches(&*shapes::convex(&form));
    }
    let bounds = a.form.bounds().turned(rest.rotation.as_dquat());
    let bounds = bounds
        .moved(DVec3::from(rest.translation))
        .grown(RUBBING.into());
    let mut is_touching = false;
    shapes::Pieces::of(&form).visit(bounds, |piece| is_touching |= touches(piece));
    is_touching
}
