//! What a thing is shaped like. The view draws the same data that the player collides with.

use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};
use rapier3d::parry::partitioning::Bvh;

use super::bounds::{Bounds, build_tree};
use super::chunks::Chunks;
use super::enclosure::Closure;
use super::hull::Hull;

/// A mesh thinner than this along an axis is flat there, and no size can stretch it.
const FLAT: f64 = 1e-9;
/// A vertex farther out than this would overflow the boxes of the mesh's tree.
const FARTHEST_VERTEX: f32 = 1e9;
/// A triangle whose doubled area, squared, is below this has no normal to speak of.
const LEAST_AREA_SQUARED: f64 = 1e-24;
/// The share of a mesh's size by which each triangle's box is grown.
const BOX_PADDING: f64 = 1e-5;

/// A primitive fills the thing's size and is centred on its position. A mesh keeps its origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shape {
    /// A cuboid.
    #[default]
    Box,
    /// With its axis along Y.
    Cylinder,
    /// An ellipsoid, where the size is uneven.
    Sphere,
    /// A ramp that rises toward -Z.
    Wedge,
    /// A bare pivot.
    None,
    /// Triangles, solid from both sides.
    Mesh(Arc<TriangleMesh>),
}

impl Shape {
    /// The extents before any size is applied.
    pub fn own_size(&self) -> Vec3 {
        match self {
            Self::Mesh(mesh) => (mesh.bounds.max - mesh.bounds.min).as_vec3(),
            _ => Vec3::ONE,
        }
    }

    pub fn own_bounds(&self) -> Bounds {
        match self {
            Self::Mesh(mesh) => mesh.bounds,
            _ => Bounds::around(DVec3::ZERO, DVec3::splat(0.5)),
        }
    }

    /// The factor that brings the shape to `size`. A flat mesh stays flat.
    pub fn stretch(&self, size: Vec3) -> DVec3 {
        let own = self.own_size().as_dvec3();
        DVec3::select(
            own.cmpgt(DVec3::splat(FLAT)),
            size.as_dvec3() / own,
            DVec3::ONE,
        )
    }
}

/// Why vertices and triangles make no [`TriangleMesh`]. Its text follows the name of the mesh.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    #[error("has {0} triangles; the limit is {most}", most = TriangleMesh::MOST_TRIANGLES)]
    TooManyTriangles(usize),
    #[error("has a vertex that is not finite or is too far out: {0}")]
    BadVertex(Vec3),
    #[error("has an index out of range: {index}, with {vertices} vertices")]
    BadIndex { index: u32, vertices: usize },
    #[error("has no triangles with any area")]
    NoArea,
}

/// A checked triangle mesh, with a tree to search it.
pub struct TriangleMesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub(crate) tree: Bvh,
    pub(super) bounds: Bounds,
    closure: OnceLock<Closure>,
    hull: OnceLock<Hull>,
    chunks: OnceLock<Chunks>,
    fingerprint: OnceLock<u64>,
}

impl TriangleMesh {
    /// Building the tree for more would stall the game.
    pub const MOST_TRIANGLES: usize = 1_000_000;

    /// Indices count from 0. Triangles with no area are dropped.
    ///
    /// # Errors
    /// Says which vertex or index is wrong, or that there are no triangles or too many.
    pub fn new(vertices: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        if triangles.len() > Self::MOST_TRIANGLES {
            return Err(MeshError::TooManyTriangles(triangles.len()));
        }
        if let Some(bad) = vertices
            .iter()
            .find(|vertex| !vertex.is_finite() || vertex.abs().max_element() > FARTHEST_VERTEX)
        {
            return Err(MeshError::BadVertex(*bad));
        }
        if let Some(bad) = triangles
            .as_flattened()
            .iter()
            .find(|&&index| index as usize >= vertices.len())
        {
            return Err(MeshError::BadIndex {
                index: *bad,
                vertices: vertices.len(),
            });
        }
        let corners =
            |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize].as_dvec3());
        triangles.retain(|triangle| {
            let [a, b, c] = corners(triangle);
            (b - a).cross(c - a).length_squared() > LEAST_AREA_SQUARED
        });
        let boxes = triangles.iter().map(corners).map(|[a, b, c]| Bounds {
            min: a.min(b).min(c),
            max: a.max(b).max(c),
        });
        let bounds = boxes
            .clone()
            .reduce(Bounds::union)
            .ok_or(MeshError::NoArea)?;
        // The tree splits by volume, which a flat triangle's box lacks.
        let padding = (bounds.max - bounds.min).max_element() * BOX_PADDING;
        let tree = build_tree(
            boxes
                .map(|bounds| bounds.grown(padding).narrow())
                .enumerate()
                .collect(),
        );
        Ok(Self {
            vertices,
            triangles,
            tree,
            bounds,
            closure: OnceLock::new(),
            hull: OnceLock::new(),
            chunks: OnceLock::new(),
            fingerprint: OnceLock::new(),
        })
    }

    /// Every prop of this shape shares it.
    pub(super) fn hull(&self) -> &Hull {
        self.hull
            .get_or_init(|| Hull::new(&self.vertices, &self.triangles))
    }

    pub(super) fn closure(&self) -> Closure {
        let size = self.bounds.size().max_element();
        *self
            .closure
            .get_or_init(|| Closure::of(&self.vertices, &self.triangles, size))
    }

    pub(super) fn chunks(&self) -> &Chunks {
        let padding = self.bounds.size().max_element() * BOX_PADDING;
        self.chunks
            .get_or_init(|| Chunks::new(&self.vertices, &self.triangles, &self.tree, padding))
    }

    /// A hash of the vertices and triangles, for comparing meshes on every tick.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            hasher.write(bytemuck::cast_slice(&self.vertices));
            hasher.write(bytemuck::cast_slice(&self.triangles));
            hasher.finish()
        })
    }

    pub(super) fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|corner| self.vertices[corner as usize])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.vertices) + size_of_val(&*self.triangles) + self.tree.total_memory_size()
    }
}

impl PartialEq for TriangleMesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.vertices == other.vertices && self.triangles == other.triangles)
    }
}

impl std::fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a mesh of {} triangles", self.triangles.len())
    }
}
