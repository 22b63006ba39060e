//! The props' physics as one plain value.

use std::collections::BTreeSet;

use super::history::Moment;
use super::limits::Limit;
use super::plan::Planner;
use super::scenery::CharacterCollider;
use super::world::{Touch, World};
use crate::level::{Id, Level};

/// Rapier's state for one level. A clone goes on exactly as the original does, and shares with it
/// every region and prop that has not moved since.
#[derive(Clone, Default)]
pub struct Physics {
    world: World,
    /// The present, if [`Self::moment`] has asked for it lately.
    moment: Option<Moment>,
    /// Whether `world` has yet to be put back to `moment`. Only the end of a rewind is worth the work.
    is_rewound: bool,
    /// The memory taken for moments since [`Self::take_history_bytes`] was last called.
    history_bytes: usize,
    touches: Vec<Touch>,
    reported: BTreeSet<Limit>,
    warnings: Vec<&'static str>,
}

impl Physics {
    /// Makes the level's wanted poses real, and moves the props by one tick.
    pub fn step(&mut self, level: &mut Level, characters: &[CharacterCollider]) {
        if let Some(moment) = self.moment.as_ref().filter(|_| self.is_rewound) {
            self.world = moment.replay();
        }
        self.is_rewound = false;
        self.touches.clear();
        level.settle();

        let mut planner = Planner::new(level, &self.world.mirror, characters);
        let changes = planner.plan();
        for limit in planner.finish() {
            if self.reported.insert(limit) {
                self.warnings.push(limit.advice());
            }
        }
        if changes.is_empty() && self.world.is_asleep() {
            return;
        }

        let outcome = self.world.tick(&changes);
        for id in outcome.moved {
            self.world.mirror.props[&id].write_to(level, id);
        }
        level.take_wanted_poses();
        self.touches = outcome.touches;
        if let Some(moment) = self.moment.take() {
            self.history_bytes += changes.bytes();
            self.moment = moment.then(changes);
        }
    }

    /// The contacts that began in the last step, by prop. Two props that meet are listed both ways.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Each pair of a platform that senses all and a prop that rests on it or is in it, as of the
    /// last step.
    pub fn occupancy<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = (Id, Id)> + 'a {
        let senses = |id| level.get(id).is_some_and(|thing| thing.senses_all);
        self.world.mirror.props.iter().flat_map(move |(&id, prop)| {
            let contacts = prop.contacts.iter().filter(move |one| senses(one.other));
            let held =
                contacts.filter(|one| one.normal.is_none_or(|normal| prop.body.rests_on(normal)));
            held.map(move |contact| (contact.other, id))
        })
    }

    /// Says what to do about each limit that has been reached. None is told twice.
    pub fn take_warnings(&mut self) -> Vec<&'static str> {
        std::mem::take(&mut self.warnings)
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.bytes_apart_from(&Self::default())
    }

    /// About how much memory it holds that it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        self.world.bytes_apart_from(&other.world)
    }

    /// How many bodies Rapier holds.
    pub fn body_count(&self) -> usize {
        self.world.body_count()
    }

    /// The present, to come back to. It is cheap if it is asked for on every tick.
    pub fn moment(&mut self) -> Moment {
        let moment = self.moment.get_or_insert_with(|| {
            self.history_bytes += self.world.bytes_apart_from(&World::default());
            Moment::of(&self.world)
        });
        moment.clone()
    }

    /// About how much memory the moments have taken since the last call.
    pub fn take_history_bytes(&mut self) -> usize {
        std::mem::take(&mut self.history_bytes)
    }

    /// Goes back to a moment. The level need not be as it was then: the next step takes in any edit.
    pub fn restore(&mut self, moment: Moment) {
        self.moment = Some(moment);
        self.is_rewound = true;
        self.touches.clear();
    }
}
