//! Asking `control` functions where their bodies want to go.

use super::{gravity, movers};
use crate::script::api::CONTROL;
use crate::script::bridge::Runtime;
use crate::script::bridge::types::OPTIONAL_VECTOR;
use teacup_world::tick::DT;

pub fn steer_player(runtime: &Runtime) {
    let function = runtime.model().stored.get(CONTROL).function();
    let centre = runtime.model().game.player.body.centre;
    let ask = |function| {
        runtime.call(
            &function,
            "player.control",
            &[DT.into()],
            [OPTIONAL_VECTOR; 2],
        )
    };
    let [movement, face] = function.and_then(ask).unwrap_or_default();
    let gravity = gravity::at(runtime, centre);
    movers::place_newborn(runtime);
    let player = &mut runtime.model_mut().game.player;
    player.intent.movement = movement.wide();
    player.intent.face = face.given().map(|face| face.wide());
    player.gravity = gravity;
}
