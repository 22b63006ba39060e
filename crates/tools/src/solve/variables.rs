//! Learns which of a game's variables are keys and switches, and which are only timers.
//!
//! A variable is any value in Lua or any field of a thing, known only by a hash. One that goes on
//! changing while the player does nothing, or that takes many values, is ignored. Of the rest, one
//! that has never gone back to its first value counts as progress.

use bevy_platform::collections::HashMap;

/// A counter of laps or keys stays under this many values, and a timer soon passes it.
const MOST_COUNTS: usize = 32;
/// The same for values that are not whole numbers.
const MOST_VALUES: usize = 6;
/// A gate may open and shut once by itself. What changes more often while the player waits is a timer.
const MOST_IDLE_CHANGES: u32 = 2;
/// Variables past this many are ignored, which bounds the memory that they take.
const MOST_VARIABLES: usize = 100_000;

/// A variable whose value is not the one that it started with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fact {
    pub variable: u64,
    pub value: u64,
    pub is_count: bool,
}

#[derive(Clone, Default)]
struct WatchedVariable {
    values: Vec<u64>,
    idle_changes: u32,
    is_ignored: bool,
    has_gone_back: bool,
}

#[derive(Clone, Default)]
pub(super) struct Variables {
    known: HashMap<u64, WatchedVariable>,
    /// Rises whenever a variable is judged anew.
    pub revision: u32,
}

impl Variables {
    /// Learns from the facts before and after a move, each sorted, and drops the ignored from `after`.
    pub fn learn(&mut self, before: &[Fact], after: &mut Vec<Fact>, is_idle: bool) {
        for fact in before {
            let is_gone =
                (after.binary_search_by_key(&fact.variable, |fact| fact.variable)).is_err();
            if let Some(variable) = self.known.get_mut(&fact.variable).filter(|_| is_gone) {
                self.revision += u32::from(!variable.has_gone_back && !variable.is_ignored);
                variable.has_gone_back = true;
                variable.idle_changes += u32::from(is_idle);
            }
        }
        after.retain(|fact| {
            if self.known.len() >= MOST_VARIABLES && !self.known.contains_key(&fact.variable) {
                return false;
            }
            let variable = self.known.entry(fact.variable).or_default();
            if variable.is_ignored {
                return false;
            }
            if !variable.values.contains(&fact.value) {
                variable.values.push(fact.value);
            }
            variable.idle_changes += u32::from(is_idle && before.binary_search(fact).is_err());
            let most = if fact.is_count {
                MOST_COUNTS
            } else {
                MOST_VALUES
            };
            if variable.values.len() > most || variable.idle_changes > MOST_IDLE_CHANGES {
                variable.is_ignored = true;
                variable.values = Vec::new();
                self.revision += 1;
            }
            !variable.is_ignored
        });
    }

    pub fn matters(&self, fact: &Fact) -> bool {
        (self.known.get(&fact.variable)).is_some_and(|variable| !variable.is_ignored)
    }

    pub fn is_progress(&self, fact: &Fact) -> bool {
        (self.known.get(&fact.variable))
            .is_some_and(|variable| !variable.is_ignored && !variable.has_gone_back)
    }
}

#[cfg(test)]
mod tests;
