//! The places where a walker got stuck, which its searches keep out of for a while.

use std::sync::Arc;

use glam::DVec3;

use super::ground::{Obstacle, Stance};
use super::planner::Need;
use super::walker::Walker;
use crate::level::Id;

/// Ticks for which a place is kept out of, and how many places are kept.
const OBSTACLE_TICKS: u64 = 1200;
const MOST_OBSTACLES: usize = 16;
/// A walker that cannot get round those who have arrived in this many ticks asks them for room.
const HEMMED_IN_TICKS: u32 = 60;
/// A small snag is soon forgotten, since the walker has crept on from it.
const SMALL_SNAG_TICKS: u64 = 240;
/// The size of a snag in radii of the body: the first at a place, what each further one adds, and a small one.
const SNAG_RADII: f64 = 0.7;
const SNAG_GROWTH: f64 = 0.25;
const SMALL_SNAG_RADII: f64 = 0.15;

#[derive(Clone, Default)]
pub(super) struct Obstacles {
    /// The newest first.
    pub all: Arc<[Obstacle]>,
    /// Whether snags of the usual size have closed every path, so that they are kept small.
    is_narrow: bool,
    /// Ticks for which those who have arrived have held the walker up, since it was last blocked.
    pub held_ticks: u32,
    /// One who is to be asked for room.
    pub asks: Option<Id>,
}

impl Obstacles {
    /// Whether the walker has been stuck on the level itself.
    pub fn has_snagged(&self) -> bool {
        self.is_narrow || self.all.iter().any(|obstacle| obstacle.who.is_none())
    }

    fn add(&mut self, obstacle: Obstacle) {
        let kept = self.all.iter().copied().take(MOST_OBSTACLES - 1);
        self.all = [obstacle].into_iter().chain(kept).collect();
    }

    pub fn is_hemmed_in(&self) -> bool {
        self.held_ticks >= HEMMED_IN_TICKS
    }

    /// Counts a tick of being held up by one who has arrived. Once it is hemmed in, it goes round nothing.
    pub fn note_hold_up(&mut self) {
        self.held_ticks = self.held_ticks.saturating_add(1);
        if self.held_ticks == HEMMED_IN_TICKS {
            self.all = Arc::default();
        }
    }

    pub fn add_character(&mut self, other: &Walker, walker: &Walker, tick: u64) {
        self.add(Obstacle {
            centre: other.centre,
            radius: other.agent.radius + walker.agent.radius,
            until: tick + OBSTACLE_TICKS,
            who: Some(other.id),
        });
    }

    /// Each time that a walker is stuck at about the same place, more of the place is given up.
    pub fn add_snag(&mut self, stance: &Stance, heading: DVec3, radius: f64, tick: u64) {
        let is_here =
            |old: &&Obstacle| old.centre.distance(stance.centre) < old.radius + radius * 2.0;
        let times = self.all.iter().filter(is_here).count().min(3);
        let (radii, ticks) = if self.is_narrow {
            (SMALL_SNAG_RADII, SMALL_SNAG_TICKS)
        } else {
            (SNAG_RADII + SNAG_GROWTH * times as f64, OBSTACLE_TICKS)
        };
        let radius = radius * radii;
        self.add(Obstacle {
            centre: stance.centre + stance.incline(heading) * radius,
            radius,
            until: tick + ticks,
            who: None,
        });
    }

    /// A snag is only a guess at what stopped the walker, and on a narrow ramp it can cover the whole
    /// path. This forgets the large ones, and says whether there were any.
    pub fn narrow_down(&mut self) -> bool {
        let may_help = !self.is_narrow && self.has_snagged();
        if may_help {
            self.is_narrow = true;
            self.all = self
                .all
                .iter()
                .copied()
                .filter(|obstacle| obstacle.who.is_some())
                .collect();
        }
        may_help
    }

    /// Forgets those that are old, and those of characters who have left. `walkers` is in order of id.
    pub fn forget(&mut self, tick: u64, walkers: &[Walker], is_blocked: bool) -> Need {
        let has_left = |obstacle: &Obstacle| {
            obstacle.who.is_some_and(|who| {
                let index = walkers.binary_search_by_key(&who, |walker| walker.id);
                !index.is_ok_and(|index| {
                    walkers[index].centre.distance(obstacle.centre) < obstacle.radius
                })
            })
        };
        let lasts = |obstacle: &Obstacle| tick < obstacle.until && !has_left(obstacle);
        if self.all.iter().all(lasts) {
            return Need::None;
        }
        // A path round a place that is merely old is kept to, or a long one would never be finished.
        let may_help = is_blocked || self.all.iter().any(has_left);
        self.all = self.all.iter().copied().filter(lasts).collect();
        if may_help { Need::Spare } else { Need::None }
    }
}
