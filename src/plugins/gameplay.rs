//! The plugin for a game that builds its world as a level.

use bevy::prelude::*;

use super::entities::LevelEntities;
use super::walkers::{Walkers, give_colliders};
use crate::camera::OrbitCamera;
use crate::character::Player;
use crate::level::physics::CharacterCollider;
use crate::level::{self, Level};
use crate::tick::{self, DT, Tick, TickSet};

/// The level, the player, any other [`Character`](crate::Character)s and the camera, with Rapier,
/// ticking in `FixedUpdate` at 60 Hz. A game with its own Rapier plugin adds
/// [`CharacterPlugin`](crate::CharacterPlugin) instead.
pub struct GameplayPlugin;

impl Plugin for GameplayPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((tick::plugin, level::plugin))
            .init_resource::<Player>()
            .init_resource::<OrbitCamera>()
            .init_resource::<LevelEntities>()
            .add_systems(Tick, begin_tick.before(TickSet::Clock))
            .add_systems(
                Tick,
                (advance, give_colliders).chain().in_set(TickSet::Character),
            )
            .add_systems(Tick, follow.in_set(TickSet::Camera));
    }
}

fn begin_tick(
    mut player: ResMut<Player>,
    mut collider: ResMut<CharacterCollider>,
    level: Res<Level>,
) {
    *collider = player.edit(|character| character.begin_tick(&level));
}

fn advance(mut player: ResMut<Player>, mut walkers: Walkers, mut level: ResMut<Level>) {
    player.edit(|character| walkers.advance(Some(character), &mut level, DT));
}

fn follow(mut camera: ResMut<OrbitCamera>, player: Res<Player>, mut level: ResMut<Level>) {
    level.refresh_index();
    camera.follow(&player, &level);
}
