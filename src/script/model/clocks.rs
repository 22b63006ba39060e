//! Platforms' clocks, and the order in which they advance.

use super::journal::Undo;
use super::records::{Clock, Turn};
use super::root::Model;
use crate::level::Id;

/// Each mod's platforms go in the order declared, and then all that were made in play.
pub fn place_in_turn(model: &Model, id: Id) -> (usize, u32) {
    let record = model.things.record(id);
    let rank = model
        .mods
        .order
        .iter()
        .position(|&owner| owner == record.owner);
    let rank = rank.filter(|_| record.declared_in.is_some());
    (rank.unwrap_or(usize::MAX), model.things.motor(id).sequence)
}

/// The tick that a clock has come to: the one before, if its turn in this one is still to come.
#[inline]
fn tick_of(model: &Model, id: Id) -> u64 {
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

#[inline]
pub fn time(model: &Model, id: Id) -> f64 {
    model.things.motor(id).clock.time(tick_of(model, id))
}

fn set(model: &mut Model, id: Id, start: f64, rate: f64) {
    let clock = Clock {
        start,
        since: tick_of(model, id),
        rate,
    };
    let before = std::mem::replace(&mut model.things.motor_mut(id).clock, clock);
    model.record_undo(Undo::Clock(id, before));
}

pub fn set_time(model: &mut Model, id: Id, time: f64) {
    if model.loading.is_some() {
        model.things.record_mut(id).declared_time = Some(time);
    }
    set(model, id, time, model.things.motor(id).clock.rate);
}

pub fn set_rate(model: &mut Model, id: Id, rate: f64) {
    set(model, id, time(model, id), rate);
}
