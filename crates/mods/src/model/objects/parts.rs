//! One object's mesh, read apart from the rest of its file.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{DMat3, Vec3};
use teacup_text::suggest;

use super::names::Names;
use super::{Object, SceneFile};
use crate::model::document::{Animation, Channel, item};
use crate::model::error::ModelError;
use crate::model::file::ModelFile;
use crate::model::scene::{Local, ModelScene, Placed};
use crate::model::triangles::Triangles;
use crate::package::Package;

/// Two bends that agree to one part in this many are the same.
const PRECISION: f64 = 1e4;

/// What a name after a `#` stands for.
#[derive(Clone, Copy)]
pub(super) struct Part {
    object: usize,
    /// The mesh has the mirror or the shear that the scene gives it, since a platform's pose has neither.
    is_bent: bool,
}

impl Part {
    pub fn own(object: usize) -> Self {
        let is_bent = false;
        Self { object, is_bent }
    }
}

fn rounded(bend: DMat3) -> [i64; 9] {
    bend.to_cols_array()
        .map(|number| (number * PRECISION).round() as i64)
}

impl SceneFile {
    /// Says which part each object of the default scene is made of.
    pub(super) fn name_meshes(&mut self) {
        let mut names = Names::default();
        names.taken.extend(self.parts.keys().cloned());
        let mut shared = HashMap::new();
        for (index, object) in self.objects[..self.in_default_scene].iter_mut().enumerate() {
            let link = &self.tree.links[object.link];
            let Some(mesh) = link.mesh else { continue };
            let node = link.node.map(|node| &self.file.document.nodes[node]);
            let is_deformed =
                node.is_some_and(|node| node.skin.is_some() || node.weights.is_some());
            let is_morphed = self.file.document.meshes[mesh].weights.is_some();
            let own = (is_deformed || is_morphed).then_some(index);
            let bend = rounded(self.tree.bend(object.link, &object.rest));
            let name = shared.entry((mesh, bend, own)).or_insert_with(|| {
                if bend == rounded(DMat3::IDENTITY) {
                    return object.name.clone();
                }
                let name = names.take(&format!("{} (as placed)", object.name));
                let part = Part {
                    object: index,
                    is_bent: true,
                };
                self.parts.insert(name.clone(), part);
                name
            });
            object.mesh = Some(name.clone());
        }
    }

    fn mesh_of(&self, part: &Part) -> Option<usize> {
        self.tree.links[self.objects[part.object].link].mesh
    }

    pub fn has_mesh(&self, name: &str) -> bool {
        self.parts
            .get(name)
            .and_then(|part| self.mesh_of(part))
            .is_some()
    }

    /// Refuses a name that is no object's, or an empty's.
    pub fn check_mesh(&self, name: &str) -> Result<(), ModelError> {
        self.part(name).map(|_| ())
    }

    /// With the index of its mesh.
    fn part(&self, name: &str) -> Result<(Part, usize), ModelError> {
        let Some(part) = self.parts.get(name) else {
            let choices = self
                .parts
                .iter()
                .filter(|(_, part)| !part.is_bent && self.mesh_of(part).is_some());
            let choices: BTreeSet<_> = choices.map(|(name, _)| name.as_str()).collect();
            let (name, hint) = (name.into(), suggest(name, choices));
            return Err(ModelError::NoObject { name, hint });
        };
        let mesh = self
            .mesh_of(part)
            .ok_or_else(|| ModelError::NoMesh(name.into()))?;
        Ok((*part, mesh))
    }

    /// The triangles of one object, in its own space. `path` is the file's.
    pub fn triangles(
        &self,
        package: &Package,
        path: &str,
        name: &str,
    ) -> Result<Triangles, ModelError> {
        let file = self.reopen(package, path);
        file.triangles(&self.alone(&file, name)?)
    }

    pub(in crate::model) fn reopen<'a>(
        &'a self,
        package: &'a Package,
        path: &'a str,
    ) -> ModelFile<'a> {
        self.file.reopen(package, path)
    }

    /// A scene that shows only one object, in its own space.
    pub(in crate::model) fn alone<'a>(
        &self,
        file: &'a ModelFile,
        name: &str,
    ) -> Result<ModelScene<'a>, ModelError> {
        let (part, index) = self.part(name)?;
        let object = &self.objects[part.object];
        let link = &self.tree.links[object.link];
        let node = link.node.map(|node| &file.document.nodes[node]);
        let skin = node.and_then(|node| node.skin);
        let mut scene = ModelScene::default();
        let own = if part.is_bent || skin.is_some() {
            self.add_surroundings(file, object, skin, &mut scene)?
        } else {
            add(&mut scene, None, Local::IDENTITY, link.node)?
        };
        let mesh = &file.document.meshes[index];
        let weights = node
            .and_then(|node| node.weights.as_ref())
            .or(mesh.weights.as_ref());
        let placed = &mut scene.nodes[own];
        placed.mesh = Some((index, mesh));
        placed.skin = skin;
        placed.weights = weights.map_or(&[], Vec::as_slice);
        file.spend(size_of_val(placed.weights))?;
        scene.parts += mesh.primitives.len();
        Ok(scene)
    }

    /// Adds an object's node, its joints and all above them, under two nodes that undo its platform's
    /// pose. What is left is the bend and the skin. Gives the position of the object's node.
    fn add_surroundings(
        &self,
        file: &ModelFile,
        object: &Object,
        skin: Option<usize>,
        scene: &mut ModelScene,
    ) -> Result<usize, ModelError> {
        let skin = skin
            .map(|skin| item(&file.document.skins, skin, "a skin"))
            .transpose()?;
        let joints = skin.iter().flat_map(|skin| &skin.joints);
        let joints = joints.filter_map(|joint| self.tree.positions.get(joint).copied());
        let mut needed = BTreeSet::new();
        for start in joints.chain([object.link]) {
            let added = self
                .tree
                .lineage(start)
                .take_while(|&link| needed.insert(link))
                .count();
            file.spend((1 + added) * size_of::<Placed>())?;
        }
        // Without a skin the translations cancel out, and would only cost precision.
        let kept = |translation| {
            if skin.is_some() {
                translation
            } else {
                Vec3::ZERO
            }
        };
        let back = object.rest.rotation.inverse();
        let unscaled = Local {
            scale: object.rest.scale.recip().as_vec3(),
            ..Local::IDENTITY
        };
        let unturned = Local {
            translation: kept((back * -object.rest.position).as_vec3()),
            rotation: back.as_quat(),
            scale: Vec3::ONE,
        };
        let top = add(scene, None, unscaled, None)?;
        let top = add(scene, Some(top), unturned, None)?;
        let mut positions = HashMap::new();
        for index in needed {
            let link = &self.tree.links[index];
            let parent = link.parent.map_or(top, |parent| positions[&parent]);
            let translation = kept(link.rest.translation);
            let local = Local {
                translation,
                ..link.rest
            };
            positions.insert(index, add(scene, Some(parent), local, link.node)?);
        }
        Ok(positions[&object.link])
    }

    /// The file's clips, with only the channels that deform a lone object. Moving it whole is left to
    /// its platform.
    pub(in crate::model) fn clips_within(
        &self,
        file: &ModelFile,
        alone: &ModelScene,
    ) -> Result<Vec<Animation>, ModelError> {
        let is_morphed = |node: &Placed| {
            let mut primitives = node.mesh.iter().flat_map(|(_, mesh)| &mesh.primitives);
            primitives.any(|primitive| primitive.targets.is_some())
        };
        let Some(own) = alone
            .nodes
            .iter()
            .find(|node| node.skin.is_some() || is_morphed(node))
        else {
            return Ok(Vec::new());
        };
        let skin = own.skin.and_then(|skin| file.document.skins.get(skin));
        let joints: HashSet<_> = skin.iter().flat_map(|skin| &skin.joints).collect();
        let deforms = |channel: &&Channel| match channel.target.path.as_str() {
            "weights" => channel.target.node == own.node,
            "translation" | "rotation" | "scale" => channel
                .target
                .node
                .is_some_and(|node| joints.contains(&node)),
            _ => false,
        };
        let mut clips = Vec::new();
        for animation in &self.appearance.animations {
            file.spend((1 + animation.channels.len()) * size_of::<usize>())?;
            let mut clip = Animation::default();
            for channel in animation.channels.iter().filter(deforms) {
                let keyframes = item(&animation.samplers, channel.sampler, "a sampler")?;
                file.spend(keyframes.interpolation.as_ref().map_or(0, String::len))?;
                let (sampler, target) = (clip.samplers.len(), channel.target.clone());
                clip.channels.push(Channel { sampler, target });
                clip.samplers.push(keyframes.clone());
            }
            if !clip.channels.is_empty() {
                file.spend(animation.name.as_ref().map_or(0, String::len))?;
                clip.name.clone_from(&animation.name);
                clips.push(clip);
            }
        }
        Ok(clips)
    }
}

/// Gives the new node's position. `node` is its index in the document.
fn add(
    scene: &mut ModelScene,
    parent: Option<usize>,
    local: Local,
    node: Option<usize>,
) -> Result<usize, ModelError> {
    let position = scene.nodes.len();
    scene.positions.extend(node.map(|node| (node, position)));
    let placed = scene.child_of(parent, local, local.matrix());
    scene.push(Placed { node, ..placed })?;
    Ok(position)
}
