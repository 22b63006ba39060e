//! A step along the ground, which is taken whole or not at all.

use glam::DVec3;

use super::state::Stride;
use crate::character::body::Footing;
use crate::character::tolerances::{ROUNDING, TOUCH};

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
        let before = self.body.footing();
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
            self.hold_the_ledge(before);
            return true;
        };
        if self.is_sound_step(self.body.centre - still, own, vertical) {
            return true;
        }
        self.body.return_to(before);
        self.vertical = vertical;
        // The step may have been what took the body clear of a moving solid.
        let still = self.push_out(still).unwrap_or(still);
        if still != carried {
            self.body.centre = still;
            self.keep_ground(still, DVec3::ZERO);
            self.hold_the_ledge(before);
        }
        false
    }

    /// Takes back a move by which other characters alone have squeezed a careful walker off the ground.
    pub(super) fn hold_the_ledge(&mut self, before: Footing) {
        if self.intent.keeps_footing && self.body.ground.is_none() && !self.has_landing_below() {
            let overlaps = self.space.contacts(self.capsule_at(before.centre), -TOUCH);
            if overlaps
                .iter()
                .all(|contact| self.space.neighbour(contact.id).is_some())
            {
                self.body.return_to(before);
            }
        }
    }

    /// Whether a step that has just lost the ground is to be taken back.
    fn must_keep_footing(&self) -> bool {
        self.has_stumbled() || (self.intent.keeps_footing && !self.has_landing_below())
    }

    /// A steep edge holds one who climbs it. Sliding round another character, that climb can lose height.
    fn slips_down_an_edge(&self, step: DVec3, own: DVec3) -> bool {
        step.dot(self.vertical) < -ROUNDING
            && self.body.ground.is_some_and(|anchor| {
                let normal = anchor.normal(&self.space.pose(anchor.id));
                !self.is_gentle(normal) && normal.dot(own) < 0.0
            })
    }

    /// Whether a step goes forward, and little farther than its move. Stairs may add height.
    fn is_sound_step(&self, mut step: DVec3, own: DVec3, vertical: DVec3) -> bool {
        if !self.settings.gravity_free {
            let hop = step.dot(vertical) - own.dot(vertical).max(0.0);
            if self.body.ground.is_none() && (hop > MOST_HOP || self.must_keep_footing()) {
                return false;
            }
            if self.intent.keeps_footing && self.slips_down_an_edge(step, own) {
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
