//! Telling when a walker is getting nowhere, and whether that calls for another way or for queueing.

use glam::DVec3;

use super::ground::{Obstacle, Stance, Terrain};
use super::state::{Need, Pin, Route};
use super::walker::Walker;
use crate::tick::DT;

/// Ticks with no progress after which a walker is stuck.
pub(super) const PATIENCE: u32 = 30;
/// Ticks for which a place that it got stuck at is kept out of, and how many such places are kept.
const OBSTACLE_TICKS: u64 = 1200;
const MOST_OBSTACLES: usize = 16;

impl Route {
    /// Whether another character is on the goal, where it is walked up to and not round.
    pub(super) fn is_at_the_end(&self, other: &Walker, walker: &Walker, terrain: &Terrain) -> bool {
        let range = other.agent.radius + walker.agent.radius;
        let end = self
            .target
            .and_then(|target| target.spot.point_in(terrain.scene.level));
        [Some(self.goal), end]
            .into_iter()
            .flatten()
            .any(|end| end.distance(other.feet()) < range)
    }

    /// Whether going round has brought the walker no nearer in a pack that has one goal. It would
    /// otherwise run in circles about the pack.
    pub(super) fn closes_up_behind(
        &self,
        other: &Walker,
        walker: &Walker,
        stance: &Stance,
    ) -> bool {
        self.stalled > PATIENCE && self.is_in_a_pack_with(other, walker, stance)
    }

    /// Whether the walker has moved on, to nearer its corner than ever or toward a new one.
    pub(super) fn makes_progress(
        &mut self,
        walker: &Walker,
        stance: &Stance,
        corner: &Stance,
        terrain: &Terrain,
    ) -> bool {
        let level = terrain.scene.level;
        let seconds = f64::from(PATIENCE) * DT;
        let expected = (walker.speed * seconds).min(walker.acceleration * seconds * seconds / 2.0);
        let enough = (expected / 4.0).min(walker.agent.radius);
        let last = self.progress.and_then(|pin| pin.point(level));
        let has_moved_on = last.is_none_or(|last| {
            last.distance(stance.centre) > enough
                && last.distance(corner.centre) > stance.centre.distance(corner.centre)
        });
        if has_moved_on {
            self.progress = Some(Pin::new(level, stance.ground, stance.centre));
            self.stalled = 0;
        }
        has_moved_on
    }

    pub(super) fn note_stall(
        &mut self,
        walker: &Walker,
        stance: &Stance,
        heading: DVec3,
        blocker: Option<&Walker>,
        terrain: &mut Terrain,
    ) {
        let level = terrain.scene.level;
        self.stalled += 1;
        let corners_left = self.way.as_ref().map_or(0, |way| way.corners().len());
        let is_queueing =
            |other: &Walker| corners_left == 1 && self.is_in_a_pack_with(other, walker, stance);
        let patience = match blocker {
            Some(other) if self.is_at_the_end(other, walker, terrain) || is_queueing(other) => {
                u32::MAX
            }
            Some(other) => other.patience_with(walker, self.heading),
            None => PATIENCE,
        };
        // A walker that others have jostled off its way may be up against a wall, which no waiting will move.
        let is_jostled = patience != u32::MAX && (PATIENCE..patience).contains(&self.stalled);
        if is_jostled
            && !self.is_stranded()
            && !terrain.can_walk(stance, self.heading * walker.agent.radius)
        {
            self.want(Need::Urgent);
        }
        if self.stalled < patience || self.is_stranded() || self.need == Need::Urgent {
            return;
        }
        let obstacle = match blocker {
            Some(other) => other.as_obstacle(walker, level.tick),
            None => {
                // Each time that it is stuck at about the same place, more of the place is given up.
                let radius = walker.agent.radius;
                let is_here = |old: &&Obstacle| {
                    old.centre.distance(stance.centre) < old.radius + radius * 2.0
                };
                let times = self.obstacles.iter().filter(is_here).count().min(3);
                let radius = radius * (0.7 + 0.25 * times as f64);
                Obstacle {
                    centre: stance.centre + stance.incline(heading) * radius,
                    radius,
                    until: level.tick + OBSTACLE_TICKS,
                    who: None,
                }
            }
        };
        self.stalled = 0;
        let kept = self.obstacles.iter().copied().take(MOST_OBSTACLES - 1);
        self.obstacles = [obstacle].into_iter().chain(kept).collect();
        self.want(Need::Urgent);
    }

    /// Whether another has the same goal, and the walker is near enough to be one of a pack around it.
    pub(super) fn is_in_a_pack_with(
        &self,
        other: &Walker,
        walker: &Walker,
        stance: &Stance,
    ) -> bool {
        const PACK_RADIUS: f64 = 8.0;
        let range = other.agent.radius + walker.agent.radius;
        let has_the_same_goal = other
            .going_to
            .is_some_and(|goal| goal.distance(self.goal) < range);
        has_the_same_goal && self.goal.distance(stance.point) < PACK_RADIUS
    }
}
