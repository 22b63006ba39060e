//! Which props are in which zones, or have crossed them in this tick.
//!
//! Rapier's sensors are not used. They are not swept, and a mesh of theirs has no inside.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rapier3d::math::Pose as RapierPose;
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes, intersection_test};

use super::form::{Form, Motion};
use super::mirror::{Mirror, PropBody};
use super::props::PlannedProp;
use super::shapes::{Pieces, safe_travel};
use crate::level::bounds::Bounds;
use crate::level::effort::{self, CutShort, Effort};
use crate::level::{Id, Level, Pose, Shape};

/// A turning zone is swept in straight legs of this many radians. At 10 m they stray 3 mm from the arc.
const LEG: f64 = 0.05;

/// A zone that senses props, and a prop that may meet it in this tick.
pub(super) struct Approach {
    zone: Id,
    prop: Id,
    /// Where the prop starts the tick.
    start: Motion,
    is_awake: bool,
}

impl Approach {
    pub fn new(zone: Id, prop: &PlannedProp) -> Self {
        Self {
            zone,
            prop: prop.id,
            start: prop.body().motion,
            is_awake: prop.is_awake(),
        }
    }
}

/// A zone as it ended the last tick.
#[derive(Clone)]
struct Zone {
    form: Form,
    pose: Pose,
    /// Sorted.
    inside: Vec<Id>,
    /// Those that went in and out again within the tick.
    crossed: Vec<Id>,
}

/// The zones that have props near them.
#[derive(Clone, Default)]
pub(super) struct Zones(BTreeMap<Id, Zone>);

impl Zones {
    /// Each pair of a zone and a prop that was in it during the last tick.
    pub fn occupancy(&self) -> impl Iterator<Item = (Id, Id)> {
        self.0.iter().flat_map(|(&id, zone)| {
            let props = zone.inside.iter().chain(&zone.crossed);
            props.map(move |&prop| (id, prop))
        })
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * size_of::<(Id, Zone)>() + self.occupancy().count() * size_of::<Id>()
    }

    /// `mirror` has the props as they end the tick.
    pub fn sense(
        &mut self,
        level: &Level,
        mirror: &Mirror,
        mut approaches: Vec<Approach>,
    ) -> Result<(), CutShort> {
        let effort = Effort::of(effort::PHASE);
        let formers = std::mem::take(&mut self.0);
        approaches.sort_by_key(|one| (one.zone, one.prop));
        for approaches in approaches.chunk_by(|a, b| a.zone == b.zone) {
            let id = approaches[0].zone;
            let zone = Zone::sense(level, id, formers.get(&id), mirror, approaches);
            self.0.insert(id, zone);
        }
        effort.check()
    }
}

impl Zone {
    fn sense(
        level: &Level,
        id: Id,
        former: Option<&Self>,
        mirror: &Mirror,
        approaches: &[Approach],
    ) -> Self {
        let pose = level.pose_at(id, 1.0);
        let form = Form::new(level.thing(id), pose.scale.as_vec3());
        let is_unchanged = former.is_some_and(|former| former.pose == pose && former.form == form);
        let pieces = Pieces::of(&form);
        let path = path_of(level, id);
        let (mut inside, mut crossed) = (Vec::new(), Vec::new());
        for approach in approaches {
            let Some(prop) = mirror.props.get(&approach.prop) else {
                continue;
            };
            let body = &prop.body;
            let was_inside =
                former.is_some_and(|one| one.inside.binary_search(&approach.prop).is_ok());
            if is_unchanged && !approach.is_awake && body.motion == approach.start {
                inside.extend(was_inside.then_some(approach.prop));
            } else if overlaps(&pieces, &pose, body) {
                inside.push(approach.prop);
            } else if !was_inside && crosses(&pieces, &path, &approach.start, body) {
                crossed.push(approach.prop);
            }
        }
        Self {
            form,
            pose,
            inside,
            crossed,
        }
    }
}

/// A zone's poses from the start of the tick to its end, at even times.
fn path_of(level: &Level, id: Id) -> Vec<Pose> {
    let turn = |link| {
        let [before, now] = [0.0, 1.0].map(|share| level.own_pose_at(link, share).rotation);
        before.angle_between(now)
    };
    let legs = (level.lineage(id).map(turn).sum::<f64>() / LEG) as u32 + 1;
    let pose = |leg| level.pose_at(id, f64::from(leg) / f64::from(legs));
    (0..=legs).map(pose).collect()
}

/// A prop's pose in a zone's axes, in metres.
fn seen_from(zone: &Pose, prop: &Motion) -> RapierPose {
    let inverse = zone.rotation.inverse();
    let position = inverse * (prop.position - zone.position);
    RapierPose::from_parts(position.as_vec3(), inverse.as_quat() * prop.rotation)
}

fn bounds_at(body: &PropBody, pose: &RapierPose) -> Bounds {
    let turned = body.form.bounds().turned(pose.rotation.as_dquat());
    turned.moved(DVec3::from(pose.translation))
}

fn overlaps(zone: &Pieces, zone_pose: &Pose, body: &PropBody) -> bool {
    let pose = seen_from(zone_pose, &body.motion);
    let bounds = bounds_at(body, &pose);
    if let Shape::Mesh(mesh) = &zone.form.shape
        && mesh.encloses(bounds.middle() / zone.form.stretch().as_dvec3())
    {
        return true;
    }
    zone.any(bounds, |piece| {
        intersection_test(&RapierPose::IDENTITY, piece, &pose, &*body.shape).unwrap_or(false)
    })
}

/// Whether a prop meets the zone on its way, which is taken to be straight.
fn crosses(zone: &Pieces, path: &[Pose], start: &Motion, body: &PropBody) -> bool {
    let legs = path.len() - 1;
    let pose = |leg: usize| {
        let share = leg as f64 / legs as f64;
        let prop = Motion {
            position: start.position.lerp(body.motion.position, share),
            rotation: start.rotation.slerp(body.motion.rotation, share as f32),
            ..*start
        };
        seen_from(&path[leg], &prop)
    };
    (0..legs).any(|leg| {
        let from = pose(leg);
        let way = pose(leg + 1).translation - from.translation;
        // A slower prop could only graze it between two ticks.
        if way.length() * legs as f32 <= safe_travel(&body.shape) {
            return false;
        }
        let bounds = bounds_at(body, &from);
        zone.any(bounds.union(bounds.moved(way.into())), |piece| {
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let still = RapierPose::IDENTITY;
            let hit = cast_shapes(&still, Vec3::ZERO, piece, &from, way, &*body.shape, options);
            matches!(hit, Ok(Some(_)))
        })
    })
}
