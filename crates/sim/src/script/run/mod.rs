//! The scripts' part in each step of a tick.

pub mod actions;
mod characters;
mod clicks;
pub mod control;
mod driving;
pub mod events;
pub mod gravity;
mod messages;
pub mod movers;
pub mod panels;
pub mod phases;
pub mod routes;
pub mod sensing;
pub mod visuals;
