//! Letting go of the Lua values that the model no longer names.

use teacup_luau::Key;

use super::ids::ModId;
use super::root::Model;
use super::value::Callback;

/// A sweep looks at every thing, so it waits for one new value for each so many things, and a few more.
const THINGS_FOR_A_VALUE: usize = 64;
const FEWEST_VALUES: usize = 16;

/// It must not run while the host holds a key anywhere but in the model.
pub fn sweep(model: &Model) {
    let enough = FEWEST_VALUES + model.game.level.count() / THINGS_FOR_A_VALUE;
    for (mod_id, vm) in model.mods.loaded() {
        if vm.newly_kept() >= enough {
            vm.keep_only(keys(model, mod_id));
        }
    }
}

/// Every key that the model has to a mod's Lua state. Those to other states do no harm.
fn keys(model: &Model, mod_id: ModId) -> Vec<Key> {
    let one = &model.mods[mod_id];
    let records = || model.things.records();
    let tables = records().filter_map(|record| record.state_table);
    let mut keys: Vec<_> = tables.chain(one.states.saved_table).collect();
    keys.extend(&one.problems.failed);
    let mut visit = |function: &Callback| keys.push(function.key);

    let declared = &one.declared;
    let bindings = declared.bindings.iter().chain(&model.bindings.rebound);
    bindings
        .flat_map(|binding| binding.functions())
        .for_each(&mut visit);
    declared.listeners.values().flatten().for_each(&mut visit);
    let motors = model.things.motors();
    motors
        .flat_map(|motor| motor.functions.iter().flatten())
        .for_each(&mut visit);

    let overridden = records().flat_map(|record| &record.overridden);
    let fields = overridden.chain(&declared.inherited);
    let stores = records()
        .map(|record| &record.stored)
        .chain([&model.stored, &one.stored]);
    let values = fields
        .map(|(_, value)| value)
        .chain(declared.layer.fields.values())
        .chain(stores.flat_map(|store| store.values()));
    values.for_each(|value| value.each_function(&mut visit));
    keys
}
