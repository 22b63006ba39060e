//! The moments worth going back to, and the choice of which to go on from.
//!
//! The archive has a few cells for each spot, which differ in their facts or their phase. Choices
//! take turns between several orders, so that a level that misleads one is solved by another.

use std::sync::Arc;

use bevy_platform::collections::{HashMap, HashSet};
use fastrand::Rng;
use indexmap::IndexMap;

use super::leads::Leads;
use super::observe::hash;
use super::path::{PathStep, PlayedMove};
use super::variables::Variables;
use teacup_world::level::Id;

const MOST_CELLS_AT_A_SPOT: usize = 16;
/// Each choice looks through every spot, which stays quick up to this many.
const MOST_SPOTS: usize = 40_000;
/// What a spot and an entry of `seen` take, with their tables' slack.
const SPOT_BYTES: usize = 1024;
const SEEN_BYTES: usize = 20;

/// Scores count in tries. One more step of progress is worth this many, and so is each metre.
const PROGRESS_WORTH: f32 = 2.0;
const METRE_WORTH: f32 = 0.4;
/// A try in the air costs as much as this many on the ground, since most flights are ordinary.
const AIR_COST: f32 = 6.0;
/// Ground with more spots than this gets fewer tries at each, so that a wide floor does not take
/// the whole search.
const SMALL_GROUND: f32 = 12.0;
/// How much later a cell is tried when only its phase is new to its spot, and when nothing is.
const NEW_PHASE_DELAY: f32 = 2.0;
const NOTHING_NEW_DELAY: f32 = 4.0;
/// The share of the tries that go to leads, in a level that has any.
const LEADS_SHARE: f32 = 0.2;
/// Each use makes a cell's step count as this many ticks later. The soonest arrival may be one
/// that is about to fall, and it must not hold its cell for ever.
const STALE_TICKS: u64 = 20;

#[derive(Clone, Copy)]
enum Order {
    /// The spot that has been tried least.
    Frontier,
    /// The same, with credit for the most progress that has been brought there.
    Progress,
    /// The same, with credit for being near the goal.
    Nearness,
    /// The cell that has been tried least, at any spot.
    Breadth,
}

const TURNS: [Order; 7] = [
    Order::Frontier,
    Order::Progress,
    Order::Nearness,
    Order::Progress,
    Order::Frontier,
    Order::Progress,
    Order::Breadth,
];

struct ArchiveCell {
    step: Arc<PathStep>,
    /// A hash of its facts and its phase.
    key: u64,
    progress: u32,
    tries: f32,
    /// How often its present step has been picked.
    uses: u64,
}

#[derive(Default)]
struct Patch {
    cells: Vec<ArchiveCell>,
    ground: Option<Id>,
    /// The most of any cell's progress, and the least of their distances.
    progress: u32,
    distance: Option<f32>,
    /// For each of the first three orders.
    tries: [f32; 3],
}

pub(super) struct Archive {
    pub variables: Variables,
    start: Arc<PathStep>,
    spots: IndexMap<u64, Patch>,
    spots_on_ground: HashMap<Id, u32>,
    leads: Leads,
    /// The regions, and each spot's facts and phases, that have been met.
    seen: HashSet<u64>,
    /// The revision of the variables that the cells were last judged by.
    judged_at: u32,
    turn: usize,
    most_bytes: usize,
}

impl Archive {
    pub fn new(start: Arc<PathStep>, most_bytes: usize) -> Self {
        let mut archive = Self {
            variables: Variables::default(),
            start: start.clone(),
            spots: IndexMap::new(),
            spots_on_ground: HashMap::new(),
            leads: Leads::default(),
            seen: HashSet::new(),
            judged_at: 0,
            turn: 0,
            most_bytes,
        };
        archive.admit(&start);
        archive
    }

    pub fn spot_count(&self) -> usize {
        self.spots.len()
    }

    pub fn bytes(&self) -> usize {
        self.start.tree_bytes() + self.spots.len() * SPOT_BYTES + self.seen.len() * SEEN_BYTES
    }

    /// Makes a step of a move's outcome, and says whether it found anything new.
    pub fn add(
        &mut self,
        from: &Arc<PathStep>,
        mut outcome: PlayedMove,
        is_idle: bool,
    ) -> (Arc<PathStep>, bool) {
        (self.variables).learn(&from.outcome.facts, &mut outcome.facts, is_idle);
        let step = from.then(outcome);
        if self.bytes() > self.most_bytes || self.spots.len() > MOST_SPOTS {
            self.forget_some();
        }
        let has_changed = step.changed_at == step.ticks;
        let is_new = (has_changed || !step.outcome.place.is_falling) && self.admit(&step);
        (step, is_new)
    }

    fn admit(&mut self, step: &Arc<PathStep>) -> bool {
        let place = &step.outcome.place;
        let mut cell = ArchiveCell::new(step, &self.variables);
        let is_new_region = self.seen.insert(place.region);
        let is_new_phase = self.seen.insert(hash((place.spot, place.phase)));
        let mut has_new_fact = false;
        for fact in step
            .outcome
            .facts
            .iter()
            .filter(|fact| self.variables.matters(fact))
        {
            let is_new = self.seen.insert(hash((place.spot, fact)));
            if is_new && place.ground().is_some() {
                self.leads.add(*fact, step);
            }
            has_new_fact |= is_new;
        }

        let spot = self.spots.entry(place.spot).or_default();
        let is_new_spot = spot.cells.is_empty();
        if let Some(ground) = place.ground().filter(|_| is_new_spot) {
            spot.ground = Some(ground);
            *self.spots_on_ground.entry(ground).or_default() += 1;
        }
        if let Some(old) = spot.cells.iter_mut().find(|old| old.key == cell.key) {
            if cost(step) < cost(&old.step) + STALE_TICKS * old.uses {
                old.step = step.clone();
                old.uses = 0;
            }
            return false;
        }

        let is_record = cell.progress > spot.progress;
        let is_new = is_new_spot || is_new_region || is_record || has_new_fact;
        let try_cost = try_cost(spot, &self.spots_on_ground);
        if is_new_spot || is_new_region {
            spot.tries = [try_cost; 3];
        } else if is_record {
            spot.tries[Order::Progress as usize] = try_cost;
            spot.tries[Order::Nearness as usize] = try_cost;
        }
        cell.tries = match (is_new, is_new_phase) {
            (true, _) => try_cost,
            (false, true) => try_cost + NEW_PHASE_DELAY,
            (false, false) => try_cost + NOTHING_NEW_DELAY,
        };
        spot.push(cell);
        is_new
    }

    /// A step to go on from.
    pub fn pick(&mut self, rng: &mut Rng) -> Arc<PathStep> {
        if self.judged_at != self.variables.revision {
            self.judge_again();
        }
        if rng.f32() < LEADS_SHARE
            && let Some(step) = self.leads.pick(&self.variables, rng)
        {
            return step;
        }
        self.turn += 1;
        let order = TURNS[self.turn % TURNS.len()];
        // The noise breaks ties, which would otherwise always go to the oldest spot.
        let scores = self
            .spots
            .values()
            .map(|spot| spot.score(order) + rng.f32());
        let best = scores
            .enumerate()
            .min_by(|one, other| one.1.total_cmp(&other.1));
        let Some((index, _)) = best else {
            return self.start.clone();
        };
        let spot = &mut self.spots[index];
        let try_cost = try_cost(spot, &self.spots_on_ground);
        if let Some(tries) = spot.tries.get_mut(order as usize) {
            *tries += try_cost;
        }
        // Progress may be a trap, so the other orders sometimes pass it over.
        let wants_progress = match order {
            Order::Progress => true,
            Order::Frontier | Order::Nearness => rng.u8(..4) > 0,
            Order::Breadth => false,
        };
        let least_progress = if wants_progress { spot.progress } else { 0 };
        let cells = spot
            .cells
            .iter_mut()
            .filter(|cell| cell.progress >= least_progress);
        let Some(cell) = cells.min_by(|one, other| one.tries.total_cmp(&other.tries)) else {
            return self.start.clone();
        };
        cell.tries += try_cost;
        cell.uses += 1;
        cell.step.clone()
    }

    /// The attempt with the most progress, and of those the one that is furthest along.
    pub fn furthest(&mut self) -> Arc<PathStep> {
        self.judge_again();
        let standing = self.spots.values().filter(|spot| spot.ground.is_some());
        let soonest_at_each = standing.filter_map(|spot| {
            let best = spot
                .cells
                .iter()
                .filter(|cell| cell.progress == spot.progress);
            best.min_by_key(|cell| cell.step.ticks)
        });
        let furthest = soonest_at_each.max_by_key(|cell| (cell.progress, cell.step.ticks));
        furthest.map_or(&self.start, |cell| &cell.step).clone()
    }

    /// Merges the cells that differed only in what has since proved to be a timer.
    fn judge_again(&mut self) {
        self.judged_at = self.variables.revision;
        for spot in self.spots.values_mut() {
            spot.progress = 0;
            spot.cells.sort_by_key(|cell| cost(&cell.step));
            for old in std::mem::take(&mut spot.cells) {
                let mut cell = ArchiveCell::new(&old.step, &self.variables);
                cell.tries = old.tries;
                if spot.cells.iter().all(|kept| kept.key != cell.key) {
                    spot.push(cell);
                }
            }
        }
    }

    /// Keeps one cell at each spot, and then the least tried spots, until half the room is free.
    fn forget_some(&mut self) {
        self.seen = HashSet::new();
        self.leads = Leads::default();
        for spot in self.spots.values_mut() {
            spot.cells
                .sort_by_key(|cell| (u32::MAX - cell.progress, cost(&cell.step)));
            spot.cells.truncate(1);
        }
        let score = |spot: &Patch| spot.score(Order::Progress);
        (self.spots).sort_by(|_, one, _, other| score(one).total_cmp(&score(other)));
        while self.bytes() > self.most_bytes / 2 || self.spots.len() > MOST_SPOTS / 2 {
            let Some((_, spot)) = self.spots.pop() else {
                break;
            };
            if let Some(count) = spot.ground.and_then(|id| self.spots_on_ground.get_mut(&id)) {
                *count -= 1;
            }
        }
    }
}

impl ArchiveCell {
    fn new(step: &Arc<PathStep>, variables: &Variables) -> Self {
        let facts = step.outcome.facts.iter();
        let mattering = facts.clone().filter(|fact| variables.matters(fact));
        Self {
            step: step.clone(),
            key: mattering
                .map(hash)
                .fold(step.outcome.place.phase, u64::wrapping_add),
            progress: facts.filter(|fact| variables.is_progress(fact)).count() as u32,
            tries: 0.0,
            uses: 0,
        }
    }
}

impl Patch {
    /// When the spot is full, the cell that is least worth another try makes way.
    fn push(&mut self, cell: ArchiveCell) {
        self.progress = self.progress.max(cell.progress);
        if let Some(distance) = cell.step.outcome.place.distance {
            self.distance = Some(self.distance.unwrap_or(f32::MAX).min(distance as f32));
        }
        if self.cells.len() >= MOST_CELLS_AT_A_SPOT {
            let score = |cell: &ArchiveCell| cell.tries - PROGRESS_WORTH * cell.progress as f32;
            // The cell with the most progress and the one with the least are always kept.
            self.cells.sort_by_key(|cell| cell.progress);
            let others = 1..self.cells.len() - 1;
            let worst = others.max_by(|&one, &other| {
                score(&self.cells[one]).total_cmp(&score(&self.cells[other]))
            });
            self.cells.swap_remove(worst.unwrap_or(0));
        }
        self.cells.push(cell);
    }

    /// The lowest score is tried next.
    fn score(&self, order: Order) -> f32 {
        let progress = PROGRESS_WORTH * self.progress as f32;
        match (order, self.distance) {
            (Order::Frontier, _) => self.tries[order as usize],
            (Order::Nearness, Some(distance)) => {
                self.tries[order as usize] + METRE_WORTH * distance - progress
            }
            (Order::Progress | Order::Nearness, _) => self.tries[order as usize] - progress,
            (Order::Breadth, _) => self
                .cells
                .iter()
                .map(|cell| cell.tries)
                .fold(f32::MAX, f32::min),
        }
    }
}

fn try_cost(spot: &Patch, spots_on_ground: &HashMap<Id, u32>) -> f32 {
    match spot.ground.and_then(|ground| spots_on_ground.get(&ground)) {
        Some(&count) => (1.0 + count as f32 / SMALL_GROUND).sqrt(),
        None => AIR_COST,
    }
}

/// Of two ways to one cell the sooner is kept. The ticks since the last change count triple,
/// because a door that a switch has opened may be closing.
fn cost(step: &PathStep) -> u64 {
    step.ticks + 2 * (step.ticks - step.changed_at)
}
