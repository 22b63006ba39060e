//! Pushing props.

use bevy::math::DVec3;

use super::state::Stride;
use crate::level::Kind;
use crate::level::solid::Contact;

/// Newtons with which a character pushes a prop. Under the default gravity it shifts about 100 kg.
const STRENGTH: f64 = 800.0;
/// A prop is pushed only by a side of it that is within this cosine of upright, not by its top or bottom.
const SIDE_ON: f64 = 0.5;

impl Stride<'_> {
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
