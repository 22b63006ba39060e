//! The mirror with its Rapier worlds. A tick of it depends on nothing but the list of changes.

use std::collections::BTreeMap;

use glam::DVec3;

use super::engine::{Engine, Proximity};
use super::mirror::{Changes, Mirror, Prop, PropContact, Region, RegionChanges, RegionOrigin};
use crate::level::Id;
use crate::shared::Shared;

/// A contact begins within this many metres. It lasts as long as Rapier keeps it, to about 2 cm, so
/// that a trembling prop does not begin one on every tick.
const TOUCHING: f32 = 0.001;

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
    if changes.removes_zone || changes.scenery.iter().any(|(_, body)| body.is_zone()) {
        // A zone does not wake the props that it comes over or leaves.
        watched.extend(engine.props());
    }
    engine.apply(changes, region);

    let steps = changes.extra_steps + 1;
    let mut found = Vec::new();
    for _ in 0..steps {
        for [prop, zone] in engine.step(steps, &region.ignored) {
            let pair = prop.thing().zip(zone.thing());
            found.extend(pair.map(|(prop, zone)| (prop, Proximity::with_zone(zone))));
        }
        watched.extend(engine.awake_props());
        watched.sort_unstable();
        watched.dedup();
        for &id in &watched {
            engine.visit_proximities(id, |near| found.push((id, near)));
        }
    }

    found.sort_by_key(|(id, near)| (*id, near.other));
    for id in watched {
        let (Some(prop), Some((motion, is_awake))) = (props.get_mut(&id), engine.motion(id)) else {
            continue;
        };
        let start = found.partition_point(|(prop, _)| *prop < id);
        let count = found[start..]
            .iter()
            .take_while(|(prop, _)| *prop == id)
            .count();
        update_contacts(id, prop, &found[start..start + count], &mut outcome.touches);
        if prop.is_awake || is_awake {
            prop.set_motion(motion, is_awake);
            outcome.moved.push(id);
        }
    }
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
            touches.extend(first.normal.map(|normal| Touch {
                prop: id,
                other,
                normal: -normal.as_dvec3(),
            }));
        }
        // Of several surfaces of one mesh, the one that bears the prop is kept.
        let normals = all.filter_map(|near| near.normal);
        let normal = normals.max_by_key(|&normal| prop.body.rests_on(normal));
        prop.contacts.push(PropContact { other, normal });
    }
}
