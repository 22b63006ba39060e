//! Steering those who have been sent somewhere, and answering what that asks of the scripts.

use glam::DVec3;

use super::gravity;
use crate::script::api::GRAVITY;
use crate::script::bridge::{Runtime, motion};
use teacup_world::level::{Id, Pose};

/// This follows the `control` functions, and takes the place of each that has asked for no move.
pub fn steer(runtime: &Runtime) {
    if runtime.model().game.routes.is_empty() {
        return;
    }
    forecast(runtime);
    let moves = if gravity_varies_for_a_walker(runtime) {
        moves_under_varying_gravity(runtime)
    } else {
        let game = &mut runtime.model_mut().game;
        game.routes
            .steer(&game.level, None, &game.player, &game.crowd)
    };
    let game = &mut runtime.model_mut().game;
    for (id, movement) in moves {
        if let Some(character) = game.character_mut(id) {
            character.intent.follow_route(movement);
        }
    }
}

fn gravity_varies_for_a_walker(runtime: &Runtime) -> bool {
    let model = runtime.model();
    let game = &model.game;
    let mut walkers = game.routes.under_way().filter_map(|id| game.character(id));
    model.stored.get(GRAVITY).is_function() && walkers.any(|walker| !walker.settings.gravity_free)
}

/// A search asks the gravity function about many places. That may use the whole API, so the search
/// works on a copy of the game.
fn moves_under_varying_gravity(runtime: &Runtime) -> Vec<(Id, DVec3)> {
    let mut routes = std::mem::take(&mut runtime.model_mut().game.routes);
    let model = runtime.model();
    let level = model.game.level.clone();
    let player = model.game.player.clone();
    let crowd = model.game.crowd.clone();
    drop(model);
    let at = |point| gravity::at(runtime, point).unwrap_or(level.gravity);
    let moves = routes.steer(&level, Some(&at), &player, &crowd);
    runtime.model_mut().game.routes = routes;
    moves
}

fn forecast(runtime: &Runtime) {
    let tick = runtime.model().game.level.tick;
    let Some(wanted) = runtime.model().game.routes.forecast_wanted(tick) else {
        return;
    };
    let paths = poses_ahead(runtime, &wanted.platforms, wanted.ticks_apart, wanted.count);
    runtime.model_mut().game.routes.set_forecast(&paths, tick);
}

/// Where pose functions will put some things, `count` times and `stride` ticks apart from now on.
/// Whatever else the functions do is undone.
pub fn poses_ahead(runtime: &Runtime, ids: &[Id], stride: u64, count: usize) -> Vec<Vec<Pose>> {
    let model = runtime.model();
    let links = ids
        .iter()
        .flat_map(|&id| model.game.level.lineage(id))
        .filter(|&id| model.is_scripted(id));
    let mut links: Vec<_> = links
        .map(|id| (id, model.things.record(id).owner))
        .collect();
    drop(model);
    links.sort_unstable();
    links.dedup();

    let start = runtime.snapshot();
    let mut paths = vec![Vec::new(); ids.len()];
    for _ in 0..count {
        for (path, &id) in paths.iter_mut().zip(ids) {
            path.push(runtime.model().game.level.wanted_pose(id));
        }
        runtime.model_mut().game.level.tick += stride;
        runtime.for_each(&links, |lua, id| motion::pose(lua, id, None, false));
    }
    runtime.restore(&start);
    paths
}
