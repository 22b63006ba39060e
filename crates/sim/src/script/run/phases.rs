//! The order of the scripts' work in a tick.

use super::{
    actions, characters, clicks, control, driving, events, gravity, messages, movers, routes,
    sensing,
};
use crate::script::bridge::Runtime;
use crate::script::model::mods::Event;
use crate::script::model::records::Turn;
use teacup_world::level::Kind;
use teacup_world::tick::DT;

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
    characters::steer(runtime);
    control::steer_player(runtime);
    routes::steer(runtime);
}

pub fn after_walking(runtime: &Runtime, props: sensing::PropContacts) {
    gravity::finish_spawn(runtime);
    sensing::tell(runtime, props);
    characters::tell_respawns(runtime);
    movers::place_newborn(runtime);
    events::announce_player(runtime);
    movers::move_options(runtime, false);
    messages::deliver(runtime);
    movers::place_newborn(runtime);
    driving::hand_over(runtime);
}

/// Once the platforms have their poses, puts everything else where it belongs, with no motion.
pub fn place_the_rest(runtime: &Runtime) {
    runtime.model_mut().game.level.cut();
    movers::place_newborn(runtime);
    let declared = runtime.model().things.live(Kind::Character);
    characters::place_new(runtime, declared.into_iter().map(|(id, _)| id));
    {
        let model = &mut *runtime.model_mut();
        let game = &mut model.game;
        game.player.reseat(&game.level);
        game.crowd.reseat(&mut game.level);
        game.camera.turn_with(&game.player);
        game.camera.place(&game.player, &game.level);
        model.end_allowances();
    }
    movers::move_options(runtime, true);
    driving::hand_over(runtime);
}
