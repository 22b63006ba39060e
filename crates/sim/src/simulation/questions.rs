//! Asking why: telling of each change of an expression's value, with what changed it.
//!
//! A tick in which one has changed is played again from a snapshot, a line at a time.

mod inquiry;

use teacup_luau::check_syntax;

pub use self::inquiry::{Answer, Inquiry};
use super::tick::{Simulation, Snapshot};
use crate::log::Entry;
use crate::script::{Culprit, Subject, why};

/// An expression whose changes are logged.
#[derive(Clone)]
pub struct Question {
    pub subject: Subject,
    /// Its value after the last tick.
    value: Option<String>,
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
    fn change(&mut self, simulation: &mut Simulation) -> Option<[String; 2]> {
        let now = read(&self.subject, simulation);
        let before = self.value.replace(now.clone())?;
        (before != now).then_some([before, now])
    }
}

fn read(subject: &Subject, simulation: &mut Simulation) -> String {
    let Some(mod_id) = simulation.model.mods.named(&subject.mod_name) else {
        return "unknown".into();
    };
    let start = simulation.snapshot();
    let mut value = String::new();
    simulation.muted(|simulation| value = why::value(&mut simulation.model, mod_id, subject));
    simulation.restore(&start);
    value
}

/// Plays the tick after `start` through a mod's lines. Gives what changes the value last, and that value.
fn follow(
    subject: &Subject,
    simulation: &mut Simulation,
    start: &Snapshot,
    mod_id: usize,
) -> Option<(Culprit, String)> {
    simulation.muted(|simulation| {
        why::watch(&mut simulation.model, mod_id, subject);
        simulation.tick();
    });
    let watch = simulation.model.watch.take();
    simulation.restore(start);
    watch.map(|watch| {
        (
            watch.culprit.unwrap_or(Culprit::Host(why::HOST)),
            watch.value,
        )
    })
}

/// What changes the value last in the next tick. The simulation is left as it was.
fn find_culprit(subject: &Subject, simulation: &mut Simulation) -> Culprit {
    let Some(mod_id) = simulation.model.mods.named(&subject.mod_name) else {
        return Culprit::Host(why::HOST);
    };
    let start = simulation.snapshot();
    match follow(subject, simulation, &start, mod_id) {
        None => Culprit::Host("a change of level"),
        // That mod's lines can be followed too, if the expression means the same among its globals.
        Some((Culprit::Mod(other), value)) => match follow(subject, simulation, &start, other) {
            Some((line @ Culprit::Line(..), seen)) if seen == value => line,
            _ => Culprit::Mod(other),
        },
        Some((culprit, _)) => culprit,
    }
}

/// Such as "game/hurt.lua:3: state.hp went from 3 to 2".
fn sentence(
    subject: &Subject,
    simulation: &Simulation,
    culprit: &Culprit,
    [before, now]: &[String; 2],
) -> String {
    let culprit = match *culprit {
        Culprit::Line(ref line, _) => line.to_string(),
        Culprit::Mod(mod_id) => format!("a function of {}", simulation.model.mods[mod_id].name),
        Culprit::Host(step) => step.into(),
    };
    format!("{culprit}: {} went from {before} to {now}", subject.name)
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
            let culprit = find_culprit(&question.subject, simulation);
            texts.push(sentence(&question.subject, simulation, &culprit, &change));
            simulation.restore(&end);
        }
    }
    let changes = texts.into_iter().map(|text| Entry::Change { text });
    simulation.game_mut().log.extend(changes);
}
