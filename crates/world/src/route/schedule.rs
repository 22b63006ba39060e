//! The sharing of a tick's work among the walkers.
//!
//! Work is counted, never timed, so every run is the same. What a walker cannot go on without gets up
//! to [`TICK_WORK`] in a tick. All else is paid from savings that grow slowly, so that a pack of chasers
//! costs little however its quarry runs.

use super::goal::FoundTargets;
use super::ground::{Scene, Stance, Terrain};
use super::machine::Route;
use super::planner::Need;
use super::steer::Bystanders;
use super::walker::Walker;
use crate::level::effort::{self, Effort};

/// No piece of work is begun in a tick that has done this much.
const TICK_WORK: usize = 30_000;
/// What the savings gain in a tick, and the most that they hold or owe.
const SAVED_EACH_TICK: i64 = 1500;
const MOST_SAVED: i64 = 300_000;
const MOST_OWED: i64 = 30_000;
/// Searches take turns up to each of these totals, so that a long one never holds up a short one.
const ROUNDS: [usize; 3] = [4000, 120_000, usize::MAX];
/// More walkers than this are a crowd, in which one on plain ground thinks only once in so many ticks.
const CROWD: usize = 8;
const TICKS_BETWEEN_TURNS: usize = 4;

/// The routes' part in one tick.
pub(super) struct Schedule<'a> {
    pub scene: Scene<'a>,
    /// Every character in the world, in order of id.
    pub walkers: &'a [Walker],
    /// Those who think in this tick.
    pub turns: Vec<(&'a mut Route, &'a Walker)>,
}

impl Schedule<'_> {
    /// Does the routes' chores and searches. `spent` is how far the savings are below [`MOST_SAVED`].
    pub fn plan(&mut self, spent: &mut i64) {
        let _effort = Effort::of(effort::PHASE);
        let scene = self.scene;
        for (route, walker) in &mut self.turns {
            route.notice_changes(walker, self.walkers, scene);
        }
        // A different walker goes first in each tick, so that none is always left without.
        let first = (scene.level.tick as usize * 7).checked_rem(self.turns.len());
        self.turns.rotate_left(first.unwrap_or(0));
        let mut found = FoundTargets::default();
        self.each_until(TICK_WORK / 2, |route, walker, stance, terrain| {
            route.keep_up(walker, stance, terrain, &mut found);
        });
        self.straighten(TICK_WORK * 2 / 3);
        self.search(Need::Urgent, TICK_WORK, &mut found);

        let urgent = scene.work.get();
        let spare = (MOST_SAVED - *spent).clamp(0, TICK_WORK as i64) as usize;
        self.each_until(
            TICK_WORK.min(urgent + spare / 2),
            |route, _, stance, terrain| {
                route.improve(stance, terrain);
            },
        );
        self.search(Need::Spare, TICK_WORK.min(urgent + spare), &mut found);
        self.straighten(TICK_WORK);
        let spared = (scene.work.get() - urgent) as i64;
        *spent = (*spent + spared - SAVED_EACH_TICK).clamp(0, MOST_SAVED + MOST_OWED);
    }

    /// Does something for each walker that is on the ground and has not arrived, until the count of work
    /// reaches `deadline`.
    fn each_until(
        &mut self,
        deadline: usize,
        mut act: impl FnMut(&mut Route, &Walker, &Stance, &mut Terrain),
    ) {
        for (route, walker) in &mut self.turns {
            if self.scene.work.get() >= deadline {
                break;
            }
            if let Some(stance) = walker.stance.as_ref().filter(|_| !route.has_arrived()) {
                let mut terrain = route.terrain(self.scene, walker);
                act(route, walker, stance, &mut terrain);
            }
        }
    }

    fn straighten(&mut self, deadline: usize) {
        for (route, walker) in &mut self.turns {
            route.straighten(&mut route.terrain(self.scene, walker), deadline);
        }
    }

    fn search(&mut self, need: Need, deadline: usize, found: &mut FoundTargets) {
        let tick = self.scene.level.tick;
        for (round, total) in ROUNDS.into_iter().enumerate() {
            if round == 1 {
                // From here on the oldest search goes first, so that few are half done at a time.
                let began = |route: &Route| route.planner.search().map(|search| search.began);
                self.turns.sort_by_key(|(route, _)| began(route));
            }
            self.each_until(deadline, |route, _, stance, terrain| {
                let planner = &route.planner;
                let may_begin = round == 0 && (need == Need::Urgent || tick >= planner.earliest);
                if planner.need == need && (may_begin || planner.search().is_some()) {
                    route.search(stance, terrain, found, total, deadline);
                }
            });
        }
    }

    /// Has each walker choose its move. `count` is that of all routes, with a turn or not.
    pub fn steer(self, count: usize) {
        let _effort = Effort::of(effort::PHASE);
        let tick = self.scene.level.tick;
        let others = Bystanders::new(self.walkers);
        let between_turns = if count > CROWD {
            TICKS_BETWEEN_TURNS
        } else {
            1
        };
        for (route, walker) in self.turns {
            if route.has_arrived() {
                continue;
            }
            // Turns are spread evenly over the ticks.
            let rank = self.walkers.partition_point(|other| other.id < walker.id);
            let most_ticks = between_turns - (tick as usize + rank) % between_turns;
            let mut terrain = route.terrain(self.scene, walker);
            let course = route.steer(walker, &mut terrain, &others, most_ticks as u32);
            route.steering.hold(&course, walker, tick);
        }
    }
}
