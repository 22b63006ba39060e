//! One gravity-free step, by the character's own rules in `character/gait.rs`.
//!
//! 1. Move the lower sphere, and push it out of what it meets.
//! 2. Hold to the surface that was walked into, or else to the one that goes on.
//! 3. Find an axis for the body that leaves room for the head.

use glam::DVec3;

use super::stance::{Stance, Step, Stop};
use super::step::{MOST_SLIDES, SQUEEZE};
use super::terrain::{Contacts, Terrain};
use crate::character::gait::{self, SAME_GROUND};
use crate::level::solid::Contact;

/// A walker counts on climbing a surface only if it meets that a little more squarely than it needs to.
const HEAD_ON: f64 = gait::HEAD_ON + 0.05;
/// A surface this near is being touched.
const TOUCHING: f64 = 0.005;
/// The head may overlap by this much, since a character settles in a corner by leaning a little.
const HEAD_SQUEEZE: f64 = 0.01;
/// A character goes over to a surface only if its feet get this near to it.
const FEET_REACH: f64 = 0.001;
/// A contact whose normal rises by more than this sine is with the lower sphere.
const UNDERFOOT: f64 = 0.01;

impl Terrain<'_> {
    pub(super) fn cling(&mut self, from: &Stance, travel: DVec3) -> Result<Step, Stop> {
        let heading = travel.normalize_or_zero();
        let mut aim = from.centre + travel;
        let mut slid = false;
        for _ in 0..MOST_SLIDES {
            let surfaces = self.push_sphere_out(&mut aim).ok_or(Stop::Wall)?;
            let mut walkable = surfaces.clone();
            walkable.retain(|contact| self.is_walkable(contact.id));
            let ground = gait::surface_to_hold(&walkable, from.normal, |contact| {
                contact.gap < TOUCHING && contact.normal.dot(heading) < -HEAD_ON
            });
            let ground = ground.ok_or(Stop::Drop)?;
            let centre = ground.point + ground.normal * self.agent.radius;
            let mut stance = Stance::new(ground.id, ground.point, centre, ground.normal);
            let is_beside = |contact: &Contact| {
                contact.gap < self.agent.wall_margin()
                    && contact.normal.dot(ground.normal) < SAME_GROUND
            };
            let is_tight = surfaces.iter().any(is_beside);
            let push = match self.keeps_feet_off(from, &stance, heading) {
                // The feet end far enough from the other surface not to be taken to touch it.
                Some(wall) => way_out(&wall, from.normal, TOUCHING * 2.0),
                None => match self.axis_with_headroom(from, &stance, heading) {
                    Ok(axis) => {
                        stance.axis = axis;
                        return Ok(Step {
                            stance,
                            is_tight,
                            slid,
                        });
                    }
                    Err(wall) => way_out(&wall, ground.normal, 0.0),
                },
            };
            aim = stance.centre + push;
            slid = true;
            if !aim.is_finite() || aim.distance(from.centre) > self.agent.stride() * 1.5 {
                break;
            }
        }
        Err(Stop::Wall)
    }

    /// Moves the lower sphere's centre clear of every solid, and gives the surfaces around it there.
    pub(super) fn push_sphere_out(&mut self, centre: &mut DVec3) -> Option<Contacts> {
        let mut last_push = DVec3::ZERO;
        for _ in 0..=MOST_SLIDES {
            let surfaces = self.contacts(*centre, *centre, self.agent.stride() / 2.0);
            let Some(deepest) = surfaces.first().filter(|contact| contact.gap < -SQUEEZE) else {
                return Some(surfaces);
            };
            // In an acute corner, pushing along the last surface keeps from going back into it.
            let along = deepest.normal - last_push * deepest.normal.dot(last_push).min(0.0);
            let depth = -deepest.gap / along.dot(deepest.normal).max(0.1);
            *centre += along * depth;
            last_push = deepest.normal;
        }
        None
    }

    /// What the body is deepest in, if it stands along `axis`.
    pub(super) fn in_the_way(&mut self, centre: DVec3, axis: DVec3) -> Option<Contact> {
        let head = centre + axis * self.agent.spine;
        self.contacts(centre, head, -HEAD_SQUEEZE).first().copied()
    }

    /// What the head meets before the feet can go over to another surface, unless the body leans out of its way.
    fn keeps_feet_off(&mut self, from: &Stance, at: &Stance, heading: DVec3) -> Option<Contact> {
        if from.normal.dot(at.normal) > SAME_GROUND {
            return None;
        }
        let head = at.centre + from.normal * self.agent.spine;
        let overlaps = self.contacts(at.centre, head, -FEET_REACH);
        let is_above_the_feet = |contact: &&Contact| contact.normal.dot(from.normal) < UNDERFOOT;
        let wall = *overlaps.iter().find(is_above_the_feet)?;
        let unturned = Stance {
            normal: from.normal,
            ..*at
        };
        let leaning = self.lean_from(&wall, &unturned);
        let has_room = wall.normal.dot(heading) < -HEAD_ON
            && leaning.is_some_and(|axis| self.in_the_way(at.centre, axis).is_none());
        (!has_room).then_some(wall)
    }

    /// A character stands along the normal if it can. It leans back from an overhanging wall that it walks
    /// into, and is slow to straighten as it comes out of such a corner. Failing those, this gives what
    /// its head is up against.
    fn axis_with_headroom(
        &mut self,
        from: &Stance,
        at: &Stance,
        heading: DVec3,
    ) -> Result<DVec3, Contact> {
        let Some(wall) = self.in_the_way(at.centre, at.normal) else {
            return Ok(at.normal);
        };
        let has_turned = from.normal.dot(at.normal) < SAME_GROUND;
        let is_leaving = has_turned || heading.dot(wall.normal) > HEAD_ON;
        let is_entering = heading.dot(wall.normal) < -HEAD_ON;
        let halfway = (from.axis + at.normal).try_normalize();
        let unturned = Some(from.axis).filter(|axis| axis.dot(at.normal) > -HEAD_ON);
        let leaning = self
            .lean_from(&wall, at)
            .filter(|_| is_leaving || is_entering);
        let lagging = [halfway, unturned].into_iter().filter(|_| is_leaving);
        lagging
            .chain([leaning])
            .flatten()
            .find(|&axis| self.in_the_way(at.centre, axis).is_none())
            .ok_or(wall)
    }

    /// The axis that halves the corner under an overhanging wall, if that wall comes down to the feet.
    fn lean_from(&self, wall: &Contact, at: &Stance) -> Option<DVec3> {
        let solid = self.solid(wall.id).filter(|solid| solid.thing.walkable)?;
        let radius = self.agent.radius - TOUCHING;
        let reach = self.agent.spine + radius;
        let low = self.ask(|| solid.first_hit(at.centre, -wall.normal, reach, radius));
        gait::lean_under(wall.normal, at.normal, || low)
    }
}

/// The move along the ground that leaves a gap of `room` to a wall that the body overlaps.
fn way_out(wall: &Contact, ground: DVec3, room: f64) -> DVec3 {
    let sideways = wall.normal.reject_from_normalized(ground);
    sideways * ((room - wall.gap) / sideways.length_squared())
}
