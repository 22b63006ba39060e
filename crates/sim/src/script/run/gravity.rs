//! `world.gravity` as a function of the place.

use glam::DVec3;

use crate::script::api::{self, GRAVITY};
use crate::script::bridge::Runtime;
use crate::script::bridge::types::VECTOR;

/// A body that is farther than this from its spawn has been moved since it was put there.
const AT_SPAWN: f64 = 1e-6;

/// None where gravity is the same everywhere.
pub fn at(runtime: &Runtime, position: DVec3) -> Option<DVec3> {
    let function = runtime.model().stored.get(GRAVITY).function()?;
    let [gravity] = runtime.call(&function, "world.gravity", &[position.into()], [VECTOR])?;
    Some(gravity.wide())
}

pub fn pull_props(runtime: &Runtime) {
    let model = runtime.model();
    let level = &model.game.level;
    let varies = model.stored.get(GRAVITY).is_function();
    let props: Vec<_> = level
        .props()
        .filter(|&id| varies || level.thing(id).motion.gravity.is_some())
        .collect();
    drop(model);
    for prop in props {
        let position = runtime.model().game.level.local(prop).position;
        let gravity = at(runtime, position.as_dvec3()).map(|gravity| gravity.as_vec3());
        runtime.model_mut().game.level.motion_mut(prop).gravity = gravity;
    }
}

/// After a spawn, stands the player against the gravity there and puts the camera behind.
pub fn finish_spawn(runtime: &Runtime) {
    let spawn = {
        let model = &mut *runtime.model_mut();
        let game = &mut model.game;
        if !game.camera.catch_up(&game.player) {
            return;
        }
        game.player.settings.spawn
    };
    let gravity = at(runtime, spawn);
    let model = &mut *runtime.model_mut();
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
