//! Pause, step, rewind and restart.

use std::rc::Rc;

use teacup_mods::Resolved;
use teacup_text::tell;
use teacup_world::tick::TICK_RATE;

use super::event::{Event, Step, View};
use super::history::History;
use super::questions::{self, Question};
use super::tick::{Simulation, Snapshot};
use crate::input::devices::Change;
use crate::log::Entry;
use crate::script::{Code, ConsoleError, phases, saved};

pub struct Timeline {
    pub(super) paused: bool,
    /// Whether whoever watches a replay has paused that.
    pub(super) is_held: bool,
    /// Whether the editor has stopped time.
    pub(super) is_editing: bool,
    /// Whether the last step went back.
    pub rewinding: bool,
    /// Whether the last step ran one ordinary tick.
    pub advancing: bool,
    /// Changes whenever the ghost would.
    pub(super) revision: u64,
    pub(super) questions: Vec<Question>,
    pub(super) history: History,
    /// What has happened since the last tick.
    pub(super) events: Step,
    /// Whether a script has run since then in a way that `events` does not hold.
    has_unkept_run: bool,
    /// Whether the view has turned since it was last put among the events.
    has_looked: bool,
    /// The steps that were undone, the next one last.
    pub(super) undone: Vec<Step>,
    /// While there is a ghost, looking around must not steer it. This is the view to go back to.
    pub(super) parked: Option<View>,
    /// The code of the latest save, which any moment that is gone back to gets.
    today: Rc<Code>,
    /// The moment that was gone back to, before it was given today's `world.saved`.
    with_its_own_saved: Option<Snapshot>,
    /// The errors of loading today's code into that moment. They are logged if play goes on from there.
    untold: Vec<Entry>,
}

impl Timeline {
    pub(super) fn new(simulation: &mut Simulation) -> Self {
        simulation.model.effects.is_unrepeatable = false;
        Self {
            paused: false,
            is_held: false,
            is_editing: false,
            rewinding: false,
            advancing: false,
            revision: 0,
            questions: Vec::new(),
            history: History::new(simulation),
            events: Step::new(),
            has_unkept_run: false,
            has_looked: false,
            undone: Vec::new(),
            parked: None,
            today: simulation.loader.code(&simulation.model).into(),
            with_its_own_saved: None,
            untold: Vec::new(),
        }
    }

    pub fn is_paused(&self) -> bool {
        self.paused || self.is_held || self.is_editing
    }

    /// Whether memory, and not time, is what limits the history.
    pub fn is_short(&self) -> bool {
        self.history.is_short
    }

    /// How many ticks can be undone, and how many have been.
    pub fn span(&self) -> (usize, usize) {
        (self.history.reach() as usize, self.undone.len())
    }

    /// Makes something happen now, and keeps it for replays.
    pub(super) fn apply(
        &mut self,
        simulation: &mut Simulation,
        event: Event,
    ) -> Option<Result<String, ConsoleError>> {
        self.keep_view(simulation);
        let answer = event.apply(simulation);
        self.events.push(event);
        answer
    }

    fn keep_view(&mut self, simulation: &Simulation) {
        if std::mem::take(&mut self.has_looked) {
            self.events
                .push(Event::View(View::of(&simulation.game().camera).into()));
        }
    }

    /// A pause may last for hours, so a reading of the input that nothing has followed is not kept.
    fn drop_last_reading(&mut self) {
        self.events.pop_if(|event| matches!(event, Event::Input(_)));
    }

    /// Turns the devices into actions. This happens while paused too.
    pub(super) fn read_input(&mut self, simulation: &mut Simulation, changes: &[Change]) {
        self.drop_last_reading();
        let mut actions = simulation.game().actions.clone();
        actions.devices.advance(changes);
        let event = Event::Input(actions);
        event.apply(simulation);
        self.events.push(event);
    }

    /// Does what the actions just read ask for: a tick, a tick back, a restart or nothing.
    pub(super) fn step(&mut self, simulation: &mut Simulation) {
        let actions = &simulation.game().actions;
        let scrub = actions.devices.scrub;
        let rewinds = actions.get("rewind").down;
        let restarts = actions.get("restart").pressed;
        let paused = (self.paused ^ actions.get("pause").pressed) || actions.devices.halts;
        let is_moved = restarts || rewinds || scrub != 0;
        let advancing = !is_moved && (!paused || actions.get("step").pressed);
        if advancing {
            // A single step takes the place of one undone tick. Playing on takes the place of them all.
            let kept = if paused { self.undone.len() } else { 0 };
            self.undone.truncate(kept.saturating_sub(1));
            self.play_tick(simulation);
        } else {
            // An input source may be a function, and this reading will not be kept.
            self.has_unkept_run |= simulation
                .model
                .mods
                .all
                .iter()
                .any(|one| one.states.has_run);
            phases::tidy(&mut simulation.model);
            match (restarts, rewinds) {
                (true, _) => self.restart(simulation, None),
                (_, true) => self.go_back(simulation, 1, true),
                _ if scrub < 0 => self.go_back(simulation, scrub.unsigned_abs().into(), false),
                _ if scrub > 0 => self.go_forward(simulation, scrub as usize),
                _ => self.look_around(simulation),
            }
        }
        self.paused = paused && !restarts;
        self.rewinding = rewinds;
        self.advancing = advancing;
        if simulation.take_restart() {
            self.restart(simulation, None);
        }
    }

    fn unpark(&mut self, simulation: &mut Simulation) {
        if let Some(view) = self.parked.take() {
            view.put(&mut simulation.game_mut().camera);
            self.has_looked = true;
        }
    }

    fn look_around(&mut self, simulation: &mut Simulation) {
        let game = simulation.game_mut();
        if !self.undone.is_empty() {
            self.parked.get_or_insert(View::of(&game.camera));
        }
        game.actions.aim(&mut game.camera);
        game.camera.look_around(&game.player, &game.level);
        self.has_looked = true;
    }

    fn play_tick(&mut self, simulation: &mut Simulation) {
        self.unpark(simulation);
        self.keep_view(simulation);
        simulation.game_mut().log.extend(self.untold.drain(..));
        self.with_its_own_saved = None;
        questions::tick(simulation, &mut self.questions);
        let has_hit_limit = std::mem::take(&mut simulation.model.effects.is_unrepeatable);
        let is_repeatable = !std::mem::take(&mut self.has_unkept_run) && !has_hit_limit;
        let was_short = self.history.is_short;
        self.history
            .push(std::mem::take(&mut self.events), is_repeatable, simulation);
        if self.history.is_short && !was_short {
            let kept = self.history.reach() as f64 / TICK_RATE;
            tell(format!(
                "the history has reached its limit of 1 GB, so a rewind goes back only {kept:.1} s"
            ));
        }
        self.revision += 1;
    }

    /// Runs a job that moves through time. What is held down and `world.saved` stay as they are now.
    fn travel(
        &mut self,
        simulation: &mut Simulation,
        job: impl FnOnce(&mut Self, &mut Simulation),
    ) {
        let actions = simulation.game().actions.clone();
        let present = saved::present(&simulation.model);
        job(self, simulation);
        if !present.is_empty() {
            self.with_its_own_saved = Some(simulation.snapshot());
            self.apply(simulation, Event::Saved(present));
        }
        simulation.game_mut().actions = actions;
        self.revision += 1;
    }

    /// `goes_on` says that the tick before is likely to be wanted next.
    pub(super) fn go_back(&mut self, simulation: &mut Simulation, ticks: u64, goes_on: bool) {
        if self.history.reach() == 0 {
            return;
        }
        self.travel(simulation, |timeline, simulation| {
            let undone = timeline.history.go_back(simulation, ticks, goes_on);
            timeline.undone.extend(undone.into_iter().rev());
            timeline.events.clear();
            timeline.untold.clear();
            timeline.parked = None;
            timeline.has_looked = false;
            timeline.has_unkept_run = false;
            if !simulation.loader.has(&simulation.model, &timeline.today) {
                let event = Event::CatchUp(timeline.today.clone());
                timeline.untold =
                    simulation.muted(|simulation| _ = timeline.apply(simulation, event));
                timeline.untold.retain(Entry::is_error);
            }
        });
    }

    /// Plays undone steps again, under today's code.
    pub(super) fn go_forward(&mut self, simulation: &mut Simulation, ticks: usize) {
        if self.undone.is_empty() {
            return;
        }
        self.travel(simulation, |timeline, simulation| {
            // The steps must see the saved data that they saw before, and must not add to today's.
            timeline.drop_last_reading();
            if let Some(snapshot) = timeline.with_its_own_saved.take()
                && timeline
                    .events
                    .pop_if(|event| matches!(event, Event::Saved(_)))
                    .is_some()
            {
                simulation.restore(&snapshot);
            }
            timeline.unpark(simulation);
            let logged = simulation.muted(|simulation| timeline.redo(simulation, ticks));
            simulation
                .game_mut()
                .log
                .extend(logged.into_iter().filter(Entry::is_error));
        });
    }

    fn redo(&mut self, simulation: &mut Simulation, ticks: usize) {
        for _ in 0..ticks {
            let Some(step) = self.undone.pop() else {
                return;
            };
            for event in step.into_iter().filter(|event| !event.is_change_of_code()) {
                self.apply(simulation, event);
            }
            self.play_tick(simulation);
            simulation.game_mut().log.entries.retain(Entry::is_error);
            if simulation.take_restart() {
                self.restart(simulation, None);
            }
        }
    }

    /// Starts the level afresh, with these mods or else the same ones.
    pub(super) fn restart(&mut self, simulation: &mut Simulation, mods: Option<Vec<Resolved>>) {
        simulation.restart(mods);
        *self = Self {
            revision: self.revision + 1,
            is_editing: self.is_editing,
            questions: std::mem::take(&mut self.questions),
            ..Self::new(simulation)
        };
    }

    /// Reloads what has changed, or with `force` everything.
    pub(super) fn reload(&mut self, simulation: &mut Simulation, mods: Vec<Resolved>, force: bool) {
        let looking = self.parked.map(|_| View::of(&simulation.game().camera));
        self.unpark(simulation);
        self.apply(simulation, Event::Reload { mods, force });
        self.today = simulation.loader.code(&simulation.model).into();
        self.untold.clear();
        self.revision += 1;
        if let Some(view) = looking {
            self.parked = Some(View::of(&simulation.game().camera));
            view.put(&mut simulation.game_mut().camera);
            self.has_looked = true;
        }
    }

    pub(super) fn evaluate(
        &mut self,
        simulation: &mut Simulation,
        mod_name: String,
        code: String,
    ) -> Result<String, ConsoleError> {
        self.revision += 1;
        let answer = self.apply(simulation, Event::Console { mod_name, code });
        answer.expect("a line of the console has an answer")
    }
}
