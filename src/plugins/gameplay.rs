//! The plugin for a game that builds its world as a level.

use bevy::prelude::*;

use super::entities::LevelEntities;
use super::player::Player;
use super::tick::{self, Tick, TickSet};
use super::walkers::{Walkers, give_colliders};
use teacup_world::camera::OrbitCamera;
use teacup_world::level::Level;
use teacup_world::level::physics::{CharacterCollider, Physics};
use teacup_world::tick::DT;

/// The level, the player, any other [`Character`](crate::Character)s and the camera, with Rapier,
/// ticking in `FixedUpdate` at 60 Hz. A game with its own Rapier plugin adds
/// [`CharacterPlugin`](crate::CharacterPlugin) instead.
pub struct GameplayPlugin;

impl Plugin for GameplayPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(tick::plugin)
            .init_resource::<Level>()
            .init_resource::<Props>()
            .init_resource::<Player>()
            .init_resource::<OrbitCamera>()
            .init_resource::<LevelEntities>()
            .add_systems(Tick, begin_tick.in_set(TickSet::Clock))
            .add_systems(Tick, move_props.in_set(TickSet::Physics))
            .add_systems(
                Tick,
                (advance, give_colliders).chain().in_set(TickSet::Character),
            )
            .add_systems(Tick, follow.in_set(TickSet::Camera));
    }
}

#[derive(Resource, Default)]
struct Props {
    physics: Physics,
    player: CharacterCollider,
}

fn begin_tick(mut player: ResMut<Player>, mut props: ResMut<Props>, mut level: ResMut<Level>) {
    props.player = player.edit(|character| character.begin_tick(&level));
    level.tick += 1;
}

fn move_props(props: ResMut<Props>, mut level: ResMut<Level>) {
    let props = props.into_inner();
    props.physics.step(&mut level, &[props.player]);
}

fn advance(mut player: ResMut<Player>, mut walkers: Walkers, mut level: ResMut<Level>) {
    player.edit(|character| walkers.advance(Some(character), &mut level, DT));
}

fn follow(mut camera: ResMut<OrbitCamera>, player: Res<Player>, mut level: ResMut<Level>) {
    level.refresh_index();
    camera.follow(&player, &level);
}
