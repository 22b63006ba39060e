//! Turning up, and turning the facing about it.

use glam::{DQuat, DVec3};

use super::state::Stride;
use crate::character::anchor::Anchor;
use crate::character::directions::swing;
use crate::character::tolerances::{ROUNDING, SKIN};
use crate::level::Shape;
use crate::level::solid::RAY;

/// On a mesh, the share of the way to a facet's normal that up covers in a tick. It hides the facets.
const FACET_EASING: f64 = 0.5;
/// Easing never arrives, so this many radians of the way are always covered.
const LEAST_EASED_TURN: f64 = 1e-3;
/// Radians: 140 degrees.
const UPSIDE_DOWN: f64 = 2.44;
/// Faces that meet at less than this cosine's angle are facets of one curve.
const CREASE: f64 = 0.85;
/// Up is left alone this near to its goal, so that a still character stays exactly still.
const ALIGNED: f64 = 1e-7;
/// The facets around the feet are felt this many radii to each side.
const FACET_SPREAD: f64 = 0.4;
/// They are felt down to this many radii below the lower sphere's centre.
const FACET_REACH: f64 = 1.5;
/// However tall and thin the character is, a tilt costs no more steps than this.
const MOST_TILT_STEPS: f64 = 64.0;
/// A step of a tilt that finds no room is tried again at these shares of its angle.
const TILT_SHARES: [f64; 4] = [1.0, 0.5, 0.25, 0.1];
/// A `turn_time` of zero counts as this, which snaps within one tick.
const SHORTEST_TURN_TIME: f64 = 1e-4;

/// A turn of up that undoes the last one halves its speed this many times. Any other doubles it once.
const TURNING_BACK: u8 = 2;
/// After this many halvings a tremble is too small to see.
const MOST_HALVINGS: u8 = 9;

impl Stride<'_> {
    /// Turns the whole body about the lower sphere's centre.
    pub(super) fn tilt(&mut self, turn: DQuat) {
        let body = &mut *self.body;
        let up = (turn * body.up).normalize();
        let turned = |direction: DVec3| {
            let flat = (turn * direction).reject_from_normalized(up);
            flat.normalize_or(up.any_orthonormal_vector())
        };
        body.up = up;
        body.forward = turned(body.forward);
        body.facing = turned(body.facing);
        body.wish = turn * body.wish;
        body.change.tilt = (turn * body.change.tilt).normalize();
    }

    fn is_on_mesh(&self, anchor: &Anchor) -> bool {
        matches!(self.space.level.thing(anchor.id).shape, Shape::Mesh(_))
    }

    /// The ground's normal. While walking on a mesh it is the mean of four spots around the feet: beside
    /// a seam, one facet's own would turn a straight walk aside.
    fn smooth_normal(&self, anchor: &Anchor) -> DVec3 {
        let normal = anchor.normal(&self.space.pose(anchor.id));
        if !self.is_on_mesh(anchor) || self.body.velocity == DVec3::ZERO {
            return normal;
        }
        let Some(mesh) = self.space.solid(anchor.id) else {
            return normal;
        };
        let radius = self.settings.radius;
        let ahead = self
            .body
            .forward
            .reject_from_normalized(normal)
            .normalize_or_zero();
        let aside = ahead.cross(normal);
        [ahead + aside, ahead - aside, aside - ahead, -ahead - aside]
            .into_iter()
            .map(|corner| self.body.centre + corner * radius * FACET_SPREAD)
            .filter_map(|spot| mesh.first_hit(spot, -normal, radius * FACET_REACH, RAY))
            .map(|hit| hit.normal)
            .filter(|facet| facet.dot(normal) > CREASE)
            .sum::<DVec3>()
            .normalize_or(normal)
    }

    pub(super) fn align_up(&mut self) {
        let clung_to = self.body.ground.filter(|_| self.settings.gravity_free);
        let goal = match &clung_to {
            Some(anchor) => self.lean.unwrap_or_else(|| self.smooth_normal(anchor)),
            None => self.vertical,
        };
        if self.body.up.distance(goal) < ALIGNED {
            self.body.tilt_axis = DVec3::ZERO;
            self.body.tilt_halvings = 0;
            return;
        }
        let (mut axis, mut angle) = swing(self.body.up, goal, self.body.forward).to_axis_angle();
        // Turning nearly upside down, any way round is as short as another. A roll keeps the heading.
        if self.body.ground.is_none() && angle > UPSIDE_DOWN {
            axis = self.body.forward * axis.dot(self.body.forward).signum();
        }
        if clung_to.is_some_and(|anchor| self.is_on_mesh(&anchor)) {
            angle = (angle * FACET_EASING).max(angle.min(LEAST_EASED_TURN));
        }
        let fastest = (self.settings.align_speed * self.dt).to_radians();
        let angle = angle.min(fastest * self.tilt_pace(axis));
        self.tilt_in_steps(axis, angle);
    }

    /// The share of `align_speed` to turn at about `axis`. Between two surfaces the goal can flip on
    /// every tick, so each turn back but the first is slower than the last, until up rests between them.
    fn tilt_pace(&mut self, axis: DVec3) -> f64 {
        let body = &mut *self.body;
        body.tilt_halvings = if body.tilt_axis.dot(axis) < 0.0 {
            (body.tilt_halvings + TURNING_BACK).min(MOST_HALVINGS)
        } else {
            body.tilt_halvings.saturating_sub(1)
        };
        body.tilt_axis = axis;
        0.5f64.powi(body.tilt_halvings.saturating_sub(TURNING_BACK).into())
    }

    /// The head sweeps an arc, which is taken in sub-steps like any other motion.
    fn tilt_in_steps(&mut self, axis: DVec3, angle: f64) {
        let arc = angle * self.settings.spine();
        let steps = (arc / self.settings.sub_step())
            .ceil()
            .clamp(1.0, MOST_TILT_STEPS);
        let leeway = self.settings.leeway() / steps + SKIN;
        for _ in 0..steps as usize {
            let mut turns = TILT_SHARES
                .iter()
                .map(|share| DQuat::from_axis_angle(axis, angle / steps * share));
            if !turns.any(|turn| self.try_tilt(turn, leeway)) {
                return;
            }
        }
    }

    /// Tilts, unless making room moves the feet by more than `leeway`. In a narrowing gap the head is a
    /// lever, and a small turn would fling them.
    pub(super) fn try_tilt(&mut self, turn: DQuat, leeway: f64) -> bool {
        let before = self.body.clone();
        let vertical = self.vertical;
        self.tilt(turn);
        if let Some(centre) = self.push_out(before.centre) {
            self.body.centre = centre;
            if centre != before.centre {
                self.keep_ground(centre, DVec3::ZERO);
            }
            let shift = self.body.centre - before.centre;
            // Pushing a walker back would start a tug of war with its legs.
            let wish = self.turned_wish();
            let is_pushed_back =
                before.ground.is_some() && shift.dot(wish.normalize_or_zero()) < -SKIN;
            if shift.length() <= leeway && !is_pushed_back {
                return true;
            }
        }
        *self.body = before;
        self.vertical = vertical;
        false
    }

    /// A critically damped spring, which starts and stops without a jerk.
    pub(super) fn turn_facing(&mut self) {
        let body = &mut *self.body;
        // A spring never quite stops, and a body must be exactly still to sleep.
        if self.may_sleep && body.turn_rate.abs().max(body.forward.distance(body.facing)) < ROUNDING
        {
            (body.forward, body.turn_rate) = (body.facing, 0.0);
            return;
        }
        let sine = body.facing.cross(body.forward).dot(body.up);
        let behind = sine.atan2(body.facing.dot(body.forward));
        let stiffness = 2.0 / self.settings.turn_time.max(SHORTEST_TURN_TIME);
        let drive = (body.turn_rate + stiffness * behind) * self.dt;
        let decay = (-stiffness * self.dt).exp();
        body.turn_rate = (body.turn_rate - stiffness * drive) * decay;
        let still_behind = DQuat::from_axis_angle(body.up, (behind + drive) * decay);
        body.forward = (still_behind * body.facing).normalize();
    }
}
