//! What the intent adds to the velocity.

use glam::DVec3;

use super::state::Stride;
use crate::character::directions::{flatten, incline, swing};
use crate::character::events::CharacterEvent;
use crate::character::tolerances::ROUNDING;

/// While up lags round a corner by more than this cosine, a jump along it could go into the surface.
const UP_HAS_CAUGHT_UP: f64 = 0.7;

impl Stride<'_> {
    pub(super) fn steer(&mut self) {
        let up = self.body.up;
        let heading = flatten(self.intent.movement, up);
        let face = self.intent.face.and_then(|face| flatten(face, up));
        self.body.wish = heading.unwrap_or_default() * self.intent.movement.length().min(1.0);
        self.body.facing = face.or(heading).unwrap_or(self.body.facing);

        let wish = self.turned_wish();
        match &self.body.ground {
            Some(anchor) => {
                let face = anchor.face(&self.space.pose(anchor.id));
                let goal = incline(wish * self.settings.speed, self.vertical, face);
                let grip = f64::from(self.space.level.thing(anchor.id).friction);
                let most = self.settings.acceleration * grip * self.dt;
                self.body.velocity = self.body.velocity.move_towards(goal, most);
            }
            None if wish != DVec3::ZERO => self.steer_in_the_air(wish),
            None => {}
        }
    }

    /// Up may lag behind the surface or gravity, so this turns the wish the rest of the way.
    pub(super) fn turned_wish(&self) -> DVec3 {
        if self.body.up == self.vertical {
            return self.body.wish;
        }
        swing(self.body.up, self.vertical, self.body.forward) * self.body.wish
    }

    fn steer_in_the_air(&mut self, wish: DVec3) {
        let settings = &self.settings;
        let own = (self.body.velocity - self.body.inherited).reject_from_normalized(self.vertical);
        let heading = wish.normalize_or_zero();
        // Holding on the way one is already flying never brakes.
        let goal = heading * own.dot(heading).max(wish.length() * settings.speed);
        let most = settings.acceleration * settings.air_control * self.dt;
        let mut change = own.move_towards(goal, most) - own;
        // Otherwise pushing at a steep slope would climb it.
        for &cliff in &self.body.cliffs {
            change -= cliff * change.dot(cliff).min(0.0);
        }
        self.body.velocity += change;
    }

    /// Seconds since the jump button was pressed, while that press still counts.
    fn jump_age(&self) -> Option<f64> {
        if self.intent.jump {
            return Some(0.0);
        }
        let buffer = self.settings.jump_buffer;
        let age = self.body.jump_age? + self.dt;
        (buffer > 0.0 && age <= buffer + self.dt + ROUNDING).then_some(age)
    }

    pub(super) fn jump(&mut self) {
        self.body.jump_age = self.jump_age();
        let body = &mut *self.body;
        if body.jump_age.is_none() || !body.can_jump(&self.settings) {
            body.air_time = body.air_time.map(|time| time + self.dt);
            return;
        }
        // Running uphill, the climb is kept, or the slope would swallow the jump.
        let climb = if body.ground.is_some() && !self.settings.gravity_free {
            body.velocity.dot(self.vertical).max(0.0)
        } else {
            0.0
        };
        body.release();
        let up = if body.up.dot(self.vertical) > UP_HAS_CAUGHT_UP {
            body.up
        } else {
            self.vertical
        };
        let rising = (body.velocity - body.inherited).dot(up);
        body.velocity += up * (self.settings.jump_speed + climb - rising);
        body.air_time = None;
        body.jump_age = None;
        self.jumped = true;
        self.events.push(CharacterEvent::Jump);
    }
}
