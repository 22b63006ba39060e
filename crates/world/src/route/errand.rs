//! What changes for a walker on every tick, kept apart from its route.
//!
//! In a crowd, walkers on plain ground take turns to think, and hold their course in between. A route
//! changes only on its walker's turn, so the copies that are kept for a rewind share it meanwhile.

use std::sync::Arc;

use glam::DVec3;

use super::state::{ARRIVED, GOAL_JUMP, Goal, Route, Status};
use crate::character::Character;
use crate::level::{Id, Level};

pub(super) struct Errand {
    pub who: Id,
    pub goal: Goal,
    /// Whether it has been asked for again since the walker's last turn.
    is_renewed: bool,
    /// The move that the walker last chose, and what that was good for.
    pub movement: DVec3,
    held: Option<Held>,
    pub route: Arc<Route>,
    /// Whether the walker thinks in this tick.
    pub has_turn: bool,
}

/// A course is held until this tick, as long as the body keeps to one ground and is not teleported.
#[derive(Clone, Copy)]
struct Held {
    until: u64,
    ground: Id,
    warps: u32,
}

impl Clone for Errand {
    /// A route with a search under way is not shared. A copy of a search leaves out its frontier, so the
    /// one that goes on being worked on must be the original.
    fn clone(&self) -> Self {
        let route = match self.route.search {
            Some(_) => Arc::new(Route::clone(&self.route)),
            None => self.route.clone(),
        };
        Self { route, ..*self }
    }
}

impl Errand {
    pub fn new(who: Id, goal: Goal) -> Self {
        Self {
            who,
            goal,
            is_renewed: true,
            movement: DVec3::ZERO,
            held: None,
            route: Arc::new(Route::new(goal.point, goal.pin)),
            has_turn: false,
        }
    }

    pub fn renew(&mut self, goal: Goal) {
        let moved = self.goal.point.distance(goal.point);
        self.goal = goal;
        self.is_renewed = true;
        let is_another_goal = match self.route.status {
            Status::Arrived => moved > ARRIVED,
            Status::Blocked | Status::Waiting => moved > GOAL_JUMP,
            Status::Walking => false,
        };
        if is_another_goal {
            self.start_over();
        } else if moved > GOAL_JUMP {
            self.held = None;
        }
    }

    pub fn start_over(&mut self) {
        self.held = None;
        Arc::make_mut(&mut self.route).start_over();
    }

    /// Whether the walker has arrived, at a goal that cannot have moved.
    pub fn is_over(&self) -> bool {
        self.route.status == Status::Arrived && self.goal.pin.is_none() && !self.is_renewed
    }

    pub fn decide_turn(&mut self, character: &Character, level: &Level) {
        let holds_its_course = self.held.is_some_and(|held| {
            level.tick < held.until
                && character.ground() == Some(held.ground)
                && character.body.warps == held.warps
                && level.is_enabled(held.ground)
                && !level.is_moving(held.ground)
        });
        self.has_turn = !holds_its_course && !self.is_over();
    }

    /// Tells the route what has been asked of it since the last turn.
    pub fn begin_turn(&mut self) -> &mut Route {
        let route = Arc::make_mut(&mut self.route);
        route.goal = self.goal.point;
        route.pin = self.goal.pin;
        route.is_renewed = std::mem::take(&mut self.is_renewed);
        route
    }

    pub fn hold(&mut self, movement: DVec3, until: u64, character: &Character) {
        self.movement = movement;
        self.held = character.ground().map(|ground| Held {
            until,
            ground,
            warps: character.body.warps,
        });
    }

    /// What a copy holds that the copy before it does not.
    pub fn bytes(&self) -> usize {
        let is_shared = !self.has_turn && self.route.search.is_none();
        size_of::<Self>() + if is_shared { 0 } else { self.route.bytes() }
    }
}
