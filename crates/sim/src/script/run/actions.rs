//! Working out the actions, some of whose sources are scripts' functions.

use glam::Vec3Swizzles;

use crate::input::actions::Reading;
use crate::script::bridge::Runtime;
use crate::script::bridge::types::{ANY_NUMBER, Type};
use crate::script::model::value::{Callback, Value};

/// Actions with function sources come last, so that those functions see this tick's other actions.
pub fn update(runtime: &Runtime) {
    let bindings = runtime.model_mut().resolved_bindings();
    {
        let game = &mut runtime.model_mut().game;
        game.actions.is_pointer_free = game.camera.settings.free_pointer;
    }
    for has_functions in [false, true] {
        for binding in bindings.iter() {
            if binding.functions().next().is_some() == has_functions {
                let readings: Vec<_> = binding
                    .functions()
                    .filter_map(|function| read(runtime, function))
                    .collect();
                let actions = &mut runtime.model_mut().game.actions;
                actions.update(&binding.action, &binding.sources, &readings);
            }
        }
    }
}

fn read(runtime: &Runtime, function: &Callback) -> Option<Reading> {
    let types = &[Type::Boolean, ANY_NUMBER, Type::Vector, Type::Nil];
    let [result] = runtime.call(function, "an input source", &[], [types])?;
    Some(match result {
        Value::Vector(vector) => Reading::vector(vector.as_dvec3().xy()),
        Value::Boolean(down) => Reading::number(down.into()),
        other => Reading::number(other.number()),
    })
}
