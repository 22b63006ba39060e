//! Working out what must change in Rapier for this tick.
//!
//! 1. Read the props, and hold those that are over a limit.
//! 2. Sort them into regions.
//!
//! Then, in each region:
//!
//! 3. Find the platforms near the props.
//! 4. Move the props that a growing platform carries or pushes.
//! 5. Cut the tick into steps so short that no fast platform can pass through a prop.
//! 6. List the platforms' parts, the characters, the joints and the props that differ from the mirror.

use std::collections::BTreeSet;

use glam::Vec3;

use super::form::bounded;
use super::growth::Shifts;
use super::limits::{Limit, MOST_PROPS, PhysicsBudget};
use super::mirror::{
    Changes, ColliderOwner, Mirror, Region, RegionChanges, RegionOrigin, SceneryKey, SceneryShape,
};
use super::nearby::{Finder, NearPlatform, NearPlatforms};
use super::props::{PlannedProp, PropReader, position_of};
use super::scenery::{self, CharacterCollider, SceneryList};
use super::{joints, regions, shapes};
use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::joint::Joint;
use crate::level::{Id, Level, Shape};
use crate::tick::DT;

/// A prop meets what is within this many metres of its path, in case it is knocked aside.
const MARGIN: f64 = 0.5;
/// The margin for the chunks of a mesh that changes size, which are built anew on each tick.
const RESIZING_MARGIN: f64 = 0.1;
/// A prop's path is this many ticks of its motion, in case a bounce speeds it up.
const TICKS_AHEAD: f64 = 2.0;
/// In one step a surface may come this share of the way to a prop's centre. Past the centre, the
/// prop would be pushed out on the wrong side.
const SAFE_DEPTH: f32 = 0.8;
/// Rapier finds contacts this many metres ahead, so a step of that length is safe for any prop.
const SAFE_STEP: f32 = 0.02;

pub(super) struct Planner<'a> {
    level: &'a Level,
    mirror: &'a Mirror,
    characters: &'a [CharacterCollider],
    joints: Vec<(Id, &'a Joint)>,
    finder: Finder<'a>,
    effort: Effort,
    budget: PhysicsBudget,
}

impl<'a> Planner<'a> {
    pub fn new(level: &'a Level, mirror: &'a Mirror, characters: &'a [CharacterCollider]) -> Self {
        Self {
            level,
            mirror,
            characters,
            joints: joints::active(level),
            finder: Finder::new(level),
            effort: Effort::of(effort::PHASE),
            budget: PhysicsBudget::default(),
        }
    }

    pub fn plan(&mut self) -> Changes {
        let mut props = self.read_props();
        self.budget.admit(self.level, &mut props);
        props.retain(|prop| !prop.is_held);
        let mut changes = Changes::default();
        let mut origins = Vec::new();
        let pairs = self
            .joints
            .iter()
            .filter_map(|(_, one)| Some((one.a, one.b?)));
        regions::assign(&mut props, pairs);
        props.sort_by_key(|prop| prop.body().region);
        for props in props.chunk_by_mut(|a, b| a.body().region == b.body().region) {
            origins.push(props[0].body().region);
            self.plan_region(props[0].body().region, props, &mut changes);
        }
        props.sort_by_key(|prop| prop.id);
        let is_lost = |origin: &&RegionOrigin| origins.binary_search(origin).is_err();
        changes.lost_regions = self
            .mirror
            .regions
            .keys()
            .filter(is_lost)
            .copied()
            .collect();
        self.list_removed_props(&props, &mut changes);
        changes
    }

    /// The limits that the plan has reached.
    pub fn finish(self) -> BTreeSet<Limit> {
        self.budget.reached
    }

    fn read_props(&mut self) -> Vec<PlannedProp<'a>> {
        let ends = self.joints.iter().flat_map(|(_, one)| [Some(one.a), one.b]);
        let jointed = ends.flatten().collect();
        let mut reader = PropReader {
            level: self.level,
            mirror: self.mirror,
            loads: scenery::loads(self.level, self.characters, &jointed),
            jointed,
            spans: joints::spans(self.level, &self.joints),
            recent_shapes: Vec::new(),
            met_speed_limit: false,
        };
        let mut props = Vec::with_capacity(self.mirror.props.len());
        let present = self.level.props().filter_map(|id| reader.read(id));
        props.extend(present.take(MOST_PROPS + 1));
        self.budget.allow(props.len() <= MOST_PROPS, Limit::Count);
        self.budget.allow(!reader.met_speed_limit, Limit::Speed);
        props.truncate(MOST_PROPS);
        props
    }

    /// Lists the bodies of props that are gone, held, or to be made anew. `props` is sorted by id.
    fn list_removed_props(&self, props: &[PlannedProp], changes: &mut Changes) {
        let mut planned = props.iter().filter(|prop| prop.known.is_some()).peekable();
        for (&id, known) in self.mirror.props.iter() {
            let former = &known.body;
            let prop = planned
                .next_if(|prop| prop.id == id)
                .filter(|prop| !prop.is_held);
            let is_kept = prop.is_some_and(|prop| {
                let body = prop.body();
                !prop.is_changed()
                    || (body.region == former.region
                        && body.form == former.form
                        && body.mass == former.mass)
            });
            if prop.is_none() {
                changes.lost_props.push(id);
            }
            if !is_kept && changes.lost_regions.binary_search(&former.region).is_err() {
                let region = changes.regions.entry(former.region).or_default();
                region.removed_props.push(id);
            }
        }
    }

    fn plan_region(
        &mut self,
        origin: RegionOrigin,
        props: &mut [PlannedProp],
        changes: &mut Changes,
    ) {
        let empty = Region::default();
        let former = self.mirror.regions.get(&origin).map_or(&empty, |one| one);
        let mut scenery = SceneryList::new(&former.scenery);
        let mut region = RegionChanges::default();

        let paths = props
            .iter()
            .map(|prop| prop.swept(TICKS_AHEAD).grown(MARGIN));
        let mut reaches: Vec<_> = paths.collect();
        let mut nearby = self.finder.find(&reaches);
        let has_shifted = shift_with_growth(&nearby, &scenery, props, &mut reaches);
        let wanted_steps = count_extra_steps(&nearby, props, &mut reaches);
        if has_shifted || wanted_steps > 0 {
            nearby = self.finder.find(&reaches);
        }
        self.hold_costly_props(&nearby, props);
        let awake = props.iter().filter(|prop| prop.is_awake()).count();
        region.extra_steps = self.budget.spend_steps(wanted_steps, awake);

        for (&id, platform) in &nearby.platforms {
            self.list_platform(id, platform, props, &reaches, &mut scenery);
        }
        let mut ignored = self.list_characters(props, &reaches, &mut scenery);
        ignored.extend(self.list_joints(former, props, &mut scenery, &mut region));
        ignored.sort_unstable();
        region.ignored = (ignored != former.ignored).then_some(ignored);
        scenery.finish(&mut region);
        let changed = props.iter().filter(|one| one.is_changed() && !one.is_held);
        region.props = changed.map(|one| (one.id, one.body().clone())).collect();
        if !region.is_empty() {
            changes.regions.insert(origin, region);
        }
    }

    /// Holds the props that may touch too many platforms or triangles.
    fn hold_costly_props(&mut self, nearby: &NearPlatforms, props: &mut [PlannedProp]) {
        for &at in &nearby.overfull {
            self.budget.reached.insert(Limit::Platforms);
            props[at].is_held = true;
        }
        for platform in nearby.platforms.values() {
            for &at in &platform.boxes {
                let prop = &mut props[at];
                if prop.is_awake() && !prop.is_held {
                    let most = self.budget.too_many_pairs();
                    let pairs =
                        shapes::count_pieces(&platform.form, platform.to_own(prop.bounds), most);
                    prop.is_held = !self.budget.spend_pairs(pairs);
                }
            }
        }
    }

    fn list_platform(
        &mut self,
        id: Id,
        platform: &NearPlatform,
        props: &mut [PlannedProp],
        reaches: &[Bounds],
        scenery: &mut SceneryList,
    ) {
        let near = platform.boxes.iter().filter(|&&at| !props[at].is_held);
        let mut near = near.peekable();
        if near.peek().is_none() {
            return;
        }
        let mut motion = platform.motion;
        let belt = platform.now.rotation * self.level.thing(id).conveyor.as_dvec3();
        motion.velocity = bounded(motion.velocity + belt.as_vec3());

        let former = scenery.former_platform(id);
        let is_asleep = |&at: &usize| !props[at].is_awake();
        let parts = if !matches!(platform.form.shape, Shape::Mesh(_)) {
            vec![0]
        } else if former == Some((&platform.form, motion))
            && motion.is_still()
            && near.clone().all(is_asleep)
        {
            scenery.former_parts(id).map(|(part, _)| part).collect()
        } else {
            let is_resizing = former.is_some_and(|(form, _)| *form != platform.form);
            let margin = if is_resizing { RESIZING_MARGIN } else { MARGIN };
            platform.parts(near.map(|&at| reaches[at].grown(margin - MARGIN)))
        };

        let weight = parts.len() * shapes::weight(&platform.form);
        let is_complete = self.budget.allow(!self.effort.is_spent(), Limit::Platforms);
        if is_complete && self.budget.spend_weight(weight) {
            for part in parts {
                let shape = SceneryShape::Platform(platform.form.clone());
                scenery.want(SceneryKey::Platform(id, part), shape, motion);
            }
            return;
        }
        // A prop would fall through a platform that has no body.
        for &at in &platform.boxes {
            props[at].is_held = true;
        }
    }

    /// Gives the pairs of a prop and a character that do not collide.
    fn list_characters(
        &self,
        props: &[PlannedProp],
        reaches: &[Bounds],
        scenery: &mut SceneryList,
    ) -> Vec<(Id, ColliderOwner)> {
        let mut ignored = Vec::new();
        let Some(space) = reaches.iter().copied().reduce(Bounds::union) else {
            return ignored;
        };
        for (character, number) in self.characters.iter().zip(0..) {
            let bounds = character.bounds();
            if !bounds.intersects(&space) || !reaches.iter().any(|reach| reach.intersects(&bounds))
            {
                continue;
            }
            scenery.want(
                SceneryKey::Character(number),
                character.shape(),
                character.motion(),
            );
            // A character's body cannot be moved by Rapier. It must not pin the plank that it
            // stands on, nor stop a wrecking ball, which pushes it aside as a platform would.
            let ground = character.ground.map(|(id, _)| id);
            for (prop, reach) in props.iter().zip(reaches) {
                if reach.intersects(&bounds)
                    && prop.body().is_jointed
                    && (ground == Some(prop.id) || f64::from(prop.body().mass) > character.mass)
                {
                    ignored.push((prop.id, ColliderOwner::Character(number)));
                }
            }
        }
        ignored
    }

    /// Gives the pairs of joined things that do not collide.
    fn list_joints(
        &self,
        former: &Region,
        props: &[PlannedProp],
        scenery: &mut SceneryList,
        region: &mut RegionChanges,
    ) -> Vec<(Id, ColliderOwner)> {
        let body_of = |id| {
            let prop = &props[position_of(props, id)?];
            (!prop.is_held).then(|| prop.body())
        };
        let mut ignored = Vec::new();
        let mut kept = Vec::new();
        let has_joints = props.iter().any(|prop| prop.body().is_jointed);
        for &(id, joint) in self.joints.iter().take_while(|_| has_joints) {
            let Some(a) = body_of(joint.a) else {
                continue;
            };
            let body = joints::body(joint, a, joint.b.and_then(body_of));
            if body.b.is_none() {
                let motion = joints::anchor_motion(self.level, joint);
                scenery.want(SceneryKey::Anchor(id), SceneryShape::None, motion);
            }
            let pair = joint.b.map(|b| (joint.a, ColliderOwner::Thing(b)));
            if former.joints.get(&id) == Some(&body) {
                kept.push(id);
                ignored.extend(pair.filter(|pair| former.ignored.binary_search(pair).is_ok()));
            } else {
                region.joints.push((id, body));
                ignored.extend(pair.filter(|_| joints::passes_through(self.level, joint, a)));
            }
        }
        let is_dropped = |id: &&Id| kept.binary_search(id).is_err();
        region.removed_joints = former.joints.keys().filter(is_dropped).copied().collect();
        ignored
    }
}

/// Says whether any prop was moved.
fn shift_with_growth(
    nearby: &NearPlatforms,
    scenery: &SceneryList,
    props: &mut [PlannedProp],
    reaches: &mut [Bounds],
) -> bool {
    let mut shifts = Shifts::default();
    for (&id, platform) in &nearby.platforms {
        let former = scenery.former_platform(id).map(|(form, _)| form);
        shifts.add_platform(platform, former, props);
    }
    shifts.spread(props);
    for (&at, shift) in &shifts.0 {
        let shift = shift.as_dvec3();
        props[at].change(|body| body.motion.position += shift);
        props[at].bounds = props[at].bounds.moved(shift);
        reaches[at] = reaches[at].moved(shift);
    }
    !shifts.0.is_empty()
}

/// The metres that a surface may move into a prop in one step.
fn safe_travel(prop: &PlannedProp) -> f32 {
    (prop.body().shape.ccd_thickness() * SAFE_DEPTH).max(SAFE_STEP)
}

/// How many steps beyond the first the fast platforms need. It widens the reach of each prop that
/// one of them may bat, and makes bullets of the other fast props.
///
/// Rapier sweeps a bullet against bodies as if they stood still, which is wrong beside a fast one.
fn count_extra_steps(
    nearby: &NearPlatforms,
    props: &mut [PlannedProp],
    reaches: &mut [Bounds],
) -> usize {
    let travel = |velocity: Vec3| velocity.length() * DT as f32;
    let mut extra_steps = 0;
    let mut fastest_beside = vec![0.0_f32; props.len()];
    let solids = nearby.platforms.values().filter(|one| !one.form.is_zone);
    for platform in solids.filter(|one| !one.motion.is_still()) {
        for &at in &platform.boxes {
            let prop = &props[at];
            let surface = platform.motion.velocity_at(prop.bounds.middle());
            if travel(surface) > safe_travel(prop) {
                let closing = travel(surface - prop.body().motion.velocity);
                extra_steps = extra_steps.max((closing / safe_travel(prop)) as usize);
                fastest_beside[at] = fastest_beside[at].max(travel(surface));
            }
        }
    }
    for ((prop, reach), beside) in props.iter_mut().zip(reaches).zip(fastest_beside) {
        if beside > 0.0 {
            *reach = reach.grown(f64::from(beside) * TICKS_AHEAD);
            // Rapier would wake a sleeping prop one step after it is struck, which is too late.
            prop.wake();
        }
        let is_bullet = prop.is_awake()
            && beside == 0.0
            && travel(prop.body().motion.velocity) > safe_travel(prop);
        if prop.body().is_bullet != is_bullet {
            prop.change(|body| body.is_bullet = is_bullet);
        }
    }
    extra_steps
}
