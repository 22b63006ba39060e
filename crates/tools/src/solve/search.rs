//! The threads of a search, and what they share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::archive::Archive;
use super::error::QuestionError;
use super::explore::{self, lock};
use super::limits::{Limits, SearchBudget};
use super::observe::PlayerPlace;
use super::pad::Wiring;
use super::path::PathStep;
use super::problem::{InputFile, Problem, Replay};
use super::runner::Runner;
use super::tidy::{end_safely, tidy};
use super::verdict::{Findings, Miss, Verdict};
use teacup_sim::simulation::Simulation;

/// The archive gets one part in this many of the memory, and the snapshots the rest.
const ARCHIVE_SHARE: usize = 4;
/// Tidying may play this many ticks for each tick of the way, and at least this many in all.
const TIDYING_TICKS_PER_TICK: u64 = 60;
const LEAST_TIDYING_TICKS: u64 = 30_000;
/// A way that is found at the last moment still gets this long to be tidied.
const LEAST_TIDYING_TIME: Duration = Duration::from_secs(2);
/// Luau's compiler and interpreter recurse, so a worker has the stack that a main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    Archive,
    /// The benchmark's baseline.
    RandomPlay,
}

struct Search<'a> {
    problem: &'a Problem,
    limits: &'a Limits,
    strategy: Strategy,
    opening: InputFile,
    wiring: Wiring,
    start: Arc<PathStep>,
    archive: Mutex<Archive>,
}

/// Searches until there is a verdict. An error is a fault in what was asked.
pub fn solve(
    problem: &Problem,
    limits: &Limits,
    strategy: Strategy,
) -> Result<Verdict, QuestionError> {
    let (playthrough, opening) = match problem.begin() {
        Ok(beginning) => beginning,
        Err((input, report)) => return Ok(Verdict::ScriptError { input, report }),
    };
    if playthrough.timeline().is_paused() {
        return Err(QuestionError::Paused);
    }
    let simulation = playthrough.into_simulation();
    let game = simulation.game();
    problem
        .goal
        .check(&game.level, &problem.request.resolve())?;
    let start = PathStep::start(PlayerPlace::of(game, problem.goal.platform(&game.level)));
    let search = Search {
        problem,
        limits,
        strategy,
        opening,
        wiring: Wiring::new(simulation.scripts(), &problem.actions)?,
        archive: Mutex::new(Archive::new(start.clone(), limits.bytes / ARCHIVE_SHARE)),
        start,
    };
    Ok(search.run(simulation))
}

impl Search<'_> {
    fn run(&self, simulation: Simulation) -> Verdict {
        let mut runner = self.runner(simulation);
        let findings = std::thread::scope(|scope| {
            // A thread that the system refuses only makes the search slower.
            let others: Vec<_> = (1..self.limits.threads)
                .flat_map(|index| {
                    let thread = std::thread::Builder::new()
                        .name("search".into())
                        .stack_size(STACK_BYTES);
                    thread.spawn_scoped(scope, move || self.load_and_work(index))
                })
                .collect();
            let mut findings = self.work(&mut runner, 0);
            for other in others {
                findings.merge(
                    other
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                );
            }
            findings
        });
        if let Some(verdict) = findings.verdict {
            return verdict;
        }

        let step = match &findings.nearest {
            Some(nearest) => nearest.step.clone(),
            None => lock(&self.archive).furthest(),
        };
        let input = self.opening.followed_by(&step, &self.wiring);
        runner.go_to(&self.start);
        let level = &runner.simulation.game().level;
        Verdict::NotFound(Miss::new(
            level,
            &self.problem.goal,
            &findings,
            &step,
            input,
        ))
    }

    fn runner(&self, simulation: Simulation) -> Runner<'_> {
        let limits = self.limits;
        let snapshot_bytes = (limits.bytes - limits.bytes / ARCHIVE_SHARE) / limits.threads;
        let budget = SearchBudget::for_search(limits);
        Runner::new(
            simulation,
            &self.problem.goal,
            &self.wiring,
            budget,
            snapshot_bytes,
        )
    }

    /// A simulation cannot leave its thread, so each thread loads its own.
    fn load_and_work(&self, index: usize) -> Findings {
        match self.problem.begin() {
            Ok((playthrough, _)) => {
                self.work(&mut self.runner(playthrough.into_simulation()), index)
            }
            Err(_) => Findings::default(),
        }
    }

    fn work(&self, runner: &mut Runner, index: usize) -> Findings {
        let progress = &self.limits.progress;
        let mut rng = Rng::with_seed(super::observe::hash((self.limits.seed, index)));
        let mut findings = Findings::default();
        let mut has_idled = index > 0;
        while findings.verdict.is_none() && !runner.budget.is_spent() {
            let way = match self.strategy {
                Strategy::RandomPlay => explore::play_at_random(runner, &self.start, &mut rng),
                Strategy::Archive if has_idled => explore::attempt(runner, &self.archive, &mut rng),
                Strategy::Archive => explore::idle(runner, &self.archive, &self.start),
            };
            has_idled = true;
            if let Some(way) = way {
                findings.verdict = self.answer(runner, way, &mut rng, &mut findings.unrepeatable);
            }
            if let Some(error) = self.confirm_error(runner) {
                findings.verdict = Some(error);
            }
            progress
                .spots
                .store(lock(&self.archive).spot_count(), Relaxed);
            if let Some(nearest) = &runner.nearest {
                progress.note_distance(nearest.distance);
            }
        }
        findings.nearest = runner.nearest.take();
        findings.visited = std::mem::take(&mut runner.visited);
        findings
    }

    /// Checks a way in a fresh run, stops the other threads, and tidies it.
    fn answer(
        &self,
        runner: &mut Runner,
        way: Arc<PathStep>,
        rng: &mut Rng,
        unrepeatable: &mut u32,
    ) -> Option<Verdict> {
        let Some(untidy) = self.confirm_way(&way) else {
            *unrepeatable += 1;
            return None;
        };
        if self.limits.progress.is_decided.swap(true, Relaxed) {
            return None;
        }
        if self.strategy == Strategy::RandomPlay {
            return Some(untidy);
        }
        let ticks = (way.ticks * TIDYING_TICKS_PER_TICK).max(LEAST_TIDYING_TICKS);
        let deadline = self
            .limits
            .deadline
            .max(Instant::now() + LEAST_TIDYING_TIME);
        let variables = lock(&self.archive).variables.clone();
        runner.budget = SearchBudget::for_answer(self.limits, ticks, deadline);
        let way = tidy(runner, &variables, way, rng);
        let deadline = deadline.max(Instant::now() + LEAST_TIDYING_TIME);
        runner.budget = SearchBudget::for_answer(self.limits, ticks, deadline);
        let way = end_safely(runner, way, rng);
        Some(self.confirm_way(&way).unwrap_or(untidy))
    }

    fn confirm_way(&self, way: &Arc<PathStep>) -> Option<Verdict> {
        let input = self.opening.followed_by(way, &self.wiring);
        match self.problem.replay(&input, self.opening.ticks) {
            Replay::Goal { tick, ending } => Some(Verdict::Solved {
                input: input.finished(ending),
                tick,
            }),
            _ => None,
        }
    }

    /// An error counts only if a fresh run meets it too. A busy machine can make a script look hung.
    fn confirm_error(&self, runner: &mut Runner) -> Option<Verdict> {
        let mut input = self
            .opening
            .followed_by(&runner.failed.take()?, &self.wiring);
        let Replay::Error { tick, report } = self.problem.replay(&input, self.opening.ticks) else {
            return None;
        };
        input.ticks = tick;
        self.limits.progress.is_decided.store(true, Relaxed);
        Some(Verdict::ScriptError { input, report })
    }
}
