//! The past: a snapshot now and then, and the steps between them.
//!
//! The simulation is deterministic, so any past tick is the snapshot before it and a replay.

use std::collections::{BTreeMap, VecDeque};

use super::event::Step;
use super::tick::{Simulation, Snapshot};

/// Thirty seconds.
pub(super) const MOST_TICKS: u64 = 1800;
/// Snapshots are spaced so that thirty seconds of them take this much, within the two bounds below.
const USUAL_BYTES: u64 = 128 << 20;
const LEAST_SPACING: u64 = 32;
const MOST_SPACING: u64 = 600;
/// Past this, the oldest are dropped and less than thirty seconds is kept.
const MOST_BYTES: usize = 1 << 30;
/// A rewind keeps a snapshot of every tick of a stretch up to this long. A longer one means that they are large.
const LONGEST_FILLED: u64 = 64;
/// The most that a rewind's own snapshots hold.
const MOST_NEARBY_BYTES: usize = 512 << 20;

struct Kept {
    snapshot: Snapshot,
    /// What it does not share with the snapshot before.
    bytes: usize,
}

/// Snapshots, by the tick at whose end they were taken.
#[derive(Default)]
struct Snapshots(BTreeMap<u64, Kept>);

impl Snapshots {
    fn at_or_before(&self, tick: u64) -> Option<(u64, &Snapshot)> {
        let (&at, kept) = self.0.range(..=tick).next_back()?;
        Some((at, &kept.snapshot))
    }

    fn bytes(&self) -> usize {
        self.0.values().map(|kept| kept.bytes).sum()
    }
}

pub(super) struct History {
    /// There is always one, and the steps start at the first.
    spaced: Snapshots,
    /// Those that a rewind has made of the ticks that it is coming to.
    nearby: Snapshots,
    steps: VecDeque<Step>,
    /// The tick that the steps lead to.
    now: u64,
    /// How far back it may go.
    earliest: u64,
    next_snapshot: u64,
    /// Whether memory, and not time, is what limits it.
    pub is_short: bool,
}

impl History {
    /// A history that starts with the simulation as it is.
    pub fn new(simulation: &Simulation) -> Self {
        let snapshot = simulation.snapshot();
        Self {
            spaced: Snapshots([(0, Kept { snapshot, bytes: 0 })].into()),
            nearby: Snapshots::default(),
            steps: VecDeque::new(),
            now: 0,
            earliest: 0,
            next_snapshot: LEAST_SPACING,
            is_short: false,
        }
    }

    /// How many ticks back it can go.
    pub fn reach(&self) -> u64 {
        self.now - self.earliest
    }

    /// The present tick, counted from the history's start.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// What led to the end of a tick.
    pub fn step_to(&self, tick: u64) -> &Step {
        &self.steps[(tick - 1 - self.first()) as usize]
    }

    /// The tick of the last snapshot that is before this one, if there is any.
    pub fn stretch_before(&self, tick: u64) -> u64 {
        let before = self.spaced.at_or_before(tick.saturating_sub(1));
        before.map_or(tick, |(at, _)| at)
    }

    /// Puts the simulation at the end of each of these ticks in turn, and leaves the history as it is.
    pub fn visit(
        &self,
        simulation: &mut Simulation,
        first: u64,
        last: u64,
        mut look: impl FnMut(&mut Simulation),
    ) {
        for tick in self.nearest(first).0..=last {
            match self.nearest(tick) {
                (at, snapshot) if at == tick => simulation.restore(snapshot),
                _ => self.play(simulation, tick),
            }
            if tick >= first {
                look(simulation);
            }
        }
    }

    /// Takes the simulation on from the end of the tick before.
    fn play(&self, simulation: &mut Simulation, tick: u64) {
        simulation.muted(|simulation| {
            self.step_to(tick)
                .iter()
                .for_each(|event| _ = event.apply(simulation));
            simulation.tick();
        });
    }

    fn first(&self) -> u64 {
        self.now - self.steps.len() as u64
    }

    fn nearest(&self, tick: u64) -> (u64, &Snapshot) {
        let found = [&self.spaced, &self.nearby].map(|kept| kept.at_or_before(tick));
        let nearest = found.into_iter().flatten().max_by_key(|&(at, _)| at);
        nearest.expect("the steps start at a snapshot")
    }

    /// A snapshot of the simulation, which is at the end of this tick.
    fn keep(&self, simulation: &Simulation, tick: u64) -> Kept {
        let snapshot = simulation.snapshot();
        let bytes = snapshot.bytes_apart_from(self.nearest(tick).1);
        Kept { snapshot, bytes }
    }

    /// Adds the step that has just been played. One that a replay might not repeat gets a snapshot at its
    /// end, so it is never replayed.
    pub fn push(&mut self, step: Step, is_repeatable: bool, simulation: &Simulation) {
        self.steps.push_back(step);
        self.now += 1;
        self.earliest = self.earliest.max(self.now.saturating_sub(MOST_TICKS));
        self.is_short &= self.reach() < MOST_TICKS;
        if is_repeatable && self.now < self.next_snapshot {
            return;
        }
        self.nearby.0.clear();
        let kept = self.keep(simulation, self.now);
        let spacing = kept.bytes as u64 * MOST_TICKS / USUAL_BYTES;
        self.next_snapshot = self.now + spacing.clamp(LEAST_SPACING, MOST_SPACING);
        self.spaced.0.insert(self.now, kept);
        self.forget_oldest();
    }

    fn forget_oldest(&mut self) {
        while let Some(&second) = self.spaced.0.keys().nth(1) {
            if second > self.earliest {
                if self.spaced.bytes() <= MOST_BYTES {
                    return;
                }
                self.earliest = second;
                self.is_short = true;
            }
            self.steps.drain(..(second - self.first()) as usize);
            self.spaced.0.pop_first();
        }
    }

    /// Takes the simulation back, and gives the steps that are undone, the earliest first. `goes_on` says
    /// that the ticks before will be wanted next, one at a time.
    pub fn go_back(
        &mut self,
        simulation: &mut Simulation,
        ticks: u64,
        goes_on: bool,
    ) -> VecDeque<Step> {
        let ticks = ticks.min(self.reach());
        let undone = self.steps.split_off(self.steps.len() - ticks as usize);
        self.now -= ticks;
        self.spaced.0.split_off(&(self.now + 1));
        self.nearby.0.split_off(&(self.now + 1));
        self.next_snapshot = self.next_snapshot.min(self.now + LEAST_SPACING);
        let was_ready = self.nearest(self.now).0 == self.now;
        if goes_on {
            if !was_ready {
                self.replay(simulation, self.now, true);
            }
            self.prepare(simulation, was_ready);
        }
        self.replay(simulation, self.now, false);
        undone
    }

    /// Replays a little of the stretch before the ticks that are ready, so that it is done when they run
    /// out. After a wait, it catches up at once, and the next frames need not.
    fn prepare(&mut self, simulation: &mut Simulation, was_ready: bool) {
        let mut ticks = (self.earliest..=self.now).rev();
        let Some(wanted) = ticks.find(|&tick| self.nearest(tick).0 != tick) else {
            return;
        };
        let ready = self.now - wanted;
        let from = self.nearest(wanted).0;
        let missing = wanted - from;
        if missing + 1 < ready || !self.can_fill(wanted) {
            return;
        }
        let due = if was_ready {
            missing.div_ceil(ready.max(1))
        } else {
            missing + 1 - ready
        };
        self.replay(simulation, from + due.clamp(1, missing), true);
    }

    /// Whether there is room for a snapshot of every tick of the stretch that this one is in.
    fn can_fill(&self, tick: u64) -> bool {
        let start = self.spaced.at_or_before(tick).map_or(0, |(at, _)| at);
        tick - start <= LONGEST_FILLED && self.nearby.bytes() < MOST_NEARBY_BYTES
    }

    /// Puts the simulation at the end of a tick. With `fills` it keeps a snapshot of each tick on the way,
    /// if there is room. Otherwise it keeps those 0, 1, 2, 4 and so on before, so the next replay is short.
    fn replay(&mut self, simulation: &mut Simulation, target: u64, fills: bool) {
        let (from, snapshot) = self.nearest(target);
        simulation.restore(snapshot);
        let fills = fills && self.can_fill(target);
        for tick in from + 1..=target {
            self.play(simulation, tick);
            let is_wanted = fills || (target - tick).count_ones() <= 1;
            if is_wanted && self.nearby.bytes() < MOST_NEARBY_BYTES {
                let kept = self.keep(simulation, tick);
                self.nearby.0.insert(tick, kept);
            }
        }
    }
}
