//! Loading one mod, as a transaction.
//!
//! The new code runs in a fresh Lua state against the real world, with a copy kept. If it fails, the
//! copy is put back. If not, [`merge`] carries over from the copy what a reload keeps.

use std::cell::RefCell;
use std::rc::Rc;

use super::{copies, mend, merge, unnamed};
use crate::script::api::{self, catalog};
use crate::script::bridge::context::{self, Context, caller};
use crate::script::bridge::{Runtime, restore, saved, states};
use crate::script::journal::History;
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::loading::{Act, Loading, Plan};
use crate::script::model::mods::{Mod, Random};
use crate::script::model::value::Value;
use crate::script::report::{Fault, Sources};
use crate::script::schema::SettingField;
use teacup_luau::{Allowance, Error, Lua, Vm};
use teacup_mods::Resolved;

/// Bytes of state that a reload carries over.
const MOST_CARRIED: usize = 768 << 20;
/// Errors are placed at the line that called into these files.
const LIBRARY: &str = "base/";

pub struct Loaded {
    /// What the top level asked of the player.
    pub acts: Vec<Act>,
    /// The model and the Lua state from before. They take a while to free.
    pub replaced: (Model, Option<Vm>),
}

/// Runs a mod's top level, or with no files unloads it. A failure is reported, and changes nothing.
pub fn load(
    runtime: &mut Runtime,
    history: &mut History,
    mod_id: ModId,
    files: Option<&Resolved>,
) -> Option<Loaded> {
    let name = match files {
        Some(files) => files.name.clone(),
        None => runtime.model().mods[mod_id].name.clone(),
    };
    let sources = match files.map(|files| files.packages.clone()).transpose() {
        Ok(packages) => packages.map(|packages| {
            Rc::new(Sources {
                packages,
                globals: catalog::global_names(),
            })
        }),
        Err(cause) => {
            refuse(
                &mut runtime.model_mut(),
                mod_id,
                Fault::new(None, cause.to_string()),
                None,
            );
            return None;
        }
    };
    let left_out = capture_states(runtime, mod_id);
    saved::capture(runtime);
    let before = runtime.model().clone();
    begin(&mut runtime.model_mut(), mod_id, &name, sources.clone());
    let mut ran = files
        .map(|files| run_top_level(runtime, mod_id, files))
        .transpose();

    let plan = matches!(ran, Ok(Some(_))).then(|| unnamed::plan(&runtime.model(), mod_id, &before));
    if let Some((plan, files)) = plan.flatten().zip(files) {
        runtime.model_mut().clone_from(&before);
        begin(&mut runtime.model_mut(), mod_id, &name, sources.clone());
        follow(&mut runtime.model_mut(), mod_id, plan);
        ran = run_top_level(runtime, mod_id, files).map(Some);
    }

    let model = &mut *runtime.model.borrow_mut();
    match ran {
        Ok(vm) => {
            finish_media(model, mod_id);
            let mut edits = merge::merge(model, mod_id, &before);
            let acts = model
                .loading
                .take()
                .map(|loading| loading.acts)
                .unwrap_or_default();
            copies::follow_originals(model, mod_id, &before, &mut edits);
            mend::mend_history(model, history, mod_id, &edits);
            left_out
                .into_iter()
                .for_each(|fault| model.report(mod_id, fault));
            let replaced = (before, std::mem::replace(&mut runtime.vms[mod_id], vm));
            Some(Loaded { acts, replaced })
        }
        Err(mut error) => {
            error
                .place
                .get_or_insert_with(|| model.mods[mod_id].first_line());
            model.end_allowances();
            let failed = std::mem::replace(model, before);
            model.game.log = failed.game.log;
            refuse(model, mod_id, error.into(), sources.as_deref());
            None
        }
    }
}

/// Takes up saves of the files that play has loaded and the top level has not.
fn finish_media(model: &mut Model, mod_id: ModId) {
    let loaded = &mut model.mods[mod_id];
    let Some(sources) = &loaded.sources else {
        loaded.media = Rc::default();
        return;
    };
    let package_named = |name: &str| sources.packages.get(name).map(|package| &**package);
    let causes = loaded.media.borrow_mut().finish_reload(package_named);
    let place = loaded.first_line();
    for cause in causes {
        model.report(mod_id, Fault::new(Some(place.clone()), cause.to_string()));
    }
}

/// Shows why new files did not load, in place of the old code's problems.
fn refuse(model: &mut Model, mod_id: ModId, fault: Fault, sources: Option<&Sources>) {
    model.mods[mod_id].problems.shown.clear();
    model.mods[mod_id].report(fault, sources, &mut model.game.log);
}

/// Takes the states out of the old Lua state. Gives a fault for what had to be left there.
fn capture_states(runtime: &Runtime, mod_id: ModId) -> Vec<Fault> {
    let Some(vm) = &runtime.vms[mod_id] else {
        return Vec::new();
    };
    let model = &mut *runtime.model_mut();
    if let Ok(Ok(faults)) = vm.enter(Allowance::Host, |lua| {
        states::capture(lua, model, MOST_CARRIED)
    }) {
        return faults;
    }
    let cause = "state is too large to carry over, so it goes back to its last copy";
    vec![Fault::new(Some(model.mods[mod_id].first_line()), cause)]
}

/// FNV-1a. A level's shape depends on it, so it must never change.
fn seed(name: &str) -> u64 {
    const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    name.bytes().fold(OFFSET, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(PRIME)
    })
}

/// A setting as a mod's top level finds it.
pub fn inherited_setting(model: &Model, setting: SettingField, mod_id: ModId) -> Value {
    let order = &model.mods.order;
    let place = order
        .iter()
        .position(|&other| other == mod_id)
        .filter(|_| !setting.is_private);
    catalog::declared_setting(model, setting, &order[..place.unwrap_or(0)])
}

/// Clears a mod's declarations, and keeps what its new top level may find.
fn begin(model: &mut Model, mod_id: ModId, name: &str, sources: Option<Rc<Sources>>) {
    let old = std::mem::take(&mut model.mods[mod_id]);
    let random = if old.generation == 0 {
        !seed(name)
    } else {
        old.random.now
    };
    // No table or function of the old Lua state may reach the new one.
    for &id in old.states.exposed.iter().chain(old.names.made.values()) {
        model.things.record_mut(id).state_table = None;
    }
    let mut new = Mod {
        name: name.into(),
        sources,
        generation: old.generation + 1,
        random: Random {
            now: random,
            journalled: random,
        },
        ..Mod::default()
    };
    new.names.declared = old.names.declared;
    new.names.made = old.names.made;
    new.meshes.by_content = old.meshes.by_content;
    new.media = Rc::new(RefCell::new(old.media.borrow().for_reload()));
    new.states.table = old.states.table;
    model.mods[mod_id] = new;
    model.loading = Some(Loading {
        previous: old.names.declarations,
        random: seed(name),
        ..Loading::default()
    });
    model.bindings.resolved = None;
    for setting in catalog::settings() {
        setting.change(model, mod_id, inherited_setting(model, setting, mod_id));
    }
}

/// Makes the load that has just begun take its unnamed things from a plan, and not by their old numbers.
fn follow(model: &mut Model, mod_id: ModId, plan: Plan) {
    let names = &mut model.mods[mod_id].names;
    Rc::make_mut(&mut names.declared).retain(|(_, unnamed_kind), _| unnamed_kind.is_none());
    if let Some(loading) = &mut model.loading {
        loading.plan = Some(plan);
    }
}

fn run_top_level(runtime: &Runtime, mod_id: ModId, files: &Resolved) -> Result<Vm, Error> {
    let context = Context {
        model: runtime.model.clone(),
        mod_id,
        settings: files.settings.clone(),
        saved: files.saved.clone(),
        requiring: Default::default(),
    };
    let vm = Vm::new(Rc::new(context), LIBRARY)?;
    let outcome = vm.enter(Allowance::Load, |lua| {
        api::install(lua);
        restore::push(lua, &context::peek(lua).mods[caller(lua)].states.table);
        lua.set_field(Lua::GLOBALS, "state");
        api::run_main(lua).map_err(|cause| Error::new(None, cause))
    });
    vm.overrun().map_or_else(|| outcome?, Err)?;
    let model = &mut *runtime.model_mut();
    let captured = vm.enter(Allowance::Host, |lua| {
        states::capture(lua, model, MOST_CARRIED)
    })?;
    for fault in captured.unwrap_or_default() {
        model.report(mod_id, fault);
    }
    Ok(vm)
}
