//! Rides a spinning, bobbing platform with the plugins alone: no Lua, and no window.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use teacup::{GameplayPlugin, Id, Level, LocalPose, Player, Shape, Thing, Tick, TickSet};

#[derive(Resource)]
struct Deck(Id);

fn build(mut commands: Commands, mut level: ResMut<Level>, mut player: ResMut<Player>) {
    let deck = level.add(
        Thing::new(Shape::Cylinder, Vec3::new(10.0, 0.5, 10.0)),
        LocalPose::default(),
        None,
    );
    commands.insert_resource(Deck(deck));
    player.settings.spawn = DVec3::new(3.0, 0.3, 0.0);
}

fn move_deck(deck: Res<Deck>, mut level: ResMut<Level>) {
    let time = level.time() as f32;
    if let Some(pose) = level.pose_mut(deck.0) {
        pose.position.y = time.sin();
        pose.rotation.y = 90.0 * time;
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GameplayPlugin))
        // One tick for each update, however fast they come.
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, build)
        .add_systems(Tick, move_deck.in_set(TickSet::Motion));
    for second in 1..=5 {
        (0..60).for_each(|_| app.update());
        let (level, player) = (
            app.world().resource::<Level>(),
            app.world().resource::<Player>(),
        );
        if let Some(deck) = player.ground().and_then(|ground| level.pose(ground)) {
            println!(
                "{second} s: at {:.2} in the world, and {:.4} on the deck",
                player.position(),
                deck.to_local(player.position())
            );
        }
    }
}
