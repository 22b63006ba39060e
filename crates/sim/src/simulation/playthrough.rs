//! A simulation being played: its input, its timeline, and the mods' files that it follows.

use std::cell::Ref;
use std::time::Instant;

use glam::DVec3;

use super::ghost::Ghost;
use super::tick::Simulation;
use super::timeline::Timeline;
use crate::game::Game;
use crate::input::devices::Change;
use crate::input::recording::{Playback, Recorder};
use crate::log::Entry;
use crate::script::Scripts;
use teacup_mods::{Origin, Request, Resolved, Watcher};
use teacup_text::tell;
use teacup_world::level::Id;

/// How saves are noticed.
#[derive(Clone, Copy, PartialEq)]
pub enum Watch {
    Never,
    Notified,
    Polled,
}

impl Watch {
    pub fn new(poll: bool) -> Self {
        if poll { Self::Polled } else { Self::Notified }
    }
}

/// What a player can ask for that is not input.
pub enum Command {
    Restart,
    /// Starts a level made of these mods.
    Play(Vec<Origin>),
    /// Changes the set of mods, and plays on.
    Switch(Vec<Origin>),
    /// Reads the files now, and reloads what has changed, or with `force` everything.
    Reload {
        force: bool,
    },
}

pub struct Playthrough {
    simulation: Simulation,
    timeline: Timeline,
    ghost: Option<Ghost>,
    /// The trace's `tick`, which counts on through pause, rewind and restart.
    steps: u64,
    pub playback: Playback,
    pub recorder: Option<Recorder>,
    request: Request,
    /// Mods that were switched off, which the menu still offers wherever they are.
    played: Vec<Origin>,
    watch: Watch,
    watcher: Option<Watcher>,
}

impl Playthrough {
    /// Loads the mods, and stops at tick 0.
    pub fn new(request: Request, watch: Watch) -> Self {
        let mods = request.resolve();
        let watcher = start_watching(watch, &request, &mods);
        if watcher.is_some() {
            tell_what_is_watched(&request, &mods);
        }
        let playthrough = Self {
            simulation: Simulation::new(mods),
            timeline: Timeline::default(),
            ghost: None,
            steps: 0,
            playback: Playback::default(),
            recorder: None,
            request,
            played: Vec::new(),
            watch,
            watcher,
        };
        playthrough.store_saved_data();
        playthrough
    }

    /// This is the one way from a simulation to the store, so what a ghost or a search does stays out.
    fn store_saved_data(&self) {
        for (name, data) in self.simulation.scripts.take_saved() {
            self.request.store.set_saved(&name, data);
        }
    }

    /// Takes a sixtieth of a second: reloads what was saved, reads the input, and moves the timeline.
    pub fn step(&mut self, mut changes: Vec<Change>) {
        self.simulation.scripts.free_retired();
        if let Some(mods) = self.watcher.as_ref().and_then(Watcher::latest) {
            self.timeline.reload(&mut self.simulation, mods, false);
        }

        self.steps += 1;
        // A nudge of the mouse would spoil a replay, so devices wait until it is over.
        if !self.playback.is_over() {
            changes = self.playback.take_until(self.steps);
        }
        if let Some(recorder) = &self.recorder {
            if self.steps == 1 && self.had_error() {
                recorder.note_failed_level();
            }
            recorder.write(self.steps, &changes);
        }
        let mut devices = self.game().actions.devices.clone();
        devices.advance(&changes);
        self.simulation.read_input(devices);

        if self.game().actions.get("reload").pressed {
            self.obey(Command::Reload { force: true });
        }
        self.timeline.step(&mut self.simulation);
        self.store_saved_data();
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Restart => self.timeline.restart(&mut self.simulation, None),
            Command::Play(origins) => {
                let mods = self.switch_to(origins);
                if self.watcher.is_some() {
                    tell_what_is_watched(&self.request, &mods);
                }
                self.timeline.restart(&mut self.simulation, Some(mods));
            }
            Command::Switch(origins) => {
                let mods = self.switch_to(origins);
                self.timeline.reload(&mut self.simulation, mods, false);
            }
            Command::Reload { force } => {
                let mods = self.request.resolve();
                self.timeline.reload(&mut self.simulation, mods, force);
            }
        }
        self.store_saved_data();
    }

    fn switch_to(&mut self, origins: Vec<Origin>) -> Vec<Resolved> {
        let before = std::mem::replace(&mut self.request.mods, origins);
        self.played.retain(|origin| !before.contains(origin));
        self.played.extend(before);
        let mods = self.request.resolve();
        self.watcher = start_watching(self.watch, &self.request, &mods);
        mods
    }

    /// Runs a line of the console among a mod's globals, and shows what it gives.
    pub fn evaluate(&mut self, mod_name: &str, code: &str) -> Result<String, String> {
        self.timeline.revision += 1;
        self.simulation.scripts.evaluate(mod_name, code)
    }

    /// Where platforms' pose functions will have them, every `stride` ticks, `count` times.
    pub fn preview(&mut self, ids: &[Id], stride: u64, count: usize) -> Vec<Vec<DVec3>> {
        self.simulation.scripts.preview(ids, stride, count)
    }

    /// Brings the ghost up to date. Past `deadline` its path is cut short.
    pub fn refresh_ghost(&mut self, deadline: Option<Instant>) {
        let timeline = &self.timeline;
        if timeline.paused && !timeline.undone.is_empty() && self.ghost().is_none() {
            self.ghost = Some(Ghost::play(&mut self.simulation, timeline, deadline));
        }
    }

    /// Makes the next refresh play the ghost again.
    pub fn forget_ghost(&mut self) {
        self.ghost = None;
    }

    /// The ghost as last refreshed, while it is still true. There is one only while paused after a rewind.
    pub fn ghost(&self) -> Option<&Ghost> {
        let is_true = |ghost: &&Ghost| ghost.revision == self.timeline.revision;
        let ghost = self.ghost.as_ref().filter(|_| self.timeline.paused);
        ghost.filter(is_true)
    }

    /// What has happened since this was last asked.
    pub fn take_log(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.simulation.game_mut().log.entries)
    }

    pub fn had_error(&self) -> bool {
        self.game().log.had_error
    }

    pub fn game(&self) -> Ref<'_, Game> {
        self.simulation.game()
    }

    pub fn scripts(&self) -> &Scripts {
        &self.simulation.scripts
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// How many bodies Rapier holds.
    pub fn rigid_bodies(&self) -> usize {
        self.simulation.physics.body_count()
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn played(&self) -> &[Origin] {
        &self.played
    }

    /// The game alone, to be played on with no timeline.
    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    #[cfg(test)]
    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// With `base` alone.
    pub fn empty() -> Self {
        let request = Request::new(teacup_mods::SearchPath::default(), &[]).unwrap();
        Self::new(request, Watch::Never)
    }
}

fn start_watching(watch: Watch, request: &Request, loaded: &[Resolved]) -> Option<Watcher> {
    (watch != Watch::Never).then(|| Watcher::start(request.clone(), loaded, watch == Watch::Polled))
}

fn tell_what_is_watched(request: &Request, mods: &[Resolved]) {
    for one in mods {
        match &one.origin {
            Origin::Disk(path) => tell(format!("watching {}", path.display())),
            Origin::BuiltIn(name) if request.mods.contains(&one.origin) => tell(format!(
                "{name} is built in; for a copy that you can edit: teacup new my_{name} --from {name}"
            )),
            Origin::BuiltIn(_) => {}
        }
    }
}
