//! A place to stand: in the world for one moment, or in its ground's own space for good.

use glam::{DQuat, DVec3, Vec3};

use crate::character::normal_to_local;
use crate::level::{Id, Level, Pose};

/// A body standing on the ground, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    pub ground: Id,
    /// Of the lower sphere.
    pub centre: DVec3,
    /// Where the lower sphere touches the ground.
    pub point: DVec3,
    /// From `point` to `centre`.
    pub normal: DVec3,
    /// The normal of the surface walked on. It differs from `normal` on an edge.
    pub face: DVec3,
    /// What headings lie flat against: the opposite of gravity, or `normal` when gravity-free.
    pub up: DVec3,
    /// From the feet to the head. It differs from `up` where a gravity-free body has to lean.
    pub axis: DVec3,
}

impl Stance {
    /// A body that stands straight on a face.
    pub fn new(ground: Id, point: DVec3, centre: DVec3, normal: DVec3) -> Self {
        Self {
            ground,
            centre,
            point,
            normal,
            face: normal,
            up: normal,
            axis: normal,
        }
    }

    pub fn feet(&self) -> DVec3 {
        self.centre - self.up * self.centre.distance(self.point)
    }

    /// Whether the body is on the same side of a corner as in another stance. In an inner corner, a
    /// gravity-free body has one centre for two surfaces.
    pub fn is_upright_like(&self, other: &Self) -> bool {
        const SAME_SIDE: f64 = 0.8;
        self.up.dot(other.up) > SAME_SIDE
    }

    /// Whether both bodies stand straight on faces that slope alike, with no step between them.
    pub fn is_on_one_slope_with(&self, other: &Self) -> bool {
        /// The cosine of 18 degrees, which neighbouring triangles of a hill seldom differ by.
        const ALIKE: f64 = 0.95;
        let is_plain = |stance: &Self| !stance.is_leaning() && stance.normal.dot(self.face) > ALIKE;
        let (along, _) = (other.point - self.point).normalize_and_length();
        let leaves_the_face = along.dot(self.face).powi(2) > 1.0 - ALIKE * ALIKE;
        is_plain(self) && is_plain(other) && !leaves_the_face
    }

    /// Whether there is no room to stand straight.
    pub fn is_leaning(&self) -> bool {
        const STRAIGHT: f64 = 0.99;
        self.axis.dot(self.up) < STRAIGHT
    }

    /// A flat vector, tilted onto the surface by adding to it along up.
    pub fn incline(&self, flat: DVec3) -> DVec3 {
        const NEARLY_A_WALL: f64 = 1e-2;
        flat - self.up * (flat.dot(self.face) / self.up.dot(self.face).max(NEARLY_A_WALL))
    }

    /// The same stance a little way along a flat face.
    pub fn shifted(&self, by: DVec3) -> Self {
        Self {
            centre: self.centre + by,
            point: self.point + by,
            ..*self
        }
    }

    /// The same stance with its foothold at another point, and turned about that.
    pub fn moved(&self, point: DVec3, turn: DQuat) -> Self {
        Self {
            ground: self.ground,
            centre: point + turn * (self.centre - self.point),
            point,
            normal: turn * self.normal,
            face: turn * self.face,
            up: turn * self.up,
            axis: turn * self.axis,
        }
    }

    /// `count` flat directions, evenly spaced.
    pub fn compass(&self, count: usize) -> impl Iterator<Item = DVec3> + use<> {
        let (east, north) = self.up.any_orthonormal_pair();
        (0..count).map(move |index| {
            let angle = std::f64::consts::TAU * index as f64 / count as f64;
            east * angle.cos() + north * angle.sin()
        })
    }
}

/// A stance in its ground's own scaled space, so that no motion of the ground makes it stale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub ground: Id,
    point: DVec3,
    normal: Vec3,
    face: Vec3,
    axis: Vec3,
}

impl Spot {
    pub fn new(stance: &Stance, pose: &Pose) -> Self {
        let to_local = |normal| normal_to_local(pose, normal).as_vec3();
        Self {
            ground: stance.ground,
            point: pose.to_local(stance.point),
            normal: to_local(stance.normal),
            face: to_local(stance.face),
            axis: to_local(stance.axis),
        }
    }

    /// Where the foothold is now, unless its ground has been removed.
    pub fn point_in(&self, level: &Level) -> Option<DVec3> {
        Some(level.pose(self.ground)?.to_world(self.point))
    }

    /// The stance of a gravity-free body. Under gravity, its `up` and `axis` are still to be set.
    pub fn stance(&self, pose: &Pose, radius: f64) -> Stance {
        let to_world =
            |normal: Vec3| pose.rotation * (normal.as_dvec3() / pose.scale).normalize_or(DVec3::Y);
        let point = pose.to_world(self.point);
        let normal = to_world(self.normal);
        Stance {
            face: to_world(self.face),
            axis: to_world(self.axis),
            ..Stance::new(self.ground, point, point + normal * radius, normal)
        }
    }
}

/// Why a step cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Something is in the way. Trying does no harm.
    Wall,
    /// Trying would end in a fall.
    Drop,
}

/// A step that has been taken.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub stance: Stance,
    /// Whether it ends within the margin of a wall.
    pub is_tight: bool,
    /// Whether a wall turned it aside.
    pub slid: bool,
}
