//! The props' physics as one plain value.
#![allow(dead_code)]

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use bevy_rapier3d::rapier::math::Pose;
use bevy_rapier3d::rapier::prelude::{
    ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};

use super::engine::Engine;
use super::{CharacterCollider, FRICTION, Form, launch, spread_props};
use crate::level::bounds::Bounds;
use crate::level::pose::to_degrees;
use crate::level::reach::RANGE;
use crate::level::{Id, Level, LocalPose, collider};

/// Rapier's state for one level. A clone goes on exactly as the original does.
#[derive(Clone, Default)]
pub(crate) struct Physics {
    engine: Engine,
    things: BTreeMap<Id, ThingBody>,
    /// The order in which changes are handed to Rapier.
    order: Vec<Id>,
    characters: Vec<(Body, Vec2)>,
    gravity: Vec3,
}

#[derive(Clone)]
struct ThingBody {
    body: Body,
    form: Form,
    form_changed: bool,
    /// Where a prop was last read from Rapier. A pose that differs was put there by the game.
    read: Option<LocalPose>,
}

#[derive(Clone)]
struct Body {
    handle: RigidBodyHandle,
    collider: ColliderHandle,
    transform: Transform,
    velocity: Velocity,
    moved: bool,
    velocity_changed: bool,
}

fn to_pose(transform: Transform) -> Pose {
    let transform = GlobalTransform::from(transform).compute_transform();
    Pose::from_parts(transform.translation, transform.rotation)
}

fn to_transform(pose: &Pose) -> Transform {
    Transform::from_translation(pose.translation).with_rotation(pose.rotation)
}

impl Body {
    fn new(
        engine: &mut Engine,
        builder: RigidBodyBuilder,
        collider: ColliderBuilder,
        transform: Transform,
        velocity: Velocity,
    ) -> Self {
        let builder = builder
            .pose(to_pose(transform))
            .linvel(velocity.linear)
            .angvel(velocity.angular);
        let handle = engine.bodies.insert(builder);
        let collider = engine
            .colliders
            .insert_with_parent(collider, handle, &mut engine.bodies);
        Self {
            handle,
            collider,
            transform,
            velocity,
            moved: false,
            velocity_changed: false,
        }
    }

    fn write_pose(&self, engine: &mut Engine) {
        if self.moved {
            let body = engine.bodies.get_mut(self.handle).unwrap();
            let current = GlobalTransform::from(to_transform(body.position()));
            if current != GlobalTransform::from(self.transform) {
                body.set_position(to_pose(self.transform), true);
            }
        }
    }

    fn write_velocity(&self, engine: &mut Engine) {
        if self.velocity_changed {
            let body = engine.bodies.get_mut(self.handle).unwrap();
            body.set_linvel(self.velocity.linear, true);
            body.set_angvel(self.velocity.angular, true);
        }
    }

    fn read(&mut self, engine: &Engine) {
        let body = &engine.bodies[self.handle];
        let transform = to_transform(body.position());
        let velocity = Velocity {
            linear: body.linvel(),
            angular: body.angvel(),
        };
        self.moved = GlobalTransform::from(transform) != GlobalTransform::from(self.transform);
        self.velocity_changed = velocity != self.velocity;
        self.transform = transform;
        self.velocity = velocity;
    }
}

impl Form {
    fn body_type(&self) -> RigidBodyType {
        match self.mass {
            Some(_) => RigidBodyType::Dynamic,
            None => RigidBodyType::KinematicVelocityBased,
        }
    }
}

impl CharacterCollider {
    /// Half the length of the spine, and the radius.
    fn size(&self) -> Vec2 {
        // A little thinner than the character, so that it never presses on a prop underfoot.
        Vec2::new(
            (self.spine[0].distance(self.spine[1]) / 2.0) as f32,
            (self.radius as f32 * 0.9).max(0.01),
        )
    }
}

impl Physics {
    /// How many bodies Rapier holds.
    pub fn body_count(&self) -> usize {
        self.engine.bodies.len()
    }

    /// Makes the level's wanted poses real, and moves the props by one tick. The player comes first
    /// in `characters`.
    pub fn step(&mut self, level: &mut Level, characters: &[CharacterCollider]) {
        level.settle();
        spread_props(level, self.things.iter().map(|(&id, one)| (id, &one.form)));
        let gravity = level.gravity.clamp_length_max(1e4).as_vec3();
        let gravity_changed = std::mem::replace(&mut self.gravity, gravity) != gravity;
        self.feed(level, characters, gravity_changed);
        self.write_changes();
        self.engine.step(gravity);
        self.read_props(level);
    }

    fn feed(&mut self, level: &Level, characters: &[CharacterCollider], gravity_changed: bool) {
        let player = characters.first().copied().unwrap_or_default();
        let wanted = level.within_reach(
            Bounds::between(player.spine[0], player.spine[1]).grown(player.radius + 1.0),
            std::iter::empty(),
        );
        let mut gone = Vec::new();
        self.things.retain(|id, one| {
            let keep = wanted.contains_key(id);
            if !keep {
                gone.push((one.body.handle, one.body.collider));
                if let Some(at) = self.order.iter().position(|other| other == id) {
                    self.order.swap_remove(at);
                }
            }
            keep
        });
        let kept = self
            .characters
            .iter()
            .zip(characters)
            .take_while(|((_, size), character)| size.distance(character.size()) < 1e-3)
            .count();
        let former = self.characters.drain(kept..);
        gone.extend(former.map(|(body, _)| (body.handle, body.collider)));
        self.engine.remove(&gone);

        for (id, solid) in wanted {
            let form = Form::of(&solid);
            let (start, velocity) = launch(level, &solid);
            let Some(one) = self.things.get_mut(&id) else {
                let dynamic = form.mass.is_some();
                let shape = collider::build(&form.shape, form.stretch, dynamic).raw;
                let body = Body::new(
                    &mut self.engine,
                    RigidBodyBuilder::new(form.body_type()).ccd_enabled(dynamic),
                    ColliderBuilder::new(shape)
                        .mass(form.mass.unwrap_or(1.0))
                        .friction(FRICTION),
                    start,
                    velocity,
                );
                let one = ThingBody {
                    body,
                    form,
                    form_changed: false,
                    read: None,
                };
                self.things.insert(id, one);
                self.order.push(id);
                continue;
            };
            one.form_changed = one.form != form;
            one.form = form;
            if one.read != Some(*level.local(id)) && one.body.transform != start {
                one.body.transform = start;
                one.body.moved = true;
            }
            if one.body.velocity != velocity || gravity_changed {
                one.body.velocity = velocity;
                one.body.velocity_changed = true;
            }
        }
        for (index, character) in characters.iter().enumerate() {
            self.feed_character(index, character);
        }
    }

    fn feed_character(&mut self, index: usize, character: &CharacterCollider) {
        let [low, high] = character
            .spine
            .map(|end| end.clamp_length_max(RANGE * 2.0).as_vec3());
        let start = Transform::from_translation(low.midpoint(high)).with_rotation(
            Quat::from_rotation_arc(Vec3::Y, (high - low).normalize_or(Vec3::Y)),
        );
        let velocity = Velocity::linear(character.velocity.clamp_length_max(1e4).as_vec3());
        let Some((body, _)) = self.characters.get_mut(index) else {
            let size = character.size();
            let body = Body::new(
                &mut self.engine,
                RigidBodyBuilder::kinematic_velocity_based(),
                ColliderBuilder::capsule_y(size.x, size.y).friction(0.0),
                start,
                velocity,
            );
            return self.characters.push((body, size));
        };
        if body.transform != start || body.velocity != velocity {
            body.transform = start;
            body.velocity = velocity;
            body.moved = true;
            body.velocity_changed = true;
        }
    }

    fn write_changes(&mut self) {
        let things = self.order.iter().map(|id| &self.things[id]);
        for one in things.clone().filter(|one| one.form_changed) {
            let form = &one.form;
            let dynamic = form.mass.is_some();
            let collider = self.engine.colliders.get_mut(one.body.collider).unwrap();
            collider.set_shape(collider::build(&form.shape, form.stretch, dynamic).raw);
            collider.set_mass(form.mass.unwrap_or(1.0));
            let body = self.engine.bodies.get_mut(one.body.handle).unwrap();
            body.set_body_type(form.body_type(), true);
            body.enable_ccd(dynamic);
        }
        let characters = self.characters.iter().map(|(body, _)| body);
        let bodies = things.map(|one| &one.body).chain(characters);
        for body in bodies.clone() {
            body.write_pose(&mut self.engine);
        }
        for body in bodies {
            body.write_velocity(&mut self.engine);
        }
    }

    fn read_props(&mut self, level: &mut Level) {
        for (body, _) in &mut self.characters {
            body.read(&self.engine);
        }
        for (&id, one) in &mut self.things {
            one.body.read(&self.engine);
            let Body {
                transform,
                velocity,
                ..
            } = one.body;
            let is_finite = transform.is_finite()
                && velocity.linear.is_finite()
                && velocity.angular.is_finite();
            if one.form.mass.is_none() || !is_finite {
                continue;
            }
            let pose = level.place(id);
            pose.position = transform.translation;
            pose.rotation = to_degrees(transform.rotation.as_dquat());
            one.read = Some(*pose);
            let motion = level.motion_mut(id);
            motion.velocity = velocity.linear;
            motion.spin = velocity.angular;
        }
        level.take_wanted_poses();
    }
}
