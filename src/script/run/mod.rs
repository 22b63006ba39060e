//! The scripts' part in each step of a tick.

pub mod actions;
mod clicks;
pub mod control;
pub mod events;
pub mod gravity;
pub mod movers;
pub mod phases;
mod sensing;
