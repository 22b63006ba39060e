//! What a body can stand on, climb and cling to. A stride obeys these rules, and pathfinding asks them.

use glam::DVec3;

use super::settings::CharacterSettings;
use super::tolerances::{ROUNDING, SAME_FACE};
use crate::level::solid::Contact;

/// How far past an edge its top is felt for.
pub(crate) const PAST_EDGE: f64 = 0.01;
/// Gravity-free, a surface met more glancingly than this cosine is slid along and not climbed.
pub(crate) const HEAD_ON: f64 = 0.2;
/// Within this cosine of the ground's normal, a surface is the same ground going on.
pub(crate) const SAME_GROUND: f64 = 0.5;
/// Degrees. No setting makes a wall into ground, since ground must have an up side.
const STEEPEST_GROUND: f64 = 89.0;
/// A top that falls away from its edge is followed down to this slope, which is 76 degrees.
const STEEPEST_TOP: f64 = 4.0;
/// A step may be this much higher than `step_height`, so that one of exactly that height is climbed.
const STEP_SLACK: f64 = 0.002;
/// The next stair down is looked for this many `ground_distance`s below an edge.
const STAIR_REACH: f64 = 1.2;
/// A wall whose normal points into the ground by more than this sine overhangs it.
const OVERHANGS: f64 = 0.05;
/// What the feet would meet is the wall that the head meets if their normals are within this cosine.
const SAME_WALL: f64 = 0.95;

/// Casts a ray down at one solid, from a point and for a distance.
pub(crate) trait RayDown: Fn(DVec3, f64) -> Option<Contact> {}
impl<T: Fn(DVec3, f64) -> Option<Contact>> RayDown for T {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gait {
    pub step_height: f64,
    /// How far below an edge the next stair may be, for the body to keep its footing on the way down.
    pub stair_reach: f64,
    /// The least cosine between up and the normal of ground.
    pub gentlest: f64,
}

impl Gait {
    pub fn of(settings: &CharacterSettings) -> Self {
        Self {
            step_height: settings.step_height,
            stair_reach: settings.ground_distance * STAIR_REACH,
            gentlest: settings.max_slope.min(STEEPEST_GROUND).to_radians().cos() - ROUNDING,
        }
    }

    /// Whether a surface with this normal is flat enough to be ground.
    pub fn is_gentle(&self, normal: DVec3, up: DVec3) -> bool {
        normal.dot(up) >= self.gentlest
    }

    /// The greatest height that is a step from a foothold at this height.
    pub fn highest_step_from(&self, height: f64) -> f64 {
        height + self.step_height + STEP_SLACK
    }

    /// A solid's top, `past` beyond an edge and at most `rise` above it, if that is gentle.
    pub fn top_beyond(
        &self,
        edge: &Contact,
        up: DVec3,
        past: f64,
        rise: f64,
        ray: impl RayDown,
    ) -> Option<Contact> {
        let outward = edge.normal.reject_from_normalized(up).try_normalize()?;
        let top = ray(
            edge.point - outward * past + up * rise,
            rise + past * STEEPEST_TOP,
        )?;
        (top.gap > 0.0 && self.is_gentle(top.normal, up)).then_some(top)
    }

    /// The top of a steep contact, if it is at most `rise` above that. This tells a stair from a steep ramp.
    pub fn step_top(
        &self,
        riser: &Contact,
        up: DVec3,
        rise: f64,
        radius: f64,
        ray: impl RayDown,
    ) -> Option<Contact> {
        if rise <= 0.0 || self.step_height <= 0.0 {
            return None;
        }
        // The second try reaches over a bevel or a rounded nose.
        let mut tries = [PAST_EDGE, radius / 2.0].into_iter();
        tries.find_map(|past| self.top_beyond(riser, up, past, rise, &ray))
    }

    /// The normal of the stair under a body that hangs from an edge. `below` gives the normal under a point.
    /// On narrow treads the middle is already past that stair, so a level one is also looked for half-way back.
    pub fn stair_below(
        &self,
        middle: DVec3,
        edge: DVec3,
        up: DVec3,
        mut below: impl FnMut(DVec3) -> Option<DVec3>,
    ) -> Option<DVec3> {
        let to_edge = (edge - middle).reject_from_normalized(up);
        let under_middle = below(middle).filter(|&normal| self.is_gentle(normal, up));
        under_middle
            .or_else(|| below(middle + to_edge / 2.0).filter(|normal| normal.dot(up) > SAME_FACE))
    }
}

/// What a gravity-free body holds to next, of some surfaces that have the nearest first: one that is
/// walked into, or else the same ground going on, or else the nearest.
pub(crate) fn surface_to_hold(
    surfaces: &[Contact],
    ground: DVec3,
    is_walked_into: impl Fn(&Contact) -> bool,
) -> Option<Contact> {
    let goes_on = |contact: &&Contact| contact.normal.dot(ground) > SAME_GROUND;
    let walked_into = surfaces.iter().find(|contact| is_walked_into(contact));
    let going_on = surfaces.iter().find(goes_on);
    walked_into.or(going_on).or(surfaces.first()).copied()
}

/// The head meets an overhanging wall before the feet can. This is the lean that lets them reach it, if
/// that wall is also what the feet would meet.
pub(crate) fn lean_under(
    wall: DVec3,
    ground: DVec3,
    met_by_the_feet: impl FnOnce() -> Option<Contact>,
) -> Option<DVec3> {
    let leans = wall.dot(ground) < -OVERHANGS
        && met_by_the_feet().is_some_and(|low| low.normal.dot(wall) > SAME_WALL);
    (ground + wall).try_normalize().filter(|_| leans)
}
