//! One thread's copy of the game, which can go to any step and make a move from it.

use std::sync::Arc;

use bevy_platform::collections::HashSet;
use fastrand::Rng;
use glam::DVec2;

use super::boxes::distance_to;
use super::choose::{Surroundings, chance, choose};
use super::goal::{Objective, entered};
use super::limits::SearchBudget;
use super::moves::{Aim, Decision, Move, Pilot};
use super::observe::{Observer, PlayerPlace};
use super::odds;
use super::pad::{Pad, Stick, Wiring};
use super::path::{Inputs, PathStep, PlayedMove};
use super::problem::first_error;
use super::snapshots::Snapshots;
use super::steering::{Response, Steering};
use teacup_sim::log::Entry;
use teacup_sim::simulation::Simulation;
use teacup_world::character::SensorEvent;
use teacup_world::level::{Id, Kind};

/// A long replay leaves a snapshot this often, for the steps that branch off it.
const TICKS_BETWEEN_SNAPSHOTS: u64 = 240;
/// Each choice of a far aim weighs every landmark.
const MOST_LANDMARKS: usize = 500;
/// A new nearest attempt must gain this many metres, so that the shorter of two alike is kept.
const NEARER: f64 = 0.05;

/// Why a move ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    Done,
    /// Its ticks were up, and it could be made again to go further.
    Unfinished,
    Goal,
    /// A script failed.
    Error,
    /// The player respawned or was about to, the level restarted, or the budget ran out.
    Lost,
}

/// The moment at which an attempt was nearest to the goal.
#[derive(Clone)]
pub(super) struct NearestMiss {
    pub distance: f64,
    pub step: Arc<PathStep>,
}

pub(super) struct Runner<'a> {
    pub simulation: Simulation,
    pub wiring: &'a Wiring,
    pub budget: SearchBudget,
    /// None once the goal is behind.
    pub goal: Option<&'a Objective>,
    /// What any attempt has been on or in.
    pub visited: HashSet<Id>,
    pub nearest: Option<NearestMiss>,
    /// An attempt that ended in a script's error, until it is taken to be checked.
    pub failed: Option<Arc<PathStep>>,
    goal_platform: Option<Id>,
    /// The landmarks are those of this level.
    landmarks: Vec<Id>,
    level: Option<Arc<str>>,
    steering: Steering,
    observer: Observer,
    snapshots: Snapshots,
    /// The step whose end the simulation is at, if any, and what is held now.
    at: Option<u64>,
    pad: Pad,
}

impl<'a> Runner<'a> {
    pub fn new(
        simulation: Simulation,
        goal: &'a Objective,
        wiring: &'a Wiring,
        budget: SearchBudget,
        snapshot_bytes: usize,
    ) -> Self {
        let game = simulation.game();
        let goal_platform = goal.platform(&game.level);
        let mut runner = Self {
            wiring,
            budget,
            goal: Some(goal),
            visited: HashSet::new(),
            nearest: None,
            failed: None,
            goal_platform,
            landmarks: landmarks(&simulation),
            level: simulation.scripts().level(),
            steering: Steering::default(),
            observer: Observer::new(&simulation),
            snapshots: Snapshots::new(simulation.snapshot(), snapshot_bytes),
            simulation,
            at: None,
            pad: Pad::default(),
        };
        let right = runner.response_to(DVec2::X);
        let up = runner.response_to(DVec2::Y);
        runner.steering = Steering::learn(&right, &up);
        runner
    }

    fn response_to(&mut self, tilt: DVec2) -> Response {
        let facing = self.simulation.game().player.body.facing;
        self.tick(Pad {
            stick: Stick::toward(tilt),
            ..Pad::default()
        });
        let response = Response::new(facing, self.simulation.game());
        self.simulation.restore(&self.snapshots.start);
        self.pad = Pad::default();
        response
    }

    /// Puts the game at the end of a step. Says whether the budget allowed it.
    pub fn go_to(&mut self, step: &Arc<PathStep>) -> bool {
        if self.at == Some(step.id) {
            return true;
        }
        let to_replay: Vec<_> = (step.history())
            .take_while(|step| step.parent.is_some() && !self.snapshots.has(step.id))
            .collect();
        let saved = to_replay.last().and_then(|first| first.parent.as_ref());
        let saved = saved.unwrap_or(step);
        match self.snapshots.get(saved.id) {
            Some(snapshot) => self.simulation.restore(snapshot),
            None => self.simulation.restore(&self.snapshots.start),
        }
        self.pad = saved.last_pad;
        self.at = None;

        let mut saved_at = saved.ticks;
        for next in to_replay.into_iter().rev() {
            for pad in next.outcome.inputs.pads() {
                if self.budget.is_spent() {
                    return false;
                }
                self.tick(pad);
            }
            if next.id == step.id || next.ticks >= saved_at + TICKS_BETWEEN_SNAPSHOTS {
                self.snapshots.insert(next.id, &self.simulation);
                saved_at = next.ticks;
            }
        }
        self.at = Some(step.id);
        self.look_around();
        true
    }

    /// Names the step that the last move has been made into. One that is likely to be gone back to
    /// is worth a snapshot now, which spares a replay later.
    pub fn arrive(&mut self, step: &PathStep, is_worth_keeping: bool) {
        self.at = Some(step.id);
        if is_worth_keeping {
            self.snapshots.insert(step.id, &self.simulation);
        }
    }

    /// A move at random from where the game is, which is the end of `from`.
    pub fn choose(&self, from: &PathStep, rng: &mut Rng) -> Move {
        let buttons = self.simulation.scripts().buttons();
        if !buttons.is_empty() && chance(rng, odds::CHOOSE_BUTTON) {
            let button = &buttons[rng.usize(..buttons.len())];
            return Move {
                choice: Some(self.wiring.number_of(button)),
                ..Move::waiting(2)
            };
        }
        let game = self.simulation.game();
        let around = Surroundings {
            game,
            scripts: self.simulation.scripts(),
            goal: self.goal_platform.filter(|&id| game.level.is_live(id)),
            landmarks: &self.landmarks,
            visited: &self.visited,
            triggered: &from.outcome.triggered,
            extra_count: self.wiring.extra_count(),
        };
        choose(&around, rng)
    }

    pub fn make(&mut self, from: &Arc<PathStep>, plan: Move) -> (End, PlayedMove) {
        let mut outcome = PlayedMove {
            plan,
            triggered: from.outcome.triggered.clone(),
            ..PlayedMove::default()
        };
        if !self.go_to(from) {
            return (End::Lost, outcome);
        }
        self.at = None;
        self.look_around();
        let end = self.fly(from, &mut outcome);
        if end != End::Lost {
            self.look_around();
            outcome.place = self.place();
            outcome.facts = self.observer.facts(&self.simulation, &outcome.triggered);
        }
        if end == End::Error {
            self.failed = Some(from.then(PlayedMove::of_inputs(outcome.inputs.clone())));
        }
        (end, outcome)
    }

    fn place(&self) -> PlayerPlace {
        PlayerPlace::of(self.simulation.game(), self.goal_platform)
    }

    /// A callback may make the goal's platform, make it anew in another attempt, or enter another level.
    fn look_around(&mut self) {
        let level = &self.simulation.game().level;
        if let Some(goal @ Objective::Reach(_)) = self.goal
            && !(self.goal_platform).is_some_and(|id| goal.is_platform(level, id))
        {
            self.goal_platform = goal.platform(level);
        }
        let scripts = self.simulation.scripts();
        if scripts.level() != self.level {
            self.level = scripts.level();
            self.landmarks = landmarks(&self.simulation);
        }
    }

    fn fly(&mut self, from: &Arc<PathStep>, outcome: &mut PlayedMove) -> End {
        let mut pilot = Pilot::new(outcome.plan, self.steering, self.pad);
        let mut choice = outcome.plan.choice;
        loop {
            let pad = match pilot.decide(self.simulation.game()) {
                _ if self.budget.is_spent() => return End::Lost,
                Decision::Hold(pad) => Pad {
                    choice: choice.take(),
                    ..pad
                },
                Decision::Done => return End::Done,
                Decision::Unfinished => return End::Unfinished,
                Decision::Doomed => return End::Lost,
            };
            outcome.inputs.push(pad);
            let end = self.tick(pad);
            if end != Some(End::Lost) {
                self.note_contacts(&mut outcome.triggered);
                self.note_approach(from, &outcome.inputs);
            }
            if let Some(end) = end {
                return end;
            }
        }
    }

    /// Plays one tick, and says if it ends the attempt.
    pub fn tick(&mut self, pad: Pad) -> Option<End> {
        let mut devices = self.simulation.game().actions.devices.clone();
        devices.advance(&self.wiring.changes(self.pad, pad));
        self.pad = pad;
        self.at = None;
        let wants_restart = self.simulation.play(devices);
        self.budget.count_tick();

        let log = std::mem::take(&mut self.simulation.game_mut().log.entries);
        let game = self.simulation.game();
        if first_error(&log).is_some() {
            Some(End::Error)
        } else if (self.goal).is_some_and(|goal| goal.is_met(game, &log, self.goal_platform)) {
            Some(End::Goal)
        } else {
            (wants_restart || log.contains(&Entry::Respawn)).then_some(End::Lost)
        }
    }

    fn note_contacts(&mut self, triggered: &mut Vec<Id>) {
        let game = self.simulation.game();
        self.visited
            .extend(entered(game).chain(game.player.ground()));
        for event in &game.sensed {
            if let SensorEvent::Enter(id) | SensorEvent::Touch(id, _) = *event
                && !triggered.contains(&id)
                && game
                    .level
                    .get(id)
                    .is_none_or(|thing| thing.kind == Kind::Platform)
                && self.simulation.scripts().reacts_to_player(id)
            {
                triggered.push(id);
            }
        }
    }

    fn note_approach(&mut self, from: &Arc<PathStep>, inputs: &Inputs) {
        let game = self.simulation.game();
        let feet = game.player.position();
        let distance = (self.goal_platform).and_then(|id| distance_to(&game.level, id, feet));
        let record = (self.nearest.as_ref()).map_or(f64::INFINITY, |nearest| nearest.distance);
        if let Some(distance) = distance.filter(|distance| distance + NEARER < record) {
            let mut outcome = PlayedMove::of_inputs(inputs.clone());
            outcome.place.feet = Aim::new(&game.level, game.player.ground(), feet);
            let step = from.then(outcome);
            self.nearest = Some(NearestMiss { distance, step });
        }
    }
}

fn landmarks(simulation: &Simulation) -> Vec<Id> {
    let things = simulation.game().level.ids();
    let reacting = things.filter(|&id| simulation.scripts().reacts_to_player(id));
    reacting.take(MOST_LANDMARKS).collect()
}
