//! Loading one mod, as a transaction.
//!
//! The new code runs in a fresh Lua state against the real world, with a copy kept. If it fails, the
//! copy is put back. If not, [`merge`] carries over from the copy what a reload keeps.

use std::cell::LazyCell;
use std::rc::Rc;

use teacup_luau::{Allowance, Error, Vm};
use teacup_mods::Resolved;

use super::{copies, fields, layers, merge, unnamed};
use crate::script::api::{self, catalog};
use crate::script::bridge::context::Context;
use crate::script::bridge::{order, states};
use crate::script::model::ids::ModId;
use crate::script::model::loading::{Act, Loading, Plan};
use crate::script::model::mods::Mod;
use crate::script::model::{Model, testing};
use crate::script::report::{Fault, Sources};

/// Errors are placed at the line that called into these files.
const LIBRARY: &str = "base/";

pub struct Loaded {
    /// What the top level asked of the player.
    pub acts: Vec<Act>,
    /// The model as it was, with the old Lua state.
    pub before: Model,
}

/// Runs a mod's top level, or with no files unloads it. A failure is reported, and changes nothing.
pub fn load(model: &mut Model, mod_id: ModId, files: Option<&Resolved>) -> Option<Loaded> {
    let sources = match files.map(|files| files.packages.clone()).transpose() {
        Ok(packages) => packages.map(|packages| {
            let globals = catalog::global_names();
            Rc::new(Sources { packages, globals })
        }),
        Err(cause) => return refuse(model, mod_id, Fault::new(None, cause.to_string()), None),
    };
    let Ok(tables) = states::copy_all(model, mod_id) else {
        let cause = "state holds more than the 768 MB that a save can carry over";
        let fault = Fault::new(Some(model.mods[mod_id].first_line()), cause);
        return refuse(model, mod_id, fault, None);
    };
    let before = model.clone();
    let is_addon = before.mods[mod_id].has_dependencies() || files.is_some_and(has_dependencies);
    let run = |model: &mut Model, plan: Option<Plan>| {
        tables.hand_over(model, mod_id);
        begin(model, mod_id, files, sources.clone(), plan);
        if is_addon {
            layers::peel(model, mod_id, &before.mods[mod_id].declared.layer);
        }
        for setting in catalog::settings() {
            fields::peel(model, mod_id, setting, mod_id);
        }
        files.map_or(Ok(()), |files| run_top_level(model, mod_id, files))
    };
    let mut ran = run(model, None);
    if ran.is_ok()
        && files.is_some()
        && let Some(plan) = unnamed::plan(model, mod_id, &before)
    {
        model.clone_from(&before);
        ran = run(model, Some(plan));
    }
    if let Err(mut error) = ran {
        error
            .place
            .get_or_insert_with(|| model.mods[mod_id].first_line());
        model.end_quotas();
        let failed = std::mem::replace(model, before);
        model.game.log = failed.game.log;
        return refuse(model, mod_id, error.into(), sources.as_deref());
    }

    finish_media(model, mod_id);
    merge::merge(model, mod_id, &before);
    if is_addon {
        layers::merge(model, mod_id, &before);
    }
    let mut loading = model.loading.take().unwrap_or_default();
    copies::follow_originals(model, mod_id, &before);
    if is_addon {
        layers::follow_in_copies(model, mod_id, &before);
    }
    tables.give_the_rest(model, mod_id, &mut loading.carried);
    order::survey_in_full(model, mod_id);
    tables
        .faults
        .into_iter()
        .for_each(|fault| model.report(mod_id, fault));
    let acts = loading.acts;
    Some(Loaded { acts, before })
}

fn has_dependencies(files: &Resolved) -> bool {
    let own = files
        .packages
        .iter()
        .find_map(|packages| packages.get(&files.name));
    own.is_some_and(|own| !own.manifest.dependencies.is_empty())
}

/// Takes up saves of the files that play has loaded and the top level has not.
fn finish_media(model: &mut Model, mod_id: ModId) {
    let loaded = &mut model.mods[mod_id];
    let Some(sources) = &loaded.sources else {
        loaded.media = Default::default();
        return;
    };
    let package_named = |name: &str| sources.packages.get(name).map(|package| &**package);
    let causes = loaded.media.finish_reload(package_named);
    let place = loaded.first_line();
    for cause in causes {
        model.report(mod_id, Fault::new(Some(place.clone()), cause.to_string()));
    }
}

/// Shows why new files did not load, in place of the old code's problems.
fn refuse(
    model: &mut Model,
    mod_id: ModId,
    fault: Fault,
    sources: Option<&Sources>,
) -> Option<Loaded> {
    model.effects.is_unrepeatable = true;
    layers::withdraw(model, mod_id);
    model.mods[mod_id].problems.shown.clear();
    model.mods[mod_id].report(fault, sources, &mut model.game.log);
    None
}

/// FNV-1a. A level's shape depends on it, so it must never change.
fn seed(name: &str) -> u64 {
    const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    name.bytes().fold(OFFSET, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(PRIME)
    })
}

/// Clears a mod's declarations, and keeps what its new top level may find. With a plan, the unnamed
/// things are taken from that, and not by their old numbers.
fn begin(
    model: &mut Model,
    mod_id: ModId,
    files: Option<&Resolved>,
    sources: Option<Rc<Sources>>,
    plan: Option<Plan>,
) {
    let media = {
        let in_use = LazyCell::new(|| api::files::in_use(model));
        model.mods[mod_id]
            .media
            .for_reload(|name| in_use.contains(name))
    };
    let old = std::mem::take(&mut model.mods[mod_id]);
    let name = files.map_or(old.name, |files| files.name.clone());
    // No table or function of the old Lua state may reach the new one.
    for &id in old.states.exposed.iter() {
        model.things.record_mut(id).state_table = None;
    }
    let mut new = Mod {
        sources,
        settings: files
            .iter()
            .flat_map(|files| files.settings.clone())
            .collect(),
        generation: old.generation + 1,
        random: if old.generation == 0 {
            !seed(&name)
        } else {
            old.random
        },
        meshes: old.meshes,
        media,
        name,
        store_key: files.map_or(old.store_key, |files| files.store_key.clone()),
        ..Mod::default()
    };
    new.names.declared = old.names.declared;
    if plan.is_some() {
        new.names
            .declared
            .retain(|(_, unnamed_kind), _| unnamed_kind.is_none());
    }
    new.names.made = old.names.made;
    new.meshes.by_file.clear();
    new.states.carried = old.states.carried;
    model.loading = Some(Loading {
        mod_id,
        old_copies: old.declared.layer.copies.iter().copied().collect(),
        plan,
        previous: old.names.declarations,
        random: seed(&new.name),
        was_sent: old.declared.errands.keys().copied().collect(),
        ..Loading::default()
    });
    model.mods[mod_id] = new;
    model.bindings.resolved = None;
}

fn run_top_level(model: &mut Model, mod_id: ModId, files: &Resolved) -> Result<(), Error> {
    let context = Context {
        mod_id,
        saved: files.saved.clone(),
        requiring: Default::default(),
    };
    let tested = testing::take_state(model, mod_id);
    let is_renewed = tested.is_some();
    let vm = tested.map_or_else(|| Vm::new(Rc::new(context), LIBRARY).map(Rc::new), Ok)?;
    model.mods[mod_id].vm = Some(vm.clone());
    let outcome = vm.enter_with(Allowance::Load, model, |lua| {
        if is_renewed {
            lua.renew_globals(testing::RUNNER);
        }
        api::install(lua);
        states::install(lua);
        // An error is caught while the model is still lent, so that the things among its locals have names.
        lua.push_native(c"main", |lua| api::run_main(lua).map(|()| 0), false);
        lua.try_call(0, 0)
    });
    vm.overrun().map_or_else(|| outcome?, Err)
}
