//! A mesh in small groups of neighbouring triangles.
//!
//! Rapier needs its own copy of a mesh at each scale. It is given only the chunks near a prop, so
//! the cost of that copy does not depend on the size of the mesh.

use bevy::math::Vec3;
use bevy_rapier3d::parry::partitioning::Bvh;

use super::bounds::{Bounds, build_tree};

pub(super) const CHUNK_SIZE: usize = 32;

pub(super) struct Chunks {
    /// The mesh's triangles, with each chunk's side by side.
    order: Vec<u32>,
    /// Its leaves are the chunks' numbers.
    pub tree: Bvh,
}

impl Chunks {
    /// `tree` is the mesh's own, and `padding` gives a flat chunk's box a volume.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]], tree: &Bvh, padding: f64) -> Self {
        // A depth-first walk of the tree lists neighbours together.
        let order: Vec<u32> = tree.leaves(|_| true).collect();
        let boxes = order.chunks(CHUNK_SIZE).filter_map(|chunk| {
            let corners = chunk.iter().flat_map(|&at| triangles[at as usize]);
            let points = corners.map(|corner| vertices[corner as usize].as_dvec3());
            Some(Bounds::of_points(points)?.grown(padding).narrow())
        });
        let tree = build_tree(boxes.enumerate().collect());
        Self { order, tree }
    }

    /// The numbers of one chunk's triangles.
    pub fn triangles(&self, chunk: u32) -> &[u32] {
        let mut chunks = self.order.chunks(CHUNK_SIZE);
        chunks.nth(chunk as usize).unwrap_or_default()
    }
}
