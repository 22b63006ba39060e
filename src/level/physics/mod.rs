//! The only place that feeds Rapier.
//!
//! Props are dynamic bodies. A platform is a kinematic body while it is within reach of a prop, of
//! the player or of a dynamic body of the game's own; the rest cost Rapier nothing. Each tick a platform's body
//! starts at its old pose with the velocity that reaches the new one, plus its conveyor's.

mod engine;
mod step;

use std::collections::BTreeMap;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::IntegrationParameters;

#[allow(unused_imports)]
pub(crate) use self::step::Physics;
use super::bounds::Bounds;
use super::effort::{self, Effort};
use super::pose::to_degrees;
use super::reach::RANGE;
use super::solid::Solid;
use super::{Id, Kind, Level, Shape, collider};
use crate::tick::{DT, TICK_RATE, Tick, TickSet};

const FRICTION: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    let context = RapierContextInitialization::InitializeDefaultRapierContext {
        integration_parameters: parameters(),
        rapier_configuration: RapierConfiguration::new(1.0),
    };
    app.insert_resource(TimestepMode::Fixed {
        dt: DT as f32,
        substeps: 1,
    })
    .init_resource::<Bodies>()
    .init_resource::<CharacterCollider>()
    .add_plugins(
        RapierPhysicsPlugin::<NoUserData>::default()
            .with_custom_initialization(context)
            .with_default_system_setup(false),
    )
    .add_systems(
        Tick,
        (
            feed,
            feed_visitor,
            rapier_step(),
            read_props,
            expire_messages,
        )
            .chain()
            .in_set(TickSet::Physics),
    );
}

/// Rapier's own systems, less the propagation of every transform in the game.
fn rapier_step() -> bevy::ecs::schedule::ScheduleConfigs<bevy::ecs::system::ScheduleSystem> {
    use bevy_rapier3d::plugin::systems::*;
    (
        sync_removals,
        init_rigid_bodies,
        init_colliders,
        init_joints,
        apply_scale,
        apply_collider_user_changes,
        apply_joint_user_changes,
        apply_initial_rigid_body_impulses,
        apply_rigid_body_user_changes,
        step_simulation::<NoUserData>,
        update_colliding_entities,
        writeback_rigid_bodies,
        writeback_mass_properties,
    )
        .chain()
        .into_configs()
}

/// Rapier's messages are not registered for Bevy to clear, so they would pile up.
fn expire_messages(
    mut masses: ResMut<Messages<MassModifiedEvent>>,
    mut collisions: ResMut<Messages<CollisionEvent>>,
    mut forces: ResMut<Messages<ContactForceEvent>>,
) {
    masses.update();
    collisions.update();
    forces.update();
}

fn parameters() -> IntegrationParameters {
    // With recycled contacts a crate creeps outward on a turntable.
    IntegrationParameters {
        contact_recycling: false,
        ..default()
    }
}

/// The player, as props meet it.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct CharacterCollider {
    pub spine: [DVec3; 2],
    pub radius: f64,
    pub velocity: DVec3,
}

/// Marks the entities that stand for the level and the player in Rapier.
#[derive(Component)]
struct Mirror;

#[derive(Resource, Default)]
struct Bodies {
    things: BTreeMap<Id, Mirrored>,
    visitor: Option<(Entity, Vec2)>,
}

struct Mirrored {
    entity: Entity,
    form: Form,
    /// Where a prop was last read from Rapier. A pose that differs was put there by the game.
    read: Option<super::LocalPose>,
}

#[derive(Clone, PartialEq)]
struct Form {
    shape: Shape,
    stretch: Vec3,
    mass: Option<f32>,
}

impl Form {
    fn of(solid: &Solid) -> Self {
        let thing = solid.thing;
        let stretch = solid.stretch().as_vec3().max(Vec3::splat(1e-3));
        Self {
            shape: thing.shape.clone(),
            stretch,
            mass: (thing.kind == Kind::Prop).then_some(thing.mass),
        }
    }

    fn components(&self) -> impl Bundle {
        let body = if self.mass.is_some() {
            RigidBody::Dynamic
        } else {
            RigidBody::KinematicVelocityBased
        };
        (
            (
                body,
                Ccd {
                    enabled: self.mass.is_some(),
                },
            ),
            (
                collider::build(&self.shape, self.stretch, self.mass.is_some()),
                ColliderScale::Absolute(Vec3::ONE),
            ),
            (
                ColliderMassProperties::Mass(self.mass.unwrap_or(1.0)),
                Friction::coefficient(FRICTION),
            ),
        )
    }
}

/// Forgets Rapier's contacts and bodies, so that what follows depends on the level alone.
pub(crate) fn reset(world: &mut World) {
    let Bodies { things, visitor } = std::mem::take(&mut *world.resource_mut::<Bodies>());
    for entity in things
        .into_values()
        .map(|body| body.entity)
        .chain(visitor.map(|(entity, _)| entity))
    {
        world.despawn(entity);
    }
    let contexts: Vec<_> = world
        .query_filtered::<Entity, With<DefaultRapierContext>>()
        .iter(world)
        .collect();
    for context in contexts {
        let mut simulation = RapierContextSimulation::default();
        simulation.integration_parameters = parameters();
        let sets = (
            RapierContextColliders::default(),
            RapierRigidBodySet::default(),
            RapierContextJoints::default(),
        );
        world.entity_mut(context).insert((simulation, sets));
    }
}

/// Where a body starts this step, and how it moves.
fn launch(level: &Level, solid: &Solid) -> (Transform, Velocity) {
    let (thing, now) = (solid.thing, solid.pose);
    let (start, linear, angular) = if thing.kind == Kind::Prop {
        let pull = thing.motion.gravity.map_or(Vec3::ZERO, |own| {
            (own - level.gravity.as_vec3()) * DT as f32
        });
        (now, thing.motion.velocity + pull, thing.motion.spin)
    } else {
        let before = level.pose_at(solid.id, 0.0);
        let turn = now.rotation * before.rotation.inverse();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let linear =
            (now.position - before.position) * TICK_RATE + now.rotation * thing.conveyor.as_dvec3();
        (
            before,
            linear.as_vec3(),
            (turn.to_scaled_axis() * TICK_RATE).as_vec3(),
        )
    };
    let position = start.position.clamp_length_max(RANGE * 2.0).as_vec3();
    let sane = |velocity: Vec3| velocity.clamp(Vec3::splat(-1e4), Vec3::splat(1e4));
    (
        Transform::from_translation(position).with_rotation(start.rotation.as_quat().normalize()),
        Velocity {
            linear: sane(linear),
            angular: sane(angular),
        },
    )
}

type Motion<'a> = (&'a mut Transform, &'a mut GlobalTransform, &'a mut Velocity);

fn feed(
    mut commands: Commands,
    (mut level, mut bodies, visitor): (ResMut<Level>, ResMut<Bodies>, Res<CharacterCollider>),
    mut configurations: Query<&mut RapierConfiguration>,
    mut mirrors: Query<Motion, With<Mirror>>,
    others: Query<(&RigidBody, &Collider, &GlobalTransform), Without<Mirror>>,
) {
    level.settle();
    let forms = bodies.things.iter().map(|(&id, body)| (id, &body.form));
    spread_props(&mut level, forms);
    let gravity = level.gravity.clamp_length_max(1e4).as_vec3();
    let mut gravity_changed = false;
    for mut configuration in &mut configurations {
        gravity_changed |= std::mem::replace(&mut configuration.gravity, gravity) != gravity;
    }
    let others = others
        .iter()
        .filter(|(body, ..)| **body == RigidBody::Dynamic)
        .map(|(_, collider, transform)| {
            let reach = f64::from(collider.raw.compute_local_bounding_sphere().radius) + 2.0;
            Bounds::around(transform.translation().as_dvec3(), DVec3::splat(reach))
        });
    let wanted = level.within_reach(
        Bounds::between(visitor.spine[0], visitor.spine[1]).grown(visitor.radius + 1.0),
        others,
    );
    bodies.things.retain(|id, body| {
        let keep = wanted.contains_key(id);
        if !keep {
            commands.entity(body.entity).despawn();
        }
        keep
    });
    for (id, solid) in wanted {
        let (form, (start, velocity)) = (Form::of(&solid), launch(&level, &solid));
        let Some(body) = bodies.things.get_mut(&id) else {
            let entity = commands
                .spawn((
                    Mirror,
                    form.components(),
                    start,
                    GlobalTransform::from(start),
                    velocity,
                ))
                .id();
            bodies.things.insert(
                id,
                Mirrored {
                    entity,
                    form,
                    read: None,
                },
            );
            continue;
        };
        if body.form != form {
            commands.entity(body.entity).insert(form.components());
            body.form = form;
        }
        let Ok((mut transform, mut global, mut moving)) = mirrors.get_mut(body.entity) else {
            continue;
        };
        // Writing wakes a body, so only what differs is written.
        if body.read != Some(*level.local(id)) && *transform != start {
            (*transform, *global) = (start, start.into());
        }
        if *moving != velocity || gravity_changed {
            *moving = velocity;
        }
    }
}

/// Rapier knows nothing of growth, so a prop that rests on a growing platform is moved with it here.
fn spread_props<'a>(level: &mut Level, forms: impl Iterator<Item = (Id, &'a Form)> + Clone) {
    let is_growing = |&id: &Id| level.is_live(id) && level.is_rescaling(id);
    if !forms
        .clone()
        .filter(|(_, form)| form.mass.is_none())
        .any(|(id, _)| is_growing(&id))
    {
        return;
    }
    let (mut shifts, _effort) = (Vec::new(), Effort::of(effort::PHASE));
    for prop in forms
        .filter(|(_, form)| form.mass.is_some())
        .filter_map(|(id, _)| level.solid(id))
    {
        let (centre, bounds) = (prop.pose.position, level.bounds_at(prop.id, &prop.pose));
        let down = prop
            .thing
            .motion
            .gravity
            .map_or(level.gravity, |own| own.as_dvec3())
            .normalize_or_zero();
        let reach = ((bounds.max - bounds.min) / 2.0).dot(down.abs()) + 0.1;
        if let Some(under) = level.cast(centre, centre + down * reach, 0.01, false, |thing| {
            thing.solid && thing.kind == Kind::Platform
        }) {
            let (before, now) = (level.pose_at(under.id, 0.0), level.pose_at(under.id, 1.0));
            if before.scale != now.scale && before.has_volume() {
                shifts.push((
                    prop.id,
                    now.rotation * ((now.scale - before.scale) * before.to_local(under.point)),
                ));
            }
        }
    }
    for (id, shift) in shifts {
        level.place(id).position += shift.as_vec3();
    }
    level.take_wanted_poses();
}

fn feed_visitor(
    mut commands: Commands,
    visitor: Res<CharacterCollider>,
    mut bodies: ResMut<Bodies>,
    mut mirrors: Query<Motion, With<Mirror>>,
) {
    let [low, high] = visitor
        .spine
        .map(|end| end.clamp_length_max(RANGE * 2.0).as_vec3());
    // A little thinner than the player, so that it never presses on a prop underfoot.
    let size = Vec2::new(
        (visitor.spine[0].distance(visitor.spine[1]) / 2.0) as f32,
        (visitor.radius as f32 * 0.9).max(0.01),
    );
    let start = Transform::from_translation(low.midpoint(high)).with_rotation(
        Quat::from_rotation_arc(Vec3::Y, (high - low).normalize_or(Vec3::Y)),
    );
    let velocity = Velocity::linear(visitor.velocity.clamp_length_max(1e4).as_vec3());
    match bodies.visitor {
        Some((entity, made)) if made.distance(size) < 1e-3 => {
            if let Ok((mut transform, mut global, mut moving)) = mirrors.get_mut(entity)
                && (*transform != start || *moving != velocity)
            {
                (*transform, *global, *moving) = (start, start.into(), velocity);
            }
        }
        former => {
            if let Some((entity, _)) = former {
                commands.entity(entity).despawn();
            }
            let body = (
                RigidBody::KinematicVelocityBased,
                Collider::capsule_y(size.x, size.y),
                Friction::coefficient(0.0),
            );
            bodies.visitor = Some((
                commands
                    .spawn((Mirror, body, start, GlobalTransform::from(start), velocity))
                    .id(),
                size,
            ));
        }
    }
}

fn read_props(
    mut level: ResMut<Level>,
    mut bodies: ResMut<Bodies>,
    mut mirrors: Query<Motion, With<Mirror>>,
) {
    for (&id, body) in &mut bodies.things {
        let Ok((transform, mut global, velocity)) = mirrors.get_mut(body.entity) else {
            continue;
        };
        // Rapier compares against this to tell its own moves from the game's.
        global.set_if_neq((*transform).into());
        if body.form.mass.is_none()
            || !(transform.is_finite()
                && velocity.linear.is_finite()
                && velocity.angular.is_finite())
        {
            continue;
        }
        let pose = level.place(id);
        (pose.position, pose.rotation) = (
            transform.translation,
            to_degrees(transform.rotation.as_dquat()),
        );
        body.read = Some(*pose);
        let motion = level.motion_mut(id);
        (motion.velocity, motion.spin) = (velocity.linear, velocity.angular);
    }
    level.take_wanted_poses();
}
