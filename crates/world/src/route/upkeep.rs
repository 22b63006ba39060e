//! Keeping a way true while the goal, the level and the walker move.

use glam::DVec3;

use super::ground::{Agent, Frame, Line, Obstacle, Stance, Terrain};
use super::plan::{Corner, Way, open_crossing};
use super::state::{ARRIVED, GOAL_JUMP, Need, Pin, Purpose, Route, Status, Target};
use super::walker::Walker;
use crate::tick::DT;

/// A goal's ground is looked for again when it has moved this far, plus this share of its distance.
const GOAL_SLACK: f64 = 0.05;
const GOAL_SLACK_SHARE: f64 = 0.1;
/// Metres of the way ahead that are walked over in thought, and the ticks between two such checks.
const CHECKED_AHEAD: f64 = 3.0;
const CHECK_TICKS: u64 = 6;
/// Ticks between two looks at the watched region, and between two tries at cutting a corner.
const LOOK_TICKS: u64 = 20;
const CUT_TICKS: u64 = 10;
/// A corner is cut only from this near, which rounds it off and keeps the trial walk short.
const CUT_RANGE: f64 = 4.0;
/// Metres. A last leg that is longer is not walked over again for each move of the goal, but added to.
const LONGEST_MOVED_LEG: f64 = 12.0;
/// Ticks between two searches for a way with fewer waits.
const WAITING_SEARCH_TICKS: u64 = 240;
/// A straight walk is taken with no search if its exposure is no more than that of its two ends.
pub(super) const STRAIGHT_EXPOSURE: f64 = 1.0;
/// A walker looks for its platform once it is this many radii from where it is to wait.
const AT_THE_DOCK: f64 = 1.0;

/// The ground found for goals in this tick, so that a pack with one goal looks for it once.
#[derive(Default)]
pub(super) struct FoundGround(Vec<(DVec3, Agent, Option<Target>)>);

impl FoundGround {
    const MOST: usize = 8;

    pub fn nearest(&mut self, goal: DVec3, terrain: &Terrain) -> Option<Target> {
        let agent = Agent {
            is_bold: false,
            ..terrain.agent
        };
        if let Some((.., target)) = self
            .0
            .iter()
            .find(|found| (found.0, found.1) == (goal, agent))
        {
            return *target;
        }
        let mut bare = terrain.for_agent(agent);
        let target = bare.nearest_stance(goal).map(|stance| Target {
            spot: bare.spot(&stance),
            other_side: bare
                .other_side(&stance, goal)
                .map(|other| bare.spot(&other)),
            found_for: Pin::new(bare.scene.level, stance.ground, goal),
        });
        if self.0.len() < Self::MOST {
            self.0.push((goal, agent, target));
        }
        target
    }
}

/// A straight walk that is safe enough to take with no search, as the corners that it adds.
pub(super) fn straight_walk(
    terrain: &mut Terrain,
    from: &Stance,
    to: Corner,
) -> Option<Vec<Corner>> {
    let end = terrain.stance(&to.spot)?;
    let longest = from.centre.distance(end.centre) * Line::MOST_DETOUR + terrain.agent.radius;
    let line = terrain.line(from, &end, longest)?;
    let bends = line.bends.iter().map(|bend| Corner::at(terrain.spot(bend)));
    (line.exposure <= STRAIGHT_EXPOSURE).then(|| bends.chain([to]).collect())
}

impl Route {
    /// Starts over if the body has changed or jumped, or if a walker that had arrived has been left behind.
    pub fn notice_changes(&mut self, walker: &Walker, terrain: &Terrain) {
        let body = (walker.agent, walker.warps);
        let has_changed = self
            .planned_for
            .replace(body)
            .is_some_and(|old| old != body);
        let is_renewed = std::mem::take(&mut self.is_renewed);
        let must_start_over = if self.status == Status::Arrived {
            let has_moved = self.pin.is_some() && self.goal_drift(terrain) > ARRIVED / 2.0;
            has_moved || (is_renewed && !self.is_at_goal(walker, terrain))
        } else {
            has_changed
        };
        if must_start_over {
            self.start_over();
        }
    }

    /// Forgets the obstacles that are old, and those of characters who have left. `walkers` is in order of id.
    pub fn forget_obstacles(&mut self, tick: u64, walkers: &[Walker]) {
        let has_left = |obstacle: &Obstacle| {
            obstacle.who.is_some_and(|who| {
                let index = walkers.binary_search_by_key(&who, |walker| walker.id);
                !index.is_ok_and(|index| {
                    walkers[index].centre.distance(obstacle.centre) < obstacle.radius
                })
            })
        };
        let lasts = |obstacle: &Obstacle| tick < obstacle.until && !has_left(obstacle);
        if self.obstacles.iter().all(lasts) {
            return;
        }
        // A way round a place that is merely old is kept to, or a long one would never be finished.
        if self.is_stranded() || self.obstacles.iter().any(has_left) {
            self.want(Need::Spare);
        }
        self.obstacles = self.obstacles.iter().copied().filter(lasts).collect();
    }

    fn is_at_goal(&self, walker: &Walker, terrain: &Terrain) -> bool {
        let spot = self.target.and_then(|target| terrain.stance(&target.spot));
        let drift = self.goal_drift(terrain);
        spot.is_some_and(|spot| spot.centre.distance(walker.centre) + drift <= ARRIVED)
    }

    /// How far the goal has moved over the ground since its target was found.
    pub fn goal_drift(&self, terrain: &Terrain) -> f64 {
        let level = terrain.scene.level;
        let then = self.target.and_then(|target| target.found_for.point(level));
        then.map_or(f64::INFINITY, |then| then.distance(self.goal))
    }

    /// The chores that a walker cannot do without.
    pub fn keep_up(&mut self, walker: &Walker, terrain: &mut Terrain, found: &mut FoundGround) {
        let Some(stance) = walker.stance else {
            return;
        };
        self.follow_goal(&stance, terrain, found);
        self.lengthen_way(&stance, terrain);
        self.board(walker, &stance, terrain);
        let tick = terrain.scene.level.tick;
        if tick >= self.due.check {
            self.due.check = tick + CHECK_TICKS;
            let range = CHECKED_AHEAD + walker.stopping_distance(walker.speed).min(CHECKED_AHEAD);
            self.is_held = self.purpose != Purpose::Refuge
                && terrain.has_other_frame_near(&stance, range)
                && !self.is_open_ahead(&stance, terrain, range);
            if self.is_held {
                self.want(Need::Urgent);
            }
        }
    }

    /// The chores that only make a way better, or notice a change sooner.
    pub fn improve(&mut self, walker: &Walker, terrain: &mut Terrain) {
        let Some(stance) = walker.stance else {
            return;
        };
        let tick = terrain.scene.level.tick;
        if tick >= self.due.look && self.need == Need::None {
            self.due.look = tick + LOOK_TICKS;
            self.look_for_changes(terrain);
        }
        if tick >= self.due.cut && self.purpose != Purpose::Refuge {
            self.due.cut = tick + CUT_TICKS;
            self.cut_corner(&stance, terrain);
        }
    }

    fn follow_goal(&mut self, stance: &Stance, terrain: &Terrain, found: &mut FoundGround) {
        let Some(target) = self.target else {
            return;
        };
        let drift = self.goal_drift(terrain);
        let distance = self.goal.distance(stance.feet());
        let has_ground = drift.is_finite() && terrain.scene.level.is_enabled(target.spot.ground);
        if has_ground && drift <= GOAL_SLACK + distance * GOAL_SLACK_SHARE {
            return;
        }
        if self.is_stranded() && has_ground && drift < GOAL_JUMP + distance * GOAL_SLACK_SHARE {
            return self.want(Need::Spare);
        }
        self.target = found.nearest(self.goal, terrain);
        if self.target.is_none() || drift > GOAL_JUMP + distance * GOAL_SLACK_SHARE * 3.0 {
            self.start_over();
        } else if self.is_stranded() {
            self.want(Need::Spare);
        } else {
            self.strayed += drift;
        }
    }

    /// Makes a way end at a target that has moved: by the walker's own straight walk, by moving the last
    /// corner, or by adding one. Once the goal has strayed far, there may be a better way altogether.
    fn lengthen_way(&mut self, stance: &Stance, terrain: &mut Terrain) {
        let (Some(target), Some(way)) = (self.target, &mut self.way) else {
            return;
        };
        let is_current = way
            .corners()
            .back()
            .is_some_and(|end| end.spot == target.spot);
        if is_current
            || way.is_rough()
            || self.purpose != Purpose::Goal
            || self.need == Need::Urgent
        {
            return;
        }
        let count = way.corners().len();
        let walk = [count.saturating_sub(1), count]
            .into_iter()
            .find_map(|kept| {
                let cuts_a_wait = way.corners().range(kept..).any(|corner| corner.waits);
                let from = match kept.checked_sub(1) {
                    Some(last) => terrain.stance(&way.corners()[last].spot)?,
                    None => *stance,
                };
                let is_long = kept < count && from.centre.distance(self.goal) > LONGEST_MOVED_LEG;
                let from = Some(from).filter(|_| !cuts_a_wait && !is_long)?;
                Some((
                    kept,
                    straight_walk(terrain, &from, Corner::at(target.spot))?,
                ))
            });
        let Some((kept, added)) = walk else {
            // The old way is kept to until there is a new one, which is urgent only once it is used up.
            let end = way.corners().back().copied();
            self.target = end.map(|end| Target {
                spot: end.spot,
                other_side: None,
                ..target
            });
            self.is_outdated = true;
            return self.want(Need::Spare);
        };
        self.is_outdated = false;
        way.corners_mut().truncate(kept);
        way.corners_mut().extend(added);
        if kept == 0 {
            self.strayed = 0.0;
        } else if self.strayed > GOAL_JUMP + self.goal.distance(stance.feet()) / 3.0 {
            self.want(Need::Spare);
        }
    }

    /// Sets off from the place of waiting as soon as the platform can be walked onto.
    fn board(&mut self, walker: &Walker, stance: &Stance, terrain: &mut Terrain) {
        let Some((dock, landing)) = self.way.as_ref().and_then(Way::next_crossing) else {
            return;
        };
        let (Some(dock), Some(planned)) = (terrain.stance(&dock), terrain.stance(&landing)) else {
            return self.want(Need::Urgent);
        };
        if dock.centre.distance(stance.centre) > walker.agent.radius * AT_THE_DOCK {
            return;
        }
        let tick = terrain.scene.level.tick;
        let spot = open_crossing(terrain, stance, &planned, |metres| {
            walker.seconds_for(metres)
        });
        if let (Some(spot), Some(way)) = (spot, &mut self.way) {
            let corners = way.corners_mut();
            corners[0] = Corner::at(spot);
            corners[1].waits = false;
            self.need = Need::None;
            self.search = None;
            self.boarding = Some(terrain.frame(&planned));
            // The crossing may open only as the walker gets to it.
            self.due.check = tick + (walker.seconds_for(walker.agent.radius * 3.0) / DT) as u64;
            self.is_held = false;
        } else if tick >= self.due.search + WAITING_SEARCH_TICKS {
            self.want(Need::Spare);
        }
    }

    /// Whether the walk to the next corner can be taken, for `range` metres.
    fn is_open_ahead(&self, stance: &Stance, terrain: &mut Terrain, range: f64) -> bool {
        let Some(next) = self.way.as_ref().and_then(|way| way.corners().front()) else {
            return true;
        };
        let Some(to) = terrain.stance(&next.spot) else {
            return false;
        };
        let (line, end) = terrain.walk_toward(stance, &to, range);
        line.length > range
            || line.was_cut_short
            || end.centre.distance(to.centre) < terrain.agent.radius
    }

    fn look_for_changes(&mut self, terrain: &Terrain) {
        let is_stranded = self.is_stranded();
        if let Some(watch) = &mut self.watch {
            let now = terrain.fingerprint(watch.region, is_stranded);
            if watch
                .fingerprint
                .replace(now)
                .is_some_and(|then| then != now)
            {
                self.want(Need::Spare);
            }
        }
        if is_stranded && terrain.scene.level.tick >= self.due.retry {
            self.want(Need::Spare);
        }
    }

    /// Heads for the corner after the next, once that can be walked to straight.
    fn cut_corner(&mut self, stance: &Stance, terrain: &mut Terrain) {
        let Some(way) = &mut self.way else {
            return;
        };
        let mut corners = way.corners().iter();
        let (Some(next), Some(after)) = (
            corners.next(),
            corners.next().filter(|corner| !corner.waits),
        ) else {
            return;
        };
        let (Some(corner), Some(to)) = (terrain.stance(&next.spot), terrain.stance(&after.spot))
        else {
            return;
        };
        let is_one_frame =
            |frame: Frame| [&corner, &to].iter().all(|end| terrain.frame(end) == frame);
        if corner.centre.distance(stance.centre) > CUT_RANGE || !is_one_frame(terrain.frame(stance))
        {
            return;
        }
        let longest = stance.centre.distance(corner.centre) + corner.centre.distance(to.centre);
        let line = terrain.line(stance, &to, longest);
        if line.is_some_and(|line| {
            line.exposure == 0.0 && line.bends.is_empty() && !line.changes_frame
        }) {
            way.corners_mut().pop_front();
        }
    }
}
