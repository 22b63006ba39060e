//! Asking why: telling of each change of an expression's value, with what changed it.
//!
//! A tick in which one has changed is played again from a snapshot, a line at a time.

use teacup_luau::check_syntax;

use super::tick::Simulation;
use crate::log::Entry;
use crate::script::why;

/// An expression, to be read among a mod's globals.
#[derive(Clone)]
pub struct Question {
    mod_name: String,
    expression: String,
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
        match check_syntax("why", format!("return {expression}").as_bytes()) {
            Ok(()) => Ok(Self {
                mod_name: mod_name.into(),
                expression,
                value: None,
            }),
            Err(error) => Err(BadQuestion {
                expression,
                cause: error.cause,
            }),
        }
    }

    fn mod_in(&self, simulation: &Simulation) -> Option<usize> {
        let mods = &simulation.model.mods;
        mods.order
            .iter()
            .copied()
            .find(|&mod_id| mods[mod_id].name == self.mod_name)
    }

    fn read(&self, simulation: &mut Simulation) -> String {
        let start = simulation.snapshot();
        let mut value = String::new();
        if let Some(mod_id) = self.mod_in(simulation) {
            simulation.muted(|simulation| {
                value = why::value(&mut simulation.model, mod_id, &self.expression)
            });
        }
        simulation.restore(&start);
        value
    }

    /// Plays the next tick, and names what changes the value last.
    fn find_culprit(&self, simulation: &mut Simulation) -> String {
        if let Some(mod_id) = self.mod_in(simulation) {
            simulation.muted(|simulation| {
                why::watch(&mut simulation.model, mod_id, &self.expression);
                simulation.tick();
            });
        }
        match simulation.model.watch.take() {
            Some(watch) => watch.culprit.unwrap_or(why::HOST.into()),
            None => "a change of level".into(),
        }
    }

    fn tell(&self, culprit: &str, before: &str, now: &str) -> Entry {
        let text = format!("{culprit}: {} went from {before} to {now}", self.expression);
        Entry::Change { text }
    }
}

/// Plays one tick, and logs each change since the tick before.
pub(super) fn tick(simulation: &mut Simulation, questions: &mut [Question]) {
    if questions.is_empty() {
        return simulation.tick();
    }
    let mut changes = Vec::new();
    for question in questions.iter_mut() {
        let now = question.read(simulation);
        if let Some(before) = question
            .value
            .replace(now.clone())
            .filter(|before| *before != now)
        {
            changes.push(question.tell(
                "between ticks, by a save, a restart, a rewind or input",
                &before,
                &now,
            ));
        }
    }
    let start = simulation.snapshot();
    simulation.tick();
    let end = simulation.snapshot();
    for question in questions {
        let now = question.read(simulation);
        if let Some(before) = question
            .value
            .replace(now.clone())
            .filter(|before| *before != now)
        {
            simulation.restore(&start);
            changes.push(question.tell(&question.find_culprit(simulation), &before, &now));
            simulation.restore(&end);
        }
    }
    simulation.game_mut().log.extend(changes);
}
