//! Places where a character may leave the ground for a moment, though a step can be taken there.

use glam::DVec3;

use super::stance::Stance;
use super::step::PARALLEL;
use super::terrain::Terrain;

/// A body whose normal is outside this cosine of its face's, about 25 degrees, hangs over an edge.
const HANGING: f64 = 0.9;
/// A slope whose cosine is within this of the steepest is nearly too steep. At 45 degrees it is 3 degrees.
const SLOPE_MARGIN: f64 = 0.04;

impl Terrain<'_> {
    /// Whether a stance is on curved ground that may be too steep a little to one side.
    pub fn is_nearly_too_steep(&self, stance: &Stance) -> bool {
        let cosine = stance.face.dot(stance.up);
        cosine < (self.agent.gait.gentlest + SLOPE_MARGIN).min(PARALLEL)
            && self.room_on_face(stance) == 0.0
    }

    /// Whether the ground at a flat offset from the feet is over half a step down, or missing.
    pub fn falls_away(&mut self, stance: &Stance, offset: DVec3) -> bool {
        self.surface_at(stance, offset).is_none_or(|(hit, _)| {
            (stance.point - hit.point).dot(stance.up) > self.agent.gait.step_height / 2.0
        })
    }

    /// Whether a straight walk scrapes along a wall, or goes over an edge that is no plain stair.
    pub fn may_lose_footing(&mut self, from: &Stance, heading: DVec3, distance: f64) -> bool {
        // Half strides, so that no edge is passed unseen.
        let steps = (distance * 2.0 / self.agent.stride()).ceil();
        let mut at = *from;
        for _ in 0..steps as usize {
            if self.hangs_with_no_stair(&at, heading) {
                return true;
            }
            match self.step(&at, heading * (distance / steps)) {
                Ok(step) if !step.slid => at = step.stance,
                _ => return true,
            }
        }
        false
    }

    fn hangs_with_no_stair(&mut self, at: &Stance, heading: DVec3) -> bool {
        let is_hanging = at.normal.dot(at.face) < HANGING || !self.is_gentle(at.normal, at.up);
        let is_leaving = (at.normal - at.face).dot(heading) > 0.0;
        is_hanging
            && is_leaving
            && self
                .stair_below(at, self.agent.gait.stair_reach)
                .is_none_or(|stair| stair.dot(at.up) < PARALLEL)
    }
}
