//! The order in which platforms move in a tick, and the list of those whose functions must be called.

use std::rc::Rc;

use super::ids::ModId;
use super::layers;
use super::records::Turn;
use super::root::Model;
use teacup_world::level::{Id, Kind, LocalPose};

/// Each mod's platforms go in the order declared, and then all that were made in play.
fn place_in_turn(model: &Model, id: Id) -> (usize, u32) {
    let record = model.things.record(id);
    let rank = model
        .mods
        .order
        .iter()
        .position(|&owner| owner == record.owner);
    let rank = rank.filter(|_| record.declared_in.is_some());
    (rank.unwrap_or(usize::MAX), model.things.motor(id).sequence)
}

/// The tick that a platform has come to: the one before, if its turn in this one is still to come.
#[inline(always)]
pub fn tick_of(model: &Model, id: Id) -> u64 {
    let is_newborn = || {
        model
            .things
            .newborn
            .first()
            .is_some_and(|&first| id >= first)
    };
    let is_waiting = match model.things.turn {
        Turn::NoneYet => true,
        Turn::Of(current) if current == id => false,
        Turn::Of(current) => {
            place_in_turn(model, id) > place_in_turn(model, current) && !is_newborn()
        }
        Turn::AllDone => false,
    };
    model.game.level.tick - u64::from(is_waiting)
}

/// A thing's pose in its parent's space, as far as its turn has come.
#[inline]
pub fn local(model: &Model, id: Id) -> LocalPose {
    let level = &model.game.level;
    match level.drive(id) {
        Some(drive) => drive.pose(tick_of(model, id)),
        None => *level.local(id),
    }
}

/// Makes a platform that the level drives move by its Lua functions again. Whatever changes its pose, its
/// clock or its children calls this first.
#[inline]
pub fn take_back(model: &mut Model, id: Id) {
    if model.game.level.drive(id).is_some() {
        stop_driving(model, id);
    }
}

fn stop_driving(model: &mut Model, id: Id) {
    let tick = tick_of(model, id);
    model.game.level.stop_drive(id, tick);
    // This tick's list of movers was taken without it.
    if tick < model.game.level.tick && matches!(model.things.turn, Turn::Of(_)) {
        model.things.late.insert(place_in_turn(model, id), id);
    }
    list_if_moving(model, id);
}

#[inline]
pub fn list_if_moving(model: &mut Model, id: Id) {
    let level = &model.game.level;
    let motor = model.things.motor_mut(id);
    if motor.listed
        || !motor.has_functions()
        || level.thing(id).kind != Kind::Platform
        || level.drive(id).is_some()
    {
        return;
    }
    motor.listed = true;
    model.things.movers_changed = true;
    let owner = model.things.record(id).owner;
    Rc::make_mut(&mut model.things.movers).push((id, owner));
}

/// The platforms with functions to run, in turn.
pub fn movers(model: &mut Model) -> Rc<Vec<(Id, ModId)>> {
    if std::mem::take(&mut model.things.movers_changed) {
        let level = &model.game.level;
        let mut movers = Rc::unwrap_or_clone(std::mem::take(&mut model.things.movers));
        movers.dedup_by_key(|&mut (id, _)| id);
        movers.retain(|&(id, _)| level.knows(id));
        movers.retain(|&(id, _)| {
            let motor = model.things.motor_mut(id);
            motor.listed = level.is_live(id) && motor.has_functions() && level.drive(id).is_none();
            motor.listed
        });
        movers.sort_by_cached_key(|&(id, _)| place_in_turn(model, id));
        for (id, runner) in movers.iter_mut().filter(|_| model.things.has_guests) {
            *runner = model.things.record(*id).owner;
        }
        model.things.movers = Rc::new(layers::with_guests(model, movers));
    }
    model.things.movers.clone()
}

/// The platform whose turn is next: the first of `listed`, or one that was taken back and comes before it.
#[inline(always)]
pub fn next(model: &Model, listed: &[(Id, ModId)]) -> Option<(Id, ModId)> {
    let first = listed.first().copied();
    match model.things.late.first_key_value() {
        Some((&place, &late)) if first.is_none_or(|(id, _)| place < place_in_turn(model, id)) => {
            Some((late, model.things.record(late).owner))
        }
        _ => first,
    }
}

/// Starts the turn of the platform that [`next`] gave.
#[inline]
pub fn begin(model: &mut Model, listed: &mut &[(Id, ModId)], id: Id) {
    model.things.turn = Turn::Of(id);
    match listed.split_first() {
        Some((&(first, _), rest)) if first == id => *listed = rest,
        _ => drop(model.things.late.pop_first()),
    }
}
