//! A model as a shape.

use std::hash::{Hash, Hasher};

use glam::Vec3;

use super::error::{Excess, ModelError};
use super::file::ModelFile;
use super::geometry::{Geometry, MOST_VERTICES, has_triangles};
use super::obj;
use super::scene::ModelScene;
use crate::package::Package;
use teacup_world::level::TriangleMesh;

#[derive(Clone, Default)]
pub struct Triangles {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

/// A model that is opened only far enough to hash it. Files with equal hashes have the same triangles.
pub struct ShapeFile<'a> {
    bytes: &'a [u8],
    package: &'a Package,
    path: &'a str,
    /// None for an OBJ, whose triangles depend on no other file.
    gltf: Option<ModelFile<'a>>,
}

impl<'a> ShapeFile<'a> {
    pub fn open(bytes: &'a [u8], package: &'a Package, path: &'a str) -> Result<Self, ModelError> {
        let gltf = (!obj::is_obj(path)).then(|| ModelFile::open(bytes, package, path));
        Ok(Self {
            bytes,
            package,
            path,
            gltf: gltf.transpose()?,
        })
    }

    /// All the triangles of the scene, at rest. Its materials, images and clips are not read.
    pub fn triangles(&self) -> Result<Triangles, ModelError> {
        if let Some(gltf) = &self.gltf {
            return gltf.triangles(&ModelScene::of(gltf)?);
        }
        let glb = obj::to_glb(self.bytes, None)?;
        let gltf = ModelFile::open(&glb, self.package, self.path)?;
        gltf.triangles(&ModelScene::of(&gltf)?)
    }
}

impl Hash for ShapeFile<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.gltf {
            Some(gltf) => gltf.hash(hasher),
            None => self.bytes.hash(hasher),
        }
    }
}

impl ModelFile<'_> {
    pub(super) fn triangles(&self, scene: &ModelScene) -> Result<Triangles, ModelError> {
        let mut all = Triangles::default();
        for node in &scene.nodes {
            let primitives = node.mesh.iter().flat_map(|(_, mesh)| &mesh.primitives);
            for primitive in primitives {
                if !has_triangles(primitive) {
                    continue;
                }
                let Some(geometry) = Geometry::of(self, primitive)? else {
                    continue;
                };
                let first = all.vertices.len() as u32;
                all.vertices.extend(geometry.rest_positions(scene, node)?);
                let shifted = |triangle: [u32; 3]| triangle.map(|index| first + index);
                all.indices.extend(geometry.triangles().map(shifted));
                if all.vertices.len() > MOST_VERTICES
                    || all.indices.len() > TriangleMesh::MOST_TRIANGLES
                {
                    return Err(Excess::Triangles.into());
                }
            }
        }
        Ok(all)
    }
}
