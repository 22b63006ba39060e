//! The velocity of a spot of a solid, as the character inherits it.

use glam::DVec3;
use smallvec::SmallVec;

use super::state::Stride;
use crate::character::anchor::Anchor;
use crate::character::motion::Flow;
use crate::character::space::NearSolid;
use crate::level::solid::Contact;

/// How many moving solids are watched: the ground, then the nearest. The others count as still.
const MOST_WATCHED: usize = 12;

impl Stride<'_> {
    pub(super) fn remember_motion(&mut self) {
        let body = &mut *self.body;
        let is_moving =
            |solid: &&NearSolid| solid.is_moving || body.nearby_motion.was_moving(solid.id);
        let mut moving: SmallVec<[_; 8]> = self.space.solids.iter().filter(is_moving).collect();
        if moving.len() > MOST_WATCHED {
            moving.sort_by_cached_key(|solid| {
                let distance = solid.bounds.distance(body.centre);
                (!body.is_on(solid.id), distance.to_bits())
            });
            moving.truncate(MOST_WATCHED);
        }
        let flows = moving
            .into_iter()
            .map(|solid| (solid.id, Flow::between(&solid.pose, &solid.end, self.dt)));
        body.nearby_motion
            .record(&flows.collect::<SmallVec<[_; 4]>>());
        if let Some(anchor) = &self.body.ground {
            self.body.inherited = self.spot_velocity(anchor);
        }
    }

    pub(super) fn spot_velocity(&self, anchor: &Anchor) -> DVec3 {
        self.body.nearby_motion.velocity(anchor.id, anchor.spot) + self.belt(anchor)
    }

    pub(super) fn contact_velocity(&self, contact: &Contact) -> DVec3 {
        if let Some(neighbour) = self.space.neighbour(contact.id) {
            return neighbour.velocity;
        }
        let spot = self.space.pose(contact.id).to_local(contact.point);
        self.body.nearby_motion.velocity(contact.id, spot)
    }
}
