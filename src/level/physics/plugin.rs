//! The same plan of changes, made in a Bevy game's Rapier world, where the game's own bodies are too.
//!
//! Each prop, and each platform or character near a prop or a dynamic body, is an entity.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::engine::parameters;
use super::form::{Form, Motion, USUAL_FRICTION, bounded};
use super::limits::Limit;
use super::mirror::{Mirror, PropBody, RegionChanges, SceneryKey, SceneryShape};
use super::plan::Planner;
use super::scenery::CharacterCollider;
use super::shapes;
use crate::level::bounds::Bounds;
use crate::level::{Id, Level};
use crate::tick::{DT, Tick, TickSet};

/// Platforms within this many metres of one of the game's bodies, or of the player, are given to Rapier.
const GUEST_MARGIN: f64 = 2.0;
const PLAYER_MARGIN: f64 = 1.0;

pub(in crate::level) fn plugin(app: &mut App) {
    let context = RapierContextInitialization::InitializeDefaultRapierContext {
        integration_parameters: parameters(),
        rapier_configuration: RapierConfiguration::new(1.0),
    };
    let rapier = RapierPhysicsPlugin::<NoUserData>::default()
        .with_custom_initialization(context)
        .with_default_system_setup(false);
    let systems = (make_changes, rapier_step(), read_props, expire_messages);
    app.insert_resource(timestep(1))
        .init_resource::<Entities>()
        .init_resource::<CharacterCollider>()
        .add_plugins(rapier)
        .add_systems(Tick, systems.chain().in_set(TickSet::Physics));
}

fn timestep(substeps: usize) -> TimestepMode {
    let dt = DT as f32;
    TimestepMode::Fixed { dt, substeps }
}

/// Rapier's own systems, less the propagation of every transform in the game.
fn rapier_step() -> ScheduleConfigs<ScheduleSystem> {
    use bevy_rapier3d::plugin::systems::*;
    (
        sync_removals,
        init_rigid_bodies,
        init_colliders,
        init_joints,
        despawn_removed,
        // The first pass took the game's own removals, and this one takes the level's.
        sync_removals,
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

/// It runs after the new colliders are made, for the reason in [`super::engine::Engine::apply`].
fn despawn_removed(mut commands: Commands, mut entities: ResMut<Entities>) {
    for entity in entities.removed.drain(..) {
        commands.entity(entity).try_despawn();
    }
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

/// Marks the entities that stand for the level and the player.
#[derive(Component)]
struct Mirrored;

#[derive(Resource, Default)]
struct Entities {
    mirror: Mirror,
    props: BTreeMap<Id, Entity>,
    scenery: BTreeMap<SceneryKey, Entity>,
    /// Those that this tick has yet to despawn.
    removed: Vec<Entity>,
    reported: BTreeSet<Limit>,
}

fn make_changes(
    mut commands: Commands,
    mut level: ResMut<Level>,
    mut entities: ResMut<Entities>,
    mut timestep_mode: ResMut<TimestepMode>,
    player: Res<CharacterCollider>,
    mut configurations: Query<&mut RapierConfiguration>,
    others: Query<(&RigidBody, &Collider, &GlobalTransform), Without<Mirrored>>,
) {
    level.settle();
    for mut configuration in &mut configurations {
        configuration.gravity = bounded(level.gravity.as_vec3());
    }
    let mut guests = vec![player.bounds().grown(PLAYER_MARGIN)];
    for (_, collider, transform) in others.iter().filter(|one| *one.0 == RigidBody::Dynamic) {
        let radius = f64::from(collider.raw.compute_local_bounding_sphere().radius);
        let centre = transform.translation().as_dvec3();
        guests.push(Bounds::around(centre, DVec3::splat(radius + GUEST_MARGIN)));
    }
    let characters = [*player];
    let mut planner = Planner::new(&level, &entities.mirror, &characters, Some(&guests));
    let changes = planner.plan();
    for limit in planner.finish() {
        if entities.reported.insert(limit) {
            warn!("{}", limit.advice());
        }
    }
    entities.mirror.apply(&changes);
    let region = changes.regions.values().next();
    let region = region.unwrap_or(RegionChanges::NONE);
    *timestep_mode = timestep(region.extra_steps + 1);
    entities.apply(region, &mut commands);
}

impl Entities {
    fn apply(&mut self, changes: &RegionChanges, commands: &mut Commands) {
        self.removed = changes.take_removed(&mut self.props, &mut self.scenery);
        for (id, body) in &changes.props {
            let entity = self.props.entry(*id).or_insert_with(|| {
                let collider = (
                    Collider::from(body.shape.clone()),
                    ColliderMassProperties::Mass(body.mass),
                );
                let parts = (Mirrored, RigidBody::Dynamic, GravityScale(0.0), collider);
                commands.spawn((parts, surface(&body.form))).id()
            });
            commands
                .entity(*entity)
                .try_insert((motion(&body.motion), forces(body)));
        }
        for (key, body) in &changes.scenery {
            let entity = self
                .scenery
                .entry(*key)
                .or_insert_with(|| spawn_scenery(commands, *key, &body.shape));
            commands.entity(*entity).try_insert(motion(&body.motion));
        }
    }
}

fn spawn_scenery(commands: &mut Commands, key: SceneryKey, shape: &SceneryShape) -> Entity {
    // Rapier's velocities are about the centre of mass. With no mass, that is the body's origin.
    let no_mass = ColliderMassProperties::MassProperties(default());
    let mut entity = commands.spawn((Mirrored, RigidBody::KinematicVelocityBased, no_mass));
    match (key, shape) {
        (SceneryKey::Platform(_, part), SceneryShape::Platform(form)) if !form.is_zone => {
            if let Some(shape) = shapes::part(form, part) {
                entity.insert((Collider::from(shape), surface(form)));
            }
        }
        (_, SceneryShape::Capsule { half_spine, radius }) => {
            entity.insert((
                Collider::capsule_y(*half_spine, *radius),
                Friction::coefficient(0.0),
            ));
        }
        _ => {}
    }
    entity.id()
}

/// A usual surface averages its friction with the game's bodies', as Rapier does by default.
fn surface(form: &Form) -> impl Bundle {
    let is_usual = form.friction == 1.0;
    let friction = Friction {
        coefficient: if is_usual {
            USUAL_FRICTION
        } else {
            form.friction
        },
        combine_rule: if is_usual {
            CoefficientCombineRule::Average
        } else {
            CoefficientCombineRule::Multiply
        },
    };
    let restitution = Restitution {
        coefficient: form.bounce,
        combine_rule: if form.bounce > 0.0 {
            CoefficientCombineRule::Max
        } else {
            CoefficientCombineRule::Average
        },
    };
    (friction, restitution, ColliderScale::Absolute(Vec3::ONE))
}

fn motion(motion: &Motion) -> impl Bundle {
    let transform =
        Transform::from_translation(motion.position.as_vec3()).with_rotation(motion.rotation);
    let velocity = Velocity {
        linear: motion.velocity,
        angular: motion.spin,
    };
    (transform, GlobalTransform::from(transform), velocity)
}

fn forces(body: &PropBody) -> impl Bundle {
    let weight = ExternalForce {
        force: body.force(),
        torque: Vec3::ZERO,
    };
    let sleeping = Sleeping {
        normalized_linear_threshold: body.sleep_speed(),
        ..default()
    };
    let enabled = body.is_bullet;
    (weight, sleeping, Ccd { enabled })
}

type Moved<'a> = (&'a Transform, &'a mut GlobalTransform);

fn read_props(
    mut level: ResMut<Level>,
    mut entities: ResMut<Entities>,
    mut transforms: Query<Moved, With<Mirrored>>,
    props: Query<(&Transform, &Velocity, &Sleeping)>,
) {
    // Rapier compares against the global transform to tell its own moves from the game's.
    for (transform, mut global) in &mut transforms {
        global.set_if_neq((*transform).into());
    }
    let entities = &mut *entities;
    for (&id, prop) in &mut entities.mirror.props {
        let Some(Ok((transform, velocity, sleeping))) =
            entities.props.get(&id).map(|&entity| props.get(entity))
        else {
            continue;
        };
        if prop.is_awake || !sleeping.sleeping {
            let motion = Motion {
                position: transform.translation.as_dvec3(),
                rotation: transform.rotation,
                velocity: velocity.linear,
                spin: velocity.angular,
            };
            prop.set_motion(motion, !sleeping.sleeping);
            prop.write_to(&mut level, id);
        }
    }
    level.take_wanted_poses();
}
