//! Playing a test of `base:test`. While one runs, real devices work only the tools.

use teacup_mods::Request;

use super::event::Event;
use super::playthrough::Playthrough;
use super::viewer::Viewer;
use crate::input::actions::Actions;
use crate::input::recording::Playback;
use crate::log::{Entry, Log};
use crate::script::{TestNews, TestRun, saved, testing};

impl Playthrough {
    /// Runs a file of tests, unless a mod has just failed to load. What comes of it is in the log.
    pub fn begin_test(&mut self, run: TestRun) {
        if self.game().log.entries.iter().any(Entry::is_error) {
            return;
        }
        self.drop_draft();
        self.viewer.is_at_test = true;
        self.timeline.apply(&mut self.simulation, Event::Test(run));
    }

    pub fn is_under_test(&self) -> bool {
        self.simulation.model.test.is_some()
    }

    /// Takes what the test has told out of the log, and starts any input file that it has asked for. Says
    /// whether it has passed.
    pub fn attend_to_test(&mut self) -> bool {
        let steps = self.steps();
        let entries = &mut self.simulation.model.game.log.entries;
        let mut has_passed = false;
        for entry in entries.extract_if(.., |entry| matches!(entry, Entry::Test(_))) {
            match entry {
                Entry::Test(TestNews::Replay(playback)) => self.playback = playback.delayed(steps),
                Entry::Test(TestNews::Passed) => has_passed = true,
                _ => {}
            }
        }
        has_passed
    }

    /// Pauses a test that is being watched, before its next tick.
    pub fn hold_test(&mut self) {
        self.viewer.is_at_test = true;
        self.viewer.is_paused = true;
    }

    /// Makes this a fresh run of a request, with nothing saved, logged or held down. Saves are still noticed.
    pub fn start_over(&mut self, request: Request) {
        self.store_saved_data();
        let model = &mut self.simulation.model;
        testing::end(model);
        saved::forget(model);
        model.game.actions = Actions::default();
        model.game.log = Log::default();
        self.playback = Playback::default();
        self.viewer = Viewer::default();
        self.simulation.choose_level(request.level.as_deref());
        self.timeline
            .restart(&mut self.simulation, Some(request.resolve()));
        self.request = request;
    }

    /// A number that changes with each save of a mod, whether that loads or not. A draft is no save.
    pub fn version_of_files(&self) -> u64 {
        let real = self.before_draft.as_ref().map(|before| &before.loader);
        real.unwrap_or(&self.simulation.loader).version()
    }
}
