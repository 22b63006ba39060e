//! `world.gravity` as a function of the place.

use crate::script::model::Model;
use glam::DVec3;

use crate::script::api::{self, GRAVITY};
use crate::script::bridge::types::VECTOR;

/// A body that is farther than this from its spawn has been moved since it was put there.
const AT_SPAWN: f64 = 1e-6;

/// None where gravity is the same everywhere.
pub fn at(model: &mut Model, position: DVec3) -> Option<DVec3> {
    let function = model.stored.get(GRAVITY).function()?;
    let [gravity] = model.call(&function, "world.gravity", &[position.into()], [VECTOR])?;
    Some(gravity.wide())
}

pub fn pull_props(model: &mut Model) {
    let level = &model.game.level;
    let varies = model.stored.get(GRAVITY).is_function();
    let props: Vec<_> = level
        .props()
        .filter(|&id| varies || level.thing(id).motion.gravity.is_some())
        .collect();
    for prop in props {
        let position = model.game.level.local(prop).position;
        let gravity = at(model, position.as_dvec3()).map(|gravity| gravity.as_vec3());
        model.game.level.motion_mut(prop).gravity = gravity;
    }
}

/// After a spawn, stands the player against the gravity there and puts the camera behind.
pub fn finish_spawn(model: &mut Model) {
    if !model.game.camera.catch_up(&model.game.player) {
        return;
    }
    let spawn = model.game.player.settings.spawn;
    let gravity = at(model, spawn);
    let player = &mut model.game.player;
    if let Some(gravity) = gravity.filter(|_| player.position().distance(spawn) < AT_SPAWN) {
        player.gravity = Some(gravity);
        player.stand_at_spawn(gravity);
        model.game.camera.catch_up(player);
    }
    if let Some(yaw) = api::declared_yaw(model) {
        model.game.camera.settings.yaw = yaw;
    }
}
