//! Where a walker is sent, the ground nearest to that, and keeping a path's end there as the goal moves.

use glam::DVec3;

use super::ground::{Agent, Spot, Stance, Terrain};
use super::plan::{Corner, Path, straight_walk};
use super::planner::Need;
use crate::level::{Id, Level};

/// A walker this near to its goal has arrived.
pub(super) const ARRIVED: f64 = 0.2;
/// A goal that moves this many metres at once is another goal, and not the same one moving.
pub(super) const GOAL_JUMP: f64 = 1.5;
/// A goal's ground is looked for again when it has moved this far, plus this share of its distance.
const GOAL_SLACK: f64 = 0.05;
const GOAL_SLACK_SHARE: f64 = 0.1;
/// Metres. A last leg that is longer is not walked over again for each move of the goal, but added to.
const LONGEST_MOVED_LEG: f64 = 12.0;

/// A point that is fixed to a thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pin {
    pub thing: Id,
    pub point: DVec3,
}

impl Pin {
    pub fn new(level: &Level, thing: Id, point: DVec3) -> Self {
        let point = level.pose_at(thing, 1.0).to_local(point);
        Self { thing, point }
    }

    /// Where it is now, unless the thing is gone.
    pub fn point(&self, level: &Level) -> Option<DVec3> {
        Some(level.pose(self.thing)?.to_world(self.point))
    }
}

/// Where a walker is sent.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub(super) point: DVec3,
    pub(super) pin: Option<Pin>,
}

impl Goal {
    pub fn fixed(point: DVec3) -> Self {
        Self { point, pin: None }
    }

    /// A point that moves with a thing, and is at `now`. It is given in the thing's own space, or for a
    /// character as an offset from the feet.
    pub fn on(thing: Id, point: DVec3, now: DVec3) -> Self {
        Self {
            point: now,
            pin: Some(Pin { thing, point }),
        }
    }

    /// Goes where its thing has taken it.
    pub(super) fn ride(&mut self, level: &Level, feet_of: impl Fn(Id) -> Option<DVec3>) {
        let moved = self.pin.and_then(|pin| match feet_of(pin.thing) {
            Some(feet) => Some(feet + pin.point),
            None => pin.point(level),
        });
        self.point = moved.unwrap_or(self.point);
    }
}

/// The ground nearest to the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub spot: Spot,
    /// The same point of a mesh, from behind.
    pub other_side: Option<Spot>,
    /// Where the goal was when this was found, fixed to the spot's ground.
    found_for: Pin,
}

/// The targets found in this tick, so that a pack with one goal looks for its ground once.
#[derive(Default)]
pub(super) struct FoundTargets(Vec<((DVec3, Agent), Option<Target>)>);

impl FoundTargets {
    const MOST: usize = 8;

    fn nearest(&mut self, goal: DVec3, terrain: &Terrain) -> Option<Target> {
        let agent = Agent {
            is_bold: false,
            ..terrain.agent
        };
        if let Some((_, target)) = self.0.iter().find(|found| found.0 == (goal, agent)) {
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
            self.0.push(((goal, agent), target));
        }
        target
    }
}

/// How a goal has changed since its target was found.
pub(super) enum GoalChange {
    Stayed,
    Moved,
    /// It is as good as another goal.
    Jumped,
}

/// A goal, and what is known of its ground.
#[derive(Clone)]
pub(super) struct Destination {
    pub goal: Goal,
    pub target: Option<Target>,
    /// Whether the target has been left at the end of the path, short of a goal that has moved on.
    pub is_outdated: bool,
    /// How far the goal has moved since the last search.
    strayed: f64,
}

impl Destination {
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            target: None,
            is_outdated: false,
            strayed: 0.0,
        }
    }

    pub fn find_target(&mut self, terrain: &Terrain, found: &mut FoundTargets) -> Option<Target> {
        *self = Self::new(self.goal);
        self.target = found.nearest(self.goal.point, terrain);
        self.target
    }

    /// How far the goal has moved over the ground since its target was found.
    pub fn drift(&self, level: &Level) -> f64 {
        let then = self.target.and_then(|target| target.found_for.point(level));
        then.map_or(f64::INFINITY, |then| then.distance(self.goal.point))
    }

    /// Whether a lower sphere with this centre is at the goal as it is now.
    pub fn is_reached_at(&self, centre: DVec3, terrain: &Terrain) -> bool {
        let spot = self.target.and_then(|target| terrain.stance(&target.spot));
        let drift = self.drift(terrain.scene.level);
        spot.is_some_and(|spot| spot.centre.distance(centre) + drift <= ARRIVED)
    }

    pub fn is_the_end_of(&self, path: &Path) -> bool {
        path.ahead().last().map(|end| end.spot) == self.target.map(|target| target.spot)
    }

    /// Finds the target again if the goal has left it. A blocked walker's is left to its next search.
    pub fn follow_goal(
        &mut self,
        stance: &Stance,
        is_blocked: bool,
        terrain: &Terrain,
        found: &mut FoundTargets,
    ) -> GoalChange {
        let Some(target) = self.target else {
            return GoalChange::Stayed;
        };
        let level = terrain.scene.level;
        let drift = self.drift(level);
        let slack = self.goal.point.distance(stance.feet()) * GOAL_SLACK_SHARE;
        let has_ground = drift.is_finite() && level.is_enabled(target.spot.ground);
        if has_ground && drift <= GOAL_SLACK + slack {
            return GoalChange::Stayed;
        }
        if is_blocked && has_ground && drift < GOAL_JUMP + slack {
            return GoalChange::Moved;
        }
        self.target = found.nearest(self.goal.point, terrain);
        self.strayed += drift;
        if self.target.is_none() || drift > GOAL_JUMP + slack * 3.0 {
            GoalChange::Jumped
        } else {
            GoalChange::Moved
        }
    }

    /// Makes a path end at a target that has moved: by the walker's own straight walk, by moving the last
    /// corner, or by adding one. Once the goal has strayed far, there may be a better path altogether.
    pub fn lengthen(&mut self, path: &mut Path, stance: &Stance, terrain: &mut Terrain) -> Need {
        let end = path.corners().back().map(|end| end.spot);
        let target = self.target.filter(|target| end != Some(target.spot));
        let Some(target) = target.filter(|_| !path.is_rough()) else {
            return Need::None;
        };
        let goal = self.goal.point;
        let count = path.corners().len();
        let walk_after = |kept: usize| {
            let cuts_a_wait = path.corners().range(kept..).any(|corner| corner.waits);
            let from = match kept.checked_sub(1) {
                Some(last) => terrain.stance(&path.corners()[last].spot)?,
                None => *stance,
            };
            let is_long = kept < count && from.centre.distance(goal) > LONGEST_MOVED_LEG;
            let from = Some(from).filter(|_| !cuts_a_wait && !is_long)?;
            Some((
                kept,
                straight_walk(terrain, &from, Corner::at(target.spot))?,
            ))
        };
        let walk = [count.saturating_sub(1), count]
            .into_iter()
            .find_map(walk_after);
        self.is_outdated = walk.is_none();
        let Some((kept, added)) = walk else {
            // The old path is kept to until there is a new one, which is urgent only once it is used up.
            self.target = end.map(|spot| Target {
                spot,
                other_side: None,
                ..target
            });
            return Need::Spare;
        };
        path.corners_mut().truncate(kept);
        path.corners_mut().extend(added);
        if kept == 0 {
            self.strayed = 0.0;
        }
        if self.strayed > GOAL_JUMP + goal.distance(stance.feet()) / 3.0 {
            Need::Spare
        } else {
            Need::None
        }
    }
}
