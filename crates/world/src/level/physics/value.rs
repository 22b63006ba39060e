//! The props' physics as one plain value.

use std::collections::BTreeSet;

use super::jumps::LastMoves;
use super::limits::Limit;
use super::plan::{Past, Planner};
use super::scenery::CharacterCollider;
use super::world::{TickResult, Touch, World};
use super::zones::Zones;
use crate::level::{Id, Level};

/// Rapier's state for one level. A clone goes on exactly as the original does, and shares with it
/// every region and prop that has not moved since.
#[derive(Clone, Default)]
pub struct Physics {
    world: World,
    past: Past,
    zones: Zones,
    touches: Vec<Touch>,
    reported: BTreeSet<Limit>,
    warnings: Vec<&'static str>,
}

impl Physics {
    /// Makes the level's wanted poses real, and moves the props by one tick.
    pub fn step(&mut self, level: &mut Level, characters: &[CharacterCollider]) {
        let placed = LastMoves::candidates(level);
        level.settle();

        let mirror = &self.world.mirror;
        let mut plan = Planner::new(level, mirror, &mut self.past, characters).plan();
        self.past.moves.record(level, &placed);
        let mut outcome = TickResult::default();
        if !plan.changes.is_empty() || !self.world.is_asleep() {
            outcome = self.world.tick(&plan.changes);
            self.past
                .strains
                .measure(level, &plan.links, &self.world.mirror);
        }
        let sensed = self.zones.sense(level, &self.world.mirror, plan.approaches);
        if outcome.is_cut_short || sensed.is_err() {
            plan.limits.insert(Limit::Sweeps);
        }
        for limit in plan.limits {
            if self.reported.insert(limit) {
                self.warnings.push(limit.advice());
            }
        }

        self.touches = outcome.touches;
        if !outcome.moved.is_empty() {
            for id in outcome.moved {
                self.world.mirror.props[&id].write_to(level, id);
            }
            level.take_wanted_poses();
        }
    }

    /// The contacts that began in the last step, by prop. Two props that meet are listed both ways.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Each pair of a platform that senses all and a prop that rests on it or is in it, as of the
    /// last step. They are sorted by prop.
    pub fn occupancy(&self, level: &Level) -> impl Iterator<Item = (Id, Id)> + use<> {
        let mut pairs: Vec<_> = self.zones.occupancy().collect();
        for (&id, prop) in self.world.mirror.props.iter() {
            let bearers = prop.contacts.iter().filter(|one| {
                let senses = level.get(one.other).is_some_and(|thing| thing.senses_all);
                senses && prop.body.rests_on(one.normal)
            });
            pairs.extend(bearers.map(|contact| (contact.other, id)));
        }
        pairs.retain(|&(platform, _)| level.get(platform).is_some_and(|thing| thing.senses_all));
        pairs.sort_by_key(|&(platform, prop)| (prop, platform));
        pairs.into_iter()
    }

    /// Says what to do about each limit that has been reached. None is told twice.
    pub fn take_warnings(&mut self) -> Vec<&'static str> {
        std::mem::take(&mut self.warnings)
    }

    /// About how much memory it holds that it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        self.world.bytes_apart_from(&other.world)
            + self.past.moves.bytes_apart_from(&other.past.moves)
            + self.past.strains.bytes()
            + self.past.windings.bytes()
            + self.zones.bytes()
    }

    /// How many bodies Rapier holds.
    pub fn body_count(&self) -> usize {
        self.world.body_count()
    }
}
