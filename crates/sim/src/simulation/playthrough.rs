//! A simulation being played: its input, its timeline, and the mods' files that it follows.

use bevy_platform::time::Instant;

use glam::DVec3;

use super::commands::Command;
use super::ghost::Ghost;
use super::saving::Saving;
use super::tick::{Simulation, Snapshot};
use super::timeline::Timeline;
use super::viewer::Viewer;
use crate::game::Game;
use crate::input::actions::Actions;
use crate::input::devices::Change;
use crate::input::recording::{Cue, Ending, Playback, Recorder};
use crate::log::Entry;
use crate::script::{self, Scripts};
use teacup_mods::{Origin, Request, Resolved, Watcher};
use teacup_text::tell;
use teacup_world::level::{Id, Pose};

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

pub struct Playthrough {
    pub(super) simulation: Simulation,
    pub(super) timeline: Timeline,
    ghost: Option<Ghost>,
    /// The real moment, while the simulation shows a draft of an edit.
    pub(super) before_draft: Option<Snapshot>,
    /// The trace's `tick`, which counts on through pause, rewind and restart.
    steps: u64,
    respawns: u64,
    pub playback: Playback,
    pub(super) viewer: Viewer,
    /// What has been asked for since the last step, which is recorded with the next.
    pub(super) unrecorded: Vec<Cue>,
    /// Where the input file says that it ended, if that was in the last step.
    expected: Option<Ending>,
    saving: Saving,
    pub recorder: Option<Recorder>,
    pub(super) request: Request,
    /// Mods that were switched off, which the menu still offers wherever they are.
    pub(super) played: Vec<Origin>,
    pub(super) watch: Watch,
    pub(super) watcher: Option<Watcher>,
}

impl Playthrough {
    /// Loads the mods, and stops at tick 0.
    pub fn new(request: Request, watch: Watch) -> Self {
        let mods = request.resolve();
        let watcher = start_watching(watch, &request, &mods);
        if watcher.is_some() {
            tell_what_is_watched(&request, &mods);
        }
        let mut simulation = Simulation::new(mods, request.level.as_deref());
        let mut playthrough = Self {
            timeline: Timeline::new(&mut simulation),
            simulation,
            respawns: 0,
            viewer: Viewer::default(),
            unrecorded: Vec::new(),
            expected: None,
            saving: Saving::default(),
            ghost: None,
            before_draft: None,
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

    /// Hands `world.saved` to the store now. A step does that only now and then if there is much of it,
    /// so this must be called when the steps stop.
    pub fn store_saved_data(&mut self) {
        self.drop_draft();
        self.saving.store(&mut self.simulation, &self.request.store);
    }

    /// Takes a sixtieth of a second: reloads what was saved, reads the input, and moves the timeline.
    /// While an input file or a test plays, `changes` work only the tools.
    pub fn step(&mut self, mut changes: Vec<Change>) {
        self.drop_draft();
        self.follow_saves();
        self.expected = None;
        let is_at_test = self
            .viewer
            .stays_at_test(&mut self.timeline, &self.simulation);
        if self.playback.is_over() && !is_at_test {
            self.viewer = Viewer::default();
            self.timeline.is_held = false;
        } else if self
            .viewer
            .step(&changes, &mut self.timeline, &mut self.simulation)
        {
            changes = self.take_cues();
        } else {
            return;
        }

        self.steps += 1;
        self.record(&changes);
        let logged = self.game().log.entries.len();
        self.timeline.read_input(&mut self.simulation, &changes);
        if self.game().actions.get("reload").pressed {
            self.obey(Command::Reload { force: true });
        }
        self.timeline.step(&mut self.simulation);
        self.saving
            .after_step(&mut self.simulation, &self.request.store);

        let entries = self.game().log.entries.iter().skip(logged);
        self.respawns += entries
            .filter(|entry| matches!(entry, Entry::Respawn))
            .count() as u64;
        if let Some(recorder) = &self.recorder {
            recorder.note_ending(self.steps, self.ending());
        }
    }

    pub(super) fn follow_saves(&mut self) {
        if let Some(mods) = self.watcher.as_ref().and_then(Watcher::latest) {
            self.timeline.reload(&mut self.simulation, mods, false);
        }
    }

    /// Does what the input file asks for before the next step, and gives that step's changes.
    fn take_cues(&mut self) -> Vec<Change> {
        let mut changes = Vec::new();
        for cue in self.playback.take_until(self.steps + 1) {
            match cue {
                Cue::Change(change) => changes.push(change),
                Cue::Order(order) => self.follow(order),
                Cue::Ending(ending) => self.expected = Some(ending),
            }
        }
        changes
    }

    fn record(&mut self, changes: &[Change]) {
        let mut cues = std::mem::take(&mut self.unrecorded);
        if let Some(recorder) = &self.recorder {
            if self.steps == 1 && self.had_error() {
                recorder.note_failed_level();
            }
            cues.extend(changes.iter().cloned().map(Cue::Change));
            recorder.write(self.steps, &cues);
        }
    }

    /// Where the player is, and how often it has respawned.
    pub fn ending(&self) -> Ending {
        Ending {
            position: self.game().player.position().to_array(),
            respawns: self.respawns,
        }
    }

    /// What the input file says of that, if the last step was the one that it ended on.
    pub fn expected_ending(&self) -> Option<Ending> {
        self.expected
    }

    /// The actions of whoever is watching a replay. They are at rest when none plays.
    pub fn viewer_actions(&self) -> &Actions {
        &self.viewer.actions
    }

    /// Where platforms' pose functions will have them, every `stride` ticks, `count` times.
    pub fn preview(&mut self, ids: &[Id], stride: u64, count: usize) -> Vec<Vec<DVec3>> {
        let paths = script::poses_ahead(&mut self.simulation.model, ids, stride, count);
        let positions = |path: &Vec<Pose>| path.iter().map(|pose| pose.position).collect();
        paths.iter().map(positions).collect()
    }

    /// Brings the ghost up to date. Past `deadline` its path is cut short.
    pub fn refresh_ghost(&mut self, deadline: Option<Instant>) {
        let timeline = &self.timeline;
        if timeline.is_paused() && !timeline.undone.is_empty() && self.ghost().is_none() {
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
        let ghost = self.ghost.as_ref().filter(|_| self.timeline.is_paused());
        ghost.filter(is_true)
    }

    /// What has happened since this was last asked.
    pub fn take_log(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.simulation.game_mut().log.entries)
    }

    pub fn had_error(&self) -> bool {
        self.game().log.had_error
    }

    pub fn game(&self) -> &Game {
        self.simulation.game()
    }

    pub fn scripts(&self) -> Scripts<'_> {
        self.simulation.scripts()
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

pub(super) fn start_watching(
    watch: Watch,
    request: &Request,
    loaded: &[Resolved],
) -> Option<Watcher> {
    (watch != Watch::Never).then(|| Watcher::start(request.clone(), loaded, watch == Watch::Polled))
}

pub(super) fn tell_what_is_watched(request: &Request, mods: &[Resolved]) {
    for one in mods {
        match &one.origin {
            Origin::Disk(path) => tell(format!("watching {}", path.display())),
            Origin::BuiltIn(name) if request.mods.contains(&one.origin) => tell(format!(
                "{name} is built in; for a copy that you can edit: teacup new my_{name} --from {name}"
            )),
            _ => {}
        }
    }
}
