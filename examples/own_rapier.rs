//! Two characters ride a deck that the game spawned itself, under its own Rapier plugin, clock and gravity.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use teacup::{Character, CharacterPlugin, CharacterSet, LevelEntities};

const STEPS_A_SECOND: u8 = 50;

fn build(mut commands: Commands, mut rapier: Single<&mut RapierConfiguration>) {
    rapier.gravity = Vec3::NEG_Y * 20.0;
    commands.spawn((
        Transform::from_xyz(0.0, -0.25, 0.0),
        RigidBody::KinematicVelocityBased,
        Collider::cylinder(0.25, 5.0),
        Velocity {
            linear: Vec3::X,
            angular: Vec3::Y * 1.5,
        },
    ));
    for (name, x) in [("Left", -3.0), ("Right", 2.0)] {
        commands.spawn((
            Name::new(name),
            Character::default(),
            Transform::from_xyz(x, 0.0, 0.0),
        ));
    }
}

fn report(
    riders: Query<(&Name, &Character, &Transform)>,
    transforms: Query<&Transform>,
    entities: Res<LevelEntities>,
    time: Res<Time>,
) {
    if time.elapsed().subsec_millis() != 0 {
        return;
    }
    for (name, character, transform) in &riders {
        let ground = character.ground().and_then(|id| entities.get(id));
        if let Some(deck) = ground.and_then(|entity| transforms.get(entity).ok()) {
            let feet = transform.translation;
            let spot = deck.rotation.inverse() * (feet - deck.translation);
            println!(
                "{} s: {name} is at {feet:.2} in the world, and {spot:.4} on the deck",
                time.elapsed_secs()
            );
        }
    }
}

fn main() {
    let mut app = App::new();
    app.insert_resource(Time::<Fixed>::from_hz(STEPS_A_SECOND.into()))
        .insert_resource(TimestepMode::Fixed {
            dt: f32::from(STEPS_A_SECOND).recip(),
            substeps: 1,
        })
        .add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule())
        .add_plugins(CharacterPlugin::in_schedule(FixedUpdate))
        // One step for each update, however fast they come.
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, build)
        .add_systems(FixedUpdate, report.in_set(CharacterSet::Events));
    for _ in 0..=5 * STEPS_A_SECOND {
        app.update();
    }
}
