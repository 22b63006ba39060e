//! All that an edit of a thing's pose must either set or leave alone, as one list of numbers.

use std::ops::Range;

use glam::{DVec3, Vec3};
use teacup_sim::script::layout::{Layout, Motion, Placed};
use teacup_world::level::Pose;

#[derive(Clone)]
pub struct Reading {
    /// Three for each vector.
    pub rows: Vec<f64>,
    /// The rows of its place in the world, or of each place that its motion goes through.
    pub position: Range<usize>,
    pub rotation: Range<usize>,
    /// The rows after these are for its scale, and for how its parents are turned and how they move.
    pub size: Range<usize>,
}

/// How far off a value of this size may be, since Lua's vectors are single precision.
pub fn noise(size: f64) -> f64 {
    2.0 * f64::from(f32::EPSILON) * size
}

/// The largest size among some numbers.
pub fn largest<'a>(numbers: impl IntoIterator<Item = &'a f64>) -> f64 {
    numbers.into_iter().fold(0.0, |most, it| it.abs().max(most))
}

pub fn parent_pose(layout: &Layout, thing: &Placed) -> Pose {
    let parent = thing.parent.map(|parent| &layout.things[parent]);
    parent.map_or(Pose::IDENTITY, |parent| parent.pose)
}

fn values(motion: &Option<Motion>) -> impl Iterator<Item = DVec3> {
    let values = motion.iter().flat_map(Motion::values);
    values.copied().map(Vec3::as_dvec3)
}

impl Reading {
    pub fn of(layout: &Layout, index: usize) -> Self {
        let thing = &layout.things[index];
        let parent = parent_pose(layout, thing);
        let [position, rotation, scale] = &thing.motions;
        let mut rows = Vec::new();
        let mut add = |vectors: Vec<DVec3>, or_else: DVec3| {
            let start = rows.len();
            rows.extend(vectors.iter().flat_map(DVec3::to_array));
            if vectors.is_empty() {
                rows.extend(or_else.to_array());
            }
            start..rows.len()
        };
        let places = values(position).map(|point| parent.to_world(point));
        let position = add(places.collect(), thing.pose.position);
        let rotation = add(values(rotation).collect(), thing.rotation);
        let size = add(Vec::new(), thing.size);

        let mut held: Vec<_> = values(scale).chain([thing.pose.scale]).collect();
        let parent_of = |thing: &Placed| thing.parent.map(|parent| &layout.things[parent]);
        for ancestor in std::iter::successors(parent_of(thing), |it| parent_of(it)) {
            let [position, rotation, scale] = &ancestor.motions;
            let first = values(position).next().unwrap_or_default();
            held.extend(values(position).map(|point| point - first));
            held.extend(values(rotation).chain(values(scale)));
            held.push(ancestor.rotation);
        }
        add(held, DVec3::ZERO);
        Self {
            rows,
            position,
            rotation,
            size,
        }
    }

    /// What must be added to each row to get the other's, if the two have the same rows.
    pub fn change_to(&self, other: &Self) -> Option<Vec<f64>> {
        let is_alike = self.rows.len() == other.rows.len()
            && self.position == other.position
            && self.rotation == other.rotation;
        let changes = self
            .rows
            .iter()
            .zip(&other.rows)
            .map(|(old, new)| new - old);
        is_alike.then(|| changes.collect())
    }
}
