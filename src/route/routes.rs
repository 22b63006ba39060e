//! Every walker's route, as one plain value, and the sharing of a tick's work among them.
//!
//! Work is counted, never timed, so every run is the same. What a walker cannot go on without gets up
//! to [`TICK_WORK`] in a tick. All else is paid from savings that grow slowly, so that a pack of chasers
//! costs little however its quarry runs.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::math::DVec3;

use super::avoid::Bystanders;
use super::ground::{Gravity, Movers, Scene, TICKS_APART};
use super::state::{ARRIVED, GOAL_JUMP, Goal, Need, Purpose, Route, Status};
use super::upkeep::FoundGround;
use super::walker::Walker;
use crate::character::{Character, Crowd, PLAYER};
use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::{Id, Level, Pose};

/// No piece of work is begun in a tick that has done this much.
const TICK_WORK: usize = 30_000;
/// What the savings gain in a tick, and the most that they hold or owe.
const SAVED_EACH_TICK: i64 = 1500;
const MOST_SAVED: i64 = 300_000;
const MOST_OWED: i64 = 30_000;
/// Searches take turns up to each of these totals, so that a long one never holds up a short one.
const ROUNDS: [usize; 3] = [4000, 120_000, usize::MAX];
/// Moving platforms are looked for around this many walkers.
const MOST_PLACES: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Routes {
    routes: BTreeMap<Id, Route>,
    declared: Arc<BTreeMap<Id, Goal>>,
    movers: Movers,
    /// How far the savings are below [`MOST_SAVED`].
    spent: i64,
    /// The work of the last tick.
    pub work: usize,
}

/// A part of a way, for drawing.
pub(crate) struct Leg {
    pub from: DVec3,
    pub to: DVec3,
    /// Whether the walker is to wait for a platform before it.
    pub waits: bool,
}

/// A request for `count` poses of each of some platforms, from now on.
pub(crate) struct Forecast {
    pub platforms: Vec<Id>,
    pub count: usize,
    pub ticks_apart: u64,
}

impl Routes {
    pub fn is_empty(&self) -> bool {
        self.routes.is_empty()
    }

    pub fn status(&self, who: Id) -> Option<Status> {
        self.routes.get(&who).map(|route| route.status)
    }

    /// Those who have a route and have not arrived, or whose goal may move.
    pub fn under_way(&self) -> impl Iterator<Item = Id> {
        let is_over = |route: &Route| {
            route.status == Status::Arrived && route.pin.is_none() && !route.is_renewed
        };
        let routes = self.routes.iter().filter(move |(_, route)| !is_over(route));
        routes.map(|(&id, _)| id)
    }

    /// Notes where a level sends a character as it loads, and says whether that is news.
    pub fn declare(&mut self, who: Id, goal: Option<Goal>) -> bool {
        let declared = Arc::make_mut(&mut self.declared);
        match goal {
            Some(goal) => declared
                .insert(who, goal)
                .is_none_or(|old| !old.is_same_as(&goal)),
            None => declared.remove(&who).is_some(),
        }
    }

    /// Sends a character to the ground nearest to a goal.
    pub fn walk_to(&mut self, who: Id, Goal { point: goal, pin }: Goal) {
        if self.routes.is_empty() {
            // Nothing has been watched since the last route ended.
            self.movers = Movers::default();
        }
        let route = self
            .routes
            .entry(who)
            .or_insert_with(|| Route::new(goal, pin));
        let moved = route.goal.distance(goal);
        route.goal = goal;
        route.pin = pin;
        route.is_renewed = true;
        let is_another_goal = match route.status {
            Status::Arrived => moved > ARRIVED,
            Status::Blocked | Status::Waiting => moved > GOAL_JUMP,
            Status::Walking => false,
        };
        if is_another_goal {
            route.start_over();
        }
    }

    pub fn stop(&mut self, who: Id) {
        self.routes.remove(&who);
    }

    /// Has every walker find a new way, as after a save. How platforms moved before it no longer counts.
    pub fn start_over(&mut self) {
        self.movers = Movers::default();
        for route in self.routes.values_mut() {
            if route.status != Status::Arrived {
                route.start_over();
            }
        }
    }

    /// The platforms whose poses to come would help a walker that has found no way.
    pub fn forecast_wanted(&self, tick: u64) -> Option<Forecast> {
        self.routes.values().find(|route| route.is_stranded())?;
        let (platforms, count) = self.movers.forecast_wanted(tick)?;
        Some(Forecast {
            platforms,
            count,
            ticks_apart: TICKS_APART,
        })
    }

    /// Takes the answer: the world poses of each platform in turn.
    pub fn set_forecast(&mut self, paths: &[Vec<Pose>], tick: u64) {
        self.movers.set_forecast(paths, tick);
        for route in self.routes.values_mut().filter(|route| route.is_stranded()) {
            route.want(Need::Urgent);
        }
    }

    /// What a copy may hold that the next does not share.
    pub fn bytes(&self) -> usize {
        /// Ways and searches are shared until they are worked on.
        const BYTES_FOR_WORK: usize = 4;
        let routes: usize = self.routes.values().map(Route::bytes).sum();
        routes + self.movers.bytes() + self.work * BYTES_FOR_WORK
    }

    /// What is left of a character's way, from its feet on.
    pub fn legs<'a>(&'a self, who: Id, feet: DVec3, level: &'a Level) -> impl Iterator<Item = Leg> {
        let route = self.routes.get(&who).filter(|route| !route.is_stranded());
        let corners = route
            .iter()
            .flat_map(|route| &route.way)
            .flat_map(|way| way.ahead());
        let corners: Vec<_> = corners.collect();
        let mut last = feet;
        corners.into_iter().filter_map(move |corner| {
            let to = corner.spot.point_in(level)?;
            Some(Leg {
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
        self.routes.retain(|&id, _| {
            (id == PLAYER || level.is_live(id))
                && character(id).is_some_and(|character| character.intent.movement == DVec3::ZERO)
        });
        if self.routes.is_empty() {
            self.work = 0;
            return Vec::new();
        }
        self.move_goals(level, |id| character(id).map(Character::position));
        let present = crowd.iter().filter(|(id, _)| level.is_enabled(*id));
        let walkers: Vec<_> = ([(PLAYER, player)].into_iter().chain(present))
            .map(|(id, character)| Walker {
                is_going: self.status(id) == Some(Status::Walking),
                ..Walker::new(id, character, level)
            })
            .collect();
        self.movers.record(level);
        let places = self.places_of_search(&walkers);
        self.movers.scan(level, &places);

        let work = Cell::new(0);
        let mut tick = Tick {
            scene: Scene {
                level,
                gravity,
                movers: &self.movers,
                work: &work,
            },
            spared: 0,
            spare: (MOST_SAVED - self.spent).clamp(0, TICK_WORK as i64) as usize,
            active: pair_up(&mut self.routes, &walkers),
        };
        tick.think(&walkers);
        let thought = tick.spared as i64;
        let moves = tick.follow(&walkers);
        self.spent = (self.spent + thought - SAVED_EACH_TICK).clamp(0, MOST_SAVED + MOST_OWED);
        self.work = work.get();
        moves
    }

    fn move_goals(&mut self, level: &Level, feet_of: impl Fn(Id) -> Option<DVec3>) {
        for route in self.routes.values_mut() {
            let moved = route.pin.and_then(|pin| match feet_of(pin.thing) {
                Some(feet) => Some(feet + pin.point),
                None => pin.point(level),
            });
            route.goal = moved.unwrap_or(route.goal);
        }
    }

    /// Boxes from some of the walkers that have no straight way, to their goals.
    fn places_of_search(&self, walkers: &[Walker]) -> Vec<Bounds> {
        let place = |walker: &Walker| {
            let route = self.routes.get(&walker.id)?;
            let is_looking = route.need == Need::Urgent
                || route.purpose != Purpose::Goal
                || matches!(route.status, Status::Waiting | Status::Blocked);
            is_looking.then(|| Bounds::between(walker.centre, route.goal))
        };
        walkers.iter().filter_map(place).take(MOST_PLACES).collect()
    }
}

/// The route of each walker that has one. Both lists are in order of id.
fn pair_up<'a>(
    routes: &'a mut BTreeMap<Id, Route>,
    walkers: &'a [Walker],
) -> Vec<(&'a mut Route, &'a Walker)> {
    let pair = |(id, route): (&Id, &'a mut Route)| {
        let index = walkers.binary_search_by_key(id, |walker| walker.id).ok()?;
        Some((route, &walkers[index]))
    };
    routes.iter_mut().filter_map(pair).collect()
}

/// The routes' part in one tick.
struct Tick<'a> {
    scene: Scene<'a>,
    /// How much work the savings can pay for, and how much they have.
    spare: usize,
    spared: usize,
    active: Vec<(&'a mut Route, &'a Walker)>,
}

impl Tick<'_> {
    fn think(&mut self, walkers: &[Walker]) {
        let _effort = Effort::of(effort::PHASE);
        let scene = self.scene;
        for (route, walker) in &mut self.active {
            route.notice_changes(walker, &route.terrain(scene, walker));
            route.forget_obstacles(scene.level.tick, walkers);
        }
        // A different walker goes first in each tick, so that none is always left without.
        let first = (scene.level.tick as usize * 7).checked_rem(self.active.len());
        self.active.rotate_left(first.unwrap_or(0));
        let mut found = FoundGround::default();
        self.each_until(TICK_WORK / 2, |route, walker| {
            route.keep_up(walker, &mut route.terrain(scene, walker), &mut found);
        });
        self.straighten(TICK_WORK * 2 / 3);
        self.search(Need::Urgent, TICK_WORK, &mut found);
        let urgent = scene.work.get();
        self.each_until(TICK_WORK.min(urgent + self.spare / 2), |route, walker| {
            route.improve(walker, &mut route.terrain(scene, walker));
        });
        self.search(Need::Spare, TICK_WORK.min(urgent + self.spare), &mut found);
        self.straighten(TICK_WORK);
        self.spared = scene.work.get() - urgent;
    }

    /// Does something for each walker that has not arrived, until the count of work reaches `deadline`.
    fn each_until(&mut self, deadline: usize, mut act: impl FnMut(&mut Route, &Walker)) {
        for (route, walker) in &mut self.active {
            if self.scene.work.get() >= deadline {
                break;
            }
            if route.status != Status::Arrived {
                act(route, walker);
            }
        }
    }

    fn straighten(&mut self, deadline: usize) {
        let scene = self.scene;
        self.each_until(deadline, |route, walker| {
            if !route.way.as_ref().is_some_and(|way| way.is_rough()) {
                return;
            }
            let mut terrain = route.terrain(scene, walker);
            while let Some(way) = route.way.as_mut().filter(|way| way.is_rough())
                && scene.work.get() < deadline
            {
                way.straighten(&mut terrain);
            }
        });
    }

    fn search(&mut self, need: Need, deadline: usize, found: &mut FoundGround) {
        let scene = self.scene;
        for (round, total) in ROUNDS.into_iter().enumerate() {
            if round == 1 {
                // From here on the oldest search goes first, so that few are half done at a time.
                let began = |route: &Route| route.search.as_ref().map(|search| search.began);
                self.active.sort_by_key(|(route, _)| began(route));
            }
            self.each_until(deadline, |route, walker| {
                let is_due = need == Need::Urgent || scene.level.tick >= route.due.search;
                if route.need != need || (route.search.is_none() && !(is_due && round == 0)) {
                    return;
                }
                let mut terrain = route.terrain(scene, walker);
                if route.search.is_none() {
                    route.begin_search(walker, &mut terrain, found);
                }
                let left = route
                    .search
                    .as_ref()
                    .map_or(0, |search| total.saturating_sub(search.work));
                route.search_on(
                    walker,
                    &mut terrain,
                    deadline.min(scene.work.get().saturating_add(left)),
                );
            });
        }
    }

    fn follow(mut self, walkers: &[Walker]) -> Vec<(Id, DVec3)> {
        let scene = self.scene;
        let _effort = Effort::of(effort::PHASE);
        let others = Bystanders::new(walkers);
        let mut moves = Vec::with_capacity(self.active.len());
        self.each_until(usize::MAX, |route, walker| {
            let velocity = route.follow(walker, &mut route.terrain(scene, walker), &others);
            moves.push((walker.id, walker.intent_for(velocity)));
        });
        moves
    }
}
