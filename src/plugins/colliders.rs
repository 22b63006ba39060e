//! Keeping a copy of a game's own colliders in the level.
//!
//! Each collider is a bare pivot at the pose that Rapier has just given it, with its shapes as children.
//! So characters meet them by the same code, and ride them by the same anchor, as any platform.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::parry::shape::SharedShape;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{RigidBody as Body, RigidBodyHandle};
use bevy_rapier3d::rapier::geometry::Collider as Stepped;

use super::entities::LevelEntities;
use super::shapes::parts;
use teacup_world::character::Character;
use teacup_world::level::{Id, Kind, Level, LocalPose, Shape, Thing, to_degrees};

#[derive(Resource, Default)]
pub(super) struct Mirrors(BTreeMap<Entity, ColliderThings>);

/// The things that stand for one collider.
struct ColliderThings {
    pivot: Id,
    parts: Vec<Id>,
    shape: SharedShape,
    scale: Vec3,
    /// Its body, if that is dynamic.
    body: Option<RigidBodyHandle>,
    /// That body's velocity before any character pushed it.
    velocity: Vec3,
}

impl ColliderThings {
    fn new(level: &mut Level, collider: &Collider, stepped: &Stepped, body: Option<&Body>) -> Self {
        let pivot = level.add(
            Thing::new(Shape::None, Vec3::ONE),
            pose(collider, stepped),
            None,
        );
        let mut ids = Vec::new();
        for part in parts(collider.as_unscaled_typed_shape().into()) {
            let mut thing = Thing::new(part.shape, part.size);
            thing.solid = !stepped.is_sensor();
            if body.is_some() {
                thing.kind = Kind::Prop;
                thing.blocks_camera = false;
            }
            let place = LocalPose {
                position: part.place.translation.into(),
                rotation: to_degrees(part.place.rotation.as_dquat()),
                scale: Vec3::ONE,
            };
            ids.push(level.add(thing, place, Some(pivot)));
        }
        Self {
            pivot,
            parts: ids,
            shape: collider.raw.clone(),
            scale: collider.scale(),
            body: body.and(stepped.parent()),
            velocity: Vec3::ZERO,
        }
    }

    /// Whether the collider is still what this was made from, apart from its pose and scale.
    fn fits(
        &self,
        level: &Level,
        collider: &Collider,
        stepped: &Stepped,
        body: Option<&Body>,
    ) -> bool {
        // Rapier makes a new shape for each new scale, which a rider must not notice.
        let is_same_shape =
            Arc::ptr_eq(&self.shape.0, &collider.raw.0) || self.scale != collider.scale();
        let is_same_part = |&part: &Id| {
            level
                .get(part)
                .is_some_and(|thing| thing.solid != stepped.is_sensor())
        };
        is_same_shape
            && self.body == body.and(stepped.parent())
            && self.parts.first().is_none_or(is_same_part)
    }

    fn follow(
        &mut self,
        level: &mut Level,
        collider: &Collider,
        stepped: &Stepped,
        body: Option<&Body>,
    ) {
        self.shape.clone_from(&collider.raw);
        self.scale = collider.scale();
        let pose = pose(collider, stepped);
        if *level.local(self.pivot) != pose {
            *level.place(self.pivot) = pose;
        }
        let Some(body) = body else {
            return;
        };
        self.velocity = body.linvel();
        for &part in &self.parts {
            level.motion_mut(part).velocity = self.velocity;
            if level.thing(part).mass != body.mass() {
                level.edit(part).mass = body.mass();
            }
        }
    }

    fn remove(&self, level: &mut Level, entities: &mut LevelEntities) {
        level.remove(self.pivot);
        for part in &self.parts {
            entities.0.remove(part);
        }
    }
}

fn pose(collider: &Collider, stepped: &Stepped) -> LocalPose {
    LocalPose {
        position: stepped.position().translation,
        rotation: to_degrees(stepped.position().rotation.as_dquat()),
        scale: collider.scale().abs(),
    }
}

fn entity_of(body: &Body) -> Entity {
    Entity::from_bits(body.user_data as u64)
}

type RapierParts<'a> = (
    &'a RapierContextColliders,
    &'a RapierRigidBodySet,
    &'a RapierConfiguration,
);

pub(super) fn mirror_colliders(
    context: Single<RapierParts, With<DefaultRapierContext>>,
    colliders: Query<&Collider, Without<Character>>,
    characters: Query<(), With<Character>>,
    mut mirrors: ResMut<Mirrors>,
    mut entities: ResMut<LevelEntities>,
    mut level: ResMut<Level>,
) {
    let (stepped_colliders, bodies, configuration) = *context;
    level.gravity = configuration.gravity.as_dvec3();
    let mut former = std::mem::take(&mut mirrors.0);
    for (_, stepped) in stepped_colliders.colliders.iter_enabled() {
        let entity = Entity::from_bits(stepped.user_data as u64);
        let parent = stepped
            .parent()
            .and_then(|handle| bodies.bodies.get(handle));
        let is_a_characters_own = parent.is_some_and(|body| characters.contains(entity_of(body)));
        let Some(collider) = colliders.get(entity).ok().filter(|_| !is_a_characters_own) else {
            continue;
        };
        let body = parent.filter(|body| body.is_dynamic());
        let fits = |mirror: &ColliderThings| mirror.fits(&level, collider, stepped, body);
        let kept = former
            .get(&entity)
            .is_some_and(fits)
            .then(|| former.remove(&entity));
        let mut mirror = kept.flatten().unwrap_or_else(|| {
            let mirror = ColliderThings::new(&mut level, collider, stepped, body);
            entities
                .0
                .extend(mirror.parts.iter().map(|&part| (part, entity)));
            mirror
        });
        mirror.follow(&mut level, collider, stepped, body);
        mirrors.0.insert(entity, mirror);
    }
    for gone in former.values() {
        gone.remove(&mut level, &mut entities);
    }
    level.settle();
}

/// Gives Rapier's dynamic bodies the velocity that characters have pushed into their copies.
pub(super) fn pass_on_shoves(
    mut bodies: Single<&mut RapierRigidBodySet, With<DefaultRapierContext>>,
    mut velocities: Query<&mut Velocity>,
    mirrors: Res<Mirrors>,
    mut level: ResMut<Level>,
) {
    for mirror in mirrors.0.values() {
        let Some(handle) = mirror.body else {
            continue;
        };
        let take_shove = |&part: &Id| {
            std::mem::replace(&mut level.motion_mut(part).velocity, mirror.velocity)
                - mirror.velocity
        };
        let shove: Vec3 = mirror.parts.iter().map(take_shove).sum();
        if shove == Vec3::ZERO {
            continue;
        }
        let Some(body) = bodies.bodies.get_mut(handle) else {
            continue;
        };
        // Where there is a component, Rapier writes it over the body's own velocity.
        match velocities.get_mut(entity_of(body)) {
            Ok(mut velocity) => velocity.linear += shove,
            Err(_) => body.set_linvel(body.linvel() + shove, true),
        }
    }
}
