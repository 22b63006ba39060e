//! A model as a shape.

use glam::Vec3;

use super::file::ModelFile;
use super::geometry::{Geometry, MOST_VERTICES, Topology, mode_of, too_large};
use super::scene::ModelScene;
use teacup_world::level::TriangleMesh;

#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

impl ModelFile<'_> {
    /// All the triangles of the scene, at rest. Its materials, images and clips are not read.
    pub fn triangles(&self) -> Result<Triangles, String> {
        let scene = ModelScene::of(self)?;
        let mut all = Triangles::default();
        for node in &scene.nodes {
            let primitives = node.mesh.iter().flat_map(|(_, mesh)| &mesh.primitives);
            for primitive in primitives {
                if mode_of(primitive).map(Topology::as_list) != Some(Topology::Triangles) {
                    continue;
                }
                let Some(geometry) = Geometry::of(self, primitive)? else {
                    continue;
                };
                let first = all.vertices.len() as u32;
                all.vertices.extend(geometry.rest_positions(&scene, node)?);
                let shifted = |triangle: [u32; 3]| triangle.map(|index| first + index);
                all.indices.extend(geometry.triangles().map(shifted));
                if all.vertices.len() > MOST_VERTICES
                    || all.indices.len() > TriangleMesh::MOST_TRIANGLES
                {
                    return Err(too_large());
                }
            }
        }
        Ok(all)
    }
}
