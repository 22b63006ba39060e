//! The places where a walker got stuck, which its searches keep out of for a while.

use std::sync::Arc;

use glam::DVec3;

use super::ground::{Obstacle, Stance};
use super::planner::Need;
use super::walker::Walker;

/// Ticks for which a place is kept out of, and how many places are kept.
const OBSTACLE_TICKS: u64 = 1200;
const MOST_OBSTACLES: usize = 16;

/// The newest first.
#[derive(Clone, Default)]
pub(super) struct Obstacles(pub Arc<[Obstacle]>);

impl Obstacles {
    /// Whether the walker has been stuck on the level itself.
    pub fn has_snagged(&self) -> bool {
        self.0.iter().any(|obstacle| obstacle.who.is_none())
    }

    fn add(&mut self, obstacle: Obstacle) {
        let kept = self.0.iter().copied().take(MOST_OBSTACLES - 1);
        self.0 = [obstacle].into_iter().chain(kept).collect();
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
        let times = self.0.iter().filter(is_here).count().min(3);
        let radius = radius * (0.7 + 0.25 * times as f64);
        self.add(Obstacle {
            centre: stance.centre + stance.incline(heading) * radius,
            radius,
            until: tick + OBSTACLE_TICKS,
            who: None,
        });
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
        if self.0.iter().all(lasts) {
            return Need::None;
        }
        // A path round a place that is merely old is kept to, or a long one would never be finished.
        let may_help = is_blocked || self.0.iter().any(has_left);
        self.0 = self.0.iter().copied().filter(lasts).collect();
        if may_help { Need::Spare } else { Need::None }
    }
}
