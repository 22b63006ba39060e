//! What is asked, and the input files that answer it.

use std::sync::Arc;

use glam::DVec2;

use super::goal::Objective;
use super::pad::{Pad, Wiring};
use super::path::PathStep;
use super::script_text::scripts_contain;
use teacup_mods::{BASE, Request};
use teacup_sim::input::control::{Axis, Button};
use teacup_sim::input::devices::Change;
use teacup_sim::input::recording::{Cue, Ending, Playback, format_line, header};
use teacup_sim::log::Entry;
use teacup_sim::simulation::{Playthrough, Watch};

pub struct Problem {
    pub request: Request,
    pub goal: Objective,
    /// The actions to use beside `move` and `jump`.
    pub actions: Vec<String>,
    /// The input to go on from. Every answer begins with it.
    pub opening: InputFile,
}

/// The text of an input file, and the ticks that it is to be played for.
#[derive(Clone, Debug, Default)]
pub struct InputFile {
    pub text: String,
    pub ticks: u64,
}

/// How a fresh run of an input file ended.
#[derive(Debug, PartialEq)]
pub(super) enum Replay {
    Goal { tick: u64, ending: Ending },
    Error { tick: u64, report: String },
    Neither,
}

impl InputFile {
    /// A file that states the settings and saved data to begin with, if the mods have any use for them.
    pub fn beginning(request: &Request) -> Self {
        let beginning = request.beginning();
        let has_settings = beginning.settings.keys().any(|name| name != BASE);
        let mut file = Self::default();
        if has_settings
            || request.level.is_some()
            || scripts_contain(&request.resolve(), None, "saved")
        {
            file.text = header(&beginning);
        }
        file
    }

    pub fn push(&mut self, tick: u64, cues: impl IntoIterator<Item = impl Into<Cue>>) {
        let lines = cues.into_iter().map(|cue| format_line(tick, &cue.into()));
        self.text.extend(lines);
    }

    /// The file with the line that says how it ends.
    pub(super) fn finished(mut self, ending: Ending) -> Self {
        self.push(self.ticks + 1, [Cue::Ending(ending)]);
        self
    }

    /// This input and then a step's, with everything let go in the tick after its last.
    pub(super) fn followed_by(&self, step: &Arc<PathStep>, wiring: &Wiring) -> Self {
        let mut file = self.clone();
        let mut held = Pad::default();
        for step in step.path() {
            for pad in step.outcome.inputs.pads() {
                file.ticks += 1;
                file.push(file.ticks, wiring.changes(held, pad));
                held = pad;
            }
        }
        file.push(file.ticks + 1, wiring.release(held));
        file
    }

    /// Loads the mods afresh, with this as their input. Each run has a store of its own, in memory,
    /// so that what one saves reaches neither another nor the player.
    fn load(&self, request: &Request) -> Playthrough {
        let mut own = request.clone();
        own.store = request.store.replaying(&request.beginning());
        let mut playthrough = Playthrough::new(own, Watch::Never);
        playthrough.playback = Playback::parse("the answer", self.text.as_bytes())
            .expect("the opening has been parsed before, and the rest is the search's own");
        playthrough
    }
}

impl Problem {
    /// Plays the opening, and lets go of whatever it leaves held. Gives the game and that input,
    /// or else the input and the error that it met.
    pub(super) fn begin(&self) -> Result<(Playthrough, InputFile), (InputFile, String)> {
        let mut playthrough = self.opening.load(&self.request);
        let mut opening = self.opening.clone();
        let mut has_let_go = false;
        loop {
            if let Some(report) = first_error(&playthrough.take_log()) {
                opening.ticks = playthrough.steps();
                return Err((opening, report));
            }
            let mut changes = Vec::new();
            if playthrough.steps() >= opening.ticks {
                changes = releases(&playthrough);
                if changes.is_empty() || std::mem::replace(&mut has_let_go, true) {
                    return Ok((playthrough, opening));
                }
                opening.ticks += 1;
                opening.push(opening.ticks, changes.clone());
            }
            playthrough.step(changes);
        }
    }

    /// Plays a file as `teacup sim` would. Only what comes after the opening's ticks is judged.
    pub(super) fn replay(&self, file: &InputFile, opening_ticks: u64) -> Replay {
        let mut playthrough = file.load(&self.request);
        let mut platform = None;
        let mut goal_tick = None;
        for tick in 1..=file.ticks {
            // A goal that restarts the level is gone by the end of its tick, so it is looked up before.
            let level = &playthrough.game().level;
            if tick > opening_ticks && !platform.is_some_and(|id| self.goal.is_platform(level, id))
            {
                platform = self.goal.platform(level);
            }
            playthrough.step(Vec::new());
            let log = playthrough.take_log();
            if let Some(report) = first_error(&log) {
                return Replay::Error { tick, report };
            }
            if tick <= opening_ticks || goal_tick.is_some() {
                continue;
            }
            goal_tick = (self.goal.is_met(playthrough.game(), &log, platform)).then_some(tick);
            if goal_tick.is_none() && log.contains(&Entry::Respawn) {
                return Replay::Neither;
            }
        }
        // The last lines let go in the tick after, and that is where the file ends.
        playthrough.step(Vec::new());
        let ending = playthrough.ending();
        goal_tick.map_or(Replay::Neither, |tick| Replay::Goal { tick, ending })
    }
}

pub(super) fn first_error(log: &[Entry]) -> Option<String> {
    let error = log
        .iter()
        .find(|entry| matches!(entry, Entry::Error { .. }));
    error.and_then(Entry::describe)
}

fn releases(playthrough: &Playthrough) -> Vec<Change> {
    let devices = &playthrough.game().actions.devices;
    let buttons = Button::all()
        .filter(|&button| devices.value(button) != 0.0)
        .map(|button| Change::Button(button, 0.0));
    let sticks = [Axis::LeftStick, Axis::RightStick]
        .into_iter()
        .filter(|&stick| devices.axis(stick) != DVec2::ZERO)
        .map(|stick| Change::Axis(stick, DVec2::ZERO));
    buttons.chain(sticks).collect()
}
