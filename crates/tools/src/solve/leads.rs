//! Follows up the facts that can be undone, such as a lever's position or a door that it opens.
//!
//! These are no progress, since the level may need them either way. So each gets a share of the
//! search, spent at the last few spots that it has been brought to.

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use indexmap::IndexMap;

use super::path::PathStep;
use super::variables::{Fact, Variables};

const MOST_LEADS: usize = 2_000;
const STEPS_PER_LEAD: usize = 24;

#[derive(Default)]
struct Lead {
    tries: u32,
    steps: VecDeque<Arc<PathStep>>,
}

#[derive(Default)]
pub(super) struct Leads(IndexMap<Fact, Lead>);

impl Leads {
    /// Notes that a step on the ground has brought a fact to a spot for the first time.
    pub fn add(&mut self, fact: Fact, step: &Arc<PathStep>) {
        if self.0.len() < MOST_LEADS || self.0.contains_key(&fact) {
            let steps = &mut self.0.entry(fact).or_default().steps;
            steps.truncate(STEPS_PER_LEAD - 1);
            steps.push_front(step.clone());
        }
    }

    pub fn pick(&mut self, variables: &Variables, rng: &mut Rng) -> Option<Arc<PathStep>> {
        self.0.retain(|fact, _| variables.matters(fact));
        let reversible = self
            .0
            .iter_mut()
            .filter(|(fact, _)| !variables.is_progress(fact));
        let (_, lead) = reversible.min_by_key(|(_, lead)| lead.tries)?;
        lead.tries += 1;
        let distance = |step: &&Arc<PathStep>| step.outcome.place.distance.unwrap_or(0.0);
        let step = if rng.bool() {
            lead.steps
                .iter()
                .min_by(|one, other| distance(one).total_cmp(&distance(other)))
        } else {
            rng.choice(&lead.steps)
        };
        step.cloned()
    }
}
