//! The mirror with its Rapier worlds.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::engine::{Engine, Proximity};
use super::mirror::{Changes, Mirror, Prop, PropContact, Region, RegionChanges, RegionOrigin};
use crate::level::Id;
use crate::shared::Shared;

/// A contact begins within this many metres. It lasts as long as Rapier keeps it, to about 2 cm, so
/// that a trembling prop does not begin one on every tick.
const TOUCHING: f32 = 0.001;
/// Gravity and friction change a velocity by much less than this in a tick, in metres a second.
const BLOW: f32 = 1.0;

/// A contact that began between a prop and a solid platform or another prop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub prop: Id,
    pub other: Id,
    /// From the prop at the other.
    pub normal: DVec3,
}

/// What a tick did.
#[derive(Default)]
pub(super) struct TickResult {
    pub moved: Vec<Id>,
    pub touches: Vec<Touch>,
    /// Whether some fast props were not swept against each other.
    pub is_cut_short: bool,
}

#[derive(Clone, Default)]
pub(super) struct World {
    pub mirror: Mirror,
    engines: BTreeMap<RegionOrigin, Shared<Engine>>,
}

impl World {
    pub fn is_asleep(&self) -> bool {
        self.engines.values().all(|engine| engine.is_asleep())
    }

    pub fn body_count(&self) -> usize {
        self.engines
            .values()
            .map(|engine| engine.body_count())
            .sum()
    }

    /// About how much memory it holds that it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let (own, others) = (&self.mirror, &other.mirror);
        let props = if own.props.is_same_as(&others.props) {
            0
        } else {
            own.props.len() * size_of::<(Id, Shared<Prop>)>()
                + bytes_apart(&own.props, &others.props, size_of_val)
        };
        props
            + bytes_apart(&own.regions, &others.regions, Region::bytes)
            + bytes_apart(&self.engines, &other.engines, Engine::bytes)
    }

    pub fn tick(&mut self, changes: &Changes) -> TickResult {
        self.mirror.apply(changes);
        for origin in &changes.lost_regions {
            self.engines.remove(origin);
        }
        let mut outcome = TickResult::default();
        for (&origin, region) in &self.mirror.regions {
            let engine = self
                .engines
                .entry(origin)
                .or_insert_with(|| Engine::new(origin).into());
            let changes = changes.regions.get(&origin);
            if changes.is_some() || !engine.is_asleep() {
                let changes = changes.unwrap_or(RegionChanges::NONE);
                tick_region(
                    engine,
                    region,
                    changes,
                    &mut self.mirror.props,
                    &mut outcome,
                );
            }
        }
        outcome
            .touches
            .sort_by_key(|touch| (touch.prop, touch.other));
        outcome
    }
}

/// The bytes of those of a map's values that it does not share with another.
fn bytes_apart<Key: Ord, T>(
    own: &BTreeMap<Key, Shared<T>>,
    other: &BTreeMap<Key, Shared<T>>,
    bytes: impl Fn(&T) -> usize,
) -> usize {
    let apart = own
        .iter()
        .filter(|(key, value)| other.get(key).is_none_or(|other| !other.is_same_as(value)));
    apart.map(|(_, value)| bytes(value)).sum()
}

fn tick_region(
    engine: &mut Engine,
    region: &Region,
    changes: &RegionChanges,
    props: &mut BTreeMap<Id, Shared<Prop>>,
    outcome: &mut TickResult,
) {
    let mut watched: Vec<_> = engine.awake_props().collect();
    watched.extend(changes.props.iter().map(|(id, _)| id));
    engine.apply(changes, region);

    let steps = changes.extra_steps + 1;
    let mut found = Vec::new();
    for _ in 0..steps {
        outcome.is_cut_short |= engine.step(steps, &region.ignored).is_err();
        watched.extend(engine.awake_props());
        watched.sort_unstable();
        watched.dedup();
        for &id in &watched {
            engine.visit_proximities(id, |near| found.push((id, near)));
        }
    }

    found.sort_by_key(|(id, near)| (*id, near.other));
    let jumped = reached_by(&changes.jumpers, region, &found);
    for id in watched {
        let (Some(prop), Some((mut motion, is_awake))) = (props.get_mut(&id), engine.motion(id))
        else {
            continue;
        };
        let start = found.partition_point(|(prop, _)| *prop < id);
        let count = found[start..]
            .iter()
            .take_while(|(prop, _)| *prop == id)
            .count();
        update_contacts(id, prop, &found[start..start + count], &mut outcome.touches);
        let former = prop.body.motion;
        if jumped.contains(&id) && motion.velocity.distance(former.velocity) > BLOW {
            (motion.velocity, motion.spin) = (former.velocity, former.spin);
            prop.needs_new_body = true;
        }
        if prop.is_awake || is_awake {
            prop.set_motion(motion, is_awake);
            outcome.moved.push(id);
        }
    }
}

/// These things, and the props that touch or are joined to them, directly or through other props.
fn reached_by(things: &[Id], region: &Region, found: &[(Id, Proximity)]) -> BTreeSet<Id> {
    let mut reached = BTreeSet::new();
    if things.is_empty() {
        return reached;
    }
    let touching = found.iter().map(|(prop, near)| (near.other, *prop));
    let joined = region
        .joints
        .values()
        .filter_map(|one| Some((one.a, one.b?)));
    let mut pairs: Vec<_> = touching
        .chain(joined.flat_map(|(a, b)| [(a, b), (b, a)]))
        .collect();
    pairs.sort_unstable();
    let mut waiting = things.to_vec();
    while let Some(id) = waiting.pop() {
        if reached.insert(id) {
            let own = pairs[pairs.partition_point(|pair| pair.0 < id)..].iter();
            waiting.extend(own.take_while(|pair| pair.0 == id).map(|pair| pair.1));
        }
    }
    reached
}

/// `found` is all that this tick's steps found near the prop, sorted by the other thing.
fn update_contacts(id: Id, prop: &mut Prop, found: &[(Id, Proximity)], touches: &mut Vec<Touch>) {
    let former = std::mem::take(&mut prop.contacts);
    for with_one in found.chunk_by(|a, b| a.1.other == b.1.other) {
        let other = with_one[0].1.other;
        let all = with_one.iter().map(|(_, near)| near);
        if former
            .binary_search_by_key(&other, |one| one.other)
            .is_err()
        {
            let Some(first) = all.clone().find(|near| near.gap < TOUCHING) else {
                continue;
            };
            let normal = -first.normal.as_dvec3();
            touches.push(Touch {
                prop: id,
                other,
                normal,
            });
        }
        // Of several surfaces of one mesh, the one that bears the prop is kept.
        let is_pushing = all.clone().any(|near| near.gap == 0.0);
        let normals = all.map(|near| near.normal);
        let normal = normals.max_by_key(|&normal| prop.body.rests_on(normal));
        prop.contacts.extend(normal.map(|normal| PropContact {
            other,
            normal,
            is_pushing,
        }));
    }
}
