//! Asking why: telling of each change of an expression's value, with what changed it.
//!
//! A tick in which one has changed is played again from a snapshot, a line at a time.

mod inquiry;

use teacup_luau::check_syntax;

pub use self::inquiry::{Answer, Inquiry};
use super::tick::Simulation;
use crate::log::Entry;
use crate::script::{Culprit, Seen, Subject, why};

/// An expression whose changes are logged.
#[derive(Clone)]
pub struct Question {
    pub subject: Subject,
    /// Its value after the last tick.
    value: Option<Seen>,
}

#[derive(Debug, thiserror::Error)]
#[error("{} is no Lua expression: {cause}", teacup_text::quoted(expression))]
pub struct BadQuestion {
    expression: String,
    cause: String,
}

impl Question {
    pub fn new(mod_name: &str, expression: &str) -> Result<Self, BadQuestion> {
        let expression = expression.to_owned();
        if let Err(error) = check_syntax("why", format!("return {expression}").as_bytes()) {
            let cause = error.cause;
            return Err(BadQuestion { expression, cause });
        }
        let subject = Subject {
            name: expression.clone(),
            mod_name: mod_name.into(),
            expression,
            thing: None,
        };
        Ok(Self {
            subject,
            value: None,
        })
    }

    /// Reads it again, and gives the old value and the new if they differ.
    fn change(&mut self, simulation: &mut Simulation) -> Option<[Seen; 2]> {
        let now = read(&self.subject, simulation);
        let before = self.value.replace(now.clone())?;
        (before != now).then_some([before, now])
    }
}

fn read(subject: &Subject, simulation: &mut Simulation) -> Seen {
    let start = simulation.snapshot();
    let mut seen = None;
    if let Some(mod_id) = simulation.model.mods.named(&subject.mod_name) {
        simulation.muted(|simulation| seen = why::value(&mut simulation.model, mod_id, subject));
    }
    simulation.restore(&start);
    seen.unwrap_or_else(|| Seen {
        shown: "unknown".into(),
        ..Seen::default()
    })
}

/// Plays the next tick through one mod's lines, and puts the simulation back. It gives nothing unless that
/// mod sees the value come to `at_end`, since it may mean something else there, or run out of time.
fn follow(
    subject: &Subject,
    simulation: &mut Simulation,
    mod_id: usize,
    at_end: &Seen,
) -> Option<Culprit> {
    let start = simulation.snapshot();
    simulation.muted(|simulation| {
        why::watch(&mut simulation.model, mod_id, subject);
        simulation.tick();
    });
    let watch = simulation.model.watch.take();
    simulation.restore(&start);
    match watch {
        Some(watch) => watch.culprit.filter(|_| watch.digest == at_end.digest),
        None => Some(Culprit::Host("a change of level")),
    }
}

/// What changes the value last in the next tick, at whose end it is `at_end`.
fn find_culprit(subject: &Subject, simulation: &mut Simulation, at_end: &Seen) -> Culprit {
    let asked = simulation.model.mods.named(&subject.mod_name);
    match asked.and_then(|mod_id| follow(subject, simulation, mod_id, at_end)) {
        Some(Culprit::Mod(other)) => match follow(subject, simulation, other, at_end) {
            Some(line @ Culprit::Line(..)) => line,
            _ => Culprit::Mod(other),
        },
        Some(culprit) => culprit,
        None => Culprit::Host("a tick that could not be followed line by line"),
    }
}

/// Such as "game/hurt.lua:3: state.hp went from 3 to 2".
fn sentence(
    subject: &Subject,
    simulation: &Simulation,
    culprit: &Culprit,
    [before, now]: &[Seen; 2],
) -> String {
    let culprit = match *culprit {
        Culprit::Line(ref line, _) => line.to_string(),
        Culprit::Mod(mod_id) => format!("a function of {}", simulation.model.mods[mod_id].name),
        Culprit::Host(step) => step.into(),
    };
    let name = &subject.name;
    let shown = Some((&before.shown, &now.shown)).filter(|(before, now)| before != now);
    match shown.or(before.exact.as_ref().zip(now.exact.as_ref())) {
        Some((before, now)) => format!("{culprit}: {name} went from {before} to {now}"),
        None => format!("{culprit}: {name} changed, by less than `print` shows"),
    }
}

/// Plays one tick, and logs each change since the tick before.
pub(super) fn tick(simulation: &mut Simulation, questions: &mut [Question]) {
    if questions.is_empty() {
        return simulation.tick();
    }
    let mut texts = Vec::new();
    for question in questions.iter_mut() {
        if let Some(change) = question.change(simulation) {
            let culprit = Culprit::Host("between ticks, by a save, a restart, a rewind or input");
            texts.push(sentence(&question.subject, simulation, &culprit, &change));
        }
    }
    let start = simulation.snapshot();
    simulation.tick();
    let end = simulation.snapshot();
    for question in questions {
        if let Some(change) = question.change(simulation) {
            simulation.restore(&start);
            let culprit = find_culprit(&question.subject, simulation, &change[1]);
            texts.push(sentence(&question.subject, simulation, &culprit, &change));
            simulation.restore(&end);
        }
    }
    let changes = texts.into_iter().map(|text| Entry::Change { text });
    simulation.game_mut().log.extend(changes);
}
