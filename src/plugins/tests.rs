//! Characters in a Bevy game that has its own Rapier plugin, clock and gravity.

mod gameplay;

use std::time::Duration;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;

use crate::{
    CameraTarget, Character, CharacterEvent, CharacterPlugin, Level, LevelEntities, OrbitCamera,
    OrbitCameraPlugin, SensorEvent,
};

struct Host {
    app: App,
    rate: f64,
}

impl Host {
    /// A game whose Rapier takes `rate` fixed steps a second.
    fn new(rate: f64) -> Self {
        let mut app = App::new();
        let dt = rate.recip() as f32;
        app.insert_resource(Time::<Fixed>::from_hz(rate))
            .insert_resource(TimestepMode::Fixed { dt, substeps: 1 })
            .add_plugins((MinimalPlugins, TransformPlugin))
            .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule())
            .add_plugins((CharacterPlugin::in_schedule(FixedUpdate), OrbitCameraPlugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.update();
        Self { app, rate }
    }

    fn spawn(&mut self, at: [f32; 3], bundle: impl Bundle) -> Entity {
        let transform = Transform::from_translation(at.into());
        self.app.world_mut().spawn((transform, bundle)).id()
    }

    fn floor(&mut self) -> Entity {
        self.spawn([0.0, -0.5, 0.0], Collider::cuboid(50.0, 0.5, 50.0))
    }

    fn walker(&mut self, at: [f32; 3], movement: DVec3) -> Entity {
        let mut character = Character::default();
        character.intent.movement = movement;
        self.spawn(at, character)
    }

    fn each(&mut self, seconds: f64, mut look: impl FnMut(&Self)) -> &mut Self {
        for _ in 0..(seconds * self.rate).round() as usize {
            self.app.update();
            look(self);
        }
        self
    }

    fn run(&mut self, seconds: f64) -> &mut Self {
        self.each(seconds, |_| {})
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    fn at(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    fn entity(&self, id: crate::Id) -> Option<Entity> {
        self.app.world().resource::<LevelEntities>().get(id)
    }

    fn ground(&self, walker: Entity) -> Option<Entity> {
        self.entity(self.get::<Character>(walker).ground()?)
    }
}

#[test]
fn two_characters_ride_the_games_own_body_without_drift() {
    let mut host = Host::new(50.0);
    let body = (
        RigidBody::KinematicVelocityBased,
        Collider::cylinder(0.25, 5.0),
        Velocity::zero(),
    );
    let deck = host.spawn([0.0, -0.25, 0.0], body);
    let riders = [[3.0, 0.1, 0.0], [-1.0, 0.1, 2.0]].map(|at| host.walker(at, DVec3::ZERO));
    host.run(0.5)
        .app
        .world_mut()
        .entity_mut(deck)
        .insert(Velocity {
            linear: Vec3::new(2.0, 1.0, 0.0),
            angular: Vec3::Y * 2.0,
        });
    let spot = |host: &Host, rider: Entity| {
        let deck = host.get::<Transform>(deck);
        deck.rotation.inverse() * (host.at(rider) - deck.translation)
    };
    let spots = riders.map(|rider| spot(&host, rider));
    host.each(10.0, |host| {
        for (rider, first_spot) in std::iter::zip(riders, spots) {
            assert_eq!(host.ground(rider), Some(deck));
            assert!(spot(host, rider).distance(first_spot) < 1e-3);
        }
    });
    assert!(host.at(deck).distance(Vec3::new(20.0, 9.75, 0.0)) < 0.1);
}

#[test]
fn the_games_clock_and_gravity_are_kept_and_used() {
    for rate in [30.0, 64.0, 144.0] {
        let mut host = Host::new(rate);
        let world = host.app.world_mut();
        let mut configurations = world.query::<&mut RapierConfiguration>();
        configurations.single_mut(world).unwrap().gravity = Vec3::NEG_Y * 4.0;
        host.floor();
        let walker = host.walker([0.0; 3], DVec3::X);
        let start = host.run(1.0).at(walker);
        assert!(
            (host.run(1.0).at(walker).x - start.x - 6.0).abs() < 1e-3,
            "at {rate} Hz"
        );

        host.app
            .world_mut()
            .get_mut::<Character>(walker)
            .unwrap()
            .jump();
        let mut apex = 0.0f32;
        let mut events = Vec::<CharacterEvent>::new();
        host.each(3.0, |host| {
            apex = apex.max(host.at(walker).y);
            events.extend(host.get::<Character>(walker).events());
        });
        assert!(
            (apex - 5.0 * 5.0 / (2.0 * 4.0)).abs() < 0.01,
            "{apex} at {rate} Hz"
        );
        assert_eq!(events, [CharacterEvent::Jump, CharacterEvent::Land]);
        let step = host.app.world().resource::<Time<Fixed>>().timestep();
        assert!((step.as_secs_f64() * rate - 1.0).abs() < 1e-6);
    }
}

#[test]
fn rapiers_default_schedule_and_a_varying_frame_time_work() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins((
            RapierPhysicsPlugin::<NoUserData>::default(),
            CharacterPlugin::default(),
        ));
    let mut host = Host { app, rate: 60.0 };
    let floor = host.floor();
    let walker = host.walker([0.0, 1.0, 0.0], DVec3::ZERO);
    for milliseconds in [4, 30, 0, 16].repeat(20) {
        let frame = Duration::from_millis(milliseconds);
        host.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
            .update();
    }
    assert_eq!(host.ground(walker), Some(floor));
}

#[test]
fn every_solid_shape_of_rapiers_is_stood_on_at_its_top() {
    let corners = vec![
        vec3(-2.0, 1.0, -2.0),
        vec3(0.0, 1.0, 2.0),
        vec3(2.0, 1.0, -2.0),
    ];
    let pyramid = [corners.clone(), vec![Vec3::ZERO]].concat();
    let raised_box = (
        Vec3::Y * 0.5,
        Quat::from_rotation_y(1.0),
        Collider::cuboid(1.0, 0.5, 1.0),
    );
    let shapes = [
        (Collider::ball(1.0), 1.0),
        (Collider::round_cuboid(1.0, 0.75, 1.0, 0.25), 1.0),
        (Collider::capsule_x(2.0, 1.0), 1.0),
        (Collider::cone(1.0, 9.0), 1.0),
        (Collider::halfspace(Vec3::Y).unwrap(), 0.0),
        (Collider::convex_hull(&pyramid).unwrap(), 1.0),
        (Collider::trimesh(corners, vec![[0, 1, 2]]).unwrap(), 1.0),
        (
            Collider::heightfield(vec![1.0; 9], 3, 3, vec3(8.0, 1.0, 8.0)),
            1.0,
        ),
        (Collider::compound(vec![raised_box]), 1.0),
    ];
    for (index, (shape, top)) in shapes.into_iter().enumerate() {
        let mut host = Host::new(60.0);
        let ground = host.spawn([0.0; 3], shape);
        host.app
            .world_mut()
            .get_mut::<Transform>(ground)
            .unwrap()
            .scale = Vec3::splat(2.0);
        let walker = host.walker([0.0, 3.0, 0.0], DVec3::ZERO);
        assert_eq!(host.run(1.0).ground(walker), Some(ground), "shape {index}");
        assert!(
            (host.at(walker).y - top * 2.0).abs() < 0.01,
            "shape {index}"
        );

        host.app.world_mut().despawn(ground);
        assert_eq!(host.run(0.1).get::<Character>(walker).ground(), None);
    }
}

#[test]
fn a_wall_blocks_a_sensor_is_sensed_and_a_crate_is_pushed() {
    let mut host = Host::new(60.0);
    let floor = host.floor();
    let gate = host.spawn([3.0, 1.0, 0.0], (Collider::cuboid(0.1, 1.0, 1.0), Sensor));
    let wall = host.spawn([6.5, 2.0, 0.0], Collider::cuboid(0.5, 2.0, 2.0));
    let walker = host.walker([0.0; 3], DVec3::X);
    let body = (
        RigidBody::Dynamic,
        Collider::cuboid(0.5, 0.5, 0.5),
        ColliderMassProperties::Mass(10.0),
    );
    let boxes = [
        host.spawn([2.0, 0.5, 9.0], body.clone()),
        host.spawn([2.0, 0.5, -9.0], (body, Velocity::zero())),
    ];
    host.walker([0.0, 0.0, 9.0], DVec3::X);
    host.walker([0.0, 0.0, -9.0], DVec3::X);
    let mut met = Vec::new();
    host.each(2.0, |host| {
        for event in host.get::<Character>(walker).sensor_events() {
            met.push(match *event {
                SensorEvent::Enter(id) => ("enter", host.entity(id)),
                SensorEvent::Leave(id) => ("leave", host.entity(id)),
                SensorEvent::Touch(id, _) => ("touch", host.entity(id)),
            });
        }
    });
    let wanted = [
        ("enter", floor),
        ("touch", floor),
        ("enter", gate),
        ("leave", gate),
        ("touch", wall),
    ];
    assert_eq!(met, wanted.map(|(what, entity)| (what, Some(entity))));
    assert!((host.at(walker).x - 5.6).abs() < 0.01);
    assert_eq!(host.get::<Character>(walker).wall(), Some(DVec3::NEG_X));
    assert!(boxes.iter().all(|&pushed| host.at(pushed).x > 5.0));

    let level = host.app.world().resource::<Level>();
    let hit = level.cast_ray(DVec3::Y, DVec3::new(9.0, 1.0, 0.0)).unwrap();
    assert_eq!(host.entity(hit.thing), Some(wall));
    assert!((hit.distance - 6.0).abs() < 1e-3);
}

#[test]
fn the_camera_follows_its_target_and_stays_before_the_games_wall() {
    let mut host = Host::new(64.0);
    host.floor();
    host.spawn([0.0, 10.0, 3.5], Collider::cuboid(20.0, 10.0, 0.5));
    host.spawn([-5.0, 0.0, 0.0], Character::default());
    host.spawn([5.0, 0.0, 0.0], (Character::default(), CameraTarget));
    let camera = host.run(1.0).app.world().resource::<OrbitCamera>();
    let eye = camera.transform().translation;
    assert!(
        (eye.x - 5.0).abs() < 1e-3 && (2.85..2.9).contains(&eye.z),
        "{eye}"
    );
}
