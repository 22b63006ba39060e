//! Looking back through the history for the last change of a value.
//!
//! A value may change and change back, so every tick is read. That takes a while in a large level, so it is
//! done a stretch at a time, the newest first, and the game is as it was between them.

use teacup_world::tick::TICK_RATE;

use super::{find_culprit, read, sentence};
use crate::script::{Culprit, Seen, Subject, why};
use crate::simulation::event::Event;
use crate::simulation::{Playthrough, Simulation, Timeline};

const MOST_CALLERS: usize = 3;

pub struct Inquiry {
    pub subject: Subject,
    /// Whether a change in the present tick is passed over, because it has been told already.
    is_for_earlier: bool,
    /// The timeline's revision that is being searched, and the last tick that is still to be read.
    progress: Option<(u64, u64)>,
}

pub struct Answer {
    /// What changed it, then the lines that called that, and its source.
    pub text: String,
    /// How far back the end of the tick of that change is. None if there was no change.
    pub ticks_back: Option<u64>,
}

impl Inquiry {
    pub fn new(subject: Subject, is_for_earlier: bool) -> Self {
        Self {
            subject,
            is_for_earlier,
            progress: None,
        }
    }

    /// Searches a little further, and gives the answer once it has one. If time has moved, it begins again.
    pub fn advance(&mut self, playthrough: &mut Playthrough) -> Option<Answer> {
        playthrough.drop_draft();
        let Playthrough {
            simulation,
            timeline,
            ..
        } = playthrough;
        let present = simulation.snapshot();
        let mut answer = None;
        simulation.muted(|simulation| answer = self.search(simulation, timeline));
        simulation.restore(&present);
        answer
    }

    fn search(&mut self, simulation: &mut Simulation, timeline: &Timeline) -> Option<Answer> {
        let history = &timeline.history;
        let now = history.now();
        let end = match self.progress {
            Some((revision, end)) if revision == timeline.revision => end,
            _ if self.is_for_earlier => now.saturating_sub(1),
            _ => {
                // The console, or a save, may have changed it since the last tick.
                history.visit(simulation, now, now, |_| {});
                if let Some(text) = self.explain(simulation, &timeline.events, None) {
                    return Some(Answer {
                        text,
                        ticks_back: Some(0),
                    });
                }
                now
            }
        };
        let earliest = now - history.reach();
        let end = end.max(earliest);
        let start = history.stretch_before(end).max(earliest);
        let mut values = Vec::new();
        history.visit(simulation, start, end, |simulation| {
            values.push(read(&self.subject, simulation))
        });
        if let Some(before) = values.windows(2).rposition(|pair| pair[0] != pair[1]) {
            let tick = start + before as u64 + 1;
            self.progress = Some((timeline.revision, tick - 1));
            history.visit(simulation, tick - 1, tick - 1, |_| {});
            let text =
                self.explain(simulation, history.step_to(tick), Some(&values[before + 1]))?;
            return Some(Answer {
                text,
                ticks_back: Some(now - tick),
            });
        }
        self.progress = Some((timeline.revision, start));
        (start == earliest).then(|| Answer {
            text: format!(
                "{} was {} from as far back as a rewind goes, {:.1} s ago",
                self.subject.name,
                values[0].shown,
                history.reach() as f64 / TICK_RATE
            ),
            ticks_back: None,
        })
    }

    /// Tells of the last change in a step, which the simulation is at the start of. With `at_end`, the events
    /// are followed by a tick that leaves that value.
    fn explain(
        &self,
        simulation: &mut Simulation,
        events: &[Event],
        at_end: Option<&Seen>,
    ) -> Option<String> {
        let mut value = read(&self.subject, simulation);
        let mut last = None;
        for event in events {
            event.apply(simulation);
            let before = std::mem::replace(&mut value, read(&self.subject, simulation));
            if before != value {
                last = Some((Culprit::Host(name_of(event)), [before, value.clone()]));
            }
        }
        if let Some(at_end) = at_end.filter(|at_end| **at_end != value) {
            last = Some((
                find_culprit(&self.subject, simulation, at_end),
                [value, at_end.clone()],
            ));
        }
        let (culprit, change) = last?;
        let mut lines = vec![sentence(&self.subject, simulation, &culprit, &change)];
        if let Culprit::Line(line, callers) = &culprit {
            let callers = callers.iter().take(MOST_CALLERS);
            lines.extend(callers.map(|caller| format!("  called from {caller}")));
            lines.extend(why::excerpt(&simulation.model, line));
        }
        Some(lines.join("\n"))
    }
}

fn name_of(event: &Event) -> &'static str {
    match event {
        Event::Input(_) | Event::View(_) => "the player's input",
        Event::Reload { .. } | Event::CatchUp(_) => "a save",
        Event::Saved(_) => "a rewind, which leaves world.saved as it is",
        Event::Test(_) => "the start of the test",
        Event::Console { .. } => "the console",
    }
}
