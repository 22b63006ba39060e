//! How long a sub-step may be.

use glam::DVec3;

use super::state::Stride;
use crate::character::capsule::Capsule;
use crate::character::space::NearSolid;
use crate::level::solid::Solid;
use crate::level::{Pose, Shape};

/// An arc of half a turn is this much longer than its chord.
const ARC_OVER_CHORD: f64 = 1.6;
/// A mesh's nearest triangle is looked for no farther than this, since a wide search is costly.
const FARTHEST_MESH_SEARCH: f64 = 4.0;

impl Stride<'_> {
    /// What walking, a conveyor or falling adds in `seconds`.
    pub(super) fn own_move(&self, seconds: f64) -> DVec3 {
        match &self.body.ground {
            Some(anchor) => (self.body.velocity + self.belt(anchor)) * seconds,
            None => (self.body.velocity + self.gravity * (seconds / 2.0)) * seconds,
        }
    }

    /// The share of the rest of the tick that can pass before anything has moved too far into the character.
    pub(super) fn safe_share(&mut self) -> f64 {
        let own = self.own_move((1.0 - self.space.share) * self.dt);
        let now = self.capsule();
        let carried = self.carried_to_end();
        let end = carried.shifted(own);
        let bulge = now.low.distance(carried.low) / 2.0 * f64::from(self.ground_is_turning());
        let swept = now.bounds().union(end.bounds());
        self.space.cover(swept.grown(self.margin() + bulge));
        let way = swept.grown(bulge + self.settings.radius);

        let longest = self.settings.sub_step();
        let mut share = match self.body.ground {
            Some(_) => longest / own.length(),
            None => 1.0,
        };
        let zones = self.space.zones.iter();
        let unseen_zones = zones.filter(|zone| !self.crossed.contains(&zone.id));
        for solid in self.space.solids.iter().chain(unseen_zones) {
            if self.body.is_on(solid.id) || !(solid.is_moving || solid.bounds.intersects(&way)) {
                continue;
            }
            let travel = self.relative_travel(solid, &now, &end);
            if travel > longest {
                let gap = gap_within(&now, solid, travel * ARC_OVER_CHORD);
                share = share.min((gap / ARC_OVER_CHORD).max(longest) / travel);
            }
        }
        for neighbour in self.space.neighbours.iter() {
            let travel = (end.low - now.low).distance(neighbour.end.low - neighbour.now.low);
            if travel > longest {
                share = share.min(now.approach(&neighbour.now).gap.max(longest) / travel);
            }
        }
        share
    }

    /// How far the capsule goes on its way from `now` to `end`, as the solid sees it.
    fn relative_travel(&self, solid: &NearSolid, now: &Capsule, end: &Capsule) -> f64 {
        if !solid.is_moving {
            return now.low.distance(end.low).max(now.high.distance(end.high));
        }
        let final_pose = solid.end;
        let passing = |pose: &Pose, from: DVec3, to: DVec3| {
            pose.to_world(solid.pose.to_local(from)).distance(to)
        };
        let travel =
            passing(&final_pose, now.low, end.low).max(passing(&final_pose, now.high, end.high));
        if final_pose.scale == solid.pose.scale {
            return travel;
        }
        // Far from a small, fast-growing thing, only its surface's own speed counts.
        let rescaling = (final_pose.scale - solid.pose.scale).abs().max_element();
        let growth = rescaling * f64::from(solid.thing.size.length());
        let rigid = Pose {
            scale: solid.pose.scale,
            ..final_pose
        };
        let travel = travel.min(passing(&rigid, now.low, end.low) + growth + self.settings.spine());
        if solid.pose.has_volume() {
            travel
        } else {
            travel.max(growth)
        }
    }
}

/// The gap to a solid, or the range searched if it is farther than that.
fn gap_within(capsule: &Capsule, solid: &Solid, range: f64) -> f64 {
    let range = match solid.thing.shape {
        Shape::Mesh(_) => range.min(FARTHEST_MESH_SEARCH),
        _ => range,
    };
    capsule
        .closest(solid, range)
        .map_or(range, |contact| contact.gap)
}
