//! An entity for each platform, prop and option in view. Only those that have changed are touched.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::math::DVec3;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::animation::Animator;
use super::blend::FrameTime;
use super::budget::{DrawingBudget, DrawingCost};
use super::lens::Viewpoint;
use super::library::{Models, Textures};
use super::material::{Tint, tinted};
use super::meshes::{Detail, MeshCache};
use super::sight::InSight;
use super::surface::{Coat, Paint, Pattern, Surface, tag};
use super::template::{Instance, Template};
use crate::view::frame::FrameSet;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::looks::Finish;
use teacup_world::level::{Id, Kind, Level, Shape, Thing};

/// A shape that leaves the view keeps its entity for this many frames, since a camera often turns back.
const FRAMES_KEPT: u32 = 120;
/// A mesh has no unit size, so surface.wgsl counts its chequer's cells in this many of its own units.
const MESH_SPAN: f32 = 128.0;
/// Between these, a transform can still be inverted in single precision.
const SCALE_RANGE: [f32; 2] = [1e-5, 1e7];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Shown>()
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

fn draw(
    mut shown: ResMut<Shown>,
    mut stage: ThingTools,
    playthrough: NonSend<Playthrough>,
    drawn: Res<InSight>,
) {
    shown.update(&playthrough.game().level, &drawn.things, &mut stage);
}

/// All that drawing a thing uses.
#[derive(SystemParam)]
pub(super) struct ThingTools<'w, 's> {
    commands: Commands<'w, 's>,
    transforms: Query<'w, 's, (&'static mut Transform, Option<&'static mut MeshTag>)>,
    meshes: ResMut<'w, MeshCache>,
    mesh_assets: ResMut<'w, Assets<Mesh>>,
    paint: Paint<'w>,
    textures: Res<'w, Textures>,
    models: Res<'w, Models>,
    moment: Res<'w, FrameTime>,
    viewpoint: Res<'w, Viewpoint>,
}

#[derive(Resource, Default)]
pub(super) struct Shown {
    entries: HashMap<Id, DrawnThing>,
    frame: u32,
    budget: DrawingBudget,
}

#[derive(Default)]
struct DrawnThing {
    /// The thing's revision when it was last drawn. It is `None` if it must be drawn again anyway.
    revision: Option<u32>,
    seen_in: u32,
    is_hidden: bool,
    /// Of a sphere or a cylinder: its centre and radius, and the detail that it was given.
    roundness: Option<(DVec3, f64, Detail)>,
    cost: DrawingCost,
    form: ThingEntities,
}

#[derive(Default)]
enum ThingEntities {
    #[default]
    Nothing,
    Shape {
        entity: Entity,
        mesh: AssetId<Mesh>,
        material: AssetId<Surface>,
    },
    Model(Box<(Instance, Animator)>),
}

impl ThingEntities {
    fn entity(&self) -> Option<Entity> {
        match self {
            Self::Nothing => None,
            Self::Shape { entity, .. } => Some(*entity),
            Self::Model(model) => Some(model.0.root),
        }
    }

    fn replace(&mut self, new: Self, commands: &mut Commands) {
        if let Some(entity) = std::mem::replace(self, new).entity() {
            commands.entity(entity).despawn();
        }
    }
}

impl Shown {
    pub fn update(&mut self, level: &Level, in_view: &[Id], stage: &mut ThingTools) {
        self.frame = self.frame.wrapping_add(1);
        let has_new_files = stage.textures.is_changed() || stage.models.is_changed();
        for &id in in_view {
            let entry = self.entries.entry(id).or_default();
            entry.seen_in = self.frame;
            if entry.is_hidden {
                entry.set_hidden(false, &mut stage.commands);
            }
            if has_new_files || entry.is_stale(level, id, &stage.viewpoint) {
                self.budget.give_back(std::mem::take(&mut entry.cost));
                entry.redraw(level, id, &mut self.budget, stage);
            }
            if let ThingEntities::Model(model) = &mut entry.form {
                let (instance, animator) = &mut **model;
                animate(instance, animator, level.thing(id), stage);
            }
        }
        self.entries.retain(|_, entry| {
            let frames_unseen = self.frame.wrapping_sub(entry.seen_in);
            // What has a cost goes at once, to make room for what is in view.
            let frames_kept = if entry.cost == DrawingCost::default() {
                FRAMES_KEPT
            } else {
                0
            };
            if frames_unseen > frames_kept {
                self.budget.give_back(entry.cost);
                entry
                    .form
                    .replace(ThingEntities::Nothing, &mut stage.commands);
                return false;
            }
            if frames_unseen == 1 {
                entry.set_hidden(true, &mut stage.commands);
            }
            true
        });
    }
}

fn animate(instance: &Instance, animator: &mut Animator, thing: &Thing, stage: &mut ThingTools) {
    let model = &instance.template.model;
    if !model.clips.is_empty() {
        let name = thing.looks().animation.as_deref();
        animator.rate = thing.looks().animation_rate.into();
        animator.advance(model, name, None, stage.moment.time);
        animator.apply(&mut stage.commands, instance);
    }
}

impl DrawnThing {
    fn set_hidden(&mut self, is_hidden: bool, commands: &mut Commands) {
        self.is_hidden = is_hidden;
        self.revision = None;
        let visibility = if is_hidden {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        };
        if let Some(entity) = self.form.entity() {
            commands.entity(entity).insert(visibility);
        }
    }

    fn is_stale(&self, level: &Level, id: Id, viewpoint: &Viewpoint) -> bool {
        let needs_other_detail = |(centre, radius, detail): (DVec3, f64, Detail)| {
            Detail::needed(centre, radius, viewpoint) != detail
        };
        self.revision != Some(level.revision_of(id))
            || level.is_moving(id)
            || self.roundness.is_some_and(needs_other_detail)
    }

    fn redraw(
        &mut self,
        level: &Level,
        id: Id,
        budget: &mut DrawingBudget,
        stage: &mut ThingTools,
    ) {
        let thing = level.thing(id);
        let mut pose = level.pose_at(id, stage.moment.share);
        if thing.kind == Kind::Option {
            pose.position += stage.moment.middle;
        }
        // What is drawn between two ticks must be drawn again, even if it then stops.
        let is_settled = thing.kind != Kind::Option && !level.is_moving(id);
        self.revision = is_settled.then(|| level.revision_of(id));
        self.roundness = None;

        let is_present = thing.visible
            && thing.looks().tint.alpha > 0.0
            && level.is_enabled(id)
            && pose.has_volume();
        let wanted = choose(thing, &stage.models).filter(|_| is_present);
        let cost = match (&wanted, &thing.shape) {
            (Some(DrawnAs::Model(template, _)), _) => DrawingCost::of(&template.model),
            (Some(DrawnAs::Shape), Shape::Mesh(mesh)) => DrawingCost {
                triangles: mesh.triangles.len(),
                parts: 0,
            },
            _ => DrawingCost::default(),
        };
        if !budget.take(cost, &thing.name) {
            self.revision = None;
            return self
                .form
                .replace(ThingEntities::Nothing, &mut stage.commands);
        }
        self.cost = cost;
        let transform = |stretch: DVec3| Transform {
            translation: pose.position.as_vec3(),
            rotation: pose.rotation.as_quat().normalize(),
            scale: (stretch * pose.scale * thing.looks().stretch.as_dvec3())
                .as_vec3()
                .clamp(Vec3::splat(SCALE_RANGE[0]), Vec3::splat(SCALE_RANGE[1])),
        };
        match wanted {
            Some(DrawnAs::Model(template, stretch)) => {
                self.draw_model(thing, &template, transform(stretch), stage);
            }
            Some(DrawnAs::Shape) => {
                self.draw_shape(thing, transform(thing.shape.stretch(thing.size)), stage);
            }
            None => self
                .form
                .replace(ThingEntities::Nothing, &mut stage.commands),
        }
    }

    fn draw_model(
        &mut self,
        thing: &Thing,
        template: &Arc<Template>,
        transform: Transform,
        stage: &mut ThingTools,
    ) {
        match &self.form {
            ThingEntities::Model(model) if Arc::ptr_eq(&model.0.template, template) => {
                if let Ok((mut old, _)) = stage.transforms.get_mut(model.0.root) {
                    old.set_if_neq(transform);
                }
            }
            _ => {
                let instance = Instance::spawn(&mut stage.commands, template, transform);
                let form = ThingEntities::Model(Box::new((instance, Animator::default())));
                self.form.replace(form, &mut stage.commands);
            }
        }
        if let ThingEntities::Model(model) = &mut self.form {
            model.0.set_tint(&mut stage.commands, Tint::of(thing));
        }
    }

    fn draw_shape(&mut self, thing: &Thing, transform: Transform, stage: &mut ThingTools) {
        let mut detail = Detail::default();
        if matches!(thing.shape, Shape::Sphere | Shape::Cylinder) {
            let centre = transform.translation.as_dvec3();
            let across = match thing.shape {
                Shape::Cylinder => transform.scale.xz().max_element(),
                _ => transform.scale.max_element(),
            };
            let radius = f64::from(across) / 2.0;
            detail = Detail::needed(centre, radius, &stage.viewpoint);
            self.roundness = Some((centre, radius, detail));
        }
        let assets = &mut stage.mesh_assets;
        let Some((new_mesh, pattern)) = stage.meshes.of(&thing.shape, detail, assets) else {
            return self
                .form
                .replace(ThingEntities::Nothing, &mut stage.commands);
        };
        let (coat, new_tag) = coat_of(thing, pattern, &stage.textures);
        let new_material = stage.paint.material(coat);
        if let ThingEntities::Shape {
            entity,
            mesh,
            material,
        } = self.form
            && mesh == new_mesh.id()
            && material == new_material.id()
            && let Ok((mut old_transform, Some(mut old_tag))) = stage.transforms.get_mut(entity)
        {
            old_transform.set_if_neq(transform);
            old_tag.set_if_neq(new_tag);
            return;
        }
        let mesh = new_mesh.id();
        let material = new_material.id();
        let entity = (stage.commands)
            .spawn((Mesh3d(new_mesh), new_material, transform, new_tag))
            .insert_if(NotShadowCaster, || {
                thing.color.alpha * thing.looks().tint.alpha < 1.0
            })
            .id();
        let form = ThingEntities::Shape {
            entity,
            mesh,
            material,
        };
        self.form.replace(form, &mut stage.commands);
    }
}

enum DrawnAs {
    Shape,
    /// With the factor on its own size.
    Model(Arc<Template>, DVec3),
}

/// What a thing is drawn as. A `model` that is still loading is nothing yet.
fn choose(thing: &Thing, models: &Models) -> Option<DrawnAs> {
    let looks = thing.looks();
    if let Some(file) = &looks.model {
        return Some(DrawnAs::Model(models.get(file)?.clone(), DVec3::ONE));
    }
    let keeps_its_materials = !thing.has_chosen_color() && looks.finish == Finish::Chequer;
    let own = looks.shape_model.as_ref().and_then(|file| models.get(file));
    match own.filter(|own| keeps_its_materials && own.model.has_colors) {
        Some(own) => Some(DrawnAs::Model(own.clone(), thing.shape.stretch(thing.size))),
        None => (thing.color.alpha > 0.0).then_some(DrawnAs::Shape),
    }
}

fn coat_of(thing: &Thing, shape_pattern: Pattern, textures: &Textures) -> (Coat, MeshTag) {
    let looks = thing.looks();
    let texture = match &looks.finish {
        Finish::Texture(file) => textures.get(file),
        _ => None,
    };
    let is_plain = thing.kind == Kind::Option || looks.finish == Finish::Plain;
    let color = if texture.is_some() && !thing.has_chosen_color() {
        Srgba::WHITE
    } else {
        thing.color
    };
    let color = tinted(color, looks.tint);
    let span = if shape_pattern == Pattern::Mesh {
        thing.shape.stretch(thing.size).as_vec3() * MESH_SPAN
    } else {
        thing.size
    };
    let pattern = match shape_pattern {
        Pattern::Mesh if is_plain => Pattern::PlainMesh,
        _ if is_plain => Pattern::Plain,
        pattern => pattern,
    };
    let coat = Coat {
        pattern,
        alpha: color.alpha,
        glow: looks.glow,
        texture,
        tint: Srgba::WHITE,
    };
    (coat, tag(color, span))
}
