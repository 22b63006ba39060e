//! Calling `on_enter`, `on_leave` and `on_touch`.

use crate::character::SensorEvent;
use crate::level::Id;
use crate::script::api::{ON_ENTER, ON_LEAVE, ON_TOUCH};
use crate::script::bridge::Runtime;
use crate::script::model::value::Value;

pub fn tell_platforms(runtime: &Runtime) {
    let events = std::mem::take(&mut runtime.model_mut().game.player.sensor_events);
    for event in events {
        match event {
            SensorEvent::Leave(id) => call(runtime, id, ON_LEAVE, &[id.into()]),
            SensorEvent::Enter(id) => call(runtime, id, ON_ENTER, &[id.into()]),
            SensorEvent::Touch(id, normal) => {
                call(runtime, id, ON_TOUCH, &[id.into(), normal.into()])
            }
        }
    }
}

/// Calls a thing's handler, if it has one and is in the world.
fn call(runtime: &Runtime, id: Id, handler: &str, arguments: &[Value]) {
    let model = runtime.model();
    if !model.is_scripted(id) || !model.game.level.is_enabled(id) {
        return;
    }
    let function = model.things.record(id).stored.get(handler).function();
    drop(model);
    if let Some(function) = function {
        runtime.call(&function, handler, arguments, []);
    }
}
