//! Calling `on_click`.

use crate::level::solid::{Contact, RAY};
use crate::level::{Id, Thing};
use crate::script::api::{ON_CLICK, hit_value};
use crate::script::bridge::Runtime;
use crate::script::model::Model;
use crate::script::model::value::Callback;

/// Metres beyond the camera's target that a click reaches, which is farther than anything is drawn.
const REACH: f64 = 5000.0;

/// This comes first in a tick, while the level and the camera are still as the player saw them.
pub fn tell_platform(runtime: &Runtime) {
    let model = runtime.model();
    let camera = &model.game.camera;
    let click = model.game.actions.devices.click();
    let Some(point) = click.filter(|_| camera.settings.free_pointer) else {
        return;
    };
    let (from, direction) = camera.ray(point);
    let to = from + direction * (from.distance(camera.rig.target) + REACH);

    // What cannot be seen is never in the way, though a solid thing may be there only to be clicked.
    let takes_click = |id: Id, thing: &Thing| {
        (thing.solid && thing.visible)
            || ((thing.solid || thing.visible) && handler(&model, id).is_some())
    };
    let hit: Option<Contact> = model
        .game
        .level
        .cast_among(from, to, RAY, false, takes_click);
    let Some((hit, function)) = hit.and_then(|hit| Some((hit, handler(&model, hit.id)?))) else {
        return;
    };
    drop(model);
    runtime.call(
        &function,
        ON_CLICK,
        &[hit.id.into(), hit_value(&hit, from)],
        [],
    );
}

fn handler(model: &Model, id: Id) -> Option<Callback> {
    let record = model.is_scripted(id).then(|| model.things.record(id))?;
    record.stored.get(ON_CLICK).function()
}
