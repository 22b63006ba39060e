//! A model for drawing: checked whole, and written again as a plain `.glb`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::clips::{Clip, ClipWriter};
use super::document::{Animation, Appearance};
use super::error::{Excess, ModelError};
use super::file::ModelFile;
use super::geometry::{Geometry, MOST_VERTICES};
use super::materials::Materials;
use super::meshes::{MeshUse, MeshWriter};
use super::neighbours::Neighbours;
use super::obj;
use super::objects::SceneFile;
use super::roles::Repertoire;
use super::scene::{ModelScene, Placed};
use super::writer::{Writer, finite};
use crate::contents::{Contents, fingerprint};
use crate::image::Texture;
use crate::media::{Decode, DecodeContext, DecodeError};
use teacup_text::quoted;
use teacup_world::level::TriangleMesh;

/// Each node and each primitive is an entity in every copy that is drawn.
pub(super) const MOST_PARTS: usize = 20_000;
/// Bevy's loader goes down the nodes by recursion, on a thread with a small stack.
pub(super) const DEEPEST: usize = 128;
/// Bevy's limit.
pub(super) const MOST_JOINTS: usize = 256;
/// Bytes counted for a broken model, so that the mod's limit also bounds the time spent on a heap of them.
pub(super) const FAILURE_COST: usize = 1 << 20;
/// Bytes counted for any object, and again for each file of its mod if it is broken, since naming a
/// missing file searches them all. So the mod's limit bounds the time spent on objects too.
const OBJECT_COST: u64 = 1 << 10;
/// The same bound as a shape's vertices have, in metres.
const FARTHEST: f32 = 1e9;

/// A model that is safe to hand to Bevy's loader.
#[derive(Debug)]
pub struct Drawing {
    /// One scene under one root. Its images are named by [`Texture::content_name`].
    pub glb: Arc<Vec<u8>>,
    pub fingerprint: u64,
    pub textures: Vec<Texture>,
    /// In the order of the written animations. One more follows them, with the pose at rest.
    pub clips: Vec<Clip>,
    pub repertoire: Repertoire,
    /// The least and the greatest corner, at rest.
    pub bounds: [Vec3; 2],
    pub triangles: usize,
    pub parts: usize,
    /// It has materials or vertex colours. A shape with neither is drawn in its thing's colour.
    pub has_colors: bool,
}

impl Decode for Drawing {
    fn decode(bytes: &Contents, context: &mut DecodeContext) -> Result<Self, DecodeError> {
        if let Some((scene, object)) = context.object {
            return decode_object(scene, object, context);
        }
        context.reserve(bytes.len() as u64)?;
        let mut glb = Cow::from(&**bytes);
        if obj::is_obj(context.path) {
            let libraries = Neighbours::new(context.package, context.path);
            let converted = obj::to_glb(bytes, Some(&libraries));
            libraries.watch(context);
            glb = converted?.into();
        }
        let file = ModelFile::open(&glb, context.package, context.path)?;
        let model = rewrite_whole(&file, context);
        file.neighbours.watch(context);
        let written = model.as_ref().map_or(FAILURE_COST, |model| model.glb.len());
        let counted = context.reserve(written.max(file.bytes_read.get()) as u64);
        let model = model?;
        counted?;
        Ok(model)
    }
}

fn decode_object(
    scene: &SceneFile,
    object: &str,
    context: &mut DecodeContext,
) -> Result<Drawing, DecodeError> {
    context.reserve(OBJECT_COST)?;
    let file = scene.reopen(context.package, context.path);
    let model = scene.alone(&file, object).and_then(|alone| {
        let clips = scene.clips_within(&file, &alone)?;
        rewrite(&file, &alone, &scene.appearance, &clips, context)
    });
    file.neighbours.watch(context);
    let failure_cost = OBJECT_COST * context.package.files.len() as u64;
    let written = model
        .as_ref()
        .map_or(failure_cost, |model| model.glb.len() as u64);
    context.charge(written.max(file.bytes_read.get() as u64))?;
    Ok(model?)
}

impl Drawing {
    /// How far it reaches from its origin, at rest.
    pub fn radius(&self) -> f32 {
        self.bounds[0].abs().max(self.bounds[1].abs()).length()
    }

    /// Its clips' names, quoted, for a message.
    pub fn clip_list(&self) -> String {
        const MOST_LISTED: usize = 60;
        let shown = self.clips.iter().take(MOST_LISTED);
        let mut listed: Vec<_> = shown.map(|clip| quoted(&clip.name)).collect();
        match self.clips.len() {
            0 => listed.push("none".into()),
            count if count > MOST_LISTED => {
                listed.push(format!("and {} more", count - MOST_LISTED))
            }
            _ => {}
        }
        listed.join(", ")
    }

    /// What to tell of a body's model that has no clip to move with, but has some that never play.
    /// It reads on from the file's name.
    pub fn note_on_clips(&self) -> Option<String> {
        let Repertoire { walk, run, .. } = self.repertoire;
        (walk.or(run).is_none() && self.repertoire.count() < self.clips.len()).then(|| {
            format!(
                "has no clip named walk or run, so none plays as the body moves; it has {}; rename them, or set animation",
                self.clip_list()
            )
        })
    }

    /// The position of a clip, by its exact name.
    pub fn clip_named(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name == name)
    }
}

fn rewrite_whole(file: &ModelFile, context: &mut DecodeContext) -> Result<Drawing, ModelError> {
    let scene = ModelScene::of(file)?;
    let appearance: Appearance = file.parse()?;
    rewrite(file, &scene, &appearance, &appearance.animations, context)
}

fn rewrite(
    file: &ModelFile,
    scene: &ModelScene,
    appearance: &Appearance,
    animations: &[Animation],
    context: &mut DecodeContext,
) -> Result<Drawing, ModelError> {
    if let Some(extension) = &file.unsupported {
        return Err(ModelError::Extension(extension.clone()));
    }
    if scene.parts > MOST_PARTS {
        return Err(Excess::DrawnParts(scene.parts).into());
    }
    if scene.nodes.iter().any(|node| node.depth > DEEPEST) {
        return Err(Excess::Depth.into());
    }
    let (bounds, triangles) = measure(file, scene)?;

    let mut writer = Writer::default();
    let mut meshes = MeshWriter {
        file,
        context,
        writer: &mut writer,
        materials: Materials::new(file, appearance),
        morph_offsets: 0,
        has_vertex_colors: false,
    };
    let target_counts = write_nodes(scene, &mut meshes)?;
    let has_colors = meshes.has_vertex_colors || meshes.materials.has_any();
    let textures = meshes.materials.textures;
    let mut clips = ClipWriter {
        file,
        scene,
        target_counts: &target_counts,
        writer: &mut writer,
    };
    let clips = clips.write(animations)?;
    let glb = writer.finish()?;
    Ok(Drawing {
        fingerprint: fingerprint(&glb),
        glb: Arc::new(glb),
        textures,
        repertoire: Repertoire::of(&clips),
        clips,
        bounds,
        triangles,
        parts: scene.parts,
        has_colors,
    })
}

/// The bounds at rest, and the number of triangles that one copy draws.
fn measure(file: &ModelFile, scene: &ModelScene) -> Result<([Vec3; 2], usize), ModelError> {
    let mut bounds = [Vec3::INFINITY, Vec3::NEG_INFINITY];
    let mut triangles = 0;
    let mut corners = 0;
    for node in &scene.nodes {
        for primitive in node.mesh.iter().flat_map(|(_, mesh)| &mesh.primitives) {
            let Some(geometry) = Geometry::of(file, primitive)? else {
                continue;
            };
            triangles += geometry.triangles().count();
            corners += geometry.indices.len();
            if triangles > TriangleMesh::MOST_TRIANGLES || corners > MOST_VERTICES {
                return Err(Excess::Triangles.into());
            }
            let positions = geometry.rest_positions(scene, node)?;
            for position in geometry.indices.iter().map(|&at| positions[at as usize]) {
                if !position.abs().cmple(Vec3::splat(FARTHEST)).all() {
                    return Err(ModelError::FarVertex(position));
                }
                bounds = [bounds[0].min(position), bounds[1].max(position)];
            }
        }
    }
    if corners == 0 {
        return Err(ModelError::Empty);
    }
    Ok((bounds, triangles))
}

/// Writes the scene's nodes at their own positions, and then one root above them all, so that one
/// animation player drives the whole. Gives the number of morph targets of each node.
fn write_nodes(scene: &ModelScene, meshes: &mut MeshWriter) -> Result<Vec<usize>, ModelError> {
    let root = scene.nodes.len();
    let mut children = vec![Vec::new(); root + 1];
    for (position, node) in scene.nodes.iter().enumerate() {
        children[node.parent.unwrap_or(root)].push(position);
    }
    let mut written_meshes = HashMap::new();
    let mut written_skins = HashMap::new();
    let mut target_counts = vec![0; root];
    for (position, node) in scene.nodes.iter().enumerate() {
        let mut written = pose_of(node);
        written["children"] = json!(children[position]);
        if let Some((index, mesh)) = node.mesh {
            let skin = match node.skin {
                Some(skin) if !written_skins.contains_key(&skin) => {
                    let written = write_skin(scene, skin, meshes)?;
                    Some(*written_skins.entry(skin).or_insert(written))
                }
                skin => skin.map(|skin| written_skins[&skin]),
            };
            let usage = MeshUse {
                mesh,
                joint_count: skin.map(|skin| skin.joint_count),
                weights: node.weights,
            };
            let weights = fingerprint(bytemuck::cast_slice::<_, u8>(node.weights));
            let key = (index, usage.joint_count, weights);
            let mesh = match written_meshes.get(&key) {
                Some(&mesh) => mesh,
                None => *written_meshes.entry(key).or_insert(meshes.write(&usage)?),
            };
            if let Some(mesh) = mesh {
                written["mesh"] = mesh.index.into();
                target_counts[position] = mesh.target_count;
                if let Some(skin) = skin.filter(|_| mesh.is_skinned) {
                    written["skin"] = skin.index.into();
                }
            }
        }
        meshes.writer.push("nodes", written);
    }
    let above_all = json!({ "children": children[root] });
    meshes.writer.push("nodes", above_all);
    meshes.writer.push("scenes", json!({ "nodes": [root] }));
    Ok(target_counts)
}

/// It is given no name. Bevy finds an animated node by name, and would mix up two that share one.
fn pose_of(node: &Placed) -> Value {
    json!({
        "translation": node.local.translation.to_array().map(finite),
        "rotation": node.local.rotation.to_array(),
        "scale": node.local.scale.to_array().map(finite),
    })
}

#[derive(Clone, Copy)]
struct WrittenSkin {
    index: usize,
    joint_count: usize,
}

fn write_skin(
    scene: &ModelScene,
    skin: usize,
    meshes: &mut MeshWriter,
) -> Result<WrittenSkin, ModelError> {
    let skeleton = scene.skeleton(meshes.file, skin)?;
    let joint_count = skeleton.joints.len();
    if !(1..=MOST_JOINTS).contains(&joint_count) {
        return Err(ModelError::JointCount(joint_count));
    }
    let matrices = skeleton.inverse_binds.iter().map(Mat4::to_cols_array);
    let written = json!({
        "joints": skeleton.joints,
        "inverseBindMatrices": meshes.writer.floats(&matrices.collect::<Vec<_>>())?,
    });
    Ok(WrittenSkin {
        index: meshes.writer.push("skins", written),
        joint_count,
    })
}
