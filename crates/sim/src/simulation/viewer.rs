//! The tools of someone who is watching a replay or a test. They move through what it has played, and never steer it.

use super::history::History;
use super::tick::Simulation;
use super::timeline::Timeline;
use crate::input::actions::Actions;
use crate::input::devices::Change;

#[derive(Default)]
pub(super) struct Viewer {
    /// What the real devices come to.
    pub actions: Actions,
    pub is_paused: bool,
    pub is_at_test: bool,
    /// How many ticks it has gone back from where the replay has got to.
    behind: usize,
}

impl Viewer {
    /// Whether a test is still being watched. Once play goes on from its end the player takes over, and
    /// cannot go back into it, where it would steer again.
    pub fn stays_at_test(&mut self, timeline: &mut Timeline, simulation: &Simulation) -> bool {
        let is_over = simulation.model.test.is_none() && !self.is_paused && self.behind == 0;
        if self.is_at_test && is_over {
            self.is_at_test = false;
            timeline.history = History::new(simulation);
            timeline.events.clear();
        }
        self.is_at_test
    }

    /// Does what the devices ask for. Says whether the replay is to take its next step.
    pub fn step(
        &mut self,
        changes: &[Change],
        timeline: &mut Timeline,
        simulation: &mut Simulation,
    ) -> bool {
        self.actions.devices.advance(changes);
        if !changes.is_empty() || !self.actions.is_at_rest() {
            let bindings = simulation.scripts().bindings();
            let declared = bindings.iter().map(|(action, sources)| (action, sources));
            let chosen = self.actions.devices.preferences.chosen_buttons(declared);
            for (action, sources) in &bindings {
                self.actions.update(action, sources, &[], &chosen);
            }
        }
        let scrub = self.actions.devices.scrub;
        let rewinds = self.actions.get("rewind").down;
        self.is_paused ^= self.actions.get("pause").pressed;
        self.is_paused |= self.actions.devices.halts;
        let goes_on =
            !rewinds && scrub == 0 && (!self.is_paused || self.actions.get("step").pressed);
        timeline.is_held = self.is_paused;
        if goes_on && self.behind == 0 {
            return true;
        }

        let (_, undone) = timeline.span();
        if rewinds {
            timeline.go_back(simulation, 1, true);
        } else if scrub < 0 {
            timeline.go_back(simulation, scrub.unsigned_abs().into(), false);
        } else if scrub > 0 || goes_on {
            timeline.go_forward(simulation, self.behind.min(scrub.max(1) as usize));
        }
        self.behind = (self.behind + timeline.span().1).saturating_sub(undone);
        timeline.rewinding = rewinds;
        timeline.advancing = goes_on;
        false
    }
}
