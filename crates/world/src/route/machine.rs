//! One walker's route, as a state machine. Every change of [`State`] is made in this file.

use glam::DVec3;

use super::boarding::{Boarding, has_new_platform, may_still_come};
use super::goal::{ARRIVED, Destination, FoundTargets, GOAL_JUMP, Goal, GoalChange};
use super::ground::{Agent, Scene, Stance, Terrain};
use super::obstacles::Obstacles;
use super::plan::{Corner, Path};
use super::planner::{Need, Plan, Planner};
use super::state::{State, Status};
use super::steer::{Bystanders, Course, Steering, Turn};
use super::walker::Walker;
use crate::level::Id;
use crate::level::bounds::Bounds;

/// A blocked walker searches again after a second even if nothing seems changed, then after twice as
/// long each time, up to this many doublings.
const RETRY_TICKS: u64 = 60;
const MOST_DOUBLINGS: u32 = 5;
/// Ticks between two tries at cutting a corner.
const CUT_TICKS: u64 = 10;
/// One who is asked for room gives way for this many ticks, and is on its way again if it is not back after so many.
const MAKING_ROOM_TICKS: u64 = 120;
const COMING_BACK_TICKS: u64 = 600;

#[derive(Clone)]
pub(super) struct Route {
    state: State,
    /// As of the walker's last turn on the ground.
    pub status: Status,
    pub destination: Destination,
    pub planner: Planner,
    pub steering: Steering,
    boarding: Boarding,
    obstacles: Obstacles,
    /// The body that the path is for, and how many times that had been teleported.
    planned_for: Option<(Agent, u32)>,
    /// Whether it has been asked for again since the walker's last turn.
    is_renewed: bool,
    /// The tick of the next try at cutting a corner.
    cut_at: u64,
    /// The tick at which a walker that had arrived was asked for room, until it is back.
    asked_at: Option<u64>,
}

impl Route {
    pub fn new(goal: Goal) -> Self {
        Self {
            state: State::Searching,
            status: Status::Walking,
            destination: Destination::new(goal),
            planner: Planner::default(),
            steering: Steering::default(),
            boarding: Boarding::default(),
            obstacles: Obstacles::default(),
            planned_for: None,
            is_renewed: false,
            cut_at: 0,
            asked_at: None,
        }
    }

    /// Forgets all but the goal.
    pub fn start_over(&mut self) {
        *self = Self {
            planned_for: self.planned_for,
            ..Self::new(self.destination.goal)
        };
    }

    /// Takes a goal that a script has given, which may be the same one again.
    pub fn renew(&mut self, goal: Goal) {
        let moved = self.destination.goal.point.distance(goal.point);
        self.destination.goal = goal;
        match self.status_told() {
            Status::Arrived if moved > ARRIVED => self.start_over(),
            Status::Blocked | Status::Waiting if moved > GOAL_JUMP => self.start_over(),
            _ if moved > GOAL_JUMP => self.steering.held = None,
            _ => self.is_renewed = true,
        }
    }

    /// One who only makes room for a moment has still arrived, for all that scripts can tell.
    pub fn status_told(&self) -> Status {
        match self.status {
            Status::Walking if self.asked_at.is_some() => Status::Arrived,
            status => status,
        }
    }

    /// One whom the walker has just asked for room.
    pub fn take_request(&mut self) -> Option<Id> {
        self.obstacles.asks.take()
    }

    /// Has a walker that has arrived give way for a while, and then go back to its goal.
    pub fn make_room(&mut self, tick: u64) {
        if self.has_arrived() {
            self.start_over();
        }
        self.asked_at = Some(tick);
    }

    /// Whether the last search failed.
    pub fn is_blocked(&self) -> bool {
        matches!(self.state, State::Blocked { .. })
    }

    /// Whether the walker has arrived, at a goal that cannot have moved.
    pub fn is_over(&self) -> bool {
        self.status == Status::Arrived && self.destination.goal.pin.is_none() && !self.is_renewed
    }

    /// Whether a moving platform might give the walker a path.
    pub fn needs_movers(&self) -> bool {
        self.planner.need == Need::Urgent || self.status != Status::Walking && !self.has_arrived()
    }

    pub fn has_arrived(&self) -> bool {
        matches!(self.state, State::Arrived)
    }

    pub fn path(&self) -> Option<&Path> {
        self.state.path()
    }

    pub fn terrain<'a>(&self, scene: Scene<'a>, walker: &Walker) -> Terrain<'a> {
        let agent = Agent {
            is_bold: self.state.path().is_some_and(|path| path.is_bold),
            ..walker.agent
        };
        Terrain::new(scene, agent, walker.axis, self.obstacles.all.clone())
    }

    /// Starts over if the body has changed or jumped, or if a walker that had arrived has been left behind.
    pub fn notice_changes(&mut self, walker: &Walker, walkers: &[Walker], scene: Scene) {
        let body = (walker.agent, walker.warps);
        let has_changed = self
            .planned_for
            .replace(body)
            .is_some_and(|old| old != body);
        self.asked_at
            .take_if(|tick| scene.level.tick > *tick + COMING_BACK_TICKS);
        let is_renewed = std::mem::take(&mut self.is_renewed);
        let destination = &self.destination;
        let must_start_over = if self.has_arrived() {
            let is_there =
                || destination.is_reached_at(walker.centre, &self.terrain(scene, walker));
            let has_moved =
                destination.goal.pin.is_some() && destination.drift(scene.level) > ARRIVED / 2.0;
            has_moved || (is_renewed && !is_there())
        } else {
            has_changed
        };
        if must_start_over {
            self.start_over();
        }
        let is_blocked = self.is_blocked();
        let need = self.obstacles.forget(scene.level.tick, walkers, is_blocked);
        self.planner.want(need);
    }

    /// The chores that a walker cannot do without.
    pub fn keep_up(
        &mut self,
        walker: &Walker,
        stance: &Stance,
        terrain: &mut Terrain,
        found: &mut FoundTargets,
    ) {
        let is_blocked = self.is_blocked();
        match self
            .destination
            .follow_goal(stance, is_blocked, terrain, found)
        {
            GoalChange::Jumped => self.start_over(),
            GoalChange::Moved if is_blocked => self.planner.want(Need::Spare),
            _ => {}
        }
        let planner = &mut self.planner;
        if let State::Following(path) = &mut self.state {
            if planner.need != Need::Urgent {
                planner.want(self.destination.lengthen(path, stance, terrain));
            }
            self.boarding
                .set_off(path, planner, walker, stance, terrain);
        }
        if !matches!(self.state, State::Blocked { .. }) {
            planner.want(
                self.boarding
                    .check(self.state.path(), walker, stance, terrain),
            );
        }
    }

    /// The chores that only make a path better, or notice a change sooner.
    pub fn improve(&mut self, stance: &Stance, terrain: &mut Terrain) {
        let retry_at = match self.state {
            // One that is still going nearer has no need to try again yet.
            State::Blocked { path: Some(_), .. } => Some(u64::MAX),
            State::Blocked { retry_at, .. } => Some(retry_at),
            _ => None,
        };
        self.planner.look_for_changes(retry_at, terrain);
        let tick = terrain.scene.level.tick;
        if tick >= self.cut_at {
            self.cut_at = tick + CUT_TICKS;
            if let Some(path) = self.state.path_mut() {
                path.cut_corner(stance, terrain);
            }
        }
    }

    /// Straightens the path until the tick's count of work reaches `deadline`.
    pub fn straighten(&mut self, terrain: &mut Terrain, deadline: usize) {
        while let Some(path) = self.state.path_mut().filter(|path| path.is_rough())
            && terrain.scene.work.get() < deadline
        {
            path.straighten(terrain);
        }
    }

    /// Begins a search, or goes on with one, until it has had `total` work or the tick's reaches `deadline`.
    pub fn search(
        &mut self,
        stance: &Stance,
        terrain: &mut Terrain,
        found: &mut FoundTargets,
        total: usize,
        deadline: usize,
    ) {
        let (planner, destination) = (&mut self.planner, &mut self.destination);
        let at_once = match planner.search() {
            Some(_) => None,
            None => planner.begin(destination, stance, terrain, found),
        };
        let plan = at_once.or_else(|| {
            let left = total.saturating_sub(planner.search()?.work);
            let deadline = deadline.min(terrain.scene.work.get().saturating_add(left));
            planner.search_on(destination, stance, terrain, deadline)
        });
        match plan {
            Some(Plan::Found(path)) => self.adopt(path, stance, terrain),
            Some(Plan::Blocked(..)) if self.obstacles.narrow_down() => {
                self.planner.cancel();
                self.planner.want(Need::Urgent);
            }
            Some(Plan::Blocked(region, path)) => self.block(region, path, stance, terrain),
            None => {}
        }
    }

    fn enter(&mut self, state: State) {
        self.state = state;
        self.boarding.is_held = false;
        self.steering.stall.forgive();
    }

    fn adopt(&mut self, path: Path, stance: &Stance, terrain: &Terrain) {
        let keeps = |old: &Path| {
            self.planner.need != Need::Urgent
                && self.destination.is_the_end_of(old)
                && !path.is_better_than(old, stance, terrain)
        };
        if !self.state.path().is_some_and(keeps) {
            self.planner.watch_path(&path, stance, terrain);
            self.enter(State::Following(path));
        }
        self.planner.finish(terrain.scene.level.tick);
    }

    /// Goes as near as it can, or else back from any edge, until something changes in `region` or near the goal.
    fn block(&mut self, region: Bounds, nearer: Option<Path>, stance: &Stance, terrain: &Terrain) {
        let tick = terrain.scene.level.tick;
        let goal = self.destination.goal.point;
        self.planner.finish(tick);
        self.planner.watch_all(
            region.union(Bounds::between(goal, goal)),
            self.is_blocked(),
            terrain,
        );
        self.obstacles.held_ticks = 0;
        let (failures, has_settled) = match &self.state {
            State::Blocked { failures, path, .. } => (*failures, path.is_none()),
            _ => (0, false),
        };
        let step_back = || Path::straight([Corner::at(terrain.spot(&terrain.refuge(stance)))]);
        self.enter(State::Blocked {
            path: nearer.or_else(|| (!has_settled).then(step_back)),
            failures: failures + 1,
            retry_at: tick + (RETRY_TICKS << failures.min(MOST_DOUBLINGS)),
        });
    }

    /// The walker's course. On plain ground it holds for `most_ticks`, and elsewhere for one.
    pub fn steer(
        &mut self,
        walker: &Walker,
        terrain: &mut Terrain,
        others: &Bystanders,
        most_ticks: u32,
    ) -> Course {
        let Some(stance) = walker.stance else {
            self.planner.look_at = 0;
            self.boarding.check_at = 0;
            return self.steering.in_the_air(self.state.path(), walker, terrain);
        };
        self.steering.is_on_a_brink = false;
        self.walk_meanwhile(&stance, terrain);
        let corner = self.next_corner(walker, &stance, terrain);
        self.status = self.status_at(&stance, corner, terrain);
        if self.status == Status::Arrived {
            self.state = State::Arrived;
        }
        let is_blocked = self.is_blocked();
        let mut turn = Turn {
            walker,
            stance,
            terrain,
            others,
            destination: &self.destination,
            is_blocked,
            planner: &mut self.planner,
            obstacles: &mut self.obstacles,
        };
        if let Some(course) = self.steering.give_way(self.state.path_mut(), &mut turn) {
            return course;
        }
        let corner = corner.filter(|_| !self.boarding.is_held);
        let (Some(path), Some(corner)) = (self.state.path(), corner) else {
            return Course::STAND;
        };
        let may_arrive =
            self.status == Status::Walking && matches!(self.state, State::Following(_));
        let course = self
            .steering
            .toward(&corner, path, may_arrive, &mut turn, most_ticks);
        if self.steering.is_on_a_brink && course.velocity == DVec3::ZERO {
            self.boarding.check_at = 0;
        }
        if let State::Blocked { path, .. } = &mut self.state {
            let steering = &self.steering;
            let is_there =
                |path: &Path| path.is_on_its_last_leg() && steering.has_come_to(&corner, &stance);
            path.take_if(|path| is_there(path) || steering.stall.is_crowded_out);
        }
        course
    }

    /// While a search goes on: notes where the walker goes, and gives it somewhere to go.
    fn walk_meanwhile(&mut self, stance: &Stance, terrain: &Terrain) {
        if !self.planner.extend_trail(stance, terrain) {
            self.state = State::Searching;
        } else if matches!(self.state, State::Searching)
            && let Some(path) = self.planner.head_start(terrain.scene.level.tick)
        {
            self.enter(State::HeadStart(path));
        }
    }

    /// Drops the corners that have been reached, and gives the next. If its ground is gone, so is the path.
    fn next_corner(
        &mut self,
        walker: &Walker,
        stance: &Stance,
        terrain: &Terrain,
    ) -> Option<Stance> {
        if self.boarding.finish(stance, terrain) {
            // From on board there may be a better path than the one that was planned from the shore.
            self.planner.want(Need::Urgent);
        }
        let path = self.state.path_mut()?;
        let range = self.steering.corner_range(walker, path, &self.obstacles);
        if path.pass_corners(stance, range, terrain) {
            self.steering.stall.ticks = 0;
        }
        let corner = terrain.stance(&path.corners().front()?.spot);
        if corner.is_none() {
            self.start_over();
        }
        corner
    }

    fn status_at(&mut self, stance: &Stance, next: Option<Stance>, terrain: &Terrain) -> Status {
        let Scene { level, movers, .. } = terrain.scene;
        let waiting_if = |may_come| {
            if may_come {
                Status::Waiting
            } else {
                Status::Blocked
            }
        };
        let is_near = |next: Stance| next.centre.distance(stance.centre) < terrain.agent.radius;
        let makes_room = self
            .asked_at
            .is_some_and(|tick| level.tick < tick + MAKING_ROOM_TICKS);
        match &self.state {
            State::Blocked { .. } => {
                let mut watched = self.planner.watched.iter();
                return waiting_if(
                    watched.any(|(region, _)| has_new_platform(region, movers, level.tick)),
                );
            }
            State::Following(path)
                if path.next_crossing().is_some() && next.is_some_and(is_near) =>
            {
                return waiting_if(may_still_come(path, terrain));
            }
            State::Following(path)
                if path.is_on_its_last_leg()
                    && next.is_some_and(|end| self.steering.has_come_to(&end, stance)) =>
            {
                if self.destination.is_outdated {
                    self.planner.want(Need::Urgent);
                } else if self.destination.is_the_end_of(path) && !makes_room {
                    self.asked_at = None;
                    return Status::Arrived;
                }
            }
            _ => {}
        }
        if self.boarding.is_held {
            Status::Waiting
        } else {
            Status::Walking
        }
    }
}
