//! A loaded model, ready to be copied. Its copies share its meshes, materials and clips.

use std::sync::{Arc, Once};

use bevy::animation::{AnimatedBy, AnimationTargetId};
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::DynamicSkinnedMeshBounds;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::gltf::Gltf;

use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::material::{MaterialPair, ModelMaterial, Tint};
use teacup_mods::model::Drawing;

pub(super) struct Template {
    pub model: Arc<Drawing>,
    /// A parent comes before its children.
    parts: Vec<ModelPart>,
    graph: Option<Handle<AnimationGraph>>,
    /// The graph's node for each of the model's clips, and then for its pose at rest.
    pub clip_nodes: Vec<AnimationNodeIndex>,
    /// For saying once what is amiss with its clips.
    pub clips_noted: Once,
    /// Keeps all that was loaded alive.
    _gltf: Handle<Gltf>,
}

/// A node or a primitive. It refers to others by their positions among the parts.
struct ModelPart {
    parent: Option<usize>,
    transform: Transform,
    target: Option<AnimationTargetId>,
    weights: Option<MorphWeights>,
    primitive: Option<Primitive>,
}

struct Primitive {
    mesh: Mesh3d,
    materials: MaterialPair,
    bounds: Option<Aabb>,
    is_morphed: bool,
    skin: Option<(Handle<SkinnedMeshInverseBindposes>, Vec<usize>)>,
}

/// One copy of a model in the world.
pub(super) struct Instance {
    pub template: Arc<Template>,
    /// It has the copy's transform and its animation player.
    pub root: Entity,
    /// In the order of the template's parts.
    primitives: Vec<Entity>,
    tint: Tint,
}

#[derive(SystemParam)]
pub(super) struct TemplateMaker<'w> {
    gltfs: Res<'w, Assets<Gltf>>,
    scenes: Res<'w, Assets<WorldAsset>>,
    standard_materials: Res<'w, Assets<StandardMaterial>>,
    materials: ResMut<'w, Assets<ModelMaterial>>,
    graphs: ResMut<'w, Assets<AnimationGraph>>,
}

impl TemplateMaker<'_> {
    pub fn make(&mut self, model: &Arc<Drawing>, handle: Handle<Gltf>) -> Option<Template> {
        let gltf = self.gltfs.get(&handle)?;
        let world = &self.scenes.get(gltf.scenes.first()?)?.world;
        let mut converted = HashMap::new();
        let mut convert = |standard: &MeshMaterial3d<StandardMaterial>, extras| {
            let pair = converted.entry(standard.id()).or_insert_with(|| {
                let base = self.standard_materials.get(standard).cloned();
                MaterialPair::new(base.unwrap_or_default(), extras, &mut self.materials)
            });
            pair.clone()
        };
        let order = needed_entities(world)?;
        let positions: EntityHashMap<_> = (order.iter().enumerate())
            .map(|(position, &(entity, _))| (entity, position))
            .collect();
        let mut parts = Vec::new();
        for (entity, parent) in order {
            let entity = world.entity(entity);
            let skin = entity.get::<SkinnedMesh>().map(|skin| {
                let joints = skin.joints.iter().map(|joint| positions[joint]).collect();
                (skin.inverse_bindposes.clone(), joints)
            });
            let drawn = entity.get::<Mesh3d>().zip(entity.get());
            parts.push(ModelPart {
                parent: parent.map(|parent| positions[&parent]),
                transform: entity.get().copied().unwrap_or_default(),
                target: entity.get().copied(),
                weights: entity.get().cloned(),
                primitive: drawn.map(|(mesh, material)| Primitive {
                    mesh: mesh.clone(),
                    materials: convert(material, entity.get()),
                    bounds: entity.get().copied(),
                    is_morphed: entity.contains::<MeshMorphWeights>(),
                    skin,
                }),
            });
        }
        let (graph, clip_nodes) = AnimationGraph::from_clips(gltf.animations.iter().cloned());
        Some(Template {
            model: model.clone(),
            parts,
            graph: (!clip_nodes.is_empty()).then(|| self.graphs.add(graph)),
            clip_nodes,
            clips_noted: Once::new(),
            _gltf: handle,
        })
    }
}

/// A loaded scene's entities from the top down, each with its parent. Nodes that do nothing are left
/// out, so that a plain tile costs one entity besides its root.
fn needed_entities(world: &World) -> Option<Vec<(Entity, Option<Entity>)>> {
    let mut joints = EntityHashSet::new();
    if let Some(mut skins) = world.try_query::<&SkinnedMesh>() {
        joints.extend(skins.iter(world).flat_map(|skin| skin.joints.clone()));
    }
    let mut roots = world.try_query_filtered::<Entity, (With<Transform>, Without<ChildOf>)>()?;
    let mut waiting: Vec<_> = roots.iter(world).map(|root| (root, None)).collect();
    let mut order = Vec::new();
    while let Some((id, parent)) = waiting.pop() {
        let entity = world.entity(id);
        let is_needed = entity.get() != Some(&Transform::IDENTITY)
            || entity.contains::<Mesh3d>()
            || entity.contains::<AnimationTargetId>()
            || entity.contains::<MorphWeights>()
            || joints.contains(&id);
        if is_needed {
            order.push((id, parent));
        }
        let above_children = if is_needed { Some(id) } else { parent };
        let children = entity.get::<Children>().into_iter().flatten();
        waiting.extend(children.map(|&child| (child, above_children)));
    }
    Some(order)
}

impl Instance {
    pub fn spawn(commands: &mut Commands, template: &Arc<Template>, transform: Transform) -> Self {
        let root = commands.spawn((transform, Visibility::default())).id();
        if let Some(graph) = &template.graph {
            let player = (
                AnimationPlayer::default(),
                AnimationGraphHandle(graph.clone()),
            );
            commands.entity(root).insert(player);
        }
        let entities: Vec<_> = (template.parts.iter())
            .map(|_| commands.spawn_empty().id())
            .collect();
        let mut primitives = Vec::new();
        for (part, &id) in template.parts.iter().zip(&entities) {
            let parent = part.parent.map_or(root, |parent| entities[parent]);
            let mut entity = commands.entity(id);
            entity.insert((part.transform, Visibility::default(), ChildOf(parent)));
            if let Some(target) = part.target {
                entity.insert((target, AnimatedBy(root)));
            }
            if let Some(weights) = &part.weights {
                entity.insert(weights.clone());
            }
            if let Some(primitive) = &part.primitive {
                primitive.insert(&mut entity, parent, &entities);
                primitives.push(id);
            }
        }
        Self {
            template: template.clone(),
            root,
            primitives,
            tint: Tint::NONE,
        }
    }

    pub fn set_tint(&mut self, commands: &mut Commands, tint: Tint) {
        if tint == self.tint {
            return;
        }
        self.tint = tint;
        let primitives = self.template.parts.iter().flat_map(|part| &part.primitive);
        for (primitive, &entity) in primitives.zip(&self.primitives) {
            let material = primitive.materials.under(tint);
            commands.entity(entity).insert((material, tint.tag()));
        }
    }
}

impl Primitive {
    fn insert(&self, entity: &mut EntityCommands, parent: Entity, entities: &[Entity]) {
        entity.insert((self.mesh.clone(), self.materials.under(Tint::NONE)));
        if let Some(bounds) = self.bounds {
            entity.insert(bounds);
        }
        if self.is_morphed {
            entity.insert(MeshMorphWeights::Reference(parent));
        }
        if let Some((inverse_bindposes, joints)) = &self.skin {
            let skin = SkinnedMesh {
                inverse_bindposes: inverse_bindposes.clone(),
                joints: joints.iter().map(|&joint| entities[joint]).collect(),
            };
            entity.insert((skin, DynamicSkinnedMeshBounds));
        }
    }
}
