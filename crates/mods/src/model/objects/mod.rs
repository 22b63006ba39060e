//! A glTF file as the separate objects that its maker modelled.

mod keyframes;
mod lamps;
mod names;
mod parts;
mod tree;

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use serde_json::{Map, Value};
use teacup_world::level::{LocalPose, Pose};

use self::parts::Part;
use self::tree::Tree;
use super::document::{Appearance, Label, Labels};
use super::drawing::FAILURE_COST;
use super::error::ModelError;
use super::file::{KeptFile, ModelFile};
use super::geometry::has_triangles;
use super::obj;
use super::scene::ModelScene;
use crate::contents::Contents;
use crate::media::{Decode, DecodeContext, DecodeError};

/// Bytes counted for each node and each level above it, for its memory and for the work of placing it.
const NODE_COST: u64 = 512;

/// A file's objects, with what is needed to read any one of them alone.
pub struct SceneFile {
    file: KeptFile,
    pub(super) appearance: Appearance,
    labels: Labels,
    tree: Tree,
    /// Those of the default scene come first. A parent is before its children.
    objects: Vec<Object>,
    in_default_scene: usize,
    /// By every name that may follow the `#` of a path.
    parts: HashMap<String, Part>,
    /// The default scene's lamps: each one's link in the tree, and the object that it is under.
    lamps: Vec<(usize, Option<usize>)>,
}

/// A mesh or an empty.
pub struct Object {
    /// No other of the default scene has it.
    pub name: String,
    /// Its position among the objects.
    pub parent: Option<usize>,
    /// What follows the `#` in the path of its mesh as it stands in the scene. Linked duplicates have the same.
    pub mesh: Option<String>,
    /// Its mesh has triangles, and not only lines or points.
    pub has_surface: bool,
    /// Whether keyframes change its position, its rotation and its scale.
    pub moves: [bool; 3],
    link: usize,
    /// It is -1 on each axis that its mesh is mirrored in.
    mirror: DVec3,
    /// In the world.
    rest: Pose,
}

impl Decode for SceneFile {
    fn decode(bytes: &Contents, context: &mut DecodeContext) -> Result<Self, DecodeError> {
        if obj::is_obj(context.path) {
            return Err(ModelError::ObjectsOfObj.into());
        }
        context.reserve(bytes.len() as u64)?;
        let file = ModelFile::open(bytes, context.package, context.path)?;
        context.charge(file.parsed_size())?;
        let scene = Self::read(&file, context);
        file.neighbours.watch(context);
        let least = if scene.is_ok() { 0 } else { FAILURE_COST };
        context.charge(file.bytes_read.get().max(least) as u64)?;
        Ok(scene?)
    }
}

impl SceneFile {
    fn read(file: &ModelFile, context: &mut DecodeContext) -> Result<Self, ModelError> {
        let (scene, in_default_scene) = ModelScene::of_everything(file)?;
        let levels: u64 = scene.nodes.iter().map(|node| node.depth as u64).sum();
        let appearance: Appearance = file.parse()?;
        let joints = file.document.skins.iter().flat_map(|skin| &skin.joints);
        let joints: HashSet<_> = joints.copied().collect();
        let tree = Tree::of(file, &scene, &appearance.animations, &joints)?;
        context.charge(levels * NODE_COST)?;
        let mut read = Self {
            file: file.keep(),
            labels: file.parse()?,
            appearance,
            tree,
            objects: Vec::new(),
            in_default_scene: 0,
            parts: HashMap::new(),
            lamps: Vec::new(),
        };
        read.find_objects(&scene, in_default_scene, &joints);
        read.name_objects();
        read.name_meshes();
        Ok(read)
    }

    /// A camera, a lamp or a bone is no object. What is under one goes to the nearest object above.
    fn find_objects(&mut self, scene: &ModelScene, shown: usize, joints: &HashSet<usize>) {
        let mut order: Vec<_> = (0..scene.nodes.len()).collect();
        order.sort_by_key(|&link| {
            (
                link >= shown,
                scene.nodes[link].depth,
                scene.nodes[link].node,
            )
        });
        // For each link, the object that it is or is under.
        let mut nearest = vec![None; order.len()];
        for link in order {
            let node = &scene.nodes[link];
            let parent = node.parent.and_then(|above| nearest[above]);
            let is_lamp = self.lamp_of(link).is_some();
            let is_camera = self.label(link).is_some_and(|label| label.camera.is_some());
            let is_joint = node.node.is_some_and(|node| joints.contains(&node));
            nearest[link] = parent;
            if node.mesh.is_some() || !(is_lamp || is_camera || is_joint) {
                nearest[link] = Some(self.objects.len());
                self.in_default_scene += usize::from(link < shown);
                let mirror = self.tree.mirror(link);
                let parent_link = parent.map(|parent: usize| self.objects[parent].link);
                self.objects.push(Object {
                    name: String::new(),
                    parent,
                    mesh: None,
                    has_surface: node
                        .mesh
                        .is_some_and(|(_, mesh)| mesh.primitives.iter().any(has_triangles)),
                    moves: self.tree.moves_under(link, parent_link),
                    link,
                    mirror,
                    rest: self.tree.pose(link, mirror, None),
                });
            }
            if is_lamp && link < shown {
                self.lamps.push((link, nearest[link]));
            }
        }
    }

    fn label(&self, link: usize) -> Option<&Label> {
        self.labels.nodes.get(self.tree.links[link].node?)
    }

    /// Those of the default scene. A parent is before its children.
    pub fn objects(&self) -> &[Object] {
        &self.objects[..self.in_default_scene]
    }

    /// Whether anything in the file has this name, be it a lamp, a camera or in another scene.
    pub fn has_name(&self, name: &str) -> bool {
        self.parts.contains_key(name) || self.labels.nodes.iter().any(|node| node.name == name)
    }

    /// An object's custom properties.
    pub fn properties(&self, object: &Object) -> Option<&Map<String, Value>> {
        self.label(object.link)?.extras.as_object()
    }

    /// An object's pose in its parent's space, at a time or else at rest.
    ///
    /// Platforms' scales multiply axis by axis, and glTF's do not. So this is not always the pose that
    /// the file has, but is the one that puts a platform where the file puts the object.
    pub fn pose(&self, object: &Object, time: Option<f64>) -> LocalPose {
        let in_world = |object: &Object| match time {
            Some(_) => self.tree.pose(object.link, object.mirror, time),
            None => object.rest,
        };
        let parent = object.parent.map(|parent| in_world(&self.objects[parent]));
        let mut pose = tree::relative(&in_world(object), &parent.unwrap_or(Pose::IDENTITY));
        if self.tree.links[object.link].has_vanished(time) {
            pose.scale = glam::Vec3::ZERO;
        }
        pose
    }
}
