//! What a reload keeps.
//!
//! The new top level has just made every declared thing and setting what it says. A field whose
//! declaration is the same as before now gets its live value back, unless that is a function. The
//! history is mended to match, so that a rewind neither undoes the edit nor brings old code back.

use std::collections::VecDeque;

use bevy::platform::collections::HashSet;

use super::bindings::Binding;
use super::clocks::Clock;
use super::fields::{Access, PLATFORM, PROP, Slot, all_settings};
use super::host::{Act, Host, ModId, Owner};
use super::journal::Undo;
use super::load::default_setting;
use super::plain::{Additions, Table};
use super::things::Channel;
use super::value::Value;
use crate::level::{Id, Kind};

/// What took a new value from the reload.
#[derive(Default)]
struct Changed {
    slots: HashSet<(u64, usize)>,
    clocks: HashSet<Id>,
    props: HashSet<Id>,
    actions: Vec<std::sync::Arc<str>>,
}

impl Host {
    /// Ends a load that has succeeded. `old` is the host as it was before.
    pub fn merge(
        &mut self,
        module: ModId,
        old: &Host,
        history: &mut VecDeque<Vec<Undo>>,
    ) -> Vec<Act> {
        let mut changed = Changed::default();
        self.merge_settings(module, old, &mut changed);
        self.merge_bindings(module, old, &mut changed);
        let own: Vec<_> = self
            .game
            .level
            .known()
            .filter(|&id| self.is_scripted(id) && self.record(id).module == module)
            .collect();
        let (mut gone, mut removed) = (Vec::new(), Vec::new());
        for id in own {
            if !self.is_declared(id) {
                gone.extend((!self.outlives_reload(id, old)).then_some(id));
                self.record_mut(id).state_table = None;
                continue;
            }
            let was_there = old.game.level.knows(id);
            if self.game.level.thing(id).kind == Kind::Prop {
                self.merge_prop(id, was_there.then_some(old), &mut changed);
            }
            if was_there {
                self.merge_thing(id, old, &mut changed);
                removed.extend(old.record(id).removed_in_play.then_some(id));
            }
        }
        for id in removed
            .into_iter()
            .flat_map(|id| self.game.level.family(id))
            .collect::<Vec<_>>()
        {
            self.set_removed(id, true);
        }
        let gone = self.game.level.with_descendants(gone);
        self.discard(&gone);

        let (book, former) = (&mut self.mods[module], &old.mods[module]);
        book.unnamed = [0, 1, 2].map(|kind| {
            book.unnamed[kind].max(if book.made.is_empty() {
                0
            } else {
                former.unnamed[kind]
            })
        });
        book.meshes.retain(|key, mesh| {
            std::sync::Arc::strong_count(mesh) > 1 + usize::from(former.meshes.contains_key(key))
        });
        let state = book.state.clone();
        if former.generation > 0 {
            self.note_additions(Owner::Mod(module), &state, &former.state);
        }
        let acts = self
            .loading
            .take()
            .map(|loading| loading.acts)
            .unwrap_or_default();
        self.movers_changed = true;
        let mut pending = std::mem::take(&mut self.undo);
        for steps in history.iter_mut().chain([&mut pending]) {
            steps.retain_mut(|step| self.mend(step, module, &changed));
        }
        self.undo = pending;
        acts
    }

    /// Of the things made in play, only those with no code and no declared namesake do.
    fn outlives_reload(&self, id: Id, old: &Host) -> bool {
        let (record, book) = (self.record(id), &self.mods[self.record(id).module]);
        let has_code = self
            .motor(id)
            .functions
            .iter()
            .chain(record.handlers.iter().flat_map(|handlers| &**handlers))
            .any(Option::is_some);
        let namesake = self.declared_as(
            record.module,
            &super::names::name_key(self.game.level.thing(id)),
        );
        let is_displaced = namesake
            .is_some_and(|twin| !(old.game.level.knows(twin) && old.record(twin).removed_in_play));
        record.declared_in.is_none() && book.packages.is_some() && !has_code && !is_displaced
    }

    fn merge_settings(&mut self, module: ModId, old: &Host, changed: &mut Changed) {
        for setting in all_settings() {
            let declared = |host: &Host| {
                let mods = if setting.is_private() {
                    &[module]
                } else {
                    &host.order[..]
                };
                host.declared_setting(setting, mods.iter().copied())
                    .unwrap_or_else(|| default_setting(setting))
            };
            let slot = Slot::Setting(module, setting);
            let (now, live) = (declared(self), slot.get(old));
            if now != declared(old) {
                changed.slots.insert(slot.identity());
                slot.set(self, now);
            } else {
                slot.set(self, if is_code_of(&live, module) { now } else { live });
            }
        }
    }

    fn merge_bindings(&mut self, module: ModId, old: &Host, changed: &mut Changed) {
        let (now, before) = (self.declared_bindings(), old.declared_bindings());
        let differing = now
            .iter()
            .filter(|binding| !before.contains(binding))
            .chain(before.iter().filter(|binding| !now.contains(binding)));
        changed.actions = differing.map(|binding| binding.action.clone()).collect();
        self.rebound
            .retain(|binding| keeps_binding(binding, module, changed));
        self.bindings = None;
    }

    fn merge_thing(&mut self, id: Id, old: &Host, changed: &mut Changed) {
        // Its functions are about to run. One that fails holds the pose from before.
        let (was, functions) = (
            *old.game.level.local(id),
            self.motor(id).functions.each_ref().map(Option::is_some),
        );
        let pose = self.game.level.place(id);
        for (channel, now, then) in [
            (Channel::Position, &mut pose.position, was.position),
            (Channel::Rotation, &mut pose.rotation, was.rotation),
            (Channel::Scale, &mut pose.scale, was.scale),
        ] {
            *now = if functions[channel as usize] {
                then
            } else {
                *now
            };
        }
        if self.game.level.thing(id).kind == Kind::Satellite {
            self.motors[id.index()].unposed =
                !old.motor(id).functions.iter().any(Option::is_some) && functions[0];
        }

        for (field, declared) in old
            .record(id)
            .overridden
            .iter()
            .filter(|(field, _)| field.access == Access::Declared)
        {
            let slot = Slot::Thing(id, field);
            let live = slot.get(old);
            if slot.get(self) != *declared {
                changed.slots.insert(slot.identity());
                changed.clocks.extend((field.name == "rate").then_some(id));
                continue;
            }
            self.record_mut(id)
                .overridden
                .push((field, declared.clone()));
            if !live.is_function() {
                slot.set(self, live);
            }
        }

        let (tick, clock, rate) = (
            self.game.level.tick,
            old.motor(id).clock,
            self.motor(id).clock.rate,
        );
        if self.record(id).declared_time != old.record(id).declared_time {
            changed.clocks.insert(id);
        } else if rate == clock.rate {
            self.motors[id.index()].clock = clock;
        } else {
            self.motors[id.index()].clock = Clock {
                start: clock.time(tick),
                since: tick,
                rate,
            };
            changed.clocks.insert(id);
        }
        if let Some(state) = self.record(id).state.clone() {
            self.note_additions(
                Owner::Thing(id),
                &state,
                &old.record(id).state.clone().unwrap_or_default(),
            );
        }
    }

    /// A prop moves by itself, so where it was declared is always remembered.
    fn merge_prop(&mut self, id: Id, old: Option<&Host>, changed: &mut Changed) {
        let fields = PROP
            .fields
            .iter()
            .filter(|field| field.access == Access::Live);
        let declared: Vec<_> = fields.map(|field| (field, (field.get)(self, id))).collect();
        if let Some(old) = old {
            for entry in &declared {
                if old.record(id).overridden.contains(entry) {
                    Slot::Thing(id, entry.0).set(self, (entry.0.get)(old, id));
                } else {
                    changed.props.insert(id);
                }
            }
            *self.game.level.motion_mut(id) = if changed.props.contains(&id) {
                crate::level::PropMotion {
                    velocity: declared[2].1.vector(),
                    ..Default::default()
                }
            } else {
                old.game.level.thing(id).motion
            };
        }
        self.props.insert(
            id,
            (*self.game.level.local(id), self.game.level.thing(id).motion),
        );
        self.record_mut(id).overridden = declared;
    }

    fn note_additions(&mut self, owner: Owner, now: &Table, before: &Table) {
        let mut fresh = Additions::new();
        if !std::ptr::eq(now, before) {
            now.additions(before, &[], &mut fresh);
        }
        if !fresh.is_empty() {
            let known = self.additions.entry(owner).or_default();
            known.retain(|(path, _)| fresh.iter().all(|(newer, _)| newer != path));
            fresh.append(known);
            fresh.truncate(1024);
            *known = fresh;
        }
    }

    /// Makes a step of the history fit the new code, or says that it must go.
    fn mend(&self, step: &mut Undo, module: ModId, changed: &Changed) -> bool {
        if step.thing().is_some_and(|id| !self.game.level.knows(id)) {
            return false;
        }
        match step {
            Undo::Field(slot, _) if changed.slots.contains(&slot.identity()) => false,
            Undo::Field(slot, value) if is_code_of(value, module) => {
                *value = match *slot {
                    Slot::Thing(id, field) => match self
                        .record(id)
                        .overridden
                        .iter()
                        .find(|(known, _)| *known == field)
                    {
                        Some((_, declared)) => declared.clone(),
                        None => return false,
                    },
                    Slot::Setting(_, setting) => self
                        .declared_setting(setting, self.order.iter().copied())
                        .unwrap_or_else(|| default_setting(setting)),
                };
                true
            }
            // What has no pose function any more stays where it is now declared.
            Undo::Pose(id, pose) if self.record(*id).module == module => {
                let own = PLATFORM
                    .fields
                    .iter()
                    .filter(|field| matches!(field.name, "position" | "rotation" | "scale"));
                let now = self.game.level.local(*id);
                for ((field, then), now) in own
                    .zip([&mut pose.position, &mut pose.rotation, &mut pose.scale])
                    .zip([now.position, now.rotation, now.scale])
                {
                    let is_fixed = !(field.get)(self, *id).is_function()
                        && self
                            .record(*id)
                            .overridden
                            .iter()
                            .all(|(known, _)| *known != field);
                    *then = if is_fixed && self.record(*id).declared_in.is_some() {
                        now
                    } else {
                        *then
                    };
                }
                true
            }
            Undo::Clock(id, _) => !changed.clocks.contains(id),
            Undo::Prop(id, _) => !changed.props.contains(id),
            Undo::Listened(owner) => *owner != module,
            Undo::Rebound(bindings) => {
                bindings.retain(|binding| keeps_binding(binding, module, changed));
                true
            }
            _ => true,
        }
    }
}

fn is_code_of(value: &Value, module: ModId) -> bool {
    matches!(value, Value::Function(function) if function.module == module)
}

fn keeps_binding(binding: &Binding, module: ModId, changed: &Changed) -> bool {
    !changed.actions.contains(&binding.action)
        && binding
            .functions()
            .all(|function| function.module != module)
}
