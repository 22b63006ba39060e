//! A program against every public item of release 0.1.0. Only an upgrade step in CHANGELOG.md may change it.

use std::sync::Arc;

use bevy::math::{DQuat, DVec2, DVec3};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use teacup::{
    CameraSettings, DT, GameplayPlugin, Id, Intent, Kind, Level, LocalPose, OrbitCamera, Player,
    PlayerSettings, Pose, Shape, TICK_RATE, Thing, Tick, TickSet, TriangleMesh,
};

const _: fn() -> std::process::ExitCode = teacup::run;

#[derive(Resource)]
struct Deck(Id);

#[derive(Resource, Default)]
struct Order(Vec<TickSet>);

fn build(mut commands: Commands, mut level: ResMut<Level>, mut player: ResMut<Player>) {
    let mut deck = Thing::new(Shape::Cylinder, Vec3::new(20.0, 0.5, 20.0));
    deck.name = Arc::from("deck");
    deck.kind = Kind::Platform;
    deck.solid = true;
    deck.enabled = true;
    deck.walkable = true;
    deck.visible = true;
    deck.blocks_camera = true;
    deck.color = Srgba::WHITE;
    deck.label = None::<Arc<str>>;
    deck.conveyor = Vec3::ZERO;
    deck.mass = 1f32;
    let pose = LocalPose {
        position: Vec3::new(0.0, -0.25, 0.0),
        rotation: Vec3::ZERO,
        scale: Vec3::ONE,
    };
    commands.insert_resource(Deck(level.add(deck, pose, None)));
    level.gravity = DVec3::new(0.0, -9.81, 0.0);
    level.kill_height = Some(-50.0);
    let settings: &mut PlayerSettings = &mut player.settings;
    *settings = default();
    settings.spawn = DVec3::new(3.0, 0.0, 0.0);
    settings.spawn_yaw = 0.0;
    settings.radius = 0.4;
    settings.height = 1.8;
    settings.speed = 4.0;
    settings.acceleration = 40.0;
    settings.air_control = 0.4;
    settings.jump_speed = 5.0;
    settings.coyote_time = 0.1;
    settings.jump_buffer = 0.1;
    settings.turn_time = 0.2;
    settings.max_slope = 45.0;
    settings.step_height = 0.35;
    settings.ground_distance = 0.3;
    settings.ground_distance_falling = 0.05;
    settings.ground_distance_rising = 0.0;
    settings.gravity_free = false;
    settings.align_speed = 540.0;
    settings.attach_distance = 5.0;
}

fn start() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GameplayPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, build);
    run(&mut app, 10);
    app
}

fn run(app: &mut App, ticks: usize) {
    (0..ticks).for_each(|_| app.update());
}

fn player(app: &mut App) -> Mut<'_, Player> {
    app.world_mut().resource_mut()
}

#[test]
fn the_player_rides_a_deck_that_the_game_turns() {
    let mut app = start();
    let turn = |deck: Res<Deck>, mut level: ResMut<Level>| {
        level.pose_mut(deck.0).unwrap().rotation.y += 90.0 * DT as f32;
    };
    app.add_systems(Tick, turn.in_set(TickSet::Motion));
    run(&mut app, TICK_RATE as usize);

    let deck = app.world().resource::<Deck>().0;
    let feet: DVec3 = player(&mut app).position();
    assert_eq!(player(&mut app).ground(), Some(deck));
    assert!(feet.distance(DVec3::new(0.0, 0.0, -3.0)) < 0.03, "{feet}");
    assert!(player(&mut app).forward().distance(DVec3::NEG_X) < 0.01);
    assert_eq!(player(&mut app).up(), DVec3::Y);
    let pose: Pose = app.world().resource::<Level>().pose(deck).unwrap();
    let Pose {
        position,
        rotation,
        scale,
    } = pose;
    assert_eq!((position.y, scale), (-0.25, DVec3::ONE));
    assert!(rotation.angle_between(DQuat::from_rotation_y(90f64.to_radians())) < 1e-3);
    assert!(pose.to_world(pose.to_local(feet)).distance(feet) < 1e-9);
}

#[test]
fn the_player_obeys_intents_and_commands() {
    let mut app = start();
    let walk = |mut player: ResMut<Player>| {
        let intent: &mut Intent = &mut player.intent;
        *intent = default();
        intent.movement = DVec3::NEG_Z;
        intent.face = None;
        intent.jump = false;
    };
    app.add_systems(Tick, walk.in_set(TickSet::Control));
    run(&mut app, 30);
    assert!((player(&mut app).velocity().z + 4.0).abs() < 0.01);
    assert!(player(&mut app).can_jump());

    player(&mut app).launch(DVec3::Y * 5.0);
    run(&mut app, 5);
    assert_eq!(player(&mut app).ground(), None);
    player(&mut app).teleport(DVec3::new(0.0, 9.0, 0.0));
    run(&mut app, 1);
    assert!(player(&mut app).position().y > 8.5);
    let level = app.world().resource::<Level>().clone();
    player(&mut app).respawn(&level);
    assert!(player(&mut app).position().distance(DVec3::X * 3.0) < 0.05);
}

#[test]
fn the_players_fields_can_be_matched_and_borrowed_together() {
    let mut app = start();
    let walk = |player: ResMut<Player>| {
        let Player {
            settings, intent, ..
        } = player.into_inner();
        settings.speed = 2.0;
        intent.movement = DVec3::NEG_Z;
    };
    app.add_systems(Tick, walk.in_set(TickSet::Control));
    run(&mut app, 30);
    assert!((player(&mut app).velocity().z + 2.0).abs() < 0.01);
}

#[test]
fn the_level_holds_meshes_children_and_props() {
    let mut app = start();
    let mut level = app.world_mut().resource_mut::<Level>();
    let mesh: Result<_, teacup::MeshError> =
        TriangleMesh::new(vec![Vec3::X, Vec3::Y, Vec3::Z], vec![[0, 1, 2]]);
    let above = LocalPose {
        position: Vec3::new(-5.0, 4.0, 0.0),
        ..default()
    };
    let pivot = level.add(Thing::new(Shape::None, Vec3::ONE), above, None);
    let shapes = [Shape::Wedge, Shape::Mesh(Arc::new(mesh.unwrap()))];
    let children = shapes.map(|shape| level.add(Thing::new(shape, Vec3::ONE), above, Some(pivot)));
    level.get_mut(children[0]).unwrap().kind = Kind::Option;
    level.teleport(pivot);
    let mut ball = Thing::new(Shape::Sphere, Vec3::ONE);
    ball.kind = Kind::Prop;
    let ball = level.add(ball, above, None);
    run(&mut app, 120);

    let mut level = app.world_mut().resource_mut::<Level>();
    assert!(level.time() >= 2.0);
    assert!((level.pose(ball).unwrap().position.y - 0.5).abs() < 0.05);
    assert_eq!(level.pose(children[1]).unwrap().position.y, 8.0);
    level.remove(pivot);
    assert!(level.get(children[1]).is_none());
    assert_eq!(Shape::default(), Shape::Box);
}

#[test]
fn the_camera_takes_its_settings_and_its_input() {
    let mut app = start();
    let mut camera = app.world_mut().resource_mut::<OrbitCamera>();
    let settings: &mut CameraSettings = &mut camera.settings;
    *settings = default();
    settings.distance = 5.0;
    settings.min_distance = 0.1;
    settings.max_distance = 15.0;
    settings.pitch = 0.0;
    settings.yaw = 0.0;
    settings.height = 2.0;
    settings.focus = None::<DVec3>;
    settings.fov = 60.0;
    settings.sensitivity = DVec2::ONE;
    settings.pan_speed = 1.8;
    settings.pan_limit = 2.0;
    settings.return_speed = 10.0;
    settings.follow_spin = false;
    camera.look = DVec2::new(90.0, 0.0);
    camera.zoom = 0.0;
    camera.pan = DVec2::ZERO;
    run(&mut app, 60);
    let camera = app.world().resource::<OrbitCamera>();
    assert!(camera.heading().distance(DVec3::X) < 1e-6);
    assert!(camera.right().distance(DVec3::Z) < 1e-6);
    let eye = camera.transform().translation;
    assert!(eye.distance(Vec3::new(-2.0, 2.0, 0.0)) < 0.05, "{eye}");
}

#[test]
fn the_sets_of_a_tick_run_in_their_order() {
    use TickSet::*;
    let sets = [Clock, Motion, Physics, Control, Character, Events, Camera];
    let mut app = start();
    app.init_resource::<Order>();
    for set in sets.into_iter().rev() {
        let note = move |mut order: ResMut<Order>| order.0.push(set);
        app.add_systems(Tick, note.in_set(set));
    }
    run(&mut app, 1);
    assert_eq!(app.world().resource::<Order>().0, sets);
}
