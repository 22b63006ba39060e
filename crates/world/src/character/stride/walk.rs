//! A step along the ground, which is taken whole or not at all.

use glam::DVec3;

use super::state::Stride;

/// Gravity-free, a step may go this far backward, so that one that is wholly blocked can still go over to a wall.
const MOST_RECOIL: f64 = 1e-4;
/// A step that ends in the air may have risen this much more than its move. More is a hop.
const MOST_HOP: f64 = 0.01;

impl Stride<'_> {
    /// Takes the move `own` up a stair, if there is one that can be stood on.
    pub(super) fn climb_step(&mut self, own: DVec3) -> bool {
        let perch = self.step_up(self.body.centre + own, own);
        perch.is_some_and(|centre| self.walk_to(centre, own))
    }

    /// Goes to `centre`, where the move `own` found room, and settles on the ground there.
    ///
    /// Pushing out and settling each look at only some of the surfaces. In a nook they can hand the
    /// character back and forth, or a long way aside, so a step that ends badly is undone and gives `false`.
    pub(super) fn walk_to(&mut self, centre: DVec3, own: DVec3) -> bool {
        let before = self.body.clone();
        let carried = before.centre;
        let vertical = self.vertical;
        // What the solids do to a character who keeps still is no part of its step.
        let still = if centre == carried + own {
            Some(carried)
        } else {
            self.push_out(carried)
        };
        self.body.centre = centre;
        self.keep_ground(carried + own, own);
        let Some(still) = still.filter(|_| own != DVec3::ZERO) else {
            return true;
        };
        if self.is_sound_step(self.body.centre - still, own, vertical) {
            return true;
        }
        *self.body = before;
        self.vertical = vertical;
        // The step may have been what took the body clear of a moving solid.
        let still = self.push_out(still).unwrap_or(still);
        if still != carried {
            self.body.centre = still;
            self.keep_ground(still, DVec3::ZERO);
        }
        false
    }

    /// Whether a step that has just lost the ground is to be taken back.
    fn must_keep_footing(&self) -> bool {
        self.has_stumbled() || (self.intent.keeps_footing && !self.has_landing_below())
    }

    /// Whether a step goes forward, and little farther than its move. Stairs may add height.
    fn is_sound_step(&self, mut step: DVec3, own: DVec3, vertical: DVec3) -> bool {
        if !self.settings.gravity_free {
            let hop = step.dot(vertical) - own.dot(vertical).max(0.0);
            if self.body.ground.is_none() && (hop > MOST_HOP || self.must_keep_footing()) {
                return false;
            }
            step = step.reject_from_normalized(vertical);
        }
        let recoil = if self.settings.gravity_free {
            MOST_RECOIL
        } else {
            0.0
        };
        let goes_forward = step.dot(own) > -recoil * own.length();
        goes_forward && step.length() <= own.length() + self.settings.leeway()
    }
}
