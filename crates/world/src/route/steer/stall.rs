//! Telling when a walker is getting nowhere, and whether that calls for another path or for queueing.

use glam::DVec3;

use super::turn::Turn;
use crate::route::goal::Pin;
use crate::route::ground::Stance;
use crate::route::plan::Path;
use crate::route::planner::Need;
use crate::route::walker::Walker;
use crate::tick::DT;

/// Ticks with no progress after which a walker is stuck.
pub(super) const PATIENCE: u32 = 30;

#[derive(Clone, Default)]
pub(in crate::route) struct Stall {
    /// Where the walker last made progress, and how many ticks it has tried since.
    at: Option<Pin>,
    pub ticks: u32,
    /// Whether a blocked walker has come as near as other characters let it.
    pub is_crowded_out: bool,
}

impl Stall {
    /// Starts the count again, for a new path.
    pub fn forgive(&mut self) {
        self.ticks = 0;
        self.is_crowded_out = false;
    }

    /// Whether the walker has moved on, to nearer its corner than ever or toward a new one.
    pub(super) fn makes_progress(&mut self, corner: &Stance, turn: &Turn) -> bool {
        let Turn { walker, stance, .. } = turn;
        let level = turn.terrain.scene.level;
        let seconds = f64::from(PATIENCE) * DT;
        let expected = (walker.speed * seconds).min(walker.acceleration * seconds * seconds / 2.0);
        let enough = (expected / 4.0).min(walker.agent.radius);
        let last = self.at.and_then(|pin| pin.point(level));
        let has_moved_on = last.is_none_or(|last| {
            last.distance(stance.centre) > enough
                && last.distance(corner.centre) > stance.centre.distance(corner.centre)
        });
        if has_moved_on {
            self.at = Some(Pin::new(level, stance.ground, stance.centre));
            self.ticks = 0;
        }
        has_moved_on
    }

    /// Counts a tick with no progress along `heading`, in which the walker went along `detour`.
    pub(super) fn note(
        &mut self,
        heading: DVec3,
        detour: DVec3,
        blocker: Option<&Walker>,
        path: &Path,
        turn: &mut Turn,
    ) {
        let (walker, stance) = (turn.walker, turn.stance);
        let radius = walker.agent.radius;
        self.ticks += 1;
        let is_queueing = |other| path.corners().len() == 1 && turn.is_in_a_pack_with(other);
        let patience = match blocker {
            Some(other) if turn.is_at_the_end(other) || is_queueing(other) => {
                self.is_crowded_out = turn.is_blocked && self.ticks > PATIENCE;
                return;
            }
            Some(other) => other.patience(),
            None => PATIENCE,
        };
        if self.ticks > PATIENCE / 2 && blocker.is_some_and(|other| other.may_be_asked) {
            turn.obstacles.note_hold_up();
        }
        // A walker that others have jostled off its path may be up against a wall, which no waiting will move.
        if (PATIENCE..patience).contains(&self.ticks)
            && !turn.terrain.can_walk(&stance, heading * radius)
        {
            turn.planner.want(Need::Urgent);
        }
        if self.ticks < patience || turn.planner.need == Need::Urgent {
            return;
        }
        let tick = turn.terrain.scene.level.tick;
        match blocker {
            Some(_) if turn.is_blocked => return self.is_crowded_out = true,
            Some(other) => turn.obstacles.add_character(other, walker, tick),
            // A change of the level is no snag: the next search will see it.
            None if !turn.is_blocked && turn.planner.is_path_stale(turn.terrain) => {}
            None => turn.obstacles.add_snag(&stance, detour, radius, tick),
        }
        self.ticks = 0;
        turn.planner.want(Need::Urgent);
    }
}
