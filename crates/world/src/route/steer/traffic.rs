//! Right of way, where walkers cannot pass each other.
//!
//! 1. A walker that is held up by one going another way makes a claim. The oldest claim wins.
//! 2. Those who go the same way as a claimant share its claim, so that they go through together.
//! 3. Those who go against an older claim keep out of its lane until it has passed (`give_way`).
//! 4. One who has nowhere to give way to takes right of way, and the others back out instead.
//!
//! The oldest claimant waits for nobody, so someone always gets through.

use glam::DVec3;
use smallvec::SmallVec;

use super::give_way::{GivingWay, Rival};
use super::lane::{LANE_LENGTH, Lane};
use super::turn::Turn;
use crate::level::Id;
use crate::route::plan::Path;
use crate::route::planner::Need;
use crate::route::walker::Walker;

/// Ticks for which a claim lasts once nobody is in its way.
const CLAIM_TICKS: u64 = 60;
/// A claim that is older than this many ticks takes no more followers, so that the other side gets its turn.
const SHARING_TICKS: i64 = 900;
/// The lanes of only so many claimants are looked at, the nearest.
const MOST_RIVALS: usize = 12;
/// A walker that has been cornered this often looks for another path, and for so many ticks takes no part.
const MOST_CORNERINGS: u8 = 3;
const GIVING_UP_TICKS: u64 = 1200;

/// The lesser of two has right of way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    since: i64,
    by: Id,
}

/// A walker's part in the traffic, which the others see.
#[derive(Clone, Copy, Default)]
pub(in crate::route) struct Traffic {
    claim: Option<Claim>,
    /// The tick at which all this lapses.
    until: u64,
    pub(super) giving_way: Option<GivingWay>,
    corner_count: u8,
}

impl Traffic {
    pub fn wants_a_lane(&self) -> bool {
        self.claim.is_some() && self.giving_way.is_none()
    }

    pub fn has_given_up(&self) -> bool {
        self.corner_count >= MOST_CORNERINGS
    }

    /// Whether both have the same claim.
    pub(super) fn is_with(&self, other: &Self) -> bool {
        self.claim.is_some() && self.claim == other.claim
    }

    fn yields_to(&self, claim: Claim) -> bool {
        self.claim.is_none_or(|own| claim < own)
    }

    /// Makes a claim, or keeps one alive.
    fn claim(&mut self, turn: &Turn) {
        let tick = turn.terrain.scene.level.tick;
        self.claim.get_or_insert(Claim {
            since: tick as i64,
            by: turn.walker.id,
        });
        self.until = tick + CLAIM_TICKS;
    }

    /// Claims right of way over one who holds the walker up, unless that is a queue or the end of the walk.
    pub(super) fn note_hold_up(&mut self, other: &Walker, heading: DVec3, turn: &Turn) {
        let is_in_line = other.is_going() && other.heading.dot(heading) > 0.0;
        if other.may_give_way
            && turn.walker.may_give_way
            && !is_in_line
            && !turn.shares_a_goal_with(other)
            && !turn.is_at_the_end(other)
        {
            self.claim(turn);
        }
    }

    /// The heading of a walker that has to give way, which is zero while it only waits.
    pub(super) fn give_way(&mut self, path: Option<&Path>, turn: &mut Turn) -> Option<DVec3> {
        let (others, tick) = (turn.others, turn.terrain.scene.level.tick);
        if self
            .claim
            .is_some_and(|own| others.honoured.binary_search(&own).is_ok())
        {
            self.claim(turn);
        }
        let before = self.giving_way.take();
        if tick > self.until {
            *self = Self::default();
        }
        // One who has nowhere to go would stand in the way of those whose claim it shared.
        if path.is_none() || turn.walker.may_be_asked {
            self.claim = None;
        }
        if turn.walker.may_give_way && !others.claimants.is_empty() {
            let rivals = self.rivals(path, turn);
            self.giving_way = turn.give_way(&rivals, before, |claim| self.yields_to(claim));
        }
        let Some(giving_way) = self.giving_way else {
            if before.is_some_and(|before| before.has_moved) {
                turn.planner.want(Need::Spare);
            }
            return None;
        };
        self.claim(turn);
        if giving_way.is_cornered() {
            self.take_right_of_way(giving_way.to, turn);
            return None;
        }
        Some(turn.heading_with_room(giving_way.wish))
    }

    fn take_right_of_way(&mut self, from: Claim, turn: &mut Turn) {
        let (walker, tick) = (turn.walker, turn.terrain.scene.level.tick);
        self.claim = Some(Claim {
            since: from.since - 1,
            by: walker.id,
        });
        self.giving_way = None;
        self.corner_count += 1;
        if !self.has_given_up() {
            return;
        }
        (self.claim, self.until) = (None, tick + GIVING_UP_TICKS);
        let claimants = turn.others.claimants.iter();
        let nearest = claimants
            .filter(|other| other.traffic.claim == Some(from))
            .min_by_key(|other| other.centre.distance(walker.centre).to_bits());
        if let Some(other) = nearest {
            turn.obstacles.add_character(other, walker, tick);
            turn.planner.want(Need::Urgent);
        }
    }

    /// Shares the claims of those who go the walker's way, and gives those that it must let by.
    fn rivals<'t>(&mut self, path: Option<&Path>, turn: &Turn<'t, '_>) -> SmallVec<[Rival<'t>; 4]> {
        let (walker, level) = (turn.walker, turn.terrain.scene.level);
        // Two who share a claim can come to meet head on, and then the older goes first.
        let goes_first = |own: &Self, other: &Walker| {
            own.claim.is_none() || (other.traffic.claim, other.id) < (own.claim, walker.id)
        };
        let distance = |other: &Walker| other.centre.distance_squared(walker.centre);
        let mut near: Vec<_> = turn.others.claimants.clone();
        near.retain(|other| {
            other.id != walker.id
                && distance(other) < LANE_LENGTH.powi(2)
                && goes_first(self, other)
        });
        if near.is_empty() {
            return SmallVec::new();
        }
        near.sort_by_key(|other| distance(other).to_bits());
        let own = path.map(|path| Lane::along(path, walker.feet(), level));
        let meet = |other: &'t Walker| Rival::new(other, other.traffic.claim?, own.as_ref(), turn);
        let mut rivals: SmallVec<[_; 4]> = near
            .into_iter()
            .take(MOST_RIVALS)
            .filter_map(meet)
            .collect();
        for rival in rivals
            .iter()
            .filter(|rival| rival.goes_along() && !walker.may_be_asked)
        {
            if self.yields_to(rival.claim) && level.tick as i64 - rival.claim.since < SHARING_TICKS
            {
                self.claim = Some(rival.claim);
                self.until = self.until.max(rival.walker.traffic.until);
            }
        }
        rivals.retain(|rival| {
            let is_older = self.yields_to(rival.claim);
            goes_first(self, rival.walker)
                && (rival.is_oncoming() || is_older && rival.bears_down())
        });
        rivals
    }
}
