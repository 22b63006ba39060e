//! The triangles of a binary glTF.
//!
//! Every index and offset is checked here, since the `gltf` crate's own readers trust them.

use bevy::math::{Mat4, Quat, Vec3};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root};

use super::triangles::Triangles;
use crate::level::TriangleMesh;

const MOST_VERTICES: usize = TriangleMesh::MOST_TRIANGLES * 3;
const MOST_PARTS: usize = 100_000;
const LARGEST_JSON: usize = 16 << 20;

/// All the meshes of the scene, where its nodes put them. An error reads on from the file's name.
pub(crate) fn read(bytes: &[u8]) -> Result<Triangles, String> {
    let declared = bytes
        .get(8..12)
        .filter(|_| bytes.starts_with(b"glTF"))
        .ok_or("is not a binary glTF file (.glb)")?;
    if !(12..=bytes.len()).contains(&(unsigned(declared) as usize)) {
        return Err(format!(
            "is truncated: it has {} bytes of {}",
            bytes.len(),
            unsigned(declared)
        ));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| format!("is damaged: {error}"))?;
    if glb.json.len() > LARGEST_JSON {
        return Err("has a scene description of more than 16 MB".into());
    }
    let root = Root::from_slice(&glb.json).map_err(|error| format!("is damaged: {error}"))?;
    if let Some(extension) = root
        .extensions_required
        .iter()
        .find(|name| name.contains("mesh"))
    {
        return Err(format!("needs {extension}; export it without compression"));
    }
    let model = Model {
        root: &root,
        data: glb.bin.as_deref().unwrap_or_default(),
    };

    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    let mut nodes: Vec<_> = scene
        .iter()
        .flat_map(|scene| &scene.nodes)
        .map(|&node| (node, Mat4::IDENTITY))
        .collect();
    let (mut triangles, mut parts) = (Triangles::default(), 0);
    for mesh in root.meshes.iter().filter(|_| scene.is_none()) {
        mesh.primitives
            .iter()
            .try_for_each(|primitive| model.add(primitive, Mat4::IDENTITY, &mut triangles))?;
    }
    while let Some((node, above)) = nodes.pop() {
        let node = root
            .get(node)
            .ok_or("refers to a node that it does not have")?;
        let transform = above * transform_of(node);
        let mesh = node
            .mesh
            .map(|mesh| {
                root.get(mesh)
                    .ok_or("refers to a mesh that it does not have")
            })
            .transpose()?;
        nodes.extend(
            node.children
                .iter()
                .flatten()
                .map(|&child| (child, transform)),
        );
        parts += 1 + mesh.map_or(0, |mesh| mesh.primitives.len());
        if parts + nodes.len() > MOST_PARTS {
            return Err(format!(
                "has nodes that form a cycle, or more than {MOST_PARTS} parts"
            ));
        }
        mesh.iter()
            .flat_map(|mesh| &mesh.primitives)
            .try_for_each(|primitive| model.add(primitive, transform, &mut triangles))?;
    }
    Ok(triangles)
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes
        .iter()
        .rev()
        .fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn transform_of(node: &Node) -> Mat4 {
    let rotation = node.rotation.map_or(Quat::IDENTITY, |rotation| {
        Quat::from_array(rotation.0).normalize()
    });
    let parts = || {
        Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            rotation,
            node.translation.unwrap_or_default().into(),
        )
    };
    node.matrix
        .map_or_else(parts, |matrix| Mat4::from_cols_array(&matrix))
}

struct Model<'a> {
    root: &'a Root,
    data: &'a [u8],
}

impl Model<'_> {
    /// The bytes of each element of an accessor, if `width` gives its type one.
    fn elements(
        &self,
        accessor: Index<Accessor>,
        width: impl Fn(ComponentType, Type) -> Option<usize>,
    ) -> Result<impl Iterator<Item = &[u8]>, String> {
        let accessor = self
            .root
            .get(accessor)
            .ok_or("refers to an accessor that it does not have")?;
        let width = match (accessor.component_type, accessor.type_) {
            (Valid(component), Valid(kind)) if accessor.sparse.is_none() => {
                width(component.0, kind)
            }
            _ => None,
        };
        let width =
            width.ok_or("stores its positions or indices in a form that is not supported")?;
        let view = accessor
            .buffer_view
            .and_then(|view| self.root.get(view))
            .ok_or("has an accessor with no data")?;
        if let Some(uri) = &self
            .root
            .get(view.buffer)
            .ok_or("refers to a buffer that it does not have")?
            .uri
        {
            return Err(format!(
                "refers to the external buffer {}; export one self-contained .glb",
                crate::text::quoted(uri)
            ));
        }
        let (count, stride) = (
            accessor.count.0 as usize,
            view.byte_stride.map_or(width, |stride| stride.0).max(width),
        );
        let offset = |offset: Option<gltf::json::validation::USize64>| {
            offset.map_or(0, |offset| offset.0 as usize)
        };
        let data = self.data.get(offset(view.byte_offset)..).and_then(|data| {
            data.get(..view.byte_length.0 as usize)?
                .get(offset(accessor.byte_offset)..)
        });
        let needed = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(width));
        let data = data
            .filter(|data| data.len() >= needed)
            .ok_or("is truncated: an accessor runs past the end of its data")?;
        if count > MOST_VERTICES {
            return Err(too_large());
        }
        Ok((0..count).map(move |element| &data[element * stride..][..width]))
    }

    fn add(
        &self,
        primitive: &Primitive,
        transform: Mat4,
        into: &mut Triangles,
    ) -> Result<(), String> {
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) =
            primitive.mode
        else {
            return Ok(());
        };
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(());
        };
        let first = into.vertices.len() as u32;
        let point = |bytes: &[u8]| {
            Vec3::from_array([0, 4, 8].map(|at| f32::from_bits(unsigned(&bytes[at..at + 4]))))
        };
        let positions = self.elements(positions, |component, kind| {
            (component == ComponentType::F32 && kind == Type::Vec3).then_some(12)
        })?;
        into.vertices
            .extend(positions.map(|bytes| transform.transform_point3(point(bytes))));
        let count = into.vertices.len() as u32 - first;
        let indices: Vec<u32> = match primitive.indices {
            Some(indices) => self
                .elements(indices, |component, _| {
                    (component != ComponentType::F32).then(|| component.size())
                })?
                .map(unsigned)
                .collect(),
            None => (0..count).collect(),
        };
        if let Some(bad) = indices.iter().find(|&&index| index >= count) {
            return Err(format!(
                "has an index out of range: {bad}, with {count} vertices"
            ));
        }
        let step = if mode == Mode::Triangles { 3 } else { 1 };
        let corners = |three: &[u32]| {
            [
                if mode == Mode::TriangleFan {
                    indices[0]
                } else {
                    three[0]
                },
                three[1],
                three[2],
            ]
        };
        into.indices.extend(
            indices
                .windows(3)
                .step_by(step)
                .map(|three| corners(three).map(|index| first + index)),
        );
        if into.vertices.len() > MOST_VERTICES || into.indices.len() > TriangleMesh::MOST_TRIANGLES
        {
            Err(too_large())
        } else {
            Ok(())
        }
    }
}

fn too_large() -> String {
    format!(
        "has more than the limit of {} triangles",
        TriangleMesh::MOST_TRIANGLES
    )
}
