//! Calling panels' functions: `on_click`, and those that give a field's value.

use teacup_luau::Lua;
use teacup_world::level::{Id, Kind};

use super::movers;
use crate::script::api::ON_CLICK;
use crate::script::api::panel::COMPUTED;
use crate::script::api::sensing::{handler, own_handler};
use crate::script::bridge::{calls, context};
use crate::script::model::ids::ModId;
use crate::script::model::{Model, layers};

/// The panels that show and have an `on_click`.
pub fn buttons(model: &Model) -> impl Iterator<Item = Id> {
    let panels = model.things.live(Kind::Panel).into_iter().map(|(id, _)| id);
    panels.filter(|&id| handler(model, id, ON_CLICK).is_some())
}

pub fn tell_chosen(model: &mut Model) {
    let actions = &mut model.game.actions;
    for name in actions
        .devices
        .chosen
        .clone()
        .into_iter()
        .chain(actions.chosen_by_test.take())
    {
        let button = buttons(model).find(|&id| model.game.level.thing(id).name == name);
        if let Some((id, function)) =
            button.and_then(|id| Some((id, handler(model, id, ON_CLICK)?)))
        {
            model.call(&function, ON_CLICK, &[id.into()], []);
            movers::place_newborn(model);
        }
    }
}

/// The panels that show and hold a function, of every mod or of `only` one.
pub fn with_functions(model: &Model, only: Option<ModId>) -> Vec<(Id, ModId)> {
    let mut panels = model.things.live(Kind::Panel);
    panels.retain(|&(id, _)| {
        model.things.record(id).stored.functions().next().is_some()
            && model.game.level.is_enabled(id)
    });
    panels = layers::with_guests(model, panels);
    panels.retain(|&(_, runner)| only.is_none_or(|only| only == runner));
    panels
}

pub fn compute(model: &mut Model, only: Option<ModId>) {
    model.for_each(&with_functions(model, only), compute_fields);
}

/// A field whose function fails keeps its last value.
fn compute_fields(lua: Lua, id: Id) {
    for (name, types, _) in COMPUTED {
        let Some(function) = own_handler(lua, id, name) else {
            continue;
        };
        let model = context::peek(lua);
        let time = model.things.motor(id).clock.time(model.game.level.tick);
        drop(model);
        let what = format!("a panel's {name} function");
        let results = &types[..types.len() - 1];
        let returned = calls::call(lua, &function, &what, &[time.into(), id.into()], [results]);
        let mut model = context::edit(lua);
        // A write would make a copy of records that a snapshot shares.
        if let Some([value]) = returned
            && model.things.record(id).computed.get(name) != value
        {
            model.things.record_mut(id).computed.set(name, value);
        }
    }
}
