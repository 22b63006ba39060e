//! Finding the way: reads the level, and writes a character's intent.
//!
//! `ground` tells what a body can walk over, and `plan` searches that. A [`state::Route`] is one
//! walker's goal and way. In each tick [`Routes`] has each route check its way (`upkeep`), shares a fixed
//! count of work among those that need a new one (`replan`), and has each steer (`follow`). In a crowd,
//! walkers take turns at that (`errand`).

mod avoid;
mod edges;
mod errand;
mod follow;
mod ground;
mod plan;
mod replan;
mod routes;
mod stalls;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod upkeep;
mod walker;

pub use self::routes::Routes;
pub use self::state::{Goal, Status};
