//! Axis-aligned boxes, for finding what is near before measuring it.

use glam::{DMat3, DQuat, DVec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

/// Boxes in a tree are held within this, so that their volumes are finite in single precision.
const FARTHEST: f64 = 1e9;
/// A beam that runs less than this along an axis counts as running this, to avoid dividing by zero.
const LEAST_RUN: f64 = 1e-30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(centre: DVec3, half: DVec3) -> Self {
        Self {
            min: centre - half,
            max: centre + half,
        }
    }

    pub fn between(a: DVec3, b: DVec3) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let boxes = points.into_iter().map(|point| Self::between(point, point));
        boxes.reduce(Self::union)
    }

    pub fn middle(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    /// A box around this one once it has been turned about the origin.
    pub fn turned(self, rotation: DQuat) -> Self {
        let half = DMat3::from_quat(rotation).abs() * (self.size() / 2.0);
        Self::around(rotation * self.middle(), half)
    }

    pub fn scaled(self, by: DVec3) -> Self {
        Self::between(self.min * by, self.max * by)
    }

    pub fn of_node(node: &BvhNode) -> Self {
        Self {
            min: node.mins().as_dvec3(),
            max: node.maxs().as_dvec3(),
        }
    }

    pub fn grown(self, by: f64) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        (self.min - point)
            .max(point - self.max)
            .max(DVec3::ZERO)
            .length()
    }

    /// Rounded outward, and small enough that its volume is a finite `f32`.
    pub fn narrow(self) -> Aabb {
        let limit = DVec3::splat(FARTHEST);
        Aabb::new(
            self.min.clamp(-limit, limit).as_vec3().map(f32::next_down),
            self.max.clamp(-limit, limit).as_vec3().map(f32::next_up),
        )
    }
}

/// A line segment with a thickness on each axis, ready to be tested against many boxes.
pub(crate) struct Beam {
    from: DVec3,
    inverse: DVec3,
    thickness: DVec3,
}

impl Beam {
    pub fn new(from: DVec3, to: DVec3, thickness: DVec3) -> Self {
        let inverse = (to - from).map(|run| {
            1.0 / if run.abs() < LEAST_RUN {
                LEAST_RUN
            } else {
                run
            }
        });
        Self {
            from,
            inverse,
            thickness,
        }
    }

    /// The share of the way at which it enters the box.
    pub fn entry(&self, bounds: &Bounds) -> Option<f64> {
        let a = (bounds.min - self.thickness - self.from) * self.inverse;
        let b = (bounds.max + self.thickness - self.from) * self.inverse;
        let entry = a.min(b).max_element().max(0.0);
        (entry <= a.max(b).min_element().min(1.0)).then_some(entry)
    }
}

pub(crate) fn build_tree(leaves: Vec<(usize, Aabb)>) -> Bvh {
    if leaves.len() > 2 {
        return Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    }
    // Parry's bulk build is only relied on for three leaves or more.
    let mut tree = Bvh::new();
    for (key, aabb) in leaves {
        tree.insert(aabb, key as u32);
    }
    tree
}
