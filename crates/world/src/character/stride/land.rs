//! Landing, and bouncing off again.

use glam::DVec3;

use super::ground::{LEVEL, Support};
use super::state::Stride;
use crate::character::directions::incline;
use crate::character::events::CharacterEvent;
use crate::character::tolerances::{ROUNDING, SKIN, TOUCH};

/// A slower bounce would rise by a few centimetres at most. It is left out, so that bouncing ends.
const SLOWEST_BOUNCE: f64 = 1.0;

impl Stride<'_> {
    /// The ground that a character in the air is near enough to land on.
    fn ground_in_reach(&self) -> Option<Support> {
        let settings = &self.settings;
        let reach = settings
            .ground_distance_falling
            .max(settings.ground_distance_rising);
        if !settings.gravity_free {
            return self.probe(reach, DVec3::ZERO);
        }
        let mut contact = self.nearest_surface(reach + TOUCH)?;
        contact.gap -= SKIN;
        let face = contact.normal;
        Some(Support { contact, face })
    }

    /// Lands, if there is ground in reach after a move that aimed for `aim`.
    pub(super) fn land(&mut self, aim: DVec3) {
        let Some(Support { contact, face }) = self.ground_in_reach() else {
            return;
        };
        let rising = (self.body.velocity - self.contact_velocity(&contact)).dot(contact.normal);
        let is_leaving = rising > ROUNDING;
        let has_struck = self.body.centre != aim && contact.gap < LEVEL;
        let lands = if self.jumped {
            has_struck && !is_leaving
        } else if is_leaving {
            has_struck || contact.gap < self.settings.ground_distance_rising
        } else {
            has_struck || contact.gap <= self.settings.ground_distance_falling + LEVEL
        };
        if !lands {
            return;
        }
        self.stand(&contact, face);
        // The move may have gone past the surface or stopped short of it, and gravity works over that gap.
        let work = self.gravity.dot(contact.normal) * (self.body.centre - aim).dot(contact.normal);
        self.body.impact = (rising.min(0.0).powi(2) + 2.0 * work).max(0.0).sqrt();
        let relative = self.body.velocity - self.body.inherited;
        // The fall's own speed is dropped, not turned downhill, so a landing on a slope does not skid.
        let up = if self.settings.gravity_free {
            face
        } else {
            self.vertical
        };
        self.body.velocity = incline(relative.reject_from_normalized(up), up, face);
        self.events.push(CharacterEvent::Land);
        self.body.air_time = None;
        let bounce = self.body.impact * f64::from(self.space.level.thing(contact.id).bounce);
        if bounce >= SLOWEST_BOUNCE {
            let thrown = relative.reject_from_normalized(contact.normal) + contact.normal * bounce;
            self.body.rebound = thrown - self.body.velocity;
        }
    }

    /// Leaves bouncy ground. That waits for the tick after the landing, so that the ground senses it.
    pub(super) fn bounce(&mut self) {
        let rebound = self.body.rebound.dot(self.vertical);
        if self.body.rebound == DVec3::ZERO {
            return;
        }
        self.body.release();
        // A jump would replace the bounce, which it may do only to go higher.
        if rebound > self.settings.jump_speed {
            self.body.air_time = None;
        }
    }
}
