//! The order of the scripts' work in a tick.

use super::{actions, clicks, control, events, gravity, movers, sensing};
use crate::script::bridge::Runtime;
use crate::script::model::mods::Event;
use crate::script::model::records::Turn;
use crate::tick::DT;

pub fn read_input(runtime: &Runtime) {
    actions::update(runtime);
    movers::place_newborn(runtime);
}

pub fn before_physics(runtime: &Runtime) {
    runtime.model_mut().things.turn = Turn::NoneYet;
    clicks::tell_platform(runtime);
    events::announce(runtime, Event::Tick, None, &[DT.into()]);
    movers::move_platforms(runtime);
    gravity::pull_props(runtime);
}

pub fn before_walking(runtime: &Runtime) {
    control::steer_player(runtime);
}

pub fn after_walking(runtime: &Runtime) {
    gravity::finish_spawn(runtime);
    sensing::tell_platforms(runtime);
    movers::place_newborn(runtime);
    events::announce_player(runtime);
    movers::move_options(runtime, false);
    movers::place_newborn(runtime);
}

/// Once the platforms have their poses, puts everything else where it belongs, with no motion.
pub fn place_the_rest(runtime: &Runtime) {
    runtime.model_mut().game.level.cut();
    movers::place_newborn(runtime);
    {
        let model = &mut *runtime.model_mut();
        let game = &mut model.game;
        game.player.reseat(&game.level);
        game.camera.turn_with(&game.player);
        game.camera.place(&game.player, &game.level);
        model.count_dropped_prints();
    }
    movers::move_options(runtime, true);
}
