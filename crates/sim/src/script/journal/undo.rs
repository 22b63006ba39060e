//! Carrying out the journal's steps.

use std::rc::Rc;

use indexmap::IndexMap;

use super::packing;
use crate::script::api::catalog;
use crate::script::bridge::{Runtime, states};
use crate::script::model::ids::{FieldRef, Owner};
use crate::script::model::journal::Undo;
use crate::script::model::mods::Random;
use crate::script::model::plain::Table;
use crate::script::model::{Model, lifecycle, occupants, turns};
use teacup_luau::Allowance;
use teacup_world::level::Id;

/// What is left to do once all the steps have been undone.
#[derive(Default)]
struct Afterwards {
    /// The states to write back into Lua, each with what Lua holds now, if that is known.
    states: IndexMap<Owner, Option<Rc<Table>>>,
    unmade: Vec<Id>,
}

impl Afterwards {
    /// Comes before a change to the host's copy of a state.
    fn note_state(&mut self, model: &Model, owner: Owner) {
        let progress = &model.mods[model.mod_of(owner)].states;
        let is_current = !progress.is_stale && progress.pause == 0;
        let held = || {
            states::copy_of(model, owner)
                .filter(|_| is_current)
                .cloned()
        };
        self.states.entry(owner).or_insert_with(held);
    }
}

/// Undoes steps, the last first, in the model and in Lua.
pub fn undo(runtime: &Runtime, steps: Vec<Undo>) {
    let model = &mut *runtime.model_mut();
    let kept_steps = model.journal.steps.len();
    let kept_bytes = model.journal.bytes;
    let mut afterwards = Afterwards::default();
    undo_steps(model, steps, &mut afterwards);
    lifecycle::discard(model, &afterwards.unmade);
    // The setters have journalled what they did, which is no part of play.
    model.journal.steps.truncate(kept_steps);
    model.journal.bytes = kept_bytes;

    afterwards.states.retain(|&owner, _| match owner {
        Owner::Thing(id) => model.game.level.knows(id),
        Owner::Mod(_) => true,
    });
    for (mod_id, vm) in runtime.loaded() {
        let own = afterwards
            .states
            .iter()
            .filter(|&(&owner, _)| model.mod_of(owner) == mod_id);
        // This fails only for a mod that is out of memory, which is stopped and is told so.
        let _ = vm.enter(Allowance::Host, |lua| {
            own.for_each(|(&owner, held)| states::write_back(lua, model, owner, held.as_deref()))
        });
    }
}

fn undo_steps(model: &mut Model, steps: Vec<Undo>, afterwards: &mut Afterwards) {
    for step in steps.into_iter().rev() {
        if step.thing().is_none_or(|id| model.game.level.knows(id)) {
            undo_step(model, step, afterwards);
        }
    }
}

fn undo_step(model: &mut Model, step: Undo, afterwards: &mut Afterwards) {
    if let Undo::Clock(id, _) | Undo::Pose(id, _) = step {
        turns::take_back(model, id);
    }
    let level = &mut model.game.level;
    match step {
        Undo::Field(FieldRef::Thing(id, field), value) => {
            catalog::thing_field(model, id, field).change(model, id, value)
        }
        Undo::Field(FieldRef::Setting(owner, field), value) => {
            catalog::setting(field).change(model, owner, value)
        }
        Undo::Clock(id, clock) => model.things.motor_mut(id).clock = clock,
        Undo::Pose(id, pose) => *level.place(id) = pose,
        Undo::Prop(id, before) => {
            *level.place(id) = before.0;
            *level.motion_mut(id) = before.1;
            model.journal.props.insert(id, *before);
        }
        Undo::Made(id, unnamed) => {
            let owner = model.things.record(id).owner;
            model.mods[owner]
                .names
                .unnamed
                .insert(level.thing(id).kind, unnamed);
            lifecycle::set_removed(model, id, true);
            afterwards.unmade.push(id);
        }
        Undo::Removed(id) => {
            if level.parent(id).is_none_or(|parent| level.knows(parent)) {
                lifecycle::set_removed(model, id, false);
            }
        }
        Undo::State(owner, table, generation) => {
            afterwards.note_state(model, owner);
            restore_state(model, owner, table.unwrap_or_default(), generation);
        }
        Undo::StateNumber(id, path, number) => {
            afterwards.note_state(model, Owner::Thing(id));
            states::set_number(model, id, &path, number);
        }
        Undo::Packed(packed) => undo_steps(model, packing::unpack(&packed), afterwards),
        Undo::Random(owner, now) => {
            model.mods[owner].random = Random {
                now,
                journalled: now,
            }
        }
        Undo::Entered(platform, who) => drop(occupants::take_out(model, platform, who)),
        Undo::Left(platform, who, place) => occupants::insert(model, platform, who, place),
        Undo::Sent => drop(model.messages.pop()),
        Undo::Delivered(messages) => model.messages = messages,
        Undo::Listened(owner) => drop(model.mods[owner].declared.listeners.pop()),
        Undo::Rebound(bindings) => {
            model.bindings.rebound = bindings;
            model.bindings.resolved = None;
        }
    }
}

fn restore_state(model: &mut Model, owner: Owner, mut table: Rc<Table>, generation: u32) {
    // Today's code counts on the keys that its top level added, though the past lacked them.
    if generation != model.mods[model.mod_of(owner)].generation {
        for (path, value) in model.journal.additions.get(&owner).into_iter().flatten() {
            table.supply(path, value);
        }
    }
    match owner {
        Owner::Mod(id) => model.mods[id].states.table = table,
        Owner::Thing(id) => model.things.record_mut(id).state = Some(table),
    }
}

/// Lets go of what steps that can no longer be undone were keeping. A declared thing keeps its slot,
/// since it must stay removed across a reload.
pub fn forget(model: &mut Model, steps: &[Undo]) {
    let level = &model.game.level;
    let is_gone =
        |id| level.knows(id) && !level.is_live(id) && model.things.record(id).declared_in.is_none();
    let gone = steps.iter().filter_map(|step| match *step {
        Undo::Removed(id) if is_gone(id) => Some(id),
        _ => None,
    });
    let gone: Vec<_> = gone.collect();
    lifecycle::discard(model, &gone);
}

/// Ends a tick's journal without keeping it.
pub fn drop_changes(model: &mut Model) {
    let steps = model.journal.take();
    forget(model, &steps);
}
