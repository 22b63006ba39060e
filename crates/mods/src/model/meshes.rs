//! A mesh written for drawing: lists of points, lines or triangles, always with normals.

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::document::Mesh;
use super::error::{Excess, ModelError};
use super::file::ModelFile;
use super::geometry::{Geometry, Topology};
use super::materials::{Mapping, Materials};
use super::writer::{Writer, finite};
use crate::media::DecodeContext;

/// Bevy's limit.
pub(super) const MOST_TARGETS: usize = 256;
/// What fits in the texture that holds a morph target on the smallest GPU.
pub(super) const MOST_MORPHED_VERTICES: usize = 300_000;
/// Vertices times targets, in a whole model. Bevy takes 48 bytes for each.
pub(super) const MOST_MORPH_OFFSETS: usize = 2_000_000;

/// A mesh as a node uses it.
pub(super) struct MeshUse<'a> {
    pub mesh: &'a Mesh,
    /// Of the node's skin.
    pub joint_count: Option<usize>,
    pub weights: &'a [f32],
}

#[derive(Clone, Copy)]
pub(super) struct Written {
    pub index: usize,
    pub is_skinned: bool,
    pub target_count: usize,
}

pub(super) struct MeshWriter<'a, 'b> {
    pub file: &'a ModelFile<'a>,
    pub context: &'a mut DecodeContext<'b>,
    pub writer: &'a mut Writer,
    pub materials: Materials<'a>,
    pub morph_offsets: usize,
    pub has_vertex_colors: bool,
}

/// The vertices that are written, and how they are joined.
struct VertexLayout {
    /// For each written vertex, the file's.
    vertices: Vec<u32>,
    indices: Vec<u32>,
}

impl VertexLayout {
    /// Drops the vertices that nothing uses, since primitives often share one long list.
    fn shared(corners: &[u32], vertex_count: usize) -> Self {
        let mut places = vec![None; vertex_count];
        let mut vertices = Vec::new();
        let place = |&corner: &u32| {
            *places[corner as usize].get_or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let indices = corners.iter().map(place).collect();
        Self { vertices, indices }
    }

    /// Gives each corner a vertex of its own, for flat shading.
    fn separate(corners: Vec<u32>) -> Self {
        Self {
            indices: (0..corners.len() as u32).collect(),
            vertices: corners,
        }
    }

    fn gather<T: Copy>(&self, values: &[T]) -> Vec<T> {
        let value = |&vertex: &u32| values[vertex as usize];
        self.vertices.iter().map(value).collect()
    }
}

impl MeshWriter<'_, '_> {
    /// A mesh with nothing to draw is not written.
    pub fn write(&mut self, usage: &MeshUse) -> Result<Option<Written>, ModelError> {
        let all = &usage.mesh.primitives;
        let target_count = all.iter().flat_map(|one| &one.targets).map(Vec::len).max();
        let target_count = target_count.unwrap_or(0);
        if target_count > MOST_TARGETS {
            return Err(Excess::MorphTargets(target_count).into());
        }
        // Bevy draws a node's primitives either all skinned or all not.
        let joint_count = usage.joint_count.filter(|_| {
            let has = |name| all.iter().all(|one| one.attributes.contains_key(name));
            has("JOINTS_0") && has("WEIGHTS_0")
        });
        let mut primitives = Vec::new();
        for primitive in all {
            if let Some(geometry) = Geometry::of(self.file, primitive)? {
                primitives.extend(self.primitive(&geometry, joint_count, target_count)?);
            }
        }
        if primitives.is_empty() {
            return Ok(None);
        }
        let mut mesh = json!({ "primitives": primitives });
        if target_count > 0 {
            let mut weights: Vec<_> = usage.weights.iter().copied().map(finite).collect();
            weights.resize(target_count, 0.0);
            mesh["weights"] = json!(weights);
        }
        Ok(Some(Written {
            index: self.writer.push("meshes", mesh),
            is_skinned: joint_count.is_some(),
            target_count,
        }))
    }

    fn primitive(
        &mut self,
        geometry: &Geometry,
        joint_count: Option<usize>,
        target_count: usize,
    ) -> Result<Option<Value>, ModelError> {
        let corners = corners(geometry);
        if corners.is_empty() {
            return Ok(None);
        }
        let own = &geometry.primitive.attributes;
        let mode = geometry.mode.as_list();
        let normals = geometry.attribute::<3>(own, "NORMAL")?;
        let layout = if normals.is_none() && mode == Topology::Triangles {
            VertexLayout::separate(corners)
        } else {
            VertexLayout::shared(&corners, geometry.positions.len())
        };
        let positions = layout.gather(&geometry.positions);
        let normals = match normals {
            Some(normals) => layout.gather(&normals),
            None if mode == Topology::Triangles => flat_normals(&positions),
            None => vec![Vec3::Y.into(); positions.len()],
        };
        let unit = |normal: [f32; 3]| Vec3::from(normal).normalize_or(Vec3::Y).to_array();
        let normals: Vec<_> = normals.into_iter().map(unit).collect();

        let material = geometry.primitive.material;
        let material = self.materials.write(material, self.context, self.writer)?;
        let mut attributes = self.surface_attributes(geometry, &layout, &material.mappings)?;
        attributes.insert("POSITION".into(), self.writer.positions(&positions)?.into());
        attributes.insert("NORMAL".into(), self.writer.floats(&normals)?.into());
        let binding = joint_count.map(|count| geometry.binding(count));
        if let Some(binding) = binding.transpose()?.flatten() {
            let joints = self.writer.joints(&layout.gather(&binding.joints))?;
            let weights = self.writer.floats(&layout.gather(&binding.weights))?;
            attributes.insert("JOINTS_0".into(), joints.into());
            attributes.insert("WEIGHTS_0".into(), weights.into());
        }
        let mut primitive = json!({
            "attributes": attributes,
            "indices": self.writer.indices(&layout.indices)?,
            "mode": mode as u32,
            "material": material.index,
        });
        if target_count > 0 {
            primitive["targets"] = self.targets(geometry, &layout, target_count)?.into();
        }
        Ok(Some(primitive))
    }

    /// Texture coordinates, tangents and colours, where the primitive has them.
    fn surface_attributes(
        &mut self,
        geometry: &Geometry,
        layout: &VertexLayout,
        mappings: &[Mapping],
    ) -> Result<Map<String, Value>, ModelError> {
        let own = &geometry.primitive.attributes;
        let mut attributes = Map::new();
        for (written_set, Mapping { set, transform }) in mappings.iter().enumerate() {
            // Bevy's shader does not compile with the second set alone.
            let Some(values) = geometry.attribute::<2>(own, &format!("TEXCOORD_{set}"))? else {
                break;
            };
            let mut values = layout.gather(&values);
            for value in &mut values {
                *value = transform.transform_point2((*value).into()).into();
            }
            let list = self.writer.floats(&values)?;
            attributes.insert(format!("TEXCOORD_{written_set}"), list.into());
        }
        if let Some(tangents) = geometry.attribute::<4>(own, "TANGENT")? {
            let list = self.writer.floats(&layout.gather(&tangents))?;
            attributes.insert("TANGENT".into(), list.into());
        }
        let colors = match own.get("COLOR_0") {
            Some(&list) if self.file.accessor(list)?.kind == "VEC3" => {
                let opaque = |[red, green, blue]: [f32; 3]| [red, green, blue, 1.0];
                let colors = geometry.attribute::<3>(own, "COLOR_0")?;
                colors.map(|colors| colors.into_iter().map(opaque).collect())
            }
            _ => geometry.attribute::<4>(own, "COLOR_0")?,
        };
        if let Some(colors) = colors {
            self.has_vertex_colors = true;
            let list = self.writer.floats(&layout.gather(&colors))?;
            attributes.insert("COLOR_0".into(), list.into());
        }
        Ok(attributes)
    }

    /// Every primitive of a mesh gets the same number of targets, and every target has positions.
    fn targets(
        &mut self,
        geometry: &Geometry,
        layout: &VertexLayout,
        count: usize,
    ) -> Result<Vec<Value>, ModelError> {
        self.morph_offsets += layout.vertices.len() * count;
        if layout.vertices.len() > MOST_MORPHED_VERTICES || self.morph_offsets > MOST_MORPH_OFFSETS
        {
            return Err(Excess::MorphOffsets.into());
        }
        let empty = Default::default();
        let mut targets = Vec::new();
        for index in 0..count {
            let own = geometry.targets().get(index).unwrap_or(&empty);
            let offsets = match geometry.attribute::<3>(own, "POSITION")? {
                Some(offsets) => layout.gather(&offsets),
                None => vec![[0.0; 3]; layout.vertices.len()],
            };
            let mut target = json!({ "POSITION": self.writer.positions(&offsets)? });
            if let Some(normals) = geometry.attribute::<3>(own, "NORMAL")? {
                target["NORMAL"] = self.writer.floats(&layout.gather(&normals))?.into();
            }
            targets.push(target);
        }
        Ok(targets)
    }
}

/// The corners of each point, line or triangle in turn.
fn corners(geometry: &Geometry) -> Vec<u32> {
    let indices = &geometry.indices;
    match geometry.mode {
        Topology::Points => indices.clone(),
        Topology::Lines => indices.as_chunks::<2>().0.as_flattened().into(),
        Topology::LineStrip => indices.windows(2).flatten().copied().collect(),
        Topology::LineLoop => {
            let ends = indices.iter().cycle().skip(1);
            let lines = indices.iter().zip(ends);
            lines.flat_map(|(&start, &end)| [start, end]).collect()
        }
        Topology::Triangles | Topology::TriangleFan => geometry.triangles().flatten().collect(),
        // Every second triangle of a strip is stored facing backward.
        Topology::TriangleStrip => (geometry.triangles().enumerate())
            .flat_map(|(at, [a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
    }
}

fn flat_normals(corners: &[[f32; 3]]) -> Vec<[f32; 3]> {
    let normal = |triangle: &[[f32; 3]; 3]| {
        let [a, b, c] = triangle.map(Vec3::from);
        [(b - a).cross(c - a).to_array(); 3]
    };
    corners.as_chunks().0.iter().flat_map(normal).collect()
}
