//! What the host has learnt of the platforms' `update` functions: which are of `base:sequence`, and the
//! step that each of those is at.

use glam::Vec3;

use teacup_luau::{Key, Ref};
use teacup_world::level::Id;

#[derive(Clone)]
pub struct KnownUpdate {
    pub function: Key,
    /// Its list of steps, if it is a sequence.
    pub steps: Option<Ref>,
    /// The step that it was last seen at.
    pub step: Option<KnownStep>,
}

#[derive(Clone)]
pub struct KnownStep {
    /// The address of the step's function, which is its own for as long as it is kept.
    pub address: usize,
    pub _kept: Ref,
    pub work: Work,
}

/// What a step does in each tick before its last.
#[derive(Clone, Copy)]
pub enum Work {
    Wait {
        seconds: f64,
    },
    Move {
        to: Vec3,
        speed: f64,
    },
    /// Only Lua can do it.
    Other,
}

/// By the platform's slot. A level with no `update` keeps it empty.
#[derive(Clone, Default)]
pub struct KnownUpdates(Vec<Option<KnownUpdate>>);

impl KnownUpdates {
    #[inline]
    pub fn get(&self, id: Id, function: Key) -> Option<&KnownUpdate> {
        let known = self.0.get(id.index())?.as_ref();
        known.filter(|known| known.function == function)
    }

    pub fn set(&mut self, id: Id, known: KnownUpdate) {
        if self.0.len() <= id.index() {
            self.0.resize(id.index() + 1, None);
        }
        self.0[id.index()] = Some(known);
    }

    pub fn set_step(&mut self, id: Id, step: KnownStep) {
        if let Some(Some(known)) = self.0.get_mut(id.index()) {
            known.step = Some(step);
        }
    }

    /// How many platforms were last seen at a step that the host can do.
    #[cfg(test)]
    pub fn count_followed(&self) -> usize {
        let steps = self.0.iter().flatten().flat_map(|known| &known.step);
        steps
            .filter(|step| !matches!(step.work, Work::Other))
            .count()
    }

    pub fn forget(&mut self, id: Id) {
        if let Some(known) = self.0.get_mut(id.index()) {
            *known = None;
        }
    }
}
