//! One attempt of the search, and one of the random play that it is measured against.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fastrand::Rng;

use super::archive::Archive;
use super::choose::{chance, random_stick};
use super::moves::Move;
use super::pad::Pad;
use super::path::{Inputs, PathStep, PlayedMove};
use super::runner::{End, Runner};

/// The search begins by standing still for this many waits of this many ticks.
const IDLE_WAITS: u32 = 30;
const IDLE_TICKS: u32 = 17;
/// An attempt ends after this many moves, so that other cells get their turn.
const MOST_MOVES: u32 = 12;
/// Random play starts again after a minute.
const LONGEST_RANDOM_PLAY: u32 = 60 * 60;

pub(super) fn lock(archive: &Mutex<Archive>) -> MutexGuard<'_, Archive> {
    archive.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stands still at the start, which shows the variables that change by themselves.
pub(super) fn idle(
    runner: &mut Runner,
    archive: &Mutex<Archive>,
    start: &Arc<PathStep>,
) -> Option<Arc<PathStep>> {
    let mut step = start.clone();
    for _ in 0..IDLE_WAITS {
        match runner.make(&step, Move::waiting(IDLE_TICKS)) {
            (End::Goal, outcome) => return Some(step.then(outcome)),
            (End::Lost | End::Error, _) => break,
            (_, outcome) => step = lock(archive).add(&step, outcome, true).0,
        }
        runner.arrive(&step, false);
    }
    None
}

/// Goes back to a cell and makes moves from it, for as long as they find something new. Gives the
/// step that met the goal, if one did.
pub(super) fn attempt(
    runner: &mut Runner,
    archive: &Mutex<Archive>,
    rng: &mut Rng,
) -> Option<Arc<PathStep>> {
    let mut step = lock(archive).pick(rng);
    let mut unfinished = None;
    if !runner.go_to(&step) {
        return None;
    }
    for _ in 0..MOST_MOVES {
        let plan = unfinished.unwrap_or_else(|| runner.choose(&step, rng));
        let (end, outcome) = runner.make(&step, plan);
        match end {
            End::Goal => return Some(step.then(outcome)),
            End::Lost | End::Error => return None,
            End::Done | End::Unfinished => {}
        }
        let (next, is_new) = lock(archive).add(&step, outcome, false);
        step = next;
        runner.arrive(&step, is_new);

        let goes_on = end == End::Unfinished && plan.ticks > 0 && chance(rng, 0.75);
        unfinished = goes_on.then_some(Move { wait: 0, ..plan });
        // A wait or a flight is only the first half of something.
        let is_halfway = plan.ticks == 0 || step.outcome.place.ground().is_none();
        if !(is_new || goes_on || chance(rng, if is_halfway { 0.85 } else { 0.35 })) {
            break;
        }
    }
    None
}

/// Holds random pads from the start until the player is lost.
pub(super) fn play_at_random(
    runner: &mut Runner,
    start: &Arc<PathStep>,
    rng: &mut Rng,
) -> Option<Arc<PathStep>> {
    runner.go_to(start);
    let mut inputs = Inputs::default();
    let mut pad = Pad::default();
    for _ in 0..LONGEST_RANDOM_PLAY {
        if chance(rng, 1.0 / 30.0) {
            pad.stick = random_stick(rng);
        }
        pad.jump ^= chance(rng, 1.0 / 20.0);
        inputs.push(pad);
        match runner.tick(pad) {
            Some(End::Goal) => return Some(start.then(PlayedMove::of_inputs(inputs))),
            None if !runner.budget.is_spent() => {}
            _ => break,
        }
    }
    None
}
