//! One primitive of a mesh: its vertices, and how they are joined.

use glam::{Mat4, Vec3};

use super::document::{Attributes, Primitive};
use super::error::{Damage, Excess, ModelError};
use super::file::ModelFile;
use super::scene::{ModelScene, Placed};
use teacup_world::level::TriangleMesh;

pub(super) const MOST_VERTICES: usize = TriangleMesh::MOST_TRIANGLES * 3;

/// glTF's ways of joining vertices, by their codes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topology {
    Points = 0,
    Lines = 1,
    LineLoop = 2,
    LineStrip = 3,
    Triangles = 4,
    TriangleStrip = 5,
    TriangleFan = 6,
}

impl Topology {
    /// The mode with no shared corners that draws the same.
    pub fn as_list(self) -> Self {
        match self {
            Self::Points => Self::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip => Self::Lines,
            _ => Self::Triangles,
        }
    }
}

pub(super) struct Geometry<'a> {
    file: &'a ModelFile<'a>,
    pub primitive: &'a Primitive,
    pub mode: Topology,
    pub positions: Vec<[f32; 3]>,
    /// Each is within `positions`.
    pub indices: Vec<u32>,
}

/// The four joints that move each vertex, and their weights, which add up to one.
pub(super) struct Skinning {
    pub joints: Vec<[u32; 4]>,
    pub weights: Vec<[f32; 4]>,
}

pub(super) fn mode_of(primitive: &Primitive) -> Option<Topology> {
    use Topology::*;
    let modes = [
        Points,
        Lines,
        LineLoop,
        LineStrip,
        Triangles,
        TriangleStrip,
        TriangleFan,
    ];
    let code = primitive.mode.unwrap_or(Triangles as u32);
    modes.get(code as usize).copied()
}

/// Whether it is made of triangles, and not of lines or points.
pub(super) fn has_triangles(primitive: &Primitive) -> bool {
    mode_of(primitive).map(Topology::as_list) == Some(Topology::Triangles)
}

impl<'a> Geometry<'a> {
    /// A primitive with no positions has none, and is skipped as the format asks.
    pub fn of(file: &'a ModelFile, primitive: &'a Primitive) -> Result<Option<Self>, ModelError> {
        let positions = primitive.attributes.get("POSITION");
        let (Some(&positions), Some(mode)) = (positions, mode_of(primitive)) else {
            return Ok(None);
        };
        for list in primitive.indices.into_iter().chain([positions]) {
            if file.accessor(list)?.count > MOST_VERTICES {
                return Err(Excess::Triangles.into());
            }
        }
        let positions = file.floats(positions)?;
        let count = positions.len() as u32;
        let indices = match primitive.indices {
            Some(indices) => file.integers::<1>(indices)?.into_flattened(),
            None => (0..count).collect(),
        };
        if let Some(&index) = indices.iter().find(|&&index| index >= count) {
            return Err(ModelError::IndexOutOfRange {
                index,
                vertices: count,
            });
        }
        Ok(Some(Self {
            file,
            primitive,
            mode,
            positions,
            indices,
        }))
    }

    /// The corners of each triangle, in the order that they are stored.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let step = if self.mode == Topology::Triangles {
            3
        } else {
            1
        };
        self.indices.windows(3).step_by(step).map(|three| {
            if self.mode == Topology::TriangleFan {
                [self.indices[0], three[1], three[2]]
            } else {
                [three[0], three[1], three[2]]
            }
        })
    }

    pub fn targets(&self) -> &'a [Attributes] {
        self.primitive.targets.as_deref().unwrap_or_default()
    }

    /// An attribute of the primitive or of one of its morph targets, with a value for each vertex.
    pub fn attribute<const N: usize>(
        &self,
        attributes: &Attributes,
        name: &str,
    ) -> Result<Option<Vec<[f32; N]>>, ModelError> {
        let Some(&list) = attributes.get(name) else {
            return Ok(None);
        };
        self.check_count(list, name)?;
        self.file.floats(list).map(Some)
    }

    fn check_count(&self, list: usize, name: &str) -> Result<(), ModelError> {
        let count = self.file.accessor(list)?.count;
        if count < self.positions.len() {
            let damage = Damage::ShortAttribute {
                vertices: self.positions.len(),
                values: count,
                attribute: name.into(),
            };
            return Err(damage.into());
        }
        Ok(())
    }

    /// How a skin of this many joints moves the vertices, if it does.
    pub fn binding(&self, joint_count: usize) -> Result<Option<Skinning>, ModelError> {
        let attributes = &self.primitive.attributes;
        let weights = self.attribute::<4>(attributes, "WEIGHTS_0")?;
        let (Some(&joints), Some(mut weights)) = (attributes.get("JOINTS_0"), weights) else {
            return Ok(None);
        };
        self.check_count(joints, "JOINTS_0")?;
        let mut joints = self.file.integers::<4>(joints)?;
        for (joints, weights) in joints.iter_mut().zip(&mut weights) {
            let total: f32 = weights.iter().sum();
            *weights = if total.is_normal() {
                weights.map(|weight| weight / total)
            } else {
                [1.0, 0.0, 0.0, 0.0]
            };
            for (joint, weight) in joints.iter_mut().zip(*weights) {
                // Exporters leave any number in a slot that has no weight.
                if weight == 0.0 {
                    *joint = 0;
                }
                if *joint as usize >= joint_count {
                    return Err(ModelError::NoSuchItem("a joint"));
                }
            }
        }
        Ok(Some(Skinning { joints, weights }))
    }

    /// Where each vertex is in the model at rest: morphed, and then skinned or placed by its node.
    pub fn rest_positions(
        &self,
        scene: &ModelScene,
        node: &Placed,
    ) -> Result<Vec<Vec3>, ModelError> {
        let mut positions: Vec<_> = self.positions.iter().copied().map(Vec3::from).collect();
        let weighted = self.targets().iter().zip(node.weights);
        for (target, &weight) in weighted.filter(|(_, weight)| **weight != 0.0) {
            let offsets = self.attribute::<3>(target, "POSITION")?;
            for (position, offset) in positions.iter_mut().zip(offsets.unwrap_or_default()) {
                *position += Vec3::from(offset) * weight;
            }
        }
        if let Some(skin) = node.skin {
            let skeleton = scene.skeleton(self.file, skin)?;
            if let Some(binding) = self.binding(skeleton.joints.len())? {
                let moves: Vec<_> = (skeleton.joints.iter().zip(&skeleton.inverse_binds))
                    .map(|(&joint, &inverse_bind)| scene.nodes[joint].world * inverse_bind)
                    .collect();
                binding.apply(&moves, &mut positions);
                return Ok(positions);
            }
        }
        for position in &mut positions {
            *position = node.world.transform_point3(*position);
        }
        Ok(positions)
    }
}

impl Skinning {
    /// The joints alone place a skinned mesh: its own node's transform does not count.
    fn apply(&self, moves: &[Mat4], positions: &mut [Vec3]) {
        for (vertex, position) in positions.iter_mut().enumerate() {
            let pulls = self.joints[vertex].into_iter().zip(self.weights[vertex]);
            *position = pulls
                .map(|(joint, weight)| moves[joint as usize].transform_point3(*position) * weight)
                .sum();
        }
    }
}
