//! Working out what must change in Rapier for this tick.
//!
//! 1. Read the props, and mend the joints whose ends the game has moved apart.
//! 2. Hold the props that are over a limit, and give ballast to those under far heavier ones.
//! 3. Sort them into regions.
//!
//! Then, in each region:
//!
//! 4. Find the platforms near the props.
//! 5. Move the props that a growing platform carries or pushes.
//! 6. Cut the tick into steps so short that no fast platform can pass through a prop.
//! 7. List the platforms' parts, the characters, the joints and the props that differ from the mirror.

use std::collections::BTreeSet;

use super::form::bounded;
use super::joints::Link;
use super::jumps::{Jump, LastMoves};
use super::limits::{Limit, MOST_PROPS, PhysicsBudget};
use super::mending::Strains;
use super::mirror::{
    Changes, ColliderOwner, Mirror, Region, RegionChanges, RegionOrigin, SceneryKey, SceneryShape,
};
use super::nearby::{Finder, NearPlatform, NearPlatforms};
use super::props::{PlannedProp, PropReader, position_of};
use super::scenery::{self, CharacterCollider, SceneryList};
use super::steps::{TICKS_AHEAD, count_extra_steps};
use super::winding::Windings;
use super::zones::Approach;
use super::{ballast, growth, joints, regions, shapes};
use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::{Id, Level, Shape};

/// A prop meets what is within this many metres of its path, in case it is knocked aside.
const MARGIN: f64 = 0.5;
/// The margin for the chunks of a mesh that changes size, which are built anew on each tick.
const RESIZING_MARGIN: f64 = 0.1;

/// What the planner knows of earlier ticks, beyond what Rapier holds.
#[derive(Clone, Default)]
pub(super) struct Past {
    pub moves: LastMoves,
    pub strains: Strains,
    pub windings: Windings,
}

pub(super) struct Plan<'a> {
    pub changes: Changes,
    pub links: Vec<Link<'a>>,
    pub approaches: Vec<Approach>,
    pub limits: BTreeSet<Limit>,
}

pub(super) struct Planner<'a, 'past> {
    level: &'a Level,
    mirror: &'past Mirror,
    characters: &'a [CharacterCollider],
    strains: &'past Strains,
    windings: &'past mut Windings,
    links: Vec<Link<'a>>,
    approaches: Vec<Approach>,
    finder: Finder<'past>,
    effort: Effort,
    budget: PhysicsBudget,
}

impl<'a: 'past, 'past> Planner<'a, 'past> {
    pub fn new(
        level: &'a Level,
        mirror: &'past Mirror,
        past: &'past mut Past,
        characters: &'a [CharacterCollider],
    ) -> Self {
        Self {
            level,
            mirror,
            characters,
            strains: &past.strains,
            windings: &mut past.windings,
            links: Link::all(level, &past.moves),
            approaches: Vec::new(),
            finder: Finder::new(level, &past.moves),
            effort: Effort::of(effort::PHASE),
            budget: PhysicsBudget::default(),
        }
    }

    pub fn plan(mut self) -> Plan<'a> {
        let mut props = self.read_props();
        self.strains.mend(self.level, &self.links, &mut props);
        self.windings.count(self.level, &self.links, &props);
        self.budget.admit(self.level, &mut props);
        props.retain(|prop| !prop.is_held);
        ballast::add(&mut props);
        let mut changes = Changes::default();
        let mut origins = Vec::new();
        let pairs = self
            .links
            .iter()
            .filter_map(|one| Some((one.joint.a, one.joint.b?)));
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
        Plan {
            changes,
            links: self.links,
            approaches: self.approaches,
            limits: self.budget.reached,
        }
    }

    fn read_props(&mut self) -> Vec<PlannedProp<'past>> {
        let ends = self
            .links
            .iter()
            .flat_map(|one| [Some(one.joint.a), one.joint.b]);
        let jointed = ends.flatten().collect();
        let mut reader = PropReader {
            level: self.level,
            mirror: self.mirror,
            loads: scenery::loads(self.level, self.characters, &jointed),
            jointed,
            spans: joints::spans(self.level, &self.links),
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
                        && body.mass == former.mass
// Rapier would go on pushing it with the force that bore its burden.
&& body.mass + body.ballast > (former.mass + former.ballast) / 2.0 && !known.needs_new_body)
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
        let has_shifted = growth::shift_props(&nearby, &scenery, props, &mut reaches);
        let wanted_steps = count_extra_steps(&nearby, props, &mut reaches);
        if has_shifted || wanted_steps > 0 {
            nearby = self.finder.find(&reaches);
        }
        self.hold_costly_props(&nearby, props);
        let awake = props.iter().filter(|prop| prop.is_awake()).count();
        region.extra_steps = self.budget.spend_steps(wanted_steps, awake);

        for (&id, platform) in nearby.solids() {
            self.list_platform(id, platform, props, &reaches, &mut scenery);
            region
                .jumpers
                .extend((platform.jump == Jump::Short).then_some(id));
        }
        for (&id, zone) in nearby.zones() {
            let approach = |&at: &usize| Approach::new(id, &props[at]);
            self.approaches.extend(zone.boxes.iter().map(approach));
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
        for link in self.links.iter().take_while(|_| has_joints) {
            let Link { id, joint, .. } = *link;
            let Some(a) = body_of(joint.a) else {
                continue;
            };
            let body = joints::body(link, self.windings, a, joint.b.and_then(body_of));
            if body.b.is_none() {
                let motion = link.anchor(self.level);
                region
                    .jumpers
                    .extend((link.jump == Jump::Short).then_some(joint.a));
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
