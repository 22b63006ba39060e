//! The player and the characters in view, each as its model or as the figure.

use std::f32::consts::PI;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::animation::Animator;
use super::blend::FrameTime;
use super::budget::{DrawingBudget, DrawingCost};
use super::figure::{self, Figure, FigureMeshes, USUAL_RADIUS};
use super::gait::{Gait, USUAL_HEIGHT};
use super::lens::Viewpoint;
use super::library::Models;
use super::material::Tint;
use super::sight::InSight;
use super::surface::{Coat, Paint, Pattern};
use super::template::{Instance, Template};
use crate::view::frame::FrameSet;
use teacup_sim::simulation::Playthrough;
use teacup_text::tell;
use teacup_world::character::{Character, PLAYER};
use teacup_world::level::Id;
use teacup_world::level::looks::Looks;

/// A model lower than this share of its width lies flat, and is fitted by that share instead.
const FLATTEST: f32 = 0.02;
/// A transform that is any flatter cannot be inverted.
const LEAST_STRETCH: f32 = 1e-4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FigureMeshes>()
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

/// A body as it is to be drawn in this frame.
struct BodyInFrame<'a> {
    id: Id,
    name: &'a str,
    character: &'a Character,
    looks: &'a Looks,
    /// Of the figure.
    color: Srgba,
    /// Of a model.
    tint: Tint,
    /// At the feet, with Y up and -Z forward.
    stance: Transform,
}

struct DrawnBody {
    gait: Gait,
    cost: DrawingCost,
    form: BodyEntities,
}

enum BodyEntities {
    Figure(Figure),
    Model(Instance, Animator),
}

#[derive(SystemParam)]
struct BodyTools<'w, 's> {
    commands: Commands<'w, 's>,
    transforms: Query<'w, 's, &'static mut Transform>,
    figure_meshes: Res<'w, FigureMeshes>,
    paint: Paint<'w>,
    models: Res<'w, Models>,
    moment: Res<'w, FrameTime>,
}

fn draw(
    mut stage: BodyTools,
    playthrough: NonSend<Playthrough>,
    drawn: Res<InSight>,
    viewpoint: Res<Viewpoint>,
    mut bodies: Local<HashMap<Id, DrawnBody>>,
    mut budget: Local<DrawingBudget>,
) {
    let game = playthrough.game();
    let level = &game.level;
    let moment = &stage.moment;
    let feet = moment.centre - moment.up * game.player.radius();
    let player = BodyInFrame {
        id: PLAYER,
        name: "the player",
        character: &game.player,
        looks: &level.presentation.player,
        color: figure::CORAL,
        tint: Tint {
            glow: level.presentation.player.glow,
            color: level.presentation.player.tint,
        },
        stance: Transform::from_translation(feet.as_vec3())
            .looking_to(moment.forward.as_vec3(), moment.up.as_vec3()),
    };
    let shows_player = level.presentation.player_is_visible && !viewpoint.is_first_person;
    let share = moment.share;
    let characters = drawn.characters.iter().filter_map(|&id| {
        let thing = level.get(id).filter(|thing| thing.visible)?;
        let pose = level.pose_at(id, share);
        Some(BodyInFrame {
            id,
            name: &thing.name,
            character: game.crowd.get(id)?,
            looks: thing.looks(),
            color: thing.color,
            tint: Tint::of(thing),
            stance: Transform::from_translation(pose.position.as_vec3())
                .with_rotation(pose.rotation.as_quat().normalize()),
        })
    });

    let mut unseen = std::mem::take(&mut *bodies);
    for subject in shows_player.then_some(player).into_iter().chain(characters) {
        let old = unseen.remove(&subject.id);
        if let Some(mut body) = dress(old, &subject, &mut budget, &mut stage) {
            body.pose(&subject, &mut stage);
            bodies.insert(subject.id, body);
        }
    }
    for body in unseen.into_values() {
        body.despawn(&mut budget, &mut stage.commands);
    }
}

/// Keeps a body that has the right form, or makes it anew. One whose model is still loading has none.
fn dress(
    old: Option<DrawnBody>,
    subject: &BodyInFrame,
    budget: &mut DrawingBudget,
    stage: &mut BodyTools,
) -> Option<DrawnBody> {
    let file = subject.looks.model.as_ref();
    let template = file.and_then(|file| stage.models.get(file));
    let mut gait = None;
    if let Some(old) = old {
        let is_right = match (&old.form, template) {
            (BodyEntities::Model(instance, _), Some(wanted)) => {
                Arc::ptr_eq(&instance.template, wanted)
            }
            (BodyEntities::Model(..), None) => file.is_some(),
            (BodyEntities::Figure(_), _) => template.is_none(),
        };
        if is_right {
            return Some(old);
        }
        gait = Some(old.gait);
        old.despawn(budget, &mut stage.commands);
    }
    let cost = template.map_or(DrawingCost::default(), |template| {
        DrawingCost::of(&template.model)
    });
    if file.is_some() != template.is_some() || !budget.take(cost, subject.name) {
        return None;
    }
    if let (Some(file), Some(template), None) = (file, template, &subject.looks.animation) {
        template.clips_noted.call_once(|| {
            if let Some(note) = template.model.note_on_clips() {
                tell(format!("note: {} {note}", file.name));
            }
        });
    }
    let commands = &mut stage.commands;
    let form = match template {
        Some(template) => BodyEntities::Model(
            Instance::spawn(commands, template, subject.stance),
            Animator::default(),
        ),
        None => BodyEntities::Figure(Figure::spawn(
            commands,
            &stage.figure_meshes,
            subject.id == PLAYER,
        )),
    };
    Some(DrawnBody {
        gait: gait.unwrap_or_else(|| Gait::new(subject.character, stage.moment.time)),
        cost,
        form,
    })
}

impl DrawnBody {
    fn despawn(self, budget: &mut DrawingBudget, commands: &mut Commands) {
        budget.give_back(self.cost);
        let root = match self.form {
            BodyEntities::Figure(figure) => figure.root,
            BodyEntities::Model(instance, _) => instance.root,
        };
        commands.entity(root).despawn();
    }

    fn pose(&mut self, subject: &BodyInFrame, stage: &mut BodyTools) {
        self.gait.advance(subject.character, stage.moment.time);
        let radius = subject.character.radius() as f32;
        let height = (subject.character.height() as f32).max(2.0 * radius);
        let stretch = subject.looks.stretch.max(Vec3::splat(LEAST_STRETCH));
        match &mut self.form {
            BodyEntities::Figure(figure) => {
                let mut coat = Coat::new(
                    Pattern::Plain,
                    subject.color.alpha * subject.looks.tint.alpha,
                );
                coat.tint = subject.looks.tint;
                coat.glow = subject.looks.glow;
                let material = stage.paint.material(coat);
                figure.paint(&mut stage.commands, subject.color, material);
                let width = radius / USUAL_RADIUS;
                let size = Vec3::new(width, height / USUAL_HEIGHT, width);
                let scale = size * stretch * figure::squash_and_stretch(&self.gait);
                stage.place(figure.root, subject.stance.with_scale(scale));
                for (part, transform) in figure.pose(&self.gait) {
                    stage.place(part, transform);
                }
            }
            BodyEntities::Model(instance, animator) => {
                let model = &instance.template.model;
                let name = subject.looks.animation.as_deref();
                animator.rate = subject.looks.animation_rate.into();
                animator.advance(model, name, Some(&self.gait), stage.moment.time);
                animator.apply(&mut stage.commands, instance);
                instance.set_tint(&mut stage.commands, subject.tint);
                let transform =
                    subject.stance.with_scale(stretch) * fitted(&instance.template, height);
                stage.place(instance.root, transform);
            }
        }
    }
}

impl BodyTools<'_, '_> {
    fn place(&mut self, entity: Entity, transform: Transform) {
        match self.transforms.get_mut(entity) {
            Ok(mut old) => *old = transform,
            // It was spawned in this frame.
            Err(_) => _ = self.commands.entity(entity).insert(transform),
        }
    }
}

/// Brings a model to a height, with its feet at the origin and its front, which is +Z, forward.
fn fitted(template: &Template, height: f32) -> Transform {
    let [low, high] = template.model.bounds;
    let size = high - low;
    let own_height = size.y.max(size.max_element() * FLATTEST);
    // A model's origin is usually between its feet, which its middle is not if it holds a spear.
    let has_origin_inside = low.xz().cmple(Vec2::ZERO).all() && high.xz().cmpge(Vec2::ZERO).all();
    let axis = if has_origin_inside {
        Vec3::ZERO
    } else {
        low.midpoint(high)
    };
    let turned = Transform::from_rotation(Quat::from_rotation_y(PI))
        .with_scale(Vec3::splat(height / own_height.max(f32::EPSILON)));
    turned * Transform::from_translation(-axis.with_y(low.y))
}
