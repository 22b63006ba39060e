//! Calling `on_click`.

use glam::DVec3;

use crate::game::Game;
use crate::script::api::{ON_CLICK, hit_value};
use crate::script::model::Model;
use crate::script::model::value::Callback;
use teacup_world::level::solid::{Contact, RAY};
use teacup_world::level::{Id, Thing};

/// Metres beyond the camera's target that a click reaches, which is farther than anything is drawn.
const REACH: f64 = 5000.0;

/// This comes first in a tick, while the level and the camera are still as the player saw them.
pub fn tell_thing(model: &mut Model) {
    let camera = &model.game.camera;
    let click = model.game.actions.devices.click();
    let Some(point) = click.filter(|_| camera.settings.free_pointer) else {
        return;
    };
    let (from, direction) = model.game.ray(point);
    let to = from + direction * (from.distance(model.game.view().target) + REACH);
    let Some(hit) = clicked(model, from, to) else {
        return;
    };
    let Some(function) = handler(model, hit.id) else {
        return;
    };
    model.call(
        &function,
        ON_CLICK,
        &[hit.id.into(), hit_value(&hit, from)],
        [],
    );
}

/// What cannot be seen is never in the way, though a solid thing may be there only to be clicked.
fn clicked(model: &Model, from: DVec3, to: DVec3) -> Option<Contact> {
    let Game { level, crowd, .. } = &model.game;
    let takes_click = |id: Id, thing: &Thing| match handler(model, id) {
        Some(_) => thing.solid || thing.visible,
        None => thing.solid && thing.visible,
    };
    let hit = level.cast_among(from, to, RAY, false, takes_click);
    let end = hit.as_ref().map_or(to, |hit| hit.point);
    let is_in_the_way = |id| level.thing(id).visible || handler(model, id).is_some();
    crowd.cast(level, from, end, is_in_the_way).or(hit)
}

fn handler(model: &Model, id: Id) -> Option<Callback> {
    let record = model.is_scripted(id).then(|| model.things.record(id))?;
    record.stored.get(ON_CLICK).function()
}
