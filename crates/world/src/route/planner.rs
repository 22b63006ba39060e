//! When a walker needs a new path, and getting one: a straight walk, or else a search over many ticks.

use glam::DVec3;

use super::goal::{Destination, FoundTargets};
use super::ground::{Stance, Terrain};
use super::plan::{Corner, Path, PathSearch, SearchResult, Trail, straight_walk};
use crate::level::bounds::Bounds;

/// After this many ticks of searching, a walker with no path sets off on the best one so far.
const HEAD_START_TICKS: u64 = 18;
/// The fewest ticks between two searches that are not urgent.
const SEARCH_TICKS: u64 = 15;
/// Metres around a path, or around where a failed search went, that are watched for changes.
const WATCHED_MARGIN: f64 = 4.0;
/// Ticks between two looks at the watched region.
const LOOK_TICKS: u64 = 20;
/// A blocked walker moves only to come this many metres nearer to its goal, so that it does not fidget.
const WORTH_A_WALK: f64 = 0.3;

/// How soon a new path is needed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    None,
    /// When there is work to spare: a better path, or a path after all.
    Spare,
    #[default]
    Urgent,
}

pub(super) enum Plan {
    Found(Path),
    /// Only a change in this region can open a path to the goal. Another may lead nearer to it.
    Blocked(Bounds, Option<Path>),
}

#[derive(Clone, Default)]
pub(super) struct Planner {
    pub need: Need,
    /// The first tick for a search that is not urgent.
    pub earliest: u64,
    /// The search that is under way, and where the walker has been since it began.
    search: Option<Box<(PathSearch, Trail)>>,
    /// The region whose change calls for a new search, and its fingerprint once it has been looked at.
    pub watched: Option<(Bounds, Option<u64>)>,
    /// The tick of the next look.
    pub look_at: u64,
    /// Whether a look has found a change that no search has yet taken in.
    has_seen_a_change: bool,
}

impl Planner {
    /// Asks for a new path. An urgent need makes a search that is under way too old.
    pub fn want(&mut self, need: Need) {
        if need == Need::Urgent && self.need < need {
            self.search = None;
        }
        self.need = self.need.max(need);
    }

    pub fn cancel(&mut self) {
        self.need = Need::None;
        self.search = None;
    }

    /// Ends the need that a plan has met.
    pub fn finish(&mut self, tick: u64) {
        self.cancel();
        self.has_seen_a_change = false;
        self.earliest = tick + SEARCH_TICKS;
    }

    pub fn search(&self) -> Option<&PathSearch> {
        self.search.as_deref().map(|(search, _)| search)
    }

    /// Finds the goal's ground afresh, and gives a straight walk there or else begins a search.
    pub fn begin(
        &mut self,
        destination: &mut Destination,
        stance: &Stance,
        terrain: &mut Terrain,
        found: &mut FoundTargets,
    ) -> Option<Plan> {
        terrain.agent.is_bold = false;
        let Some(target) = destination.find_target(terrain, found) else {
            let goal = destination.goal.point;
            return Some(Plan::Blocked(Bounds::between(goal, goal), None));
        };
        if let Some(corners) = straight_walk(terrain, stance, Corner::at(target.spot)) {
            return Some(Plan::Found(Path::straight(corners)));
        }
        let start = terrain.spot(stance);
        let goals = [Some(target.spot), target.other_side].into_iter().flatten();
        let search = PathSearch::new(start, goals.collect(), terrain);
        self.search = Some(Box::new((search, Trail::starting_at(start))));
        None
    }

    /// Searches until the tick's count of work reaches `deadline`.
    pub fn search_on(
        &mut self,
        destination: &mut Destination,
        stance: &Stance,
        terrain: &mut Terrain,
        deadline: usize,
    ) -> Option<Plan> {
        let (search, trail) = self.search.as_deref_mut()?;
        match search.run(terrain, deadline)? {
            SearchResult::Found(chain) => {
                if let Some((target, end)) = destination.target.as_mut().zip(chain.last())
                    && target.other_side == Some(end.spot)
                {
                    target.spot = end.spot;
                }
                let chain = trail.joined_to(chain, stance, terrain);
                Some(Plan::Found(Path::rough(chain, search.is_bold)))
            }
            SearchResult::Blocked(region) => {
                terrain.agent.is_bold = false;
                let chain = nearer_to(
                    destination.goal.point,
                    search.path_so_far(),
                    stance,
                    terrain,
                );
                let path =
                    chain.map(|chain| Path::rough(trail.joined_to(chain, stance, terrain), false));
                Some(Plan::Blocked(region, path))
            }
        }
    }

    /// Notes where the walker goes during a search. Gives `false` if it must stop, having gone too far.
    pub fn extend_trail(&mut self, stance: &Stance, terrain: &Terrain) -> bool {
        let search = self.search.as_deref_mut();
        search.is_none_or(|(_, trail)| trail.extend(stance, terrain))
    }

    /// The best path so far, for a walker that has waited long enough at the start of its search.
    pub fn head_start(&self, tick: u64) -> Option<Path> {
        let (search, trail) = self.search.as_deref()?;
        let is_due = !trail.has_left_the_start() && tick >= search.began + HEAD_START_TICKS;
        let chain = is_due.then(|| search.path_so_far())?;
        (chain.len() > 1).then(|| Path::rough(chain, false))
    }

    /// Watches the level around a path from the next look on.
    pub fn watch_path(&mut self, path: &Path, start: &Stance, terrain: &Terrain) {
        let level = terrain.scene.level;
        let points = path.ahead().filter_map(|end| end.spot.point_in(level));
        let region = Bounds::of_points(points.chain([start.centre]));
        self.watched = region.map(|region| (region.grown(WATCHED_MARGIN), None));
        self.look_at = 0;
    }

    /// Watches all that is in a region, moving platforms too. A change during the search still counts.
    pub fn watch_all(&mut self, region: Bounds, was_blocked: bool, terrain: &Terrain) {
        let region = region.grown(WATCHED_MARGIN);
        let has_changed =
            |&(old, then): &(Bounds, Option<u64>)| then != Some(terrain.fingerprint(old, true));
        self.has_seen_a_change = was_blocked && self.watched.as_ref().is_some_and(has_changed);
        if self.has_seen_a_change {
            self.want(Need::Spare);
        }
        self.watched = Some((region, Some(terrain.fingerprint(region, true))));
    }

    /// Whether the level around a path to the goal has changed since the last look.
    pub fn is_path_stale(&self, terrain: &Terrain) -> bool {
        self.has_seen_a_change
            || self.watched.is_some_and(|(region, then)| {
                then.is_some_and(|then| then != terrain.fingerprint(region, false))
            })
    }

    /// Now and then, asks for a search if the watched region has changed or a blocked walker's retry is due.
    pub fn look_for_changes(&mut self, retry_at: Option<u64>, terrain: &Terrain) {
        let tick = terrain.scene.level.tick;
        // A blocked walker's search can be slow, and a door may open meanwhile.
        let is_retrying = retry_at.is_some() && self.need == Need::Spare && !self.has_seen_a_change;
        if tick < self.look_at || !(self.need == Need::None || is_retrying) {
            return;
        }
        self.look_at = tick + LOOK_TICKS;
        let has_changed = self.watched.as_mut().is_some_and(|(region, fingerprint)| {
            let now = terrain.fingerprint(*region, retry_at.is_some());
            fingerprint.replace(now).is_some_and(|then| then != now)
        });
        self.has_seen_a_change = has_changed;
        self.search.take_if(|_| has_changed);
        if has_changed || retry_at.is_some_and(|due| tick >= due) {
            self.want(Need::Spare);
        }
    }
}

/// A failed search's chain, taken on to the nearest safe place, if that is better than where the walker is.
fn nearer_to(
    goal: DVec3,
    mut chain: Vec<Corner>,
    here: &Stance,
    terrain: &mut Terrain,
) -> Option<Vec<Corner>> {
    let last = terrain.stance(&chain.last()?.spot)?;
    let nearest = terrain.only(terrain.frame(&last)).approach(last, goal);
    let mut ends = [nearest, last].into_iter().map(|end| terrain.refuge(&end));
    let end = ends.find(|end| terrain.is_safe_to_stay(end))?;
    if chain.len() > 1 && end.centre.distance(last.centre) < terrain.agent.radius {
        chain.pop();
    }
    chain.push(Corner::at(terrain.spot(&end)));
    let gain = here.feet().distance(goal) - end.feet().distance(goal);
    (gain > WORTH_A_WALK || !terrain.is_safe_to_stay(here)).then_some(chain)
}
