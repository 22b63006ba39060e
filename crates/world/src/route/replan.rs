//! Getting a new way: a straight walk if there is one, and otherwise a search over as many ticks as it takes.

use std::sync::Arc;

use glam::DVec3;

use super::ground::{Line, Spot, Stance, Terrain};
use super::plan::{Corner, SearchResult, Way, WaySearch};
use super::state::{Need, Purpose, Route, WatchedRegion};
use super::upkeep::{FoundGround, straight_walk};
use super::walker::Walker;
use crate::level::bounds::Bounds;

/// After this many ticks of searching, a walker with no way sets off on the best one so far.
const HEAD_START_TICKS: u64 = 18;
/// The fewest ticks between two searches that are not urgent.
const SEARCH_TICKS: u64 = 15;
/// A blocked walker searches again after a second even if nothing seems changed, then after twice as
/// long each time, up to this many doublings.
const RETRY_TICKS: u64 = 60;
const MOST_DOUBLINGS: u32 = 5;
/// Metres around a way, or around where a failed search went, that are watched for changes.
const WATCHED_MARGIN: f64 = 4.0;
/// Metres between the spots of a walker's trail, and how many are kept before it stops to think.
const TRAIL_SPACING: f64 = 0.5;
const LONGEST_TRAIL: usize = 512;
/// A trail is joined to a new way where it is this near, within so many of the way's first corners.
const JOIN_RANGE: f64 = 1.5;
const JOIN_CORNERS: usize = 1024;

impl Route {
    /// Finds the goal's ground afresh, and takes a straight walk there or else begins a search.
    pub fn begin_search(
        &mut self,
        walker: &Walker,
        terrain: &mut Terrain,
        found: &mut FoundGround,
    ) {
        let Some(stance) = walker.stance else {
            return;
        };
        terrain.agent.is_bold = false;
        self.target = found.nearest(self.goal, terrain);
        self.is_outdated = false;
        self.strayed = 0.0;
        let Some(target) = self.target else {
            return self.strand(&stance, Bounds::around(self.goal, DVec3::ZERO), terrain);
        };
        if let Some(corners) = straight_walk(terrain, &stance, Corner::at(target.spot)) {
            return self.adopt(Way::straight(corners), &stance, terrain);
        }
        let start = terrain.spot(&stance);
        let goals = [Some(target.spot), target.other_side].into_iter().flatten();
        self.search = Some(Box::new(WaySearch::new(start, goals.collect(), terrain)));
        self.trail = Arc::new(vec![start]);
    }

    /// Searches until the tick's count of work reaches `deadline`. A walker in the air has to wait.
    pub fn search_on(&mut self, walker: &Walker, terrain: &mut Terrain, deadline: usize) {
        let (Some(search), Some(stance)) = (&mut self.search, walker.stance) else {
            return;
        };
        let outcome = search.run(terrain, deadline);
        let is_bold = search.is_bold;
        match outcome {
            Some(SearchResult::Found(chain)) => {
                if let Some((target, end)) = self.target.as_mut().zip(chain.last())
                    && target.other_side == Some(end.spot)
                {
                    target.spot = end.spot;
                }
                let chain = self.joined_to_trail(chain, &stance, terrain);
                self.adopt(Way::rough(chain, is_bold), &stance, terrain);
            }
            Some(SearchResult::Blocked(region)) => self.strand(&stance, region, terrain),
            None => {}
        }
    }

    /// While a search goes on: notes where the walker goes, and gives it somewhere to go.
    pub fn walk_meanwhile(&mut self, stance: &Stance, terrain: &Terrain) {
        let Some(search) = &self.search else {
            return;
        };
        let last = self.trail.last().and_then(|spot| terrain.stance(spot));
        if last.is_none_or(|last| last.centre.distance(stance.centre) > TRAIL_SPACING) {
            if self.trail.len() < LONGEST_TRAIL {
                Arc::make_mut(&mut self.trail).push(terrain.spot(stance));
            } else {
                self.way = None;
            }
        } else if self.way.is_none()
            && self.trail.len() == 1
            && terrain.scene.level.tick >= search.began + HEAD_START_TICKS
        {
            let chain = search.way_so_far();
            if chain.len() > 1 {
                self.set_way(Way::rough(chain, search.is_bold), Purpose::HeadStart);
            }
        }
    }

    /// A chain that starts where the walker was, made to start where it is: back along its trail, as far
    /// as the first spot from which the chain can be stepped onto.
    fn joined_to_trail(
        &self,
        chain: Vec<Corner>,
        stance: &Stance,
        terrain: &mut Terrain,
    ) -> Vec<Corner> {
        let before_any_wait = chain.iter().take_while(|corner| !corner.waits);
        let ahead = before_any_wait.take(if self.trail.len() > 1 {
            JOIN_CORNERS
        } else {
            1
        });
        let ahead: Vec<_> = ahead.map(|corner| terrain.stance(&corner.spot)).collect();
        if self.trail.len() > 1
            && let Some(index) = cut_across(stance, &ahead, terrain)
        {
            let here = Corner::at(terrain.spot(stance));
            return [here].iter().chain(&chain[index..]).copied().collect();
        }
        let mut joined = Vec::new();
        let mut skipped = 1;
        for spot in [terrain.spot(stance)].iter().chain(self.trail.iter().rev()) {
            joined.push(Corner::at(*spot));
            if let Some(index) = step_onto(spot, &ahead, terrain) {
                skipped = index;
                break;
            }
        }
        joined.extend(&chain[skipped..]);
        joined
    }

    fn end_search(&mut self, terrain: &Terrain) {
        self.search = None;
        self.need = Need::None;
        self.trail = Arc::default();
        self.due.search = terrain.scene.level.tick + SEARCH_TICKS;
    }

    fn adopt(&mut self, way: Way, stance: &Stance, terrain: &Terrain) {
        // A walker does not leave its place of waiting for another, or for a platform that will have gone.
        let is_better = |old: &Way| {
            old.waits() == 0
                || (way.waits() < old.waits() && !boards_far_off(&way, stance, terrain))
        };
        let is_wanted = self.need == Need::Urgent
            || self.is_moved_on()
            || self.way.as_ref().is_none_or(is_better);
        self.end_search(terrain);
        self.failures = 0;
        if !is_wanted {
            return;
        }
        let level = terrain.scene.level;
        let points = way.ahead().filter_map(|corner| corner.spot.point_in(level));
        let region = points.fold(
            Bounds::around(stance.centre, DVec3::ZERO),
            |region, point| region.union(Bounds::around(point, DVec3::ZERO)),
        );
        self.watch = Some(WatchedRegion {
            region: region.grown(WATCHED_MARGIN),
            fingerprint: None,
        });
        self.due.look = 0;
        self.set_way(way, Purpose::Goal);
    }

    /// Steps back from any edge, and stays there until something changes in `region` or near the goal.
    fn strand(&mut self, stance: &Stance, region: Bounds, terrain: &mut Terrain) {
        let tick = terrain.scene.level.tick;
        self.end_search(terrain);
        self.due.retry = tick + (RETRY_TICKS << self.failures.min(MOST_DOUBLINGS));
        self.failures += 1;
        let near_goal = Bounds::around(self.goal, DVec3::ZERO);
        let region = region.union(near_goal).grown(WATCHED_MARGIN);
        self.watch = Some(WatchedRegion {
            region,
            fingerprint: Some(terrain.fingerprint(region, true)),
        });
        if !self.is_stranded() {
            let refuge = terrain.only(terrain.frame(stance)).with_margins(stance);
            self.set_way(
                Way::straight([Corner::at(terrain.spot(&refuge))]),
                Purpose::Refuge,
            );
        }
    }
}

/// Whether a way first passes to another frame more than a few steps from its start.
fn boards_far_off(way: &Way, start: &Stance, terrain: &Terrain) -> bool {
    const FEW_STEPS: f64 = 2.5;
    let mut stances = way
        .ahead()
        .filter_map(|corner| terrain.stance(&corner.spot));
    let across = stances.find(|stance| terrain.frame(stance) != terrain.frame(start));
    across.is_some_and(|across| across.centre.distance(start.centre) > FEW_STEPS)
}

/// One of a chain's stances that a walker who has left its start can walk straight to: the nearest, or
/// better one that is as far again along the chain.
fn cut_across(from: &Stance, chain: &[Option<Stance>], terrain: &mut Terrain) -> Option<usize> {
    let distance =
        |index: usize| chain[index].map_or(f64::INFINITY, |to| to.centre.distance(from.centre));
    let nearest = (0..chain.len()).min_by_key(|&index| distance(index).to_bits())?;
    let onward =
        (nearest..chain.len()).rfind(|&index| distance(index) <= distance(nearest) * 2.0)?;
    [onward, nearest].into_iter().find(|&index| {
        chain[index].is_some_and(|to| {
            terrain
                .line(from, &to, distance(index) * Line::MOST_DETOUR)
                .is_some()
        })
    })
}

/// The last of some stances that is a short straight walk from a spot.
fn step_onto(spot: &Spot, stances: &[Option<Stance>], terrain: &mut Terrain) -> Option<usize> {
    let from = terrain.stance(spot)?;
    terrain.scene.spend(stances.len() / 64);
    stances.iter().rposition(|to| {
        to.is_some_and(|to| {
            to.centre.distance(from.centre) < JOIN_RANGE
                && terrain.line(&from, &to, JOIN_RANGE).is_some()
        })
    })
}
