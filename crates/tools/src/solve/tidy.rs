//! Makes a way that was found at random fit to be watched.
//!
//! The ends of the way's moves are waypoints. A pass walks along them, and from each tries to go
//! straight to the furthest that it can. Where the shortened way cannot get on, it takes up the
//! old one again, so a pass never loses the goal and never makes the way worse.

use std::sync::Arc;

use fastrand::Rng;

use super::choose::{spread, vary};
use super::moves::{AtEdge, FULL_PRESS_TICKS, Heading, Move, jump_length};
use super::path::PathStep;
use super::runner::{End, Runner};
use super::variables::Variables;

/// Metres from a waypoint at which it has been reached.
const REACHED: f64 = 1.5;
/// Gravity-free, the least that two ups may agree for two places to be on the same side.
const SAME_SIDE: f64 = 0.7;
/// A shortcut is tried to this many of the next waypoints, and to this many later ones that lie
/// within so many metres.
const NEXT_WAYPOINTS: usize = 5;
const NEAR_WAYPOINTS: usize = 4;
const NEAR: f64 = 9.0;
/// A shortcut is this many moves at most, each of this many ticks.
const SHORTCUT_MOVES: usize = 4;
const SHORTCUT_TICKS: u32 = 150;
/// Metres from a waypoint that moves, at which to set off for it.
const BOARDING_DISTANCES: [f64; 3] = [8.0, 5.5, 3.5];
/// Random tries at a leg that fails when it is begun sooner.
const VARIATIONS: u32 = 24;
const MOST_PASSES: usize = 6;
/// Passes come in rounds. The first of a round may leave out any detour, and the others keep those
/// that made progress, such as fetching a key.
const PASSES_IN_A_ROUND: usize = 3;
/// Tidying ends with a round whose last pass saves less than one part in this many of the effort.
const LEAST_GAIN: u64 = 50;
/// A player who stands this many ticks after the goal with no harm is safe.
const SAFE_TICKS: u32 = 120;
const RESCUES: usize = 60;

pub(super) fn tidy(
    runner: &mut Runner,
    variables: &Variables,
    mut way: Arc<PathStep>,
    rng: &mut Rng,
) -> Arc<PathStep> {
    for pass in 0..MOST_PASSES {
        let before = way.effort;
        let mut shortening = Pass {
            runner,
            rng,
            progress: (pass % PASSES_IN_A_ROUND != 0).then_some(variables),
            waypoints: waypoints(&way),
        };
        way = shortening.run();
        let ends_round = (pass + 1) % PASSES_IN_A_ROUND == 0;
        if ends_round && way.effort + way.effort / LEAST_GAIN > before {
            break;
        }
    }
    way
}

/// The start, the end, and each step between that ends on the ground.
fn waypoints(way: &Arc<PathStep>) -> Vec<Arc<PathStep>> {
    let mut steps = way.path();
    steps.retain(|step| {
        step.parent.is_none() || step.id == way.id || step.outcome.place.ground().is_some()
    });
    steps
}

struct Pass<'a, 'b> {
    runner: &'a mut Runner<'b>,
    rng: &'a mut Rng,
    /// If given, a waypoint is reached only with all the progress that it had.
    progress: Option<&'a Variables>,
    waypoints: Vec<Arc<PathStep>>,
}

/// A waypoint's index, and a way there that is no worse than the old one.
type Arrival = (usize, Arc<PathStep>);

impl Pass<'_, '_> {
    fn run(&mut self) -> Arc<PathStep> {
        let last = self.waypoints.len() - 1;
        let mut index = 0;
        let mut here = self.waypoints[0].clone();
        while index < last {
            if !self.runner.go_to(&here) || self.runner.budget.is_spent() {
                return self.waypoints[last].clone();
            }
            self.runner.arrive(&here, true);
            let arrival = (self.shortcut(index, &here))
                .or_else(|| self.board(index, &here))
                .or_else(|| self.next_leg(index, &here));
            (index, here) =
                arrival.unwrap_or_else(|| (index + 1, self.waypoints[index + 1].clone()));
        }
        here
    }

    fn shortcut(&mut self, index: usize, here: &Arc<PathStep>) -> Option<Arrival> {
        let game = self.runner.simulation.game();
        let first_far = (index + 1 + NEXT_WAYPOINTS).min(self.waypoints.len());
        let is_near = |&later: &usize| {
            let feet = self.waypoints[later].outcome.place.feet;
            feet.position(&game.level).distance(game.player.position()) < NEAR
        };
        let targets: Vec<_> = (first_far..self.waypoints.len())
            .rev()
            .filter(is_near)
            .filter(|&later| self.has_progress_of(here, later))
            .take(NEAR_WAYPOINTS)
            .chain((index + 1..first_far).rev())
            .collect();
        targets
            .into_iter()
            .find_map(|target| self.go_straight(here, target))
    }

    /// A walk looks best, and next a jump that is timed to need no braking.
    fn go_straight(&mut self, here: &Arc<PathStep>, target: usize) -> Option<Arrival> {
        let straight = self.straight_to(target);
        let walk = Move {
            at_edge: AtEdge::Stop,
            jumps_at_walls: false,
            ..straight
        };
        if let Some(arrival) = self.follow(here, target, &[walk; SHORTCUT_MOVES]) {
            return Some(arrival);
        }
        self.runner.go_to(here);
        let game = self.runner.simulation.game();
        let landing = self.waypoints[target]
            .outcome
            .place
            .feet
            .position(&game.level);
        let timed = Move {
            jumps_within: jump_length(game, landing),
            brakes: false,
            ..straight
        };
        (self.follow(here, target, &[timed]))
            .or_else(|| self.follow(here, target, &[straight; SHORTCUT_MOVES]))
    }

    /// Waits for the first time that a ride brings the next waypoint near, which the search may
    /// have let go by.
    fn board(&mut self, index: usize, here: &Arc<PathStep>) -> Option<Arrival> {
        let target = index + 1;
        let from = &self.waypoints[index].outcome.place;
        let to = &self.waypoints[target].outcome.place;
        if from.ground() == to.ground() || !(from.has_motion_nearby() || to.has_motion_nearby()) {
            return None;
        }
        let straight = self.straight_to(target);
        let wait = self.waypoints[target].ticks.saturating_sub(here.ticks) as u32;
        BOARDING_DISTANCES.into_iter().find_map(|within| {
            let boarding = Move {
                wait,
                waits_until_within: Some(within),
                is_patient: true,
                ..straight
            };
            self.follow(here, target, &[boarding, straight])
        })
    }

    fn straight_to(&self, target: usize) -> Move {
        Move {
            heading: Heading::Toward(self.waypoints[target].outcome.place.feet),
            ticks: SHORTCUT_TICKS,
            at_edge: AtEdge::Jump(0.0),
            jumps_at_walls: true,
            hold: FULL_PRESS_TICKS,
            brakes: true,
            ..Move::default()
        }
    }

    /// Makes the old moves to the next waypoint again: as they were, varied, or at their old time.
    fn next_leg(&mut self, index: usize, here: &Arc<PathStep>) -> Option<Arrival> {
        let old_start = self.waypoints[index].clone();
        if here.id == old_start.id {
            return None;
        }
        let target = index + 1;
        let mut old_moves: Vec<_> = (self.waypoints[target].history())
            .take_while(|step| step.id != old_start.id)
            .map(|step| step.outcome.plan)
            .collect();
        old_moves.reverse();
        // The old moves may end a little off, from a start that is a little off.
        old_moves.push(self.straight_to(target));
        let time_gained = old_start.ticks.saturating_sub(here.ticks) as u32;

        let after_wait = |ticks| {
            let mut moves = old_moves.clone();
            moves.insert(0, Move::waiting(ticks));
            moves
        };
        if let Some(arrival) = self.follow(here, target, &old_moves) {
            return Some(arrival);
        }
        for variation in 0..VARIATIONS {
            let wait = spread(self.rng, 1, time_gained.clamp(1, 20 * variation + 10));
            let mut moves = after_wait(wait);
            if variation % 2 == 0 && self.runner.go_to(here) {
                let straight = self.straight_to(target);
                let extra_count = self.runner.wiring.extra_count();
                let game = self.runner.simulation.game();
                let mut varied = vary(game, straight.heading, extra_count, self.rng);
                varied.ticks = SHORTCUT_TICKS;
                moves = vec![Move::waiting(wait), varied, straight];
            }
            if let Some(arrival) = self.follow(here, target, &moves) {
                return Some(arrival);
            }
        }
        self.follow(here, target, &after_wait(time_gained))
    }

    /// Makes these moves until they reach a waypoint, or the goal, for no more effort than before.
    fn follow(&mut self, from: &Arc<PathStep>, target: usize, moves: &[Move]) -> Option<Arrival> {
        let last = self.waypoints.len() - 1;
        let mut step = from.clone();
        for &plan in moves {
            if self.runner.go_to(&step) && self.has_reached(&step, target) {
                break;
            }
            let (end, outcome) = self.runner.make(&step, plan);
            let moved = outcome.place.spot != step.outcome.place.spot;
            step = step.then(outcome);
            match end {
                End::Goal => {
                    return (step.effort <= self.waypoints[last].effort).then_some((last, step));
                }
                End::Lost | End::Error => return None,
                End::Done | End::Unfinished => self.runner.arrive(&step, false),
            }
            let is_stuck =
                !moved && plan.ticks == SHORTCUT_TICKS && !self.has_reached(&step, target);
            if is_stuck || step.effort > self.waypoints[target].effort {
                return None;
            }
        }
        self.has_reached(&step, target).then_some((target, step))
    }

    /// The game must be at the end of the step. The last waypoint is reached only by the goal.
    fn has_reached(&self, step: &PathStep, target: usize) -> bool {
        let game = self.runner.simulation.game();
        let wanted = &self.waypoints[target].outcome.place;
        target + 1 < self.waypoints.len()
            && game.player.ground() == wanted.ground()
            && wanted
                .feet
                .position(&game.level)
                .distance(game.player.position())
                < REACHED
            && wanted.up.dot(game.player.up()) > SAME_SIDE
            && self.has_progress_of(step, target)
    }

    fn has_progress_of(&self, step: &PathStep, waypoint: usize) -> bool {
        let Some(variables) = self.progress else {
            return true;
        };
        let has =
            |variable| (step.outcome.facts).binary_search_by_key(&variable, |fact| fact.variable);
        (self.waypoints[waypoint].outcome.facts.iter())
            .filter(|fact| variables.is_progress(fact))
            .all(|fact| has(fact.variable).is_ok())
    }
}

/// Adds moves after the goal, if letting go there would end in a fall. A later stage can then go
/// on from the answer. Where nothing helps, the way is left as it is.
pub(super) fn end_safely(runner: &mut Runner, way: Arc<PathStep>, rng: &mut Rng) -> Arc<PathStep> {
    runner.goal = None;
    for rescue in 0..RESCUES {
        let mut step = way.clone();
        if rescue > 0 && runner.go_to(&step) {
            match runner.make(&step, runner.choose(&step, rng)) {
                (End::Done | End::Unfinished, outcome) => step = step.then(outcome),
                _ => continue,
            }
            runner.arrive(&step, false);
        }
        let (end, outcome) = runner.make(&step, Move::waiting(SAFE_TICKS));
        if matches!(end, End::Done | End::Unfinished) && outcome.place.ground().is_some() {
            return step;
        }
    }
    way
}
