//! Asking `camera.control`, and setting off the particles that things give off.

use glam::{DQuat, DVec3};
use teacup_world::level::looks::Looks;
use teacup_world::level::{Kind, Level};
use teacup_world::tick::DT;

use crate::game::Game;
use crate::script::api::CAMERA_CONTROL;
use crate::script::bridge::types::OPTIONAL_VECTOR;
use crate::script::model::Model;
use crate::script::model::value::Value;
use crate::visuals::{Burst, Bursts, Shot};

/// Things farther than this many metres from the view give off no particles, which would crowd out near ones.
const FARTHEST_EMITTER: f64 = 200.0;

pub fn direct_camera(model: &mut Model) {
    let shot = ask_for_shot(model, DT);
    model.game.visuals.director.advance(shot, DT);
}

/// A level that starts with a directed camera has no other view to ease from.
pub fn direct_from_the_start(model: &mut Model) {
    let shot = ask_for_shot(model, 0.0);
    model.game.visuals.director.advance(shot, f64::INFINITY);
}

/// With no target, it looks at the player.
fn ask_for_shot(model: &mut Model, dt: f64) -> Option<Shot> {
    let function = model.stored.get(CAMERA_CONTROL).function()?;
    let given = model.call(
        &function,
        CAMERA_CONTROL,
        &[dt.into()],
        [OPTIONAL_VECTOR; 3],
    )?;
    let [eye, target, up] = given.map(|value| value.given().as_ref().map(Value::wide));
    let own = Shot::of(&model.game.camera);
    Some(Shot::looking(
        eye?,
        target.unwrap_or(own.target),
        up.unwrap_or(own.up),
    ))
}

pub fn emit_particles(model: &mut Model) {
    let watched = model.game.view();
    let Game {
        level,
        player,
        visuals,
        ..
    } = &mut model.game;
    let emits = |id| level.knows(id) && level.thing(id).looks().particles.is_some();
    model.emitting.retain(|_, id| emits(*id));
    let bursts = &mut *visuals.bursts;
    bursts.drop_spent(level.time());

    let moved = player.velocity() * DT;
    let middle = player.middle();
    let upright = DQuat::from_rotation_arc(DVec3::Y, player.up());
    emit(
        bursts,
        level,
        &level.presentation.player,
        [middle - moved, middle],
        upright,
    );
    for &id in model.emitting.values().filter(|&&id| level.is_enabled(id)) {
        let [before, now] = [0.0, 1.0].map(|share| level.pose_at(id, share));
        let mut path = [before.position, now.position];
        if level.thing(id).kind == Kind::Option {
            path = [path[0] + middle - moved, path[1] + middle];
        }
        if path[1]
            .distance(watched.target)
            .min(path[1].distance(watched.eye))
            < FARTHEST_EMITTER
        {
            emit(bursts, level, level.thing(id).looks(), path, now.rotation);
        }
    }
}

/// Sets off this tick's share of a steady stream, along the way that its source has come.
fn emit(
    bursts: &mut Bursts,
    level: &Level,
    looks: &Looks,
    [from, to]: [DVec3; 2],
    rotation: DQuat,
) {
    let Some(style) = &looks.particles else {
        return;
    };
    let start = level.time() - DT;
    let total_at = |tick: u64| (tick as f64 * DT * f64::from(style.count / style.life)).floor();
    bursts.add(Burst {
        style: style.clone(),
        count: (total_at(level.tick) - total_at(level.tick.saturating_sub(1))) as u32,
        start,
        lasts: DT as f32,
        from,
        to,
        rotation: rotation.as_quat(),
    });
}
