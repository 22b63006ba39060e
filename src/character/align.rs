//! Turning up, and turning the facing about it.

use bevy::math::{DQuat, DVec3};

use super::SKIN;
use super::carry::Anchor;
use super::stride::Stride;
use crate::level::Shape;
use crate::level::solid::RAY;
use crate::tick::DT;

/// On a mesh, the share of the way to a facet's normal that up covers in a tick. It hides the facets.
const FACET_EASING: f64 = 0.5;
/// Radians: 140 degrees.
const UPSIDE_DOWN: f64 = 2.44;
/// Faces that meet at less than this cosine's angle are facets of one curve.
const CREASE: f64 = 0.85;

/// The shortest rotation between two unit vectors. Between opposites it is about `pivot`.
pub(super) fn swing(from: DVec3, to: DVec3, pivot: DVec3) -> DQuat {
    let cross = from.cross(to);
    let axis = if cross.length_squared() > 1e-24 {
        cross.normalize()
    } else {
        pivot
            .reject_from_normalized(from)
            .normalize_or(from.any_orthonormal_vector())
    };
    DQuat::from_axis_angle(axis, cross.length().atan2(from.dot(to)))
}

impl Stride<'_> {
    /// Turns the whole body about the lower sphere's centre.
    pub fn tilt(&mut self, turn: DQuat) {
        let body = &mut *self.body;
        body.up = (turn * body.up).normalize();
        let flat = |direction: DVec3| {
            (turn * direction)
                .reject_from_normalized(body.up)
                .normalize_or(body.up.any_orthonormal_vector())
        };
        (body.forward, body.facing) = (flat(body.forward), flat(body.facing));
        body.wish = turn * body.wish;
        body.change.tilt = (turn * body.change.tilt).normalize();
    }

    /// The ground's normal. While walking on a mesh it is the mean of four spots around the player: beside
    /// a seam, one facet's own would turn a straight walk aside.
    fn smooth_normal(&self, anchor: &Anchor) -> DVec3 {
        let normal = anchor.normal(&self.space.pose(anchor.id));
        let Some(mesh) = self
            .space
            .solid(anchor.id)
            .filter(|solid| matches!(solid.thing.shape, Shape::Mesh(_)))
        else {
            return normal;
        };
        if self.body.velocity == DVec3::ZERO {
            return normal;
        }
        let (ahead, radius) = (
            self.body
                .forward
                .reject_from_normalized(normal)
                .normalize_or_zero(),
            self.settings.radius,
        );
        let spots = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|[a, b]| self.body.centre + (ahead * a + ahead.cross(normal) * b) * radius * 0.4);
        let facets = spots
            .into_iter()
            .filter_map(|spot| mesh.first_hit(spot, -normal, radius * 1.5, RAY))
            .map(|hit| hit.normal);
        facets
            .filter(|facet| facet.dot(normal) > CREASE)
            .sum::<DVec3>()
            .normalize_or(normal)
    }

    pub fn align_up(&mut self) {
        let ground = self.body.ground.filter(|_| self.settings.gravity_free);
        let goal = ground.map_or(self.vertical, |anchor| {
            self.lean.unwrap_or_else(|| self.smooth_normal(&anchor))
        });
        let (mut axis, mut angle) = swing(self.body.up, goal, self.body.forward).to_axis_angle();
        if self.body.up.distance(goal) < 1e-7 {
            return;
        }
        // Turning nearly upside down, the shortest way round is a toss-up that would scramble the heading. A roll keeps it.
        if self.body.ground.is_none() && angle > UPSIDE_DOWN {
            axis = self.body.forward * axis.dot(self.body.forward).signum();
        }
        if ground
            .is_some_and(|anchor| matches!(self.space.level.thing(anchor.id).shape, Shape::Mesh(_)))
        {
            angle = (angle * FACET_EASING).max(angle.min(1e-3));
        }
        angle = angle.min((self.settings.align_speed * DT).to_radians());
        // The head sweeps an arc, which is taken in sub-steps like any other motion.
        let steps = (angle * self.settings.spine() / self.settings.sub_step())
            .ceil()
            .clamp(1.0, 64.0);
        let leeway = (angle * self.settings.spine()).max(self.settings.sub_step()) / steps + SKIN;
        for _ in 0..steps as usize {
            if ![1.0, 0.5, 0.25, 0.1].iter().any(|share| {
                self.try_tilt(DQuat::from_axis_angle(axis, angle / steps * share), leeway)
            }) {
                return;
            }
        }
    }

    /// Tilts, unless making room moves the feet by more than `leeway`. In a narrowing gap the head is a
    /// lever, and a small turn would fling them.
    fn try_tilt(&mut self, turn: DQuat, leeway: f64) -> bool {
        let before = self.body.centre;
        self.tilt(turn);
        let Some(centre) = self
            .push_out(before)
            .filter(|centre| centre.distance(before) <= leeway)
        else {
            self.tilt(turn.inverse());
            return false;
        };
        self.body.centre = centre;
        if centre != before && self.body.ground.is_some() {
            if self.settings.gravity_free {
                self.cling()
            } else {
                self.hold_ground(centre, DVec3::ZERO)
            }
        }
        true
    }

    /// A critically damped spring, which starts and stops without a jerk.
    pub fn turn_facing(&mut self) {
        let body = &mut *self.body;
        let behind = body
            .facing
            .cross(body.forward)
            .dot(body.up)
            .atan2(body.facing.dot(body.forward));
        let stiffness = 2.0 / self.settings.turn_time.max(1e-4);
        let (drive, decay) = (
            (body.turn_rate + stiffness * behind) * DT,
            (-stiffness * DT).exp(),
        );
        body.turn_rate = (body.turn_rate - stiffness * drive) * decay;
        body.forward =
            (DQuat::from_axis_angle(body.up, (behind + drive) * decay) * body.facing).normalize();
    }
}
