//! Every walker's route, as one plain value.

use std::cell::Cell;

use glam::DVec3;

use super::goal::Goal;
use super::ground::{Gravity, Movers, Scene, TICKS_APART};
use super::machine::Route;
use super::planner::Need;
use super::schedule::Schedule;
use super::state::Status;
use super::walker::Walker;
use crate::character::{Character, Crowd, PLAYER};
use crate::level::bounds::Bounds;
use crate::level::{Id, Level, Pose};

/// Moving platforms are looked for around this many walkers.
const MOST_PLACES: usize = 8;

#[derive(Clone, Default)]
pub struct Routes {
    /// In order of id.
    routes: Vec<(Id, Route)>,
    movers: Movers,
    /// How much of the savings of work has been spent.
    spent: i64,
    /// The work of the last tick.
    pub work: usize,
}

/// A part of a path, for drawing.
pub struct DrawnLeg {
    pub from: DVec3,
    pub to: DVec3,
    /// Whether the walker is to wait for a platform before it.
    pub waits: bool,
}

/// A request for `count` poses of each of some platforms, from now on.
pub struct Forecast {
    pub platforms: Vec<Id>,
    pub count: usize,
    pub ticks_apart: u64,
}

impl Routes {
    pub fn is_empty(&self) -> bool {
        self.routes.is_empty()
    }

    /// The place of a character's route, or else the place for one.
    fn index_of(&self, who: Id) -> Result<usize, usize> {
        self.routes.binary_search_by_key(&who, |(id, _)| *id)
    }

    pub(super) fn route(&self, who: Id) -> Option<&Route> {
        Some(&self.routes[self.index_of(who).ok()?].1)
    }

    pub fn status(&self, who: Id) -> Option<Status> {
        self.route(who).map(Route::status_told)
    }

    /// Those who have a route and have not arrived, or whose goal may move.
    pub fn under_way(&self) -> impl Iterator<Item = Id> {
        let routes = self.routes.iter().filter(|(_, route)| !route.is_over());
        routes.map(|(who, _)| *who)
    }

    /// Sends a character to the ground nearest to a goal.
    pub fn walk_to(&mut self, who: Id, goal: Goal) {
        if self.is_empty() {
            // Nothing has been watched since the last route ended.
            self.movers = Movers::default();
        }
        match self.index_of(who) {
            Ok(index) => self.routes[index].1.renew(goal),
            Err(index) => self.routes.insert(index, (who, Route::new(goal))),
        }
    }

    pub fn stop(&mut self, who: Id) {
        if let Ok(index) = self.index_of(who) {
            self.routes.remove(index);
        }
    }

    /// Has every walker find a new path, as after a save. How platforms moved before it no longer counts.
    pub fn start_over(&mut self) {
        self.movers = Movers::default();
        for (_, route) in &mut self.routes {
            if !route.has_arrived() {
                route.start_over();
            }
        }
    }

    /// The platforms whose poses to come would help a walker that has found no path.
    pub fn forecast_wanted(&self, tick: u64) -> Option<Forecast> {
        let (platforms, count) = self.movers.forecast_wanted(tick)?;
        self.routes.iter().find(|(_, route)| route.is_blocked())?;
        Some(Forecast {
            platforms,
            count,
            ticks_apart: TICKS_APART,
        })
    }

    /// Takes the answer: the world poses of each platform in turn.
    pub fn set_forecast(&mut self, poses: &[Vec<Pose>], tick: u64) {
        self.movers.set_forecast(poses, tick);
        for (_, route) in &mut self.routes {
            if route.is_blocked() {
                route.planner.want(Need::Urgent);
            }
        }
    }

    /// What a copy may hold that the next does not share.
    pub fn bytes(&self) -> usize {
        /// Paths and searches are shared until they are worked on.
        const BYTES_FOR_WORK: usize = 4;
        let routes = self.routes.iter();
        let searches = routes.filter_map(|(_, route)| route.planner.search());
        let searches: usize = searches.map(|search| search.bytes()).sum();
        size_of_val(&*self.routes) + searches + self.movers.bytes() + self.work * BYTES_FOR_WORK
    }

    /// What is left of a character's path, from its feet on.
    pub fn legs<'a>(
        &'a self,
        who: Id,
        feet: DVec3,
        level: &'a Level,
    ) -> impl Iterator<Item = DrawnLeg> {
        let path = self.route(who).and_then(Route::path);
        let corners = path.into_iter().flat_map(|path| path.ahead());
        let mut last = feet;
        corners.filter_map(move |corner| {
            let to = corner.spot.point_in(level)?;
            Some(DrawnLeg {
                from: std::mem::replace(&mut last, to),
                to,
                waits: corner.waits,
            })
        })
    }

    /// Ends the route of each character whose control has asked for a move, and gives the move that
    /// each of the others wants. Call it after the physics, and before the characters advance.
    pub fn steer(
        &mut self,
        level: &Level,
        gravity: Gravity,
        player: &Character,
        crowd: &Crowd,
    ) -> Vec<(Id, DVec3)> {
        let character = |id| {
            if id == PLAYER {
                Some(player)
            } else {
                crowd.get(id)
            }
        };
        self.routes.retain(|&(who, _)| {
            (who == PLAYER || level.is_live(who))
                && character(who).is_some_and(|character| character.intent.movement == DVec3::ZERO)
        });
        if self.is_empty() {
            self.work = 0;
            return Vec::new();
        }
        for (_, route) in &mut self.routes {
            let feet_of = |id| character(id).map(Character::position);
            route.destination.goal.ride(level, feet_of);
        }
        let present = crowd.iter().filter(|(id, _)| level.is_enabled(*id));
        let walkers: Vec<_> = [(PLAYER, player)]
            .into_iter()
            .chain(present)
            .map(|(id, character)| Walker::new(id, character, self.route(id), level))
            .collect();
        self.movers.record(level);
        let places = self.places_of_search(&walkers);
        self.movers.scan(level, &places);
        self.take_turns(level, gravity, &walkers);
        let steered = self.routes.iter().filter(|(who, route)| {
            !route.has_arrived() && (*who == PLAYER || level.is_enabled(*who))
        });
        steered
            .map(|(who, route)| (*who, route.steering.movement))
            .collect()
    }

    /// Boxes from some of the walkers that have no straight path, to their goals.
    fn places_of_search(&self, walkers: &[Walker]) -> Vec<Bounds> {
        let place = |walker: &Walker| {
            let route = self.route(walker.id).filter(|route| route.needs_movers())?;
            Some(Bounds::between(walker.centre, route.destination.goal.point))
        };
        walkers.iter().filter_map(place).take(MOST_PLACES).collect()
    }

    fn take_turns(&mut self, level: &Level, gravity: Gravity, walkers: &[Walker]) {
        let count = self.routes.len();
        let turns = self.routes.iter_mut().filter_map(|(who, route)| {
            let walker = &walkers[walkers.binary_search_by_key(who, |one| one.id).ok()?];
            walker.has_turn.then_some((route, walker))
        });
        let work = Cell::new(0);
        let mut schedule = Schedule {
            scene: Scene {
                level,
                gravity,
                movers: &self.movers,
                work: &work,
            },
            walkers,
            turns: turns.collect(),
        };
        schedule.plan(&mut self.spent);
        schedule.steer(count);
        self.work = work.get();
        for index in 0..count {
            let asked = self.routes[index].1.take_request();
            if let Some(Ok(asked)) = asked.map(|who| self.index_of(who)) {
                self.routes[asked].1.make_room(level.tick);
            }
        }
    }
}
