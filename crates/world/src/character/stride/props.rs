//! Pushing props, and being pushed by them.

use glam::DVec3;
use smallvec::SmallVec;

use super::state::Stride;
use crate::character::body::Body;
use crate::character::tolerances::{SKIN, TOUCH};
use crate::level::Kind;
use crate::level::solid::Contact;

/// Newtons with which a character pushes a prop. Under the default gravity it shifts about 100 kg.
const STRENGTH: f64 = 800.0;
/// A prop is pushed only by a side of it that is within this cosine of upright, not by its top or bottom.
const SIDE_ON: f64 = 0.5;

/// Metres a second at which a character comes out of a prop that has been forced into it.
const EASING_OUT: f64 = 3.0;
/// A prop pushes a character by at most this many times their overlap. More would be a squeeze.
const MOST_LEVERAGE: f64 = 1.5;

impl Stride<'_> {
    /// Lets props push the character only plainly and at their own speed. One that lands on its head,
    /// or pins it to a wall, gives way instead: Rapier stops it or squeezes it out.
    pub(super) fn soften_props(&mut self, seconds: f64) {
        let capsule = self.capsule();
        let mut pushing = SmallVec::<[(usize, f64); 4]>::new();
        for index in 0..self.space.solids.len() {
            let prop = &self.space.solids[index];
            if prop.thing.kind != Kind::Prop {
                continue;
            }
            let mut give = 0.0;
            if let Some(contact) = capsule.closest(prop, 0.0) {
                let closing = self.contact_velocity(&contact) - self.body.inherited;
                let depth = SKIN - contact.gap;
                let push = depth.min((closing.dot(contact.normal).max(0.0) + EASING_OUT) * seconds);
                give = depth - push;
                pushing.push((index, push));
            }
            self.space.solids[index].give = give;
        }
        let Some(deepest) = pushing.iter().map(|&(_, push)| push).reduce(f64::max) else {
            return;
        };
        let centre = self.body.centre;
        let without_props = self.push_out_of_platforms(centre).unwrap_or(centre);
        let is_plain =
            |room: DVec3| room.distance(without_props) <= deepest * MOST_LEVERAGE + TOUCH;
        if !self.push_out(centre).is_some_and(is_plain) {
            for (index, push) in pushing {
                self.space.solids[index].give += push;
            }
        }
    }

    /// A copy of a body that stands on a prop, to go back to if that carries it where there is no room.
    pub(super) fn body_on_prop(&self) -> Option<Body> {
        let ground = self.body.ground?;
        (!self.space.is_platform(ground.id)).then(|| self.body.clone())
    }

    /// Lets a prop go on without its rider, since a prop never crushes. Gives `false` if platforms do.
    pub(super) fn stay_behind(&mut self, before: Body) -> bool {
        *self.body = before;
        let Some(room) = self.push_out_of_platforms(self.body.centre) else {
            return false;
        };
        self.body.centre = room;
        self.body.release();
        self.body.velocity = DVec3::ZERO;
        self.body.inherited = DVec3::ZERO;
        true
    }

    /// Pushes a prop that is walked into, up to walking pace.
    pub(super) fn shove(&mut self, contact: &Contact, seconds: f64) {
        let Some(prop) = self.space.solid(contact.id).map(|solid| solid.thing) else {
            return;
        };
        if prop.kind != Kind::Prop || self.body.is_on(contact.id) {
            return;
        }
        let way = (-contact.normal)
            .reject_from_normalized(self.body.up)
            .try_normalize();
        let Some(way) = way.filter(|way| way.dot(contact.normal) < -SIDE_ON) else {
            return;
        };
        let earlier = self
            .outcome
            .shoves
            .iter()
            .filter(|(id, _)| *id == contact.id);
        let given: DVec3 = earlier.map(|(_, change)| change).sum();
        let pace = self.body.wish.dot(way) * self.settings.speed;
        let lag = pace - (prop.motion.velocity.as_dvec3() + given - self.body.inherited).dot(way);
        if pace > 0.0 && lag > 0.0 {
            let most = STRENGTH / f64::from(prop.mass) * seconds;
            self.outcome.shoves.push((contact.id, way * lag.min(most)));
        }
    }
}
