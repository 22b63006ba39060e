//! Ticking the entities that are characters.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, Friction};

use super::entities::LevelEntities;
use teacup_world::character::{Character, GroupMember, PLAYER, advance_together, body_id};
use teacup_world::level::physics::CharacterCollider;
use teacup_world::level::{Id, Level};
use teacup_world::tick::{DT, Others};

/// The collider is this share of the capsule's radius, so that it never presses on a body underfoot.
const COLLIDER_SHARE: f32 = 0.9;

const CUT_SHORT: &str = "a character has too many solids or triangles around it to feel them all, and may \
    pass through some; give that place fewer or simpler shapes";

/// The size of the collider that a character was given, so that dynamic bodies bounce off it.
#[derive(Component, PartialEq)]
pub(super) struct GivenCollider {
    radius: f32,
    height: f32,
}

#[derive(SystemParam)]
pub(super) struct Walkers<'w, 's> {
    characters: Query<'w, 's, (Entity, &'static mut Character, &'static mut Transform)>,
    entities: ResMut<'w, LevelEntities>,
    known: Local<'s, Vec<Id>>,
    has_warned: Local<'s, bool>,
}

impl Others for Walkers<'_, '_> {
    fn begin(&mut self, level: &Level) -> Vec<CharacterCollider> {
        let mut colliders = Vec::new();
        for (entity, mut character, transform) in &mut self.characters {
            colliders.push((entity, begin_tick(&mut character, &transform, level)));
        }
        colliders.sort_by_key(|(entity, _)| entity.index_u32());
        colliders.into_iter().map(|(_, one)| one).collect()
    }

    fn advance(&mut self, player: &mut Character, level: &mut Level) -> Option<&'static str> {
        self.advance_by(Some(player), level, DT)
    }
}

impl Walkers<'_, '_> {
    /// Advances every character, and the player if there is one, by `dt` seconds.
    pub fn advance_by(
        &mut self,
        player: Option<&mut Character>,
        level: &mut Level,
        dt: f64,
    ) -> Option<&'static str> {
        for id in self.known.drain(..) {
            self.entities.0.remove(&id);
        }
        let mut members = Vec::new();
        for (entity, character, transform) in &mut self.characters {
            let character = character.into_inner();
            // The game may have spawned it since the tick began.
            if !character.is_placed() {
                begin_tick(character, &transform, level);
            }
            let id = body_id(entity.index_u32());
            self.entities.0.insert(id, entity);
            self.known.push(id);
            members.push(GroupMember { id, character });
        }
        members.extend(player.map(|character| GroupMember {
            id: PLAYER,
            character,
        }));
        // A query's order changes as components come and go, and the order of strides must not.
        members.sort_by_key(|member| member.id);
        let is_cut_short = advance_together(&mut members, level, dt);
        for (_, character, mut transform) in &mut self.characters {
            transform.translation = character.position().as_vec3();
            transform.rotation = character.rotation().as_quat();
        }
        let is_news = is_cut_short && !std::mem::replace(&mut *self.has_warned, true);
        is_news.then_some(CUT_SHORT)
    }

    /// While the clock is stopped nothing happens, so the last tick's events must not be read again.
    pub fn forget_events(&mut self) {
        for (_, mut character, _) in &mut self.characters {
            character.events.clear();
            character.sensor_events.clear();
        }
    }
}

fn begin_tick(
    character: &mut Character,
    transform: &Transform,
    level: &Level,
) -> CharacterCollider {
    if !character.is_placed() && character.settings.spawn == DVec3::ZERO {
        character.settings.spawn = transform.translation.as_dvec3();
    }
    character.begin_tick(level)
}

/// Keeps a Rapier collider of the right size on each character that has none of the game's own.
pub(super) fn give_colliders(
    mut commands: Commands,
    characters: Query<(Entity, &Character, Option<&GivenCollider>, Has<Collider>)>,
) {
    for (entity, character, given, has_collider) in &characters {
        let size = GivenCollider {
            radius: character.radius() as f32,
            height: character.height() as f32,
        };
        if given.map_or(has_collider, |given| *given == size) {
            continue;
        }
        let low = Vec3::Y * size.radius;
        let high = Vec3::Y * (size.height - size.radius).max(size.radius);
        let capsule = Collider::capsule(low, high, size.radius * COLLIDER_SHARE);
        commands
            .entity(entity)
            .insert((capsule, Friction::coefficient(0.0), size));
    }
}
