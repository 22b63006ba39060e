//! Platforms' clocks.

use super::host::{Host, Turn};
use super::journal::Undo;
use crate::level::Id;
use crate::tick::TICK_RATE;

/// A clock is a line through time, so that one that runs evenly costs nothing to advance or rewind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clock {
    pub start: f64,
    pub since: u64,
    pub rate: f64,
}

impl Clock {
    #[inline]
    pub fn time(&self, tick: u64) -> f64 {
        self.start + self.rate * (tick as i64 - self.since as i64) as f64 / TICK_RATE
    }
}

impl Host {
    /// Each mod's platforms go in the order declared, and then all that were made in play.
    pub fn place_in_turn(&self, id: Id) -> (usize, u32) {
        let record = self.record(id);
        let rank = record.declared_in.and_then(|_| {
            self.order
                .iter()
                .position(|&module| module == record.module)
        });
        (rank.unwrap_or(usize::MAX), self.motor(id).sequence)
    }

    fn is_newborn(&self, id: Id) -> bool {
        self.newborn.first().is_some_and(|&first| id >= first)
    }

    /// The tick that a clock has come to: the one before, if its turn in this one is still to come.
    #[inline]
    fn clock_tick(&self, id: Id) -> u64 {
        let is_waiting = match self.turn {
            Turn::NoneYet => true,
            Turn::Of(current) => {
                current != id
                    && self.place_in_turn(id) > self.place_in_turn(current)
                    && !self.is_newborn(id)
            }
            Turn::AllDone => false,
        };
        self.game.level.tick - u64::from(is_waiting)
    }

    #[inline]
    pub fn time(&self, id: Id) -> f64 {
        self.motor(id).clock.time(self.clock_tick(id))
    }

    fn set_clock(&mut self, id: Id, start: f64, rate: f64) {
        let clock = Clock {
            start,
            since: self.clock_tick(id),
            rate,
        };
        let before = std::mem::replace(&mut self.motors[id.index()].clock, clock);
        self.journal(Undo::Clock(id, before));
    }

    pub fn set_time(&mut self, id: Id, time: f64) {
        if self.loading.is_some() {
            self.record_mut(id).declared_time = Some(time);
        }
        self.set_clock(id, time, self.motor(id).clock.rate);
    }

    pub fn set_rate(&mut self, id: Id, rate: f64) {
        self.set_clock(id, self.time(id), rate);
    }
}
