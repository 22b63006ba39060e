//! Running the things' own functions: `update`, poses and orbits.

use super::{characters, sequences};
use crate::script::bridge::{Runtime, motion};
use crate::script::model::records::Turn;
use crate::script::model::{Model, turns};
use teacup_luau::Lua;
use teacup_world::level::{Id, Kind};

pub fn move_platforms(runtime: &Runtime) {
    let movers = turns::movers(&mut runtime.model_mut());
    let mut listed = &movers[..];
    let next = |listed: &_| turns::next(&runtime.model(), listed);
    while let Some((first, owner)) = next(listed) {
        let take_turns = |lua: Lua| {
            while let Some((id, _)) = next(listed).filter(|&(_, next_owner)| next_owner == owner) {
                turns::begin(&mut runtime.model_mut(), &mut listed, id);
                if !sequences::carry_on(lua, id) {
                    motion::update(lua, id);
                }
                motion::pose(lua, id, None, true);
            }
        };
        // A mod that is stopped loses its turns.
        if runtime.enter(owner, take_turns).is_none() && next(listed) == Some((first, owner)) {
            turns::begin(&mut runtime.model_mut(), &mut listed, first);
        }
    }
    runtime.model_mut().things.turn = Turn::AllDone;
    for kind in [Kind::Prop, Kind::Character] {
        let mut things = runtime.model().things.live(kind);
        things.retain(|&(id, _)| runtime.model().things.motor(id).has_functions());
        runtime.for_each(&things, motion::update);
    }
    place_newborn(runtime);
}

/// Works out the platforms' poses at their clocks, for those that `is_wanted` picks.
pub fn pose_platforms(
    runtime: &Runtime,
    journals: bool,
    is_wanted: impl Fn(&mut Model, Id) -> bool,
) {
    let movers = turns::movers(&mut runtime.model_mut());
    runtime.for_each(&movers, |lua, id| {
        if is_wanted(&mut runtime.model_mut(), id) {
            motion::pose(lua, id, None, journals);
        }
    });
}

/// Orbits keep their progress in `self.state`, so an offset is always journalled.
pub fn move_options(runtime: &Runtime, only_new: bool) {
    let model = runtime.model();
    let mut options = model.things.live(Kind::Option);
    options.retain(|&(id, _)| !only_new || model.things.motor(id).unposed);
    let time = model.game.level.time();
    drop(model);
    runtime.for_each(&options, |lua, id| {
        runtime.model_mut().things.motor_mut(id).impure_since = Some(0);
        let is_new = runtime.model().things.motor(id).unposed;
        motion::pose(lua, id, Some(time), !is_new);
        let level = &mut runtime.model_mut().game.level;
        if is_new {
            level.arrive(id)
        } else {
            level.glide(id)
        }
    });
}

/// Puts what callbacks have made in its place, so that it never sweeps there from the origin.
pub fn place_newborn(runtime: &Runtime) {
    // A pose function may make more things.
    loop {
        let mut model = runtime.model_mut();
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
        drop(model);
        runtime.for_each(&due, |lua, id| motion::pose(lua, id, None, false));
        characters::place_new(runtime, born.iter().copied());
        for id in born {
            runtime.model_mut().game.level.arrive(id);
        }
    }
}
