//! The scene's nodes, each where its parents put it.

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3};

use super::document::{Mesh, Node, index_in, item};
use super::error::{Excess, ModelError};
use super::file::{MOST_NODES, ModelFile};

/// A node in its place. An instance, or a mesh of a file with no scene, is one too.
#[derive(Clone)]
pub(super) struct Placed<'a> {
    /// Its position in the scene's list, which is always before this one's.
    pub parent: Option<usize>,
    pub depth: usize,
    /// Its index in the document, if it is one of the document's own.
    pub node: Option<usize>,
    pub local: Local,
    pub world: Mat4,
    pub mesh: Option<(usize, &'a Mesh)>,
    pub skin: Option<usize>,
    /// Of its mesh's morph targets, at rest.
    pub weights: &'a [f32],
}

/// A pose in the parent's space.
#[derive(Clone, Copy)]
pub(super) struct Local {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[derive(Default)]
pub(super) struct ModelScene<'a> {
    pub nodes: Vec<Placed<'a>>,
    /// From the document's nodes to positions in `nodes`.
    pub positions: HashMap<usize, usize>,
    /// The nodes and their primitives together.
    pub parts: usize,
}

/// A skin's joints, as positions in the scene, and the inverse of where each was when it was bound.
pub(super) struct Skeleton {
    pub joints: Vec<usize>,
    pub inverse_binds: Vec<Mat4>,
}

impl Local {
    pub const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };

    fn of(node: &Node) -> Self {
        let Some(matrix) = &node.matrix else {
            return Self {
                translation: node.translation.unwrap_or_default().into(),
                rotation: node.rotation.map_or(Quat::IDENTITY, unit_rotation),
                scale: node.scale.map_or(Vec3::ONE, Vec3::from),
            };
        };
        let (scale, rotation, translation) =
            Mat4::from_cols_array(matrix).to_scale_rotation_translation();
        Self {
            translation,
            rotation: unit_rotation(rotation.to_array()),
            scale,
        }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A quaternion of no length is no turn.
pub(super) fn unit_rotation(numbers: [f32; 4]) -> Quat {
    let rotation = Quat::from_array(numbers).normalize();
    if rotation.is_normalized() {
        rotation
    } else {
        Quat::IDENTITY
    }
}

impl<'a> ModelScene<'a> {
    /// The file's default scene or, where it names none, the first that holds anything.
    pub fn of(file: &'a ModelFile) -> Result<Self, ModelError> {
        let mut scene = Self::chosen(file)?;
        // Some exporters leave a skeleton out of the scene. Its nodes are added without their meshes.
        if scene.nodes.iter().any(|node| node.skin.is_some()) {
            scene.add_strays(file, false)?;
        }
        Ok(scene)
    }

    /// The default scene and then all that is outside it, with the number of nodes in the first.
    pub fn of_everything(file: &'a ModelFile) -> Result<(Self, usize), ModelError> {
        let mut scene = Self::chosen(file)?;
        let count = scene.nodes.len();
        scene.add_strays(file, true)?;
        Ok((scene, count))
    }

    fn chosen(file: &'a ModelFile) -> Result<Self, ModelError> {
        let document = &file.document;
        let mut scene = Self::default();
        let filled = || document.scenes.iter().position(|one| !one.nodes.is_empty());
        match document
            .scenes
            .get(document.scene.or_else(filled).unwrap_or(0))
        {
            Some(chosen) => scene.walk(file, &chosen.nodes, true)?,
            None => scene.add_every_mesh(file)?,
        }
        Ok(scene)
    }

    fn add_every_mesh(&mut self, file: &'a ModelFile) -> Result<(), ModelError> {
        for (index, mesh) in file.document.meshes.iter().enumerate() {
            let mut placed = self.child_of(None, Local::IDENTITY, Mat4::IDENTITY);
            placed.mesh = Some((index, mesh));
            placed.weights = mesh.weights.as_deref().unwrap_or_default();
            self.push(placed)?;
        }
        Ok(())
    }

    /// Adds the nodes that the scene does not reach.
    fn add_strays(&mut self, file: &'a ModelFile, is_shown: bool) -> Result<(), ModelError> {
        let nodes = &file.document.nodes;
        let mut is_root = vec![true; nodes.len()];
        for &child in nodes.iter().flat_map(|node| &node.children).flatten() {
            if let Some(is_root) = is_root.get_mut(child) {
                *is_root = false;
            }
        }
        let strays: Vec<_> = (0..nodes.len())
            .filter(|node| is_root[*node] && !self.positions.contains_key(node))
            .collect();
        self.walk(file, &strays, is_shown)
    }

    fn walk(
        &mut self,
        file: &'a ModelFile,
        roots: &[usize],
        is_shown: bool,
    ) -> Result<(), ModelError> {
        let document = &file.document;
        let mut waiting: Vec<_> = roots.iter().map(|&node| (node, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let node = item(&document.nodes, index, "a node")?;
            let local = Local::of(node);
            let matrix = node.matrix.as_ref().map(Mat4::from_cols_array);
            let mut placed = self.child_of(parent, local, matrix.unwrap_or(local.matrix()));
            placed.node = Some(index);
            if let Some(mesh) = node.mesh.filter(|_| is_shown) {
                let found = item(&document.meshes, mesh, "a mesh")?;
                let weights = node.weights.as_ref().or(found.weights.as_ref());
                placed.mesh = Some((mesh, found));
                placed.skin = node.skin;
                placed.weights = weights.map_or(&[], Vec::as_slice);
            }
            let position = self.nodes.len();
            self.positions.insert(index, position);
            self.push(placed)?;
            self.add_instances(file, node, position)?;
            let children = node.children.iter().flatten();
            waiting.extend(children.map(|&child| (child, Some(position))));
            if self.parts + waiting.len() > MOST_NODES {
                return Err(Excess::Parts.into());
            }
        }
        Ok(())
    }

    /// Hands the mesh of a node with EXT_mesh_gpu_instancing on to a child for each instance.
    fn add_instances(
        &mut self,
        file: &ModelFile,
        node: &Node,
        at: usize,
    ) -> Result<(), ModelError> {
        let attributes = &node.extensions["EXT_mesh_gpu_instancing"]["attributes"];
        let [translations, rotations, scales] =
            ["TRANSLATION", "ROTATION", "SCALE"].map(|name| index_in(&attributes[name]));
        let Some(first) = translations.or(rotations).or(scales) else {
            return Ok(());
        };
        let count = file.accessor(first)?.count;
        if count > MOST_NODES {
            return Err(Excess::Parts.into());
        }
        let translations = translations.map_or(Ok(Vec::new()), |list| file.floats::<3>(list))?;
        let rotations = rotations.map_or(Ok(Vec::new()), |list| file.floats::<4>(list))?;
        let scales = scales.map_or(Ok(Vec::new()), |list| file.floats::<3>(list))?;
        let mesh = self.nodes[at].mesh.take();
        for instance in 0..count {
            let rotation = rotations.get(instance).copied();
            let local = Local {
                translation: translations
                    .get(instance)
                    .map_or(Vec3::ZERO, |&at| at.into()),
                rotation: rotation.map_or(Quat::IDENTITY, unit_rotation),
                scale: scales.get(instance).map_or(Vec3::ONE, |&by| by.into()),
            };
            let mut placed = self.child_of(Some(at), local, local.matrix());
            placed.mesh = mesh;
            placed.weights = self.nodes[at].weights;
            self.push(placed)?;
        }
        Ok(())
    }

    pub fn child_of(&self, parent: Option<usize>, local: Local, matrix: Mat4) -> Placed<'a> {
        let above = parent.map(|parent| &self.nodes[parent]);
        Placed {
            parent,
            depth: above.map_or(1, |above| above.depth + 1),
            node: None,
            local,
            world: above.map_or(Mat4::IDENTITY, |above| above.world) * matrix,
            mesh: None,
            skin: None,
            weights: &[],
        }
    }

    pub fn push(&mut self, placed: Placed<'a>) -> Result<(), ModelError> {
        self.parts += 1 + placed.mesh.map_or(0, |(_, mesh)| mesh.primitives.len());
        self.nodes.push(placed);
        if self.parts > MOST_NODES {
            return Err(Excess::Parts.into());
        }
        Ok(())
    }

    pub fn skeleton(&self, file: &ModelFile, skin: usize) -> Result<Skeleton, ModelError> {
        let skin = item(&file.document.skins, skin, "a skin")?;
        file.spend(skin.joints.len() * size_of::<Mat4>())?;
        let joints: Option<Vec<_>> = (skin.joints.iter())
            .map(|joint| self.positions.get(joint).copied())
            .collect();
        let joints = joints.ok_or(ModelError::NoSuchItem("a joint"))?;
        let mut inverse_binds = match skin.inverse_bind_matrices {
            Some(list) => (file.floats::<16>(list)?.iter())
                .map(Mat4::from_cols_array)
                .collect(),
            None => Vec::new(),
        };
        inverse_binds.resize(joints.len(), Mat4::IDENTITY);
        Ok(Skeleton {
            joints,
            inverse_binds,
        })
    }
}
