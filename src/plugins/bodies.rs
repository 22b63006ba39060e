//! Entities with Rapier's components as things of the level, under `GameplayPlugin`.
//!
//! A dynamic body is a prop, and any other collider is a platform. The level's own physics moves
//! them, so they meet its platforms, props and characters as those meet each other.

use std::collections::BTreeMap;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::entities::LevelEntities;
use super::shapes::whole;
use teacup_world::character::Character;
use teacup_world::level::physics::USUAL_FRICTION;
use teacup_world::level::{Id, Kind, Level, LocalPose, Thing, to_degrees};

/// An entity that cannot be a thing has no link, and has been warned of.
#[derive(Resource, Default)]
pub(super) struct Bodies(BTreeMap<Entity, Option<Link>>);

/// An entity's thing, and its components as the level last had them. One that differs was set by the game.
#[derive(Clone, Copy)]
struct Link {
    id: Id,
    transform: Transform,
    velocity: Velocity,
}

#[derive(QueryData)]
pub(super) struct Body {
    entity: Entity,
    collider: Ref<'static, Collider>,
    transform: &'static Transform,
    kind: Option<&'static RigidBody>,
    velocity: Option<&'static Velocity>,
    mass: Option<&'static ColliderMassProperties>,
    friction: Option<&'static Friction>,
    restitution: Option<&'static Restitution>,
    gravity_scale: Option<&'static GravityScale>,
    is_sensor: Has<Sensor>,
    is_child: Has<ChildOf>,
}

impl BodyItem<'_, '_> {
    fn kind(&self) -> Kind {
        match self.kind {
            Some(RigidBody::Dynamic) => Kind::Prop,
            _ => Kind::Platform,
        }
    }

    fn pose(&self) -> LocalPose {
        LocalPose {
            position: self.transform.translation,
            rotation: to_degrees(self.transform.rotation.as_dquat()),
            scale: self.transform.scale.abs(),
        }
    }

    fn add_to(&self, level: &mut Level) -> Option<Link> {
        let shape = whole(self.collider.as_unscaled_typed_shape().into());
        let Some(shape) = shape.filter(|_| !self.is_child) else {
            let entity = self.entity;
            warn!(
                "the collider of {entity} is left out, since it has a parent or is not one solid"
            );
            return None;
        };
        let mut thing = Thing::new(shape.shape, shape.size);
        thing.kind = self.kind();
        Some(Link {
            id: level.add(thing, self.pose(), None),
            transform: *self.transform,
            velocity: Velocity::zero(),
        })
    }

    fn mass(&self) -> f32 {
        match self.mass.copied().unwrap_or_default() {
            ColliderMassProperties::Mass(mass) => mass,
            ColliderMassProperties::MassProperties(properties) => properties.mass,
            ColliderMassProperties::Density(density) => {
                let growth = self.transform.scale.element_product().abs();
                self.collider.raw.mass_properties(density).mass() * growth
            }
        }
    }

    fn copy_to(&self, level: &mut Level, link: &mut Link) {
        let id = link.id;
        if *self.transform != link.transform {
            link.transform = *self.transform;
            *level.place(id) = self.pose();
        }
        if let Some(&velocity) = self.velocity.filter(|&&one| one != link.velocity) {
            link.velocity = velocity;
            level.motion_mut(id).velocity = velocity.linear;
            level.motion_mut(id).spin = velocity.angular;
        }
        let mut thing = level.thing(id).clone();
        thing.solid = !self.is_sensor;
        thing.mass = self.mass();
        thing.friction = self
            .friction
            .map_or(1.0, |one| one.coefficient / USUAL_FRICTION);
        thing.bounce = self.restitution.map_or(0.0, |one| one.coefficient);
        thing.motion.gravity = self
            .gravity_scale
            .map(|one| level.gravity.as_vec3() * one.0);
        if thing != *level.thing(id) {
            *level.edit(id) = thing;
        }
    }
}

/// Takes what the game has changed into the level.
pub(super) fn read(
    query: Query<Body, Without<Character>>,
    mut bodies: ResMut<Bodies>,
    mut entities: ResMut<LevelEntities>,
    mut level: ResMut<Level>,
) {
    bodies.0.retain(|&entity, link| {
        let is_kept = query.get(entity).is_ok_and(|body| {
            let fits = |link: Link| {
                level
                    .get(link.id)
                    .is_some_and(|one| one.kind == body.kind())
            };
            !body.collider.is_changed() && link.is_none_or(fits)
        });
        if let Some(link) = link.filter(|_| !is_kept) {
            level.remove(link.id);
            entities.0.remove(&link.id);
        }
        is_kept
    });
    for body in &query {
        let link = bodies.0.entry(body.entity);
        if let Some(link) = link.or_insert_with(|| body.add_to(&mut level)) {
            entities.0.insert(link.id, body.entity);
            body.copy_to(&mut level, link);
        }
    }
}

/// Gives the entities of props their new motion.
pub(super) fn write(
    mut query: Query<(&mut Transform, Option<&mut Velocity>)>,
    mut bodies: ResMut<Bodies>,
    level: Res<Level>,
) {
    for (&entity, link) in &mut bodies.0 {
        let prop = link
            .as_mut()
            .filter(|link| level.thing(link.id).kind == Kind::Prop);
        let (Some(link), Ok((mut transform, velocity))) = (prop, query.get_mut(entity)) else {
            continue;
        };
        let pose = level.pose_at(link.id, 1.0);
        link.transform.translation = pose.position.as_vec3();
        link.transform.rotation = pose.rotation.as_quat();
        transform.set_if_neq(link.transform);
        let motion = level.thing(link.id).motion;
        link.velocity.linear = motion.velocity;
        link.velocity.angular = motion.spin;
        if let Some(mut velocity) = velocity {
            velocity.set_if_neq(link.velocity);
        }
    }
}
