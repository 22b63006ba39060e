//! A mesh in small groups of neighbouring triangles.
//!
//! Rapier needs its own copy of a mesh at each scale. It is given only the chunks near a prop, so
//! the cost of that copy does not depend on the size of the mesh.

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhNodeIndex, TraversalAction};

use super::bounds::{Bounds, build_tree};

/// The most triangles in a chunk.
pub(super) const CHUNK_SIZE: usize = 32;

pub(super) struct Chunks {
    /// The numbers of each chunk's triangles.
    chunks: Vec<Vec<u32>>,
    /// Its leaves are the chunks' numbers.
    pub tree: Bvh,
}

impl Chunks {
    /// `tree` is the mesh's own, and `padding` gives a flat chunk's box a volume.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]], tree: &Bvh, padding: f64) -> Self {
        let chunks = small_branches(tree);
        let boxes = chunks.iter().filter_map(|chunk| {
            let corners = chunk.iter().flat_map(|&at| triangles[at as usize]);
            let points = corners.map(|corner| vertices[corner as usize].as_dvec3());
            Some(Bounds::of_points(points)?.grown(padding).narrow())
        });
        let tree = build_tree(boxes.enumerate().collect());
        Self { chunks, tree }
    }

    /// The numbers of one chunk's triangles.
    pub fn triangles(&self, chunk: u32) -> &[u32] {
        self.chunks.get(chunk as usize).map_or(&[], Vec::as_slice)
    }
}

/// The leaves of each of the largest branches that fit in a chunk. A branch's leaves lie close together.
fn small_branches(tree: &Bvh) -> Vec<Vec<u32>> {
    if let Some(whole) = leaves_if_few(tree, None) {
        return vec![whole];
    }
    let mut branches = Vec::new();
    tree.traverse_indexed(None, |_, branch| match leaves_if_few(tree, Some(branch)) {
        Some(leaves) => {
            branches.push(leaves);
            TraversalAction::Prune
        }
        None => TraversalAction::Continue,
    });
    branches
}

/// With no `branch`, it is the whole tree's.
fn leaves_if_few(tree: &Bvh, branch: Option<BvhNodeIndex>) -> Option<Vec<u32>> {
    let mut leaves = Vec::with_capacity(CHUNK_SIZE + 1);
    tree.traverse_indexed(branch, |node, _| {
        leaves.extend(node.leaf_data());
        if leaves.len() > CHUNK_SIZE {
            TraversalAction::EarlyExit
        } else {
            TraversalAction::Continue
        }
    });
    (leaves.len() <= CHUNK_SIZE).then_some(leaves)
}
