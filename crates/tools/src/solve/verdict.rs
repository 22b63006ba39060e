//! What a search comes to.

use std::sync::Arc;

use bevy_platform::collections::HashSet;
use glam::DVec3;

use super::boxes::distance_to;
use super::goal::Objective;
use super::path::PathStep;
use super::problem::InputFile;
use super::runner::NearestMiss;
use teacup_world::level::{Id, Kind, Level};

#[derive(Debug)]
pub enum Verdict {
    /// A fresh run of the input has met the goal at this tick, with no respawn.
    Solved { input: InputFile, tick: u64 },
    /// A fresh run of the input has met this error in its last tick.
    ScriptError { input: InputFile, report: String },
    /// That is no proof that there is no way.
    NotFound(Miss),
}

/// The best attempt of a search that did not reach its goal.
#[derive(Debug)]
pub struct Miss {
    pub input: InputFile,
    /// Where it ends, what it stands on there, and how far that is from the platform to reach.
    pub position: DVec3,
    pub ground: Option<Arc<str>>,
    pub distance: Option<f64>,
    /// The nearest to the end of the attempt come first.
    pub never_stood_on: Vec<Arc<str>>,
    /// How many ways met the goal in the search and not in a fresh run.
    pub unrepeatable: u32,
}

/// What one thread, or all of them, found.
#[derive(Default)]
pub(super) struct Findings {
    pub verdict: Option<Verdict>,
    pub nearest: Option<NearestMiss>,
    pub visited: HashSet<Id>,
    pub unrepeatable: u32,
}

impl Findings {
    /// An error outranks an answer, since it would otherwise go unseen.
    pub fn merge(&mut self, other: Self) {
        if self.verdict.is_none() || matches!(other.verdict, Some(Verdict::ScriptError { .. })) {
            self.verdict = other.verdict;
        }
        let approaches = self.nearest.take().into_iter().chain(other.nearest);
        self.nearest = approaches.min_by(|one, other| one.distance.total_cmp(&other.distance));
        self.visited.extend(other.visited);
        self.unrepeatable += other.unrepeatable;
    }
}

impl Miss {
    /// The level is as it was at the start of the search.
    pub(super) fn new(
        level: &Level,
        goal: &Objective,
        findings: &Findings,
        best: &PathStep,
        input: InputFile,
    ) -> Self {
        let place = &best.outcome.place;
        let position = place.feet.first_position();
        let is_ground = |id| {
            let thing = level.thing(id);
            thing.kind == Kind::Platform && thing.solid && thing.walkable && thing.has_surface()
        };
        let mut unvisited: Vec<_> = (level.ids())
            .filter(|id| !findings.visited.contains(id))
            .filter(|&id| is_ground(id) || goal.is_platform(level, id))
            .filter_map(|id| Some((distance_to(level, id, position)?, id)))
            .collect();
        unvisited.sort_by(|one, other| one.0.total_cmp(&other.0));
        let name = |id| level.get(id).map(|thing| thing.name.clone());
        Self {
            input,
            position,
            ground: place.ground().and_then(name),
            distance: findings.nearest.as_ref().map(|nearest| nearest.distance),
            never_stood_on: unvisited
                .into_iter()
                .filter_map(|(_, id)| name(id))
                .collect(),
            unrepeatable: findings.unrepeatable,
        }
    }
}
