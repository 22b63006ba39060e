//! Giving the tables of `state` sorted loops, so that a save, which rebuilds them, changes no order.
//!
//! Luau has no hook for a write, so the tables are found by a walk, called a survey. Small states are
//! surveyed after each tick. Large ones are surveyed only in a tick that loops over an unsorted table.

use teacup_luau::{Lua, Mistake, Survey};

use super::context::{self, caller};
use super::states;
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::plain::DEEPEST;

/// A survey of this many slots takes some tens of microseconds.
const SMALL: usize = 16_384;
/// How many slots the loops of one top level may have surveyed in all.
const MOST_IN_A_LOAD: usize = 1 << 20;
/// After that, each of its surveys still looks at this many.
const LEAST_IN_A_LOAD: usize = 64;

fn survey(model: &Model, mod_id: ModId, most_slots: usize) -> Survey {
    let Some(vm) = &model.mods[mod_id].vm else {
        return Survey::default();
    };
    let heap = vm.heap();
    let roots = states::roots(&heap, model, mod_id).map(|(_, table)| table);
    heap.sort_loops_within(roots, most_slots, DEEPEST)
}

/// Surveys all of a mod's states, and reports what has been put there that a save would lose.
pub fn survey_in_full(model: &mut Model, mod_id: ModId) {
    let found = survey(model, mod_id, usize::MAX);
    let states = &mut model.mods[mod_id].states;
    let before = std::mem::replace(&mut states.survey, found);
    states.is_survey_due = false;
    if found.oddities > before.oddities
        && !model.mods[mod_id].problems.is_full()
        && let Ok(copies) = states::copy_all(model, mod_id)
    {
        copies
            .faults
            .into_iter()
            .for_each(|fault| model.report(mod_id, fault));
    }
}

pub fn after_tick(model: &mut Model) {
    for mod_id in 0..model.mods.all.len() {
        let states = &mut model.mods[mod_id].states;
        states.is_survey_due |= std::mem::take(&mut states.has_run);
        if states.is_survey_due && states.survey.slots <= SMALL {
            survey_in_full(model, mod_id);
        }
    }
}

/// Luau calls this before a loop over a table that is not sorted. A top level must loop over a new
/// table as it will over the one that the next load carries over, so there it cannot wait for a tick's end.
pub fn before_loop(lua: Lua) -> Result<i32, Mistake> {
    let model = &mut *context::edit(lua);
    if let Some(surveyed) = model.loading.as_ref().map(|loading| loading.surveyed) {
        let most_slots = MOST_IN_A_LOAD.saturating_sub(surveyed).max(LEAST_IN_A_LOAD);
        let slots = survey(model, caller(lua), most_slots).slots;
        model
            .loading
            .iter_mut()
            .for_each(|loading| loading.surveyed += slots);
    } else if model.mods[caller(lua)].states.is_survey_due {
        lua.untimed(|| survey_in_full(model, caller(lua)));
    }
    Ok(0)
}
