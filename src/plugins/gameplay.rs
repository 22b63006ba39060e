//! The plugin for a game that builds its world as a level.

use bevy::prelude::*;

use super::bodies::{self, Bodies};
use super::entities::LevelEntities;
use super::player::Player;
use super::tick::{Tick, TickSet};
use super::walkers::Walkers;
use teacup_world::camera::OrbitCamera;
use teacup_world::level::Level;
use teacup_world::level::physics::{CharacterCollider, Physics};
use teacup_world::tick;

/// The level with its props, the player, any other [`Character`](crate::Character)s and the camera,
/// ticking in `FixedUpdate` at 60 Hz. A game with its own Rapier plugin adds
/// [`CharacterPlugin`](crate::CharacterPlugin) instead.
pub struct GameplayPlugin;

impl Plugin for GameplayPlugin {
    fn build(&self, app: &mut App) {
        let physics = (bodies::read, move_props, bodies::write).chain();
        app.add_plugins(super::tick::plugin)
            .init_resource::<Level>()
            .init_resource::<Props>()
            .init_resource::<Bodies>()
            .init_resource::<Player>()
            .init_resource::<OrbitCamera>()
            .init_resource::<LevelEntities>()
            .add_systems(Tick, begin.in_set(TickSet::Clock))
            .add_systems(Tick, physics.in_set(TickSet::Physics))
            .add_systems(Tick, move_characters.in_set(TickSet::Character))
            .add_systems(Tick, move_camera.in_set(TickSet::Camera));
    }
}

#[derive(Resource, Default)]
struct Props {
    physics: Physics,
    /// The characters, as they began this tick.
    colliders: Vec<CharacterCollider>,
}

fn begin(
    mut level: ResMut<Level>,
    mut player: ResMut<Player>,
    mut walkers: Walkers,
    mut props: ResMut<Props>,
) {
    props.colliders = player.edit(|player| tick::begin(&mut level, player, &mut walkers));
}

fn move_props(mut level: ResMut<Level>, props: ResMut<Props>) {
    let props = props.into_inner();
    for warning in tick::move_props(&mut level, &mut props.physics, &props.colliders) {
        warn!("{warning}");
    }
}

fn move_characters(mut level: ResMut<Level>, mut player: ResMut<Player>, mut walkers: Walkers) {
    let warning = player.edit(|player| tick::move_characters(&mut level, player, &mut walkers));
    if let Some(warning) = warning {
        warn!("{warning}");
    }
}

fn move_camera(mut level: ResMut<Level>, player: Res<Player>, mut camera: ResMut<OrbitCamera>) {
    tick::move_camera(&mut level, &player, &mut camera);
}
