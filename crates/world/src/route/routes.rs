//! Every walker's route, as one plain value, and the sharing of a tick's work among them.
//!
//! Work is counted, never timed, so every run is the same. What a walker cannot go on without gets up
//! to [`TICK_WORK`] in a tick. All else is paid from savings that grow slowly, so that a pack of chasers
//! costs little however its quarry runs.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use super::avoid::Bystanders;
use super::errand::Errand;
use super::ground::{Gravity, Movers, SharedGround, TICKS_APART};
use super::state::{Goal, Need, Purpose, Route, Status};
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
/// More walkers than this are a crowd, in which one on plain ground thinks only once in so many ticks.
const CROWD: usize = 8;
const TICKS_BETWEEN_TURNS: usize = 4;

#[derive(Clone, Default)]
pub struct Routes {
    /// In order of id.
    errands: Vec<Errand>,
    declared: Arc<BTreeMap<Id, Goal>>,
    movers: Movers,
    /// How far the savings are below [`MOST_SAVED`].
    spent: i64,
    /// The work of the last tick.
    pub work: usize,
}

/// A part of a way, for drawing.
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
        self.errands.is_empty()
    }

    /// The place of a character's errand, or else the place for one.
    fn index_of(&self, who: Id) -> Result<usize, usize> {
        self.errands.binary_search_by_key(&who, |errand| errand.who)
    }

    pub(super) fn route(&self, who: Id) -> Option<&Route> {
        Some(&self.errands[self.index_of(who).ok()?].route)
    }

    pub fn status(&self, who: Id) -> Option<Status> {
        self.route(who).map(|route| route.status)
    }

    /// Those who have a route and have not arrived, or whose goal may move.
    pub fn under_way(&self) -> impl Iterator<Item = Id> {
        let errands = self.errands.iter().filter(|errand| !errand.is_over());
        errands.map(|errand| errand.who)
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
    pub fn walk_to(&mut self, who: Id, goal: Goal) {
        if self.is_empty() {
            // Nothing has been watched since the last route ended.
            self.movers = Movers::default();
        }
        match self.index_of(who) {
            Ok(index) => self.errands[index].renew(goal),
            Err(index) => self.errands.insert(index, Errand::new(who, goal)),
        }
    }

    pub fn stop(&mut self, who: Id) {
        if let Ok(index) = self.index_of(who) {
            self.errands.remove(index);
        }
    }

    /// Has every walker find a new way, as after a save. How platforms moved before it no longer counts.
    pub fn start_over(&mut self) {
        self.movers = Movers::default();
        for errand in &mut self.errands {
            if errand.route.status != Status::Arrived {
                errand.start_over();
            }
        }
    }

    /// The platforms whose poses to come would help a walker that has found no way.
    pub fn forecast_wanted(&self, tick: u64) -> Option<Forecast> {
        let (platforms, count) = self.movers.forecast_wanted(tick)?;
        let mut errands = self.errands.iter();
        errands.find(|errand| errand.route.is_stranded())?;
        Some(Forecast {
            platforms,
            count,
            ticks_apart: TICKS_APART,
        })
    }

    /// Takes the answer: the world poses of each platform in turn.
    pub fn set_forecast(&mut self, paths: &[Vec<Pose>], tick: u64) {
        self.movers.set_forecast(paths, tick);
        for errand in &mut self.errands {
            if errand.route.is_stranded() {
                Arc::make_mut(&mut errand.route).want(Need::Urgent);
            }
        }
    }

    /// What a copy may hold that the next does not share.
    pub fn bytes(&self) -> usize {
        /// Ways and searches are shared until they are worked on.
        const BYTES_FOR_WORK: usize = 4;
        let routes: usize = self.errands.iter().map(Errand::bytes).sum();
        routes + self.movers.bytes() + self.work * BYTES_FOR_WORK
    }

    /// What is left of a character's way, from its feet on.
    pub fn legs<'a>(
        &'a self,
        who: Id,
        feet: DVec3,
        level: &'a Level,
    ) -> impl Iterator<Item = DrawnLeg> {
        let route = self.route(who).filter(|route| !route.is_stranded());
        let corners = route
            .iter()
            .flat_map(|route| &route.way)
            .flat_map(|way| way.ahead());
        let corners: Vec<_> = corners.collect();
        let mut last = feet;
        corners.into_iter().filter_map(move |corner| {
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
        self.errands.retain(|&Errand { who, .. }| {
            (who == PLAYER || level.is_live(who))
                && character(who).is_some_and(|character| character.intent.movement == DVec3::ZERO)
        });
        if self.is_empty() {
            self.work = 0;
            return Vec::new();
        }
        self.move_goals(level, |id| character(id).map(Character::position));
        let present = crowd.iter().filter(|(id, _)| level.is_enabled(*id));
        let present: Vec<_> = [(PLAYER, player)].into_iter().chain(present).collect();
        let walkers = self.walkers(&present, level);
        self.movers.record(level);
        let places = self.places_of_search(&walkers);
        self.movers.scan(level, &places);

        let work = Cell::new(0);
        let mut tick = RoutesTick {
            scene: SharedGround {
                level,
                gravity,
                movers: &self.movers,
                work: &work,
            },
            spared: 0,
            spare: (MOST_SAVED - self.spent).clamp(0, TICK_WORK as i64) as usize,
            is_crowded: self.errands.len() > CROWD,
            active: begin_turns(&mut self.errands, &walkers),
        };
        tick.think(&walkers);
        let thought = tick.spared as i64;
        for (id, movement, ticks) in tick.follow(&walkers) {
            if let (Ok(index), Some(character)) = (self.index_of(id), character(id)) {
                self.errands[index].hold(movement, level.tick + u64::from(ticks), character);
            }
        }
        self.spent = (self.spent + thought - SAVED_EACH_TICK).clamp(0, MOST_SAVED + MOST_OWED);
        self.work = work.get();
        let steered = self.errands.iter().filter(|errand| {
            errand.route.status != Status::Arrived
                && (errand.who == PLAYER || level.is_enabled(errand.who))
        });
        steered
            .map(|errand| (errand.who, errand.movement))
            .collect()
    }

    /// Decides whose turn it is, and describes each character. Only one who has a turn is told its ground.
    fn walkers(&mut self, present: &[(Id, &Character)], level: &Level) -> Vec<Walker> {
        let mut walkers = Vec::with_capacity(present.len());
        for &(id, character) in present {
            let Ok(index) = self.index_of(id) else {
                walkers.push(Walker::as_seen(id, character));
                continue;
            };
            let errand = &mut self.errands[index];
            errand.decide_turn(character, level);
            let mut walker = if errand.has_turn {
                Walker::new(id, character, level)
            } else {
                Walker::as_seen(id, character)
            };
            walker.going_to = (errand.route.status == Status::Walking).then_some(errand.goal.point);
            walker.heading = errand.route.heading;
            walkers.push(walker);
        }
        walkers
    }

    fn move_goals(&mut self, level: &Level, feet_of: impl Fn(Id) -> Option<DVec3>) {
        for Errand { goal, .. } in &mut self.errands {
            let moved = goal.pin.and_then(|pin| match feet_of(pin.thing) {
                Some(feet) => Some(feet + pin.point),
                None => pin.point(level),
            });
            goal.point = moved.unwrap_or(goal.point);
        }
    }

    /// Boxes from some of the walkers that have no straight way, to their goals.
    fn places_of_search(&self, walkers: &[Walker]) -> Vec<Bounds> {
        let place = |walker: &Walker| {
            let Errand { route, goal, .. } = &self.errands[self.index_of(walker.id).ok()?];
            let is_looking = route.need == Need::Urgent
                || route.purpose != Purpose::Goal
                || matches!(route.status, Status::Waiting | Status::Blocked);
            is_looking.then(|| Bounds::between(walker.centre, goal.point))
        };
        walkers.iter().filter_map(place).take(MOST_PLACES).collect()
    }
}

/// The route of each walker whose turn it is. Both lists are in order of id.
fn begin_turns<'a>(
    errands: &'a mut [Errand],
    walkers: &'a [Walker],
) -> Vec<(&'a mut Route, &'a Walker)> {
    let pair = |errand: &'a mut Errand| {
        let index = walkers.binary_search_by_key(&errand.who, |walker| walker.id);
        let walker = &walkers[index.ok()?];
        Some((errand.begin_turn(), walker))
    };
    let errands = errands.iter_mut().filter(|errand| errand.has_turn);
    errands.filter_map(pair).collect()
}

/// The routes' part in one tick.
struct RoutesTick<'a> {
    scene: SharedGround<'a>,
    /// How much work the savings can pay for, and how much they have.
    spare: usize,
    spared: usize,
    is_crowded: bool,
    active: Vec<(&'a mut Route, &'a Walker)>,
}

impl RoutesTick<'_> {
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

    /// The move of each walker, and the ticks until its next turn.
    fn follow(mut self, walkers: &[Walker]) -> Vec<(Id, DVec3, u32)> {
        let scene = self.scene;
        let _effort = Effort::of(effort::PHASE);
        let others = Bystanders::new(walkers);
        let between_turns = if self.is_crowded {
            TICKS_BETWEEN_TURNS
        } else {
            1
        };
        let mut moves = Vec::with_capacity(self.active.len());
        self.each_until(usize::MAX, |route, walker| {
            // Turns are spread evenly over the ticks.
            let rank = walkers.partition_point(|other| other.id < walker.id);
            let phase = (scene.level.tick as usize + rank) % between_turns;
            let most_ticks = (between_turns - phase) as u32;
            let mut terrain = route.terrain(scene, walker);
            let course = route.follow(walker, &mut terrain, &others, most_ticks);
            moves.push((walker.id, walker.intent_for(course.velocity), course.ticks));
        });
        moves
    }
}
