//! Asking `control` functions where their bodies want to go.

use super::{gravity, movers};
use crate::script::api::CONTROL;
use crate::script::bridge::types::OPTIONAL_VECTOR;
use crate::script::model::Model;
use teacup_world::tick::DT;

pub fn steer_player(model: &mut Model) {
    let function = model
        .stored
        .get(CONTROL)
        .function()
        .filter(|_| !model.game.is_held);
    let centre = model.game.player.body.centre;
    let ask = |function| {
        model.call(
            &function,
            "player.control",
            &[DT.into()],
            [OPTIONAL_VECTOR; 2],
        )
    };
    let [movement, face] = function.and_then(ask).unwrap_or_default();
    let gravity = gravity::at(model, centre);
    movers::place_newborn(model);
    let player = &mut model.game.player;
    player.intent.movement = movement.wide();
    player.intent.face = face.given().map(|face| face.wide());
    player.gravity = gravity;
}
