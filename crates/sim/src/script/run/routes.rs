//! Steering those who have been sent somewhere, and answering what that asks of the scripts.

use crate::script::model::{Model, layers};
use glam::DVec3;

use super::{gravity, movers};
use crate::script::api::GRAVITY;
use std::cell::RefCell;
use teacup_world::level::{Id, Pose};

/// This follows the `control` functions, and takes the place of each that has asked for no move.
pub fn steer(model: &mut Model) {
    if model.game.routes.is_empty() {
        return;
    }
    forecast(model);
    let moves = if gravity_varies_for_a_walker(model) {
        moves_under_varying_gravity(model)
    } else {
        let game = &mut model.game;
        game.routes
            .steer(&game.level, None, &game.player, &game.crowd)
    };
    let game = &mut model.game;
    for (id, movement) in moves {
        if let Some(character) = game.character_mut(id) {
            character.intent.follow_route(movement);
        }
    }
}

fn gravity_varies_for_a_walker(model: &mut Model) -> bool {
    let game = &model.game;
    let mut walkers = game.routes.under_way().filter_map(|id| game.character(id));
    model.stored.get(GRAVITY).is_function() && walkers.any(|walker| !walker.settings.gravity_free)
}

/// A search asks the gravity function about many places, and that may use the whole API. So the search
/// and the function share the level and the crowd, and the search does not see what the function changes.
fn moves_under_varying_gravity(model: &mut Model) -> Vec<(Id, DVec3)> {
    let game = &mut model.game;
    let mut routes = std::mem::take(&mut game.routes);
    let (level, crowd, player) = (game.level.clone(), game.crowd.clone(), game.player.clone());
    let lent = RefCell::new(&mut *model);
    let at = |point| gravity::at(&mut lent.borrow_mut(), point).unwrap_or(level.gravity);
    let moves = routes.steer(&level, Some(&at), &player, &crowd);
    model.game.routes = routes;
    moves
}

fn forecast(model: &mut Model) {
    let tick = model.game.level.tick;
    let Some(wanted) = model.game.routes.forecast_wanted(tick) else {
        return;
    };
    let paths = poses_ahead(model, &wanted.platforms, wanted.ticks_apart, wanted.count);
    model.game.routes.set_forecast(&paths, tick);
}

/// Where pose functions will put some things, `count` times and `stride` ticks apart from now on.
/// Whatever else the functions do is undone.
pub fn poses_ahead(model: &mut Model, ids: &[Id], stride: u64, count: usize) -> Vec<Vec<Pose>> {
    let links = ids
        .iter()
        .flat_map(|&id| model.game.level.lineage(id))
        .filter(|&id| model.is_scripted(id));
    let mut links: Vec<_> = links
        .map(|id| (id, model.things.record(id).owner))
        .collect();
    links.sort_unstable();
    links.dedup();
    let links = layers::with_guests(model, links);

    let start = model.snapshot();
    let mut paths = vec![Vec::new(); ids.len()];
    for _ in 0..count {
        for (path, &id) in paths.iter_mut().zip(ids) {
            path.push(model.game.level.wanted_pose(id));
        }
        model.game.level.tick += stride;
        movers::pose(model, &links);
    }
    model.restore(&start);
    paths
}
