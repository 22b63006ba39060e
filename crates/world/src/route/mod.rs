//! Pathfinding: reads the level, and writes a character's intent.
//!
//! A *walker* is a character that has been sent to a *goal*. Its *route* is a state machine (`machine`),
//! which has a *path* of corners once a *search* has found one.
//!
//! `ground` tells what a body can walk over, `plan` searches that, and `steer` walks a path. In each tick
//! [`Routes`] shares a fixed count of work among the routes (`schedule`).

mod boarding;
mod goal;
mod ground;
mod machine;
mod obstacles;
mod plan;
mod planner;
mod routes;
mod schedule;
mod state;
mod steer;
#[cfg(test)]
mod tests;
mod walker;

pub use self::goal::Goal;
pub use self::routes::Routes;
pub use self::state::Status;
