//! The journal of each tick that can be rewound.

use std::collections::VecDeque;

use super::{changes, packing, undo};
use crate::script::bridge::Runtime;
use crate::script::model::journal::Undo;
use crate::script::run::{movers, phases};

#[derive(Default)]
pub struct History {
    pub ticks: VecDeque<Vec<Undo>>,
}

impl History {
    /// Ends a tick's journal and keeps it. Gives the bytes that it holds.
    pub fn keep_tick(&mut self, runtime: &Runtime) -> usize {
        changes::capture(runtime);
        let journal = &mut runtime.model_mut().journal;
        let (steps, bytes) = packing::pack(&mut journal.steps);
        self.ticks.push_back(steps);
        bytes + std::mem::take(&mut journal.bytes)
    }

    pub fn forget_oldest_tick(&mut self, runtime: &Runtime) {
        let steps = self.ticks.pop_front().unwrap_or_default();
        undo::forget(&mut runtime.model_mut(), &steps);
    }

    /// Undoes the last tick that was kept, and whatever was done since. Poses wait for [`arrive`].
    pub fn undo_tick(&mut self, runtime: &Runtime) {
        changes::capture(runtime);
        let mut steps = self.ticks.pop_back().unwrap_or_default();
        let mut model = runtime.model_mut();
        steps.extend(model.journal.take());
        model.game.level.tick = model.game.level.tick.saturating_sub(1);
        drop(model);
        undo::undo(runtime, steps);
    }
}

/// After undoing, puts the world where today's code has it at that time.
pub fn arrive(runtime: &Runtime) {
    quietly(runtime, || {
        movers::pose_platforms(runtime, false, |model, id| {
            let tick = model.game.level.tick;
            let impure_since = &mut model.things.motor_mut(id).impure_since;
            impure_since.take_if(|since| tick < *since);
            impure_since.is_none()
        });
    });
    phases::place_the_rest(runtime);
}

/// Runs pose functions again for their poses alone. What else they do is undone, and not printed.
pub fn quietly(runtime: &Runtime, job: impl FnOnce()) {
    changes::capture(runtime);
    let player = runtime.model().game.player.clone();
    let crowd = runtime.model().game.crowd.clone();
    let mark = runtime.model().journal.steps.len();
    runtime.model_mut().effects.is_muted = true;
    job();
    changes::capture(runtime);
    let mut model = runtime.model_mut();
    model.effects.is_muted = false;
    model.game.player = player;
    for (id, before) in crowd.iter() {
        model.game.crowd.insert(id, before.clone());
    }
    let mut steps = model.journal.steps.split_off(mark);
    drop(model);
    steps.retain(|step| !matches!(step, Undo::Pose(..)));
    undo::undo(runtime, steps);
}
