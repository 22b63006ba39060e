//! One walker's goal, its way there, and how that is going.

use std::sync::Arc;

use glam::DVec3;

use super::ground::{Agent, Frame, Obstacle, SharedGround, Spot, Terrain};
use super::plan::{Way, WaySearch};
use super::walker::Walker;
use crate::level::bounds::Bounds;
use crate::level::{Id, Level};

/// A walker this near to its goal has arrived.
pub(super) const ARRIVED: f64 = 0.2;
/// A goal that moves this many metres at once is another goal, and not the same one moving.
pub(super) const GOAL_JUMP: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Walking,
    Waiting,
    Arrived,
    Blocked,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Walking => "walking",
            Self::Waiting => "waiting",
            Self::Arrived => "arrived",
            Self::Blocked => "blocked",
        }
    }
}

/// A point that is fixed to a thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pin {
    pub thing: Id,
    pub point: DVec3,
}

impl Pin {
    pub fn new(level: &Level, thing: Id, point: DVec3) -> Self {
        Self {
            thing,
            point: level.pose_at(thing, 1.0).to_local(point),
        }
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

    /// Whether two are the same spot, wherever their thing was when each was given.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (self.pin, other.pin) {
            (Some(a), Some(b)) => a.thing == b.thing && a.point.distance(b.point) < ARRIVED,
            (None, None) => self.point == other.point,
            _ => false,
        }
    }
}

/// The ground nearest to the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub spot: Spot,
    /// The same point of a mesh, from behind.
    pub other_side: Option<Spot>,
    /// Where the goal was when this was found, fixed to the spot's ground.
    pub found_for: Pin,
}

/// How soon a new way is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    None,
    /// When there is work to spare: a better way, or a way after all.
    Spare,
    Urgent,
}

/// What the walker's way leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Goal,
    /// The best place so far of a search that is not over.
    HeadStart,
    /// A safe place to stand, since no way was found.
    Refuge,
}

/// A region whose change calls for a new search.
#[derive(Clone, Copy, Debug)]
pub(super) struct WatchedRegion {
    pub region: Bounds,
    /// None until it is first looked at.
    pub fingerprint: Option<u64>,
}

/// The ticks at which a route next does each of its chores.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Due {
    pub look: u64,
    pub check: u64,
    pub cut: u64,
    /// The earliest for a search that is not urgent, and the latest while blocked.
    pub search: u64,
    pub retry: u64,
}

#[derive(Clone)]
pub(super) struct Route {
    /// Where the goal was at the walker's last turn.
    pub goal: DVec3,
    /// What it moves with.  A pin to a character is a plain offset from its feet.
    pub pin: Option<Pin>,
    pub status: Status,
    /// Whether it has been asked for again since the turn before.
    pub is_renewed: bool,
    /// The body that the way is for, and how many times that had been teleported.
    pub planned_for: Option<(Agent, u32)>,
    pub target: Option<Target>,
    pub way: Option<Way>,
    pub purpose: Purpose,
    pub need: Need,
    pub search: Option<Box<WaySearch>>,
    /// Where the walker has been since the search began.
    pub trail: Arc<Vec<Spot>>,
    pub watch: Option<WatchedRegion>,
    pub due: Due,
    /// How many searches in a row have failed.
    pub failures: u32,
    /// Whether the way ends short of a goal that has moved on.
    pub is_outdated: bool,
    /// The frame that the walker has set off to cross to.
    pub boarding: Option<Frame>,
    /// How far the goal has moved since the last search.
    pub strayed: f64,
    /// Whether a moving platform has made the walk to the next corner unsafe for now.
    pub is_held: bool,
    /// Where the walker last made progress, and how many ticks it has tried since.
    pub progress: Option<Pin>,
    pub stalled: u32,
    /// The direction of the next corner at the last turn.
    pub heading: DVec3,
    /// Whether it had slowed for a drop when it was last on the ground.
    pub is_on_a_brink: bool,
    pub obstacles: Arc<[Obstacle]>,
    /// The character that it is going round, and on which side: 1 is left, -1 right, and 0 neither.
    pub passing: Option<(Id, f64)>,
}

impl Route {
    pub fn new(goal: DVec3, pin: Option<Pin>) -> Self {
        Self {
            goal,
            pin,
            status: Status::Walking,
            is_renewed: false,
            planned_for: None,
            target: None,
            way: None,
            purpose: Purpose::Goal,
            need: Need::Urgent,
            search: None,
            trail: Arc::default(),
            watch: None,
            due: Due::default(),
            failures: 0,
            is_outdated: false,
            boarding: None,
            strayed: 0.0,
            is_held: false,
            progress: None,
            stalled: 0,
            heading: DVec3::ZERO,
            is_on_a_brink: false,
            obstacles: Arc::default(),
            passing: None,
        }
    }

    /// Forgets all but the goal.
    pub fn start_over(&mut self) {
        *self = Self {
            planned_for: self.planned_for,
            ..Self::new(self.goal, self.pin)
        };
    }

    /// Asks for a new way. An urgent need makes a search that is under way too old.
    pub fn want(&mut self, need: Need) {
        if need == Need::Urgent && self.need < need {
            self.search = None;
        }
        self.need = self.need.max(need);
    }

    /// Whether the last search failed.
    pub fn is_stranded(&self) -> bool {
        self.purpose == Purpose::Refuge
    }

    /// Whether the way no longer ends at the target.
    pub fn is_moved_on(&self) -> bool {
        let end = self.way.as_ref().and_then(|way| way.ahead().last());
        end.map(|end| end.spot) != self.target.map(|target| target.spot)
    }

    pub fn set_way(&mut self, way: Way, purpose: Purpose) {
        self.way = Some(way);
        self.purpose = purpose;
        self.is_held = false;
        self.stalled = 0;
    }

    pub fn terrain<'a>(&self, scene: SharedGround<'a>, walker: &Walker) -> Terrain<'a> {
        let agent = Agent {
            is_bold: self.way.as_ref().is_some_and(|way| way.is_bold),
            ..walker.agent
        };
        Terrain::new(scene, agent, walker.axis, self.obstacles.clone())
    }

    /// What each copy holds of its own.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.search.as_deref().map_or(0, WaySearch::bytes)
    }
}
