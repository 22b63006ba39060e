//! Finding what has changed that no assignment told of: states, props and random streams.

use crate::script::bridge::{Runtime, states};
use crate::script::model::Model;
use crate::script::model::journal::{UNBOUNDED, Undo};
use teacup_luau::Allowance;

/// Bytes of state that are compared on every tick, for rewind. More would stall the game.
const MOST_PER_TICK: usize = 24 << 20;
const TICKS_BETWEEN_TRIES: u32 = 600;

pub fn capture(runtime: &Runtime) {
    let model = &mut *runtime.model_mut();
    for (mod_id, vm) in runtime.loaded() {
        let progress = &mut model.mods[mod_id].states;
        if progress.pause > 0 {
            progress.pause -= 1;
            model.journal.bytes = UNBOUNDED;
        } else if std::mem::take(&mut progress.is_stale) {
            let captured = vm.enter(Allowance::Host, |lua| {
                states::capture(lua, model, MOST_PER_TICK)
            });
            if let Ok(Ok(faults)) = captured {
                faults
                    .into_iter()
                    .for_each(|fault| model.report(mod_id, fault));
            } else {
                model.mods[mod_id].states.pause = TICKS_BETWEEN_TRIES;
                model.journal.bytes = UNBOUNDED;
            }
        }
    }
    capture_props(model);
    capture_random(model);
}

fn capture_props(model: &mut Model) {
    let level = &model.game.level;
    let mut props = std::mem::take(&mut model.journal.props);
    for (&id, seen) in &mut props {
        let now = (*level.local(id), level.thing(id).motion);
        if *seen != now {
            model
                .journal
                .push(Undo::Prop(id, Box::new(std::mem::replace(seen, now))));
        }
    }
    model.journal.props = props;
}

fn capture_random(model: &mut Model) {
    for (mod_id, one) in model.mods.all.iter_mut().enumerate() {
        let before = std::mem::replace(&mut one.random.journalled, one.random.now);
        if before != one.random.now {
            model.journal.push(Undo::Random(mod_id, before));
        }
    }
}
