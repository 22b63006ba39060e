//! Platforms' clocks.

use super::root::Model;
use super::turns::{take_back, tick_of};
use teacup_world::level::Id;
use teacup_world::level::drive::Clock;

#[inline]
pub fn time(model: &Model, id: Id) -> f64 {
    model.things.motor(id).clock.time(tick_of(model, id))
}

fn set(model: &mut Model, id: Id, start: f64, rate: f64) {
    take_back(model, id);
    let clock = Clock {
        start,
        since: tick_of(model, id),
        rate,
    };
    model.things.motor_mut(id).clock = clock;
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
