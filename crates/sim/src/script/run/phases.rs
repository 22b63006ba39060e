//! The order of the scripts' work in a tick.

use super::{
    actions, characters, clicks, control, driving, events, gravity, messages, movers, panels,
    routes, sensing, visuals,
};
use crate::script::bridge::order;
use crate::script::model::mods::Event;
use crate::script::model::records::Turn;
use crate::script::model::{Model, keys, lifecycle};
use teacup_world::level::Kind;
use teacup_world::tick::DT;

/// Gives each mod a new tick's time.
pub fn renew_budgets(model: &mut Model) {
    for one in &mut model.mods.all {
        one.spent = one
            .vm
            .as_ref()
            .map(|vm| vm.renew_budget())
            .unwrap_or_default();
    }
}

/// Starts a tick's budgets, and turns the devices into actions.
pub fn read_input(model: &mut Model) {
    renew_budgets(model);
    actions::update(model);
    movers::place_newborn(model);
}

pub fn before_physics(model: &mut Model) {
    model.things.turn = Turn::NoneYet;
    model.game.is_held = false;
    panels::tell_chosen(model);
    clicks::tell_thing(model);
    events::announce(model, Event::Tick, None, &[DT.into()]);
    movers::move_platforms(model);
    gravity::pull_props(model);
}

pub fn before_walking(model: &mut Model) {
    characters::steer(model);
    control::steer_player(model);
    routes::steer(model);
}

pub fn after_walking(model: &mut Model, props: sensing::PropContacts) {
    gravity::finish_spawn(model);
    sensing::tell(model, props);
    characters::tell_respawns(model);
    movers::place_newborn(model);
    events::announce_player(model);
    movers::move_options(model, false);
    messages::deliver(model);
    movers::place_newborn(model);
    driving::hand_over(model);
}

/// Works out what is only seen, once all else in the tick has happened.
pub fn after_camera(model: &mut Model) {
    visuals::direct_camera(model);
    panels::compute(model, None);
    movers::place_newborn(model);
    visuals::emit_particles(model);
}

/// Ends anything that may have run scripts: a tick, a reload or a line of the console.
pub fn tidy(model: &mut Model) {
    order::after_tick(model);
    lifecycle::discard_removed(model);
    keys::sweep(model);
    model.end_quotas();
}

/// Once the platforms have their poses, puts everything else where it belongs, with no motion.
pub fn place_the_rest(model: &mut Model) {
    model.game.level.cut();
    movers::place_newborn(model);
    let declared = model.things.live(Kind::Character);
    characters::place_new(model, declared.into_iter().map(|(id, _)| id));
    let game = &mut model.game;
    game.player.reseat(&game.level);
    game.crowd.reseat(&mut game.level);
    game.camera.turn_with(&game.player);
    game.camera.place(&game.player, &game.level);
    model.end_quotas();
    movers::move_options(model, true);
    driving::hand_over(model);
}
