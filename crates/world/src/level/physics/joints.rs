//! The level's joints as Rapier's.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3, Vec3};
use rapier3d::dynamics::{GenericJoint, JointAxesMask, JointAxis, RopeJoint};
use rapier3d::math::Pose as RapierPose;
use rapier3d::parry::query::contact;
use rapier3d::parry::shape::Shape;

use super::form::{Form, Motion, bounded};
use super::jumps::{Jump, LastMoves};
use super::mirror::{JointBody, PropBody};
use super::shapes;
use super::winding::Windings;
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

/// A joint whose things are all in the world.
pub(super) struct Link<'a> {
    pub id: Id,
    pub joint: &'a Joint,
    /// The motion of its far end, where that is a platform or the world.
    anchor: Option<Motion>,
    pub jump: Jump,
}

impl<'a> Link<'a> {
    /// Oldest first.
    pub fn all(level: &'a Level, last_moves: &LastMoves) -> Vec<Self> {
        let link = |id| {
            let joint = level.thing(id).joint.as_deref()?;
            let things = [Some(id), Some(joint.a), joint.b];
            let is_whole = things.into_iter().flatten().all(|id| level.is_enabled(id));
            is_whole.then(|| Self::new(level, last_moves, id, joint))
        };
        level.joints().filter_map(link).collect()
    }

    fn new(level: &Level, last_moves: &LastMoves, id: Id, joint: &'a Joint) -> Self {
        let mut link = Self {
            id,
            joint,
            anchor: None,
            jump: Jump::None,
        };
        if joint.b.is_some_and(|b| level.thing(b).kind == Kind::Prop) {
            return link;
        }
        let mut anchor = far_end_motion(level, joint, 0.0);
        if let Some(b) = joint.b.filter(|_| !anchor.is_still()) {
            link.jump = last_moves.judge(level, b, &anchor, [anchor.position].into_iter());
        }
        if link.jump == Jump::Long {
            anchor = far_end_motion(level, joint, 1.0);
        }
        link.anchor = Some(anchor);
        link
    }

    /// The motion of its far end, where that has no body: a platform, the world, or a prop that holds still.
    pub fn anchor(&self, level: &Level) -> Motion {
        self.anchor
            .unwrap_or_else(|| far_end_motion(level, self.joint, 0.0))
    }

    /// Where its two fastenings are in the world. `b` is the body of the prop at its far end, if there is one.
    pub fn ends(&self, level: &Level, a: &PropBody, b: Option<&PropBody>) -> [Motion; 2] {
        let on = |body: &PropBody, fastening| {
            let frame = frame(fastening, &body.form);
            Motion {
                position: body.motion.position
                    + (body.motion.rotation * frame.translation).as_dvec3(),
                rotation: body.motion.rotation * frame.rotation,
                ..body.motion
            }
        };
        let far = b.map_or_else(|| self.anchor(level), |b| on(b, &self.joint.on_b));
        [on(a, &self.joint.on_a), far]
    }
}

/// The props that are strung between two places, as in a bridge. Each comes with the velocity that
/// it would have if it were fixed to what holds the bridge.
pub(super) fn spans(level: &Level, links: &[Link]) -> BTreeMap<Id, Vec3> {
    let prop_at_b = |link: &Link| link.joint.b.filter(|_| link.anchor.is_none());
    let mut unvisited = BTreeMap::<_, Vec<_>>::new();
    for link in links {
        for prop in [Some(link.joint.a), prop_at_b(link)].into_iter().flatten() {
            unvisited.entry(prop).or_default().push(link);
        }
    }
    let mut spans = BTreeMap::new();
    while let Some((&first, _)) = unvisited.first_key_value() {
        let mut props = Vec::new();
        let mut anchors = Vec::new();
        let mut waiting = vec![first];
        while let Some(prop) = waiting.pop() {
            let Some(links) = unvisited.remove(&prop) else {
                continue;
            };
            props.push((prop, level.local(prop).position.as_dvec3()));
            for link in links {
                match prop_at_b(link) {
                    Some(b) => waiting.extend([link.joint.a, b]),
                    None => anchors.extend(link.anchor),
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
pub(super) fn body(
    link: &Link,
    windings: &Windings,
    a: &PropBody,
    b: Option<&PropBody>,
) -> JointBody {
    let joint = link.joint;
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
            if let Some([low, high]) = limits.and_then(|limits| windings.limits(link.id, limits)) {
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

/// The motion of a joint's far end as the level has it, from a share of the tick to its end.
fn far_end_motion(level: &Level, joint: &Joint, start: f64) -> Motion {
    let at = |share| {
        let thing = joint.b.map_or(Pose::IDENTITY, |b| level.pose_at(b, share));
        joint.on_b.in_world(&thing)
    };
    Motion::between(&at(start), &at(1.0))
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
    shapes::Pieces::of(&form).any(bounds, touches)
}
