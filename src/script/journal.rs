//! What scripts changed, as the steps that undo it.
//!
//! Changes are kept field by field and not as whole things. A rewind therefore undoes only what play
//! did, and leaves what a reload has declared since.

use std::rc::Rc;

use super::bindings::Binding;
use super::clocks::Clock;
use super::fields::{Access, Slot};
use super::host::{Host, ModId, Owner};
use super::plain::Table;
use super::value::Value;
use crate::level::{Id, LocalPose, PropMotion};

/// A tick with more changes than this cannot be rewound, and no more of them are kept.
const MOST_STEPS: usize = 1 << 20;
/// What a removed thing holds on to until it can no longer be brought back.
const REMOVED_THING_BYTES: usize = 800;
/// Counted for a tick that cannot be rewound: more than any history holds.
pub(super) const UNBOUNDED: usize = 1 << 40;

#[derive(Clone)]
pub(super) enum Undo {
    Field(Slot, Value),
    Clock(Id, Clock),
    Pose(Id, LocalPose),
    Prop(Id, Box<(LocalPose, PropMotion)>),
    /// With the count of its kind's unnamed things before.
    Made(Id, u32),
    Removed(Id),
    /// With the load of its mod that it is from.
    State(Owner, Option<Rc<Table>>, u32),
    Random(ModId, u64),
    Listened(ModId),
    Rebound(Vec<Binding>),
}

impl Undo {
    pub fn thing(&self) -> Option<Id> {
        match *self {
            Self::Field(Slot::Thing(id, _), _) | Self::State(Owner::Thing(id), ..) => Some(id),
            Self::Clock(id, _)
            | Self::Pose(id, _)
            | Self::Prop(id, _)
            | Self::Made(id, _)
            | Self::Removed(id) => Some(id),
            _ => None,
        }
    }
}

impl Host {
    pub fn journal(&mut self, step: Undo) {
        if self.loading.is_some() {
            return;
        }
        self.undo_bytes += match &step {
            Undo::Removed(id) => REMOVED_THING_BYTES + self.record(*id).state_bytes,
            Undo::Field(_, Value::Text(text)) => text.len(),
            Undo::Field(_, Value::Function(_)) | Undo::Prop(..) => 128,
            Undo::Rebound(bindings) => bindings.len() * 256,
            _ => 0,
        };
        if self.undo.len() < MOST_STEPS || matches!(step, Undo::Made(..) | Undo::Removed(_)) {
            self.undo.push(step);
        } else {
            self.undo_bytes = self.undo_bytes.max(UNBOUNDED);
        }
    }

    /// A script's assignment to a field.
    pub fn assign(&mut self, slot: Slot, value: Value) {
        let before = slot.get(self);
        if let (Slot::Setting(module, field), Some(_)) = (slot, &self.loading)
            && field.access == Access::Declared
        {
            self.mods[module]
                .settings
                .retain(|(declared, _)| *declared != field);
            self.mods[module].settings.push((field, value.clone()));
        }
        if before == value {
            return;
        }
        let access = match slot {
            Slot::Thing(_, field) => field.access,
            Slot::Setting(_, field) => field.access,
        };
        if access == Access::Declared && self.loading.is_none() {
            if let Slot::Thing(id, field) = slot {
                if before.is_function() {
                    self.journal(Undo::Pose(id, *self.game.level.local(id)));
                }
                let record = self.record_mut(id);
                if record.declared_in.is_some()
                    && record.overridden.iter().all(|(known, _)| *known != field)
                {
                    record.overridden.push((field, before.clone()));
                }
            }
            if !matches!(self.undo.last(), Some(Undo::Field(last, _)) if last.identity() == slot.identity())
            {
                self.journal(Undo::Field(slot, before));
            }
        }
        slot.set(self, value);
    }

    /// Notes the props and random streams that have changed, which no assignment tells of.
    pub fn journal_the_rest(&mut self) {
        let mut props = std::mem::take(&mut self.props);
        for (&id, seen) in &mut props {
            let now = (*self.game.level.local(id), self.game.level.thing(id).motion);
            if *seen != now {
                self.journal(Undo::Prop(id, Box::new(std::mem::replace(seen, now))));
            }
        }
        self.props = props;
        for module in 0..self.mods.len() {
            let book = &mut self.mods[module];
            let before = std::mem::replace(&mut book.recorded_random, book.random);
            if before != book.random {
                self.journal(Undo::Random(module, before));
            }
        }
    }

    /// Undoes steps, the last first. Gives the states that must now be written back into Lua.
    pub fn undo(&mut self, steps: Vec<Undo>) -> Vec<Owner> {
        let (mut states, mut unmade, kept) =
            (Vec::new(), Vec::new(), (self.undo.len(), self.undo_bytes));
        for step in steps.into_iter().rev() {
            if step.thing().is_some_and(|id| !self.game.level.knows(id)) {
                continue;
            }
            match step {
                Undo::Field(slot, value) => slot.set(self, value),
                Undo::Clock(id, clock) => self.motors[id.index()].clock = clock,
                Undo::Pose(id, pose) => *self.game.level.place(id) = pose,
                Undo::Prop(id, before) => {
                    (*self.game.level.place(id), *self.game.level.motion_mut(id)) = *before;
                    self.props.insert(id, *before);
                }
                Undo::Made(id, unnamed) => {
                    self.set_removed(id, true);
                    let (module, kind) = (self.record(id).module, self.game.level.thing(id).kind);
                    self.mods[module].unnamed[kind as usize] = unnamed;
                    unmade.push(id);
                }
                Undo::Removed(id)
                    if self
                        .game
                        .level
                        .parent(id)
                        .is_none_or(|parent| self.game.level.knows(parent)) =>
                {
                    self.set_removed(id, false)
                }
                Undo::Removed(_) => {}
                Undo::State(owner, table, generation) => {
                    self.restore_state(owner, table.unwrap_or_default(), generation);
                    states.push(owner);
                }
                Undo::Random(module, random) => {
                    (self.mods[module].random, self.mods[module].recorded_random) = (random, random)
                }
                Undo::Listened(module) => drop(self.mods[module].listeners.pop()),
                Undo::Rebound(bindings) => (self.rebound, self.bindings) = (bindings, None),
            }
        }
        self.discard(&unmade);
        // The setters have journalled what they did, which is no part of play.
        self.undo.truncate(kept.0);
        self.undo_bytes = kept.1;
        states
    }

    fn restore_state(&mut self, owner: Owner, mut table: Rc<Table>, generation: u32) {
        // Today's code counts on the keys that its top level added, though the past lacked them.
        if generation != self.mods[self.module_of(owner)].generation {
            for (path, value) in self.additions.get(&owner).into_iter().flatten() {
                table.supply(path, value);
            }
        }
        match owner {
            Owner::Mod(module) => self.mods[module].state = table,
            Owner::Thing(id) => self.record_mut(id).state = Some(table),
        }
    }

    pub fn module_of(&self, owner: Owner) -> ModId {
        match owner {
            Owner::Mod(module) => module,
            Owner::Thing(id) => self.record(id).module,
        }
    }

    /// Lets go of what steps that can no longer be undone were keeping. A declared thing keeps its
    /// slot, since it must stay removed across a reload.
    pub fn forget(&mut self, steps: &[Undo]) {
        let removed = steps.iter().filter_map(|step| {
            if let Undo::Removed(id) = *step {
                Some(id)
            } else {
                None
            }
        });
        let gone: Vec<_> = removed
            .filter(|&id| {
                self.game.level.knows(id)
                    && !self.game.level.is_live(id)
                    && self.record(id).declared_in.is_none()
            })
            .collect();
        self.discard(&gone);
    }
}
