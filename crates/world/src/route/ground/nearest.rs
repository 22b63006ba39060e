//! The nearest place to a point at which a body can stand.

use glam::DVec3;

use super::agent::Agent;
use super::movers::{Frame, Track};
use super::stance::Stance;
use super::step::PARALLEL;
use super::terrain::{NearGround, Terrain};
use crate::level::bounds::Bounds;
use crate::level::{Id, Shape};

/// Ground this near to the point is taken without a look for any nearer.
const ON_THE_SPOT: f64 = 0.05;
/// The search starts this far out, and doubles.
const FIRST_RANGE: f64 = 0.5;
/// A point with no ground within this many metres has none.
const LAST_RANGE: f64 = 2048.0;
/// How many of the nearest solids are tried at each range, and how many places in a ring.
const MOST_SOLIDS: usize = 12;
const RING: usize = 12;
/// Once this much work is done, the best ground so far is taken.
const MOST_WORK: usize = 25_000;

impl Terrain<'_> {
    pub fn nearest_stance(&mut self, point: DVec3) -> Option<Stance> {
        let deadline = self.scene.work.get() + MOST_WORK;
        let distance = |stance: &Stance| stance.feet().distance(point);
        let nearer = |a: &Stance, b: &Stance| distance(a).total_cmp(&distance(b));
        let mut best = self.stance_near(point, point, self.agent.radius);
        let mut range = FIRST_RANGE;
        let mut searched = ON_THE_SPOT;
        while best.is_none_or(|best| distance(&best) > searched) && range <= LAST_RANGE {
            for place in self.places_to_try(point, range) {
                if self.scene.work.get() > deadline {
                    return best;
                }
                let found = self.stance_near(place, point, range);
                best = best.into_iter().chain(found).min_by(nearer);
            }
            searched = range;
            range *= 2.0;
        }
        let best = self.approach(best?, point);
        Some(self.rim_that_is_nearer(&best, point).unwrap_or(best))
    }

    /// A stance that leans out over a rim at the point, where a wall keeps the body from standing on that rim.
    fn rim_that_is_nearer(&mut self, best: &Stance, point: DVec3) -> Option<Stance> {
        /// Metres by which the rim must be nearer, to be worth the risk.
        const WORTH_IT: f64 = 0.15;
        let miss = best.feet().distance(point);
        if self.agent.gravity_free || miss < WORTH_IT {
            return None;
        }
        let mut bold = self.for_agent(Agent {
            is_bold: true,
            ..self.agent
        });
        let guess = Stance::new(
            best.ground,
            point,
            point + best.up * self.agent.radius,
            best.up,
        );
        let rim = bold.step(&guess, DVec3::ZERO).ok()?.stance;
        let is_nearer =
            rim.feet().distance(point) < WORTH_IT && rim.point.distance(point) + WORTH_IT < miss;
        (is_nearer && !self.is_buried(&rim)).then_some(rim)
    }

    /// The point itself, the nearest point of each of the nearest solids, and a ring.
    fn places_to_try(&mut self, point: DVec3, range: f64) -> Vec<DVec3> {
        let bounds = Bounds::around(point, DVec3::splat(range));
        self.cover(bounds);
        let is_walkable = |nearby: &&NearGround| nearby.solid.thing.walkable;
        let mut solids: Vec<NearGround> =
            self.within(bounds).filter(is_walkable).copied().collect();
        if solids.is_empty() {
            return Vec::new();
        }
        solids.sort_by_key(|nearby| nearby.bounds.distance(point).to_bits());
        let up = self.up_at(point);
        let mut places = vec![point];
        for NearGround { solid, bounds } in solids.iter().take(MOST_SOLIDS) {
            // From far off, all of a mesh's triangles would be in range, so its box is approached first.
            let from = match solid.thing.shape {
                Shape::Mesh(_) => point.clamp(bounds.min, bounds.max),
                _ => point,
            };

            let Some(nearest) = self.ask(|| solid.closest(from, from, 0.0, range)) else {
                continue;
            };
            let outward = nearest.normal * self.agent.radius;
            if self.agent.gravity_free {
                places.push(nearest.point + outward);
            } else {
                // Its top, just inside the rim, and the ground at its foot.
                let outward = outward.reject_from_normalized(up);
                places.extend([-0.25, 1.1].map(|share| nearest.point + outward * share));
            }
        }
        let (east, north) = up.any_orthonormal_pair();
        places.extend((0..RING).map(|index| {
            let angle = std::f64::consts::TAU * index as f64 / RING as f64;
            point + (east * angle.cos() + north * angle.sin()) * range
        }));
        places
    }

    /// Of the stances within `range` above and below a place, the nearest to `point`.
    fn stance_near(&mut self, place: DVec3, point: DVec3, range: f64) -> Option<Stance> {
        if self.agent.gravity_free {
            return self.cling_near(place);
        }
        let up = self.up_at(place);
        let radius = self.agent.radius;
        let top = place + up * (range + radius * 2.0);
        // A thin probe finds each floor in the column. The body's own finds a rim that it can stand over.
        let mut floors = self.hits(top, -up, (range + radius) * 2.0, radius / 2.0);
        floors.retain(|hit| self.is_walkable(hit.id) && self.is_gentle(hit.normal, up));
        floors.sort_by_key(|hit| hit.point.distance(point).to_bits());
        floors.dedup_by(|a, b| a.point.distance(b.point) < radius / 2.0);
        floors.iter().take(4).find_map(|floor| {
            let height = (floor.point - place).dot(up) + radius;
            let guess = Stance::new(floor.id, floor.point, place + up * height, up);
            let stance = self.step(&guess, DVec3::ZERO).ok()?.stance;
            (!self.is_buried(&stance)).then_some(stance)
        })
    }

    /// Whether the body overlaps a solid, having been put there and not having walked.
    fn is_buried(&mut self, stance: &Stance) -> bool {
        self.in_the_way(stance.centre, stance.axis).is_some()
    }

    fn cling_near(&mut self, place: DVec3) -> Option<Stance> {
        let contacts = self.contacts(place, place, self.agent.radius);
        let nearest = contacts
            .iter()
            .find(|contact| self.is_walkable(contact.id))?;
        self.cling_to(nearest.id, nearest.point, nearest.normal)
    }

    fn cling_to(&mut self, ground: Id, point: DVec3, normal: DVec3) -> Option<Stance> {
        let guess = Stance::new(ground, point, point + normal * self.agent.radius, normal);
        self.step(&guess, DVec3::ZERO).ok().map(|step| step.stance)
    }

    /// A point on a mesh is on both of its sides. Given a stance on one, this is the stance on the other.
    pub fn other_side(&mut self, stance: &Stance, point: DVec3) -> Option<Stance> {
        /// A point that is farther than this from a mesh is on one side of it only.
        const ON_THE_MESH: f64 = 0.2;
        let is_mesh = matches!(self.scene.level.thing(stance.ground).shape, Shape::Mesh(_));
        let height = (point - stance.point).dot(stance.normal);
        if !self.agent.gravity_free || !is_mesh || height > ON_THE_MESH {
            return None;
        }
        let other = self.cling_to(stance.ground, stance.point, -stance.normal)?;
        // With no room behind the mesh, the body has been pushed aside to somewhere else.
        (other.point.distance(stance.point) < ON_THE_SPOT).then_some(other)
    }

    /// Whether a stance is firm, with no moving platform overhead, and none that has been seen to pass there.
    pub fn is_safe_to_stay(&self, stance: &Stance) -> bool {
        /// Metres above the body from which a platform may come down on it.
        const OVERHEAD: f64 = 12.0;
        let top = stance.centre + stance.up * (self.agent.spine + OVERHEAD);
        // A platform that passes at the level of the floor does no harm.
        let column = Bounds::between(stance.centre, top).grown(self.agent.radius * 0.9);
        let is_a_threat = |track: &Track| {
            track.covered.intersects(&column) && Frame::Mover(track.id) != self.frame(stance)
        };
        !self.is_risky(stance) && !self.scene.movers.tracks().iter().any(is_a_threat)
    }

    /// The same place, but back from any edge that moving platforms may leave.
    pub fn refuge(&self, stance: &Stance) -> Stance {
        self.only(self.frame(stance)).with_margins(stance)
    }

    /// Walks toward a point for as long as that comes nearer, and stops short of hanging over a drop.
    pub fn approach(&mut self, from: Stance, point: DVec3) -> Stance {
        const MOST_STEPS: usize = 24;
        let mut at = from;
        let mut stride = self.agent.stride();
        for _ in 0..MOST_STEPS {
            let flat = (point - at.feet()).reject_from_normalized(at.up);
            if flat.length().min(stride) < ON_THE_SPOT / 2.0 {
                break;
            }
            let gains = |next: &Stance| {
                let gain = at.feet().distance(point) - next.feet().distance(point);
                gain > stride * 0.01 && next.normal.dot(next.face) > PARALLEL
            };
            match self.step(&at, flat.clamp_length_max(stride)) {
                Ok(step) if gains(&step.stance) => at = step.stance,
                _ => stride /= 2.0,
            }
        }
        at
    }
}
