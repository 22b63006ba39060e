//! Working out the actions, some of whose sources are scripts' functions.

use crate::script::model::Model;
use glam::Vec3Swizzles;

use crate::input::actions::Reading;
use crate::script::bridge::types::{ANY_NUMBER, Type};
use crate::script::model::value::{Callback, Value};

/// Actions with function sources come last, so that those functions see this tick's other actions.
pub fn update(model: &mut Model) {
    let bindings = model.resolved_bindings();
    let has_buttons = super::panels::buttons(model).next().is_some();
    let game = &mut model.game;
    if model.bindings.resolved.replace(bindings.clone()).is_none() {
        game.actions
            .retain(|action| bindings.iter().any(|binding| *binding.action == *action));
    }
    game.actions.is_pointer_free = game.camera.settings.free_pointer || has_buttons;
    let declared = bindings.iter().map(|it| (&it.action, &it.sources));
    let chosen = game.actions.devices.preferences.chosen_buttons(declared);
    for has_functions in [false, true] {
        for binding in bindings.iter() {
            if binding.functions().next().is_some() == has_functions {
                let readings: Vec<_> = binding
                    .functions()
                    .filter_map(|function| read(model, function))
                    .collect();
                let actions = &mut model.game.actions;
                actions.update(&binding.action, &binding.sources, &readings, &chosen);
            }
        }
    }
}

fn read(model: &mut Model, function: &Callback) -> Option<Reading> {
    let types = &[Type::Boolean, ANY_NUMBER, Type::Vector, Type::Nil];
    let [result] = model.call(function, "an input source", &[], [types])?;
    Some(match result {
        Value::Vector(vector) => Reading::vector(vector.as_dvec3().xy()),
        Value::Boolean(down) => Reading::number(down.into()),
        other => Reading::number(other.number()),
    })
}
