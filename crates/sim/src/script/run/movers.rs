//! Running the things' own functions: `update`, poses and orbits.

use super::characters;
use crate::script::bridge::{context, motion};
use crate::script::model::ids::ModId;
use crate::script::model::records::Turn;
use crate::script::model::{Model, layers, turns};
use teacup_luau::Lua;
use teacup_world::level::{Id, Kind};

pub fn move_platforms(model: &mut Model) {
    let movers = turns::movers(model);
    let mut listed = &movers[..];
    while let Some((first, owner)) = turns::next(model, listed) {
        let take_turns = |lua: Lua| {
            while let Some(id) = begin_turn(lua, &mut listed, owner) {
                motion::update(lua, id);
                motion::pose(lua, id, None);
            }
        };
        // A mod that is stopped loses its turns.
        if model.enter(owner, take_turns).is_none()
            && turns::next(model, listed) == Some((first, owner))
        {
            turns::begin(model, &mut listed, first);
        }
    }
    model.things.turn = Turn::AllDone;
    for kind in [Kind::Prop, Kind::Character, Kind::Panel] {
        let mut things = model.things.live(kind);
        things.retain(|&(id, _)| model.things.motor(id).has_functions());
        model.for_each(&layers::with_guests(model, things), motion::update);
    }
    place_newborn(model);
}

/// Starts the next platform's turn, if it is this mod's.
#[inline]
fn begin_turn(lua: Lua, listed: &mut &[(Id, ModId)], owner: ModId) -> Option<Id> {
    let model = &mut *context::edit(lua);
    let (id, _) = turns::next(model, listed).filter(|&(_, next_owner)| next_owner == owner)?;
    turns::begin(model, listed, id);
    Some(id)
}

/// Works out these platforms' poses at their clocks.
pub fn pose(model: &mut Model, platforms: &[(Id, ModId)]) {
    model.for_each(platforms, |lua, id| motion::pose(lua, id, None));
}

pub fn move_options(model: &mut Model, only_new: bool) {
    let mut options = model.things.live(Kind::Option);
    options.retain(|&(id, _)| !only_new || model.things.motor(id).unposed);
    let time = model.game.level.time();
    let is_new = |&(id, _): &(Id, ModId)| (id, model.things.motor(id).unposed);
    let placed: Vec<_> = options.iter().map(is_new).collect();
    model.for_each(&layers::with_guests(model, options), |lua, id| {
        if !only_new {
            motion::update(lua, id);
        }
        motion::pose(lua, id, Some(time));
    });
    for (id, is_new) in placed {
        if is_new {
            model.game.level.arrive(id)
        } else {
            model.game.level.glide(id)
        }
    }
}

/// Puts what callbacks have made in its place, so that it never sweeps there from the origin.
pub fn place_newborn(model: &mut Model) {
    // A pose function may make more things.
    loop {
        let mut born = std::mem::take(&mut model.things.newborn);
        born.retain(|&id| model.game.level.is_live(id));
        if born.is_empty() {
            return model.game.level.refresh_index();
        }
        let is_due = |&&id: &&Id| {
            model.things.motor(id).unposed && model.game.level.thing(id).kind == Kind::Platform
        };
        let due: Vec<_> = born
            .iter()
            .filter(is_due)
            .map(|&id| (id, model.things.record(id).owner))
            .collect();
        pose(model, &layers::with_guests(model, due));
        characters::place_new(model, born.iter().copied());
        for id in born {
            model.game.level.arrive(id);
        }
    }
}
