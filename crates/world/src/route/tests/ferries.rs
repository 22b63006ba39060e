//! Paths over moving ground.

use glam::{Vec3, dvec3, vec3};

use super::world::{AWAY, World, islands, shuttle};
use crate::character::PLAYER;
use crate::level::{LocalPose, Shape, Thing};
use crate::route::Status;

/// Runs a story from several moments of a cycle, since when the walker sets off decides what it meets.
fn from_each_moment(world: &World, cycle: usize, goal: [f64; 3], seconds: usize) {
    for part in 0..4 {
        let delay = part * cycle / 4;
        let mut world = world.clone();
        world.foresees = part % 2 == 1;
        (0..delay).for_each(|_| world.tick());
        eprintln!("setting off at tick {delay}");
        world.arrive(goal, seconds);
    }
}

#[test]
fn it_waits_for_a_ferry() {
    let mut world = islands();
    let ferry = world.block([3.0, 1.0, 3.0], [0.0; 3]);
    world.animate(
        ferry,
        shuttle([0.0, -0.5, -15.45], [0.0, -0.5, -4.55], 4.0, 1.5),
    );
    from_each_moment(&world, 507, AWAY.into(), 22);
    let walk = world.arrive(AWAY.into(), 17);
    assert!(
        walk.statuses.contains(&Status::Waiting),
        "{:?}",
        walk.statuses
    );
    assert!(
        !walk.statuses.contains(&Status::Blocked),
        "{:?}",
        walk.statuses
    );
}

#[test]
fn with_a_forecast_it_takes_the_first_ferry_and_is_not_misled_by_a_windmill() {
    let mut world = islands();
    world.foresees = true;
    let sail = world.block([4.0, 0.5, 0.5], [6.0, 2.0, -5.0]);
    world.animate(sail, |time, pose| pose.rotation.z = 20.0 * time);
    assert_eq!(world.clone().walk(AWAY, 1).end(), Some(Status::Blocked));
    let ferry = world.block([3.0, 1.0, 3.0], [0.0; 3]);
    world.animate(
        ferry,
        shuttle([0.0, -0.5, -15.45], [0.0, -0.5, -4.55], 4.0, 1.5),
    );
    world.arrive(AWAY.into(), 9);
}

#[test]
fn it_takes_a_ferry_that_never_stops_and_leaves_a_gap() {
    let mut world = islands();
    let ferry = world.block([2.0, 0.3, 2.0], [0.0; 3]);
    world.animate(ferry, |time, pose| {
        pose.position = vec3(1.0, 0.0, -10.0 + 5.75 * time.sin())
    });
    from_each_moment(&world, 377, AWAY.into(), 20);
}

#[test]
fn it_never_boards_a_ferry_that_stays_too_far_off() {
    let mut world = islands();
    let ferry = world.block([3.0, 1.0, 3.0], [0.0; 3]);
    world.animate(
        ferry,
        shuttle([0.0, -0.5, -15.45], [0.0, -0.5, -5.3], 4.0, 1.0),
    );
    let walk = world.walk(AWAY, 20);
    assert_eq!(
        (walk.end(), walk.longest_fall),
        (Some(Status::Blocked), 0.0)
    );
}

#[test]
fn it_takes_a_lift_up_and_down_and_does_not_wait_under_it() {
    let mut world = World::with_floor();
    world.block([6.0, 6.0, 6.0], [0.0, 3.0, -10.0]);
    let lift = world.block([2.0, 0.2, 2.0], [0.0; 3]);
    world.animate(
        lift,
        shuttle([0.0, 0.1, -5.95], [0.0, 5.9, -5.95], 3.0, 1.0),
    );
    from_each_moment(&world, 352, [0.0, 6.0, -11.0], 18);
    world.player.settings.spawn = dvec3(0.0, 6.0, -11.0);
    from_each_moment(&world, 352, [0.0, 0.0, 0.0], 18);
}

#[test]
fn it_gets_off_a_lift_that_passes_its_floor_without_stopping() {
    let mut world = World::default();
    world.block([6.0, 0.5, 6.0], [0.0, -0.25, 0.0]);
    world.block([6.0, 0.5, 6.0], [0.0, 3.75, -8.2]);
    let lift = world.block([2.0, 0.2, 2.0], [0.0; 3]);
    world.animate(lift, shuttle([0.0, -2.0, -4.1], [0.0, 7.0, -4.1], 1.5, 0.0));
    from_each_moment(&world, 720, [0.0, 4.0, -9.0], 32);
}

#[test]
fn it_crosses_by_a_turning_bridge() {
    for (away, speed) in [([0.0, -0.5, -20.0], 20.0), ([10.0, -0.5, -10.0], 30.0)] {
        let mut world = World::default();
        world.block([6.0, 1.0, 6.0], [0.0, -0.5, 0.0]);
        world.block([6.0, 1.0, 6.0], away);
        let bridge = world.block([2.0, 1.0, 13.7], [0.0, -0.5, -10.0]);
        world.animate(bridge, move |time, pose| pose.rotation.y = speed * time);
        from_each_moment(&world, 540, [away[0].into(), 0.0, away[2].into()], 40);
    }
}

#[test]
fn it_changes_from_one_ferry_to_another() {
    let mut world = islands();
    for (shore, middle) in [(-4.05, -8.97), (-15.95, -11.03)] {
        let ferry = world.block([2.0, 1.0, 2.0], [0.0; 3]);
        world.animate(
            ferry,
            shuttle([0.0, -0.5, shore], [0.0, -0.5, middle], 3.0, 1.0),
        );
    }
    from_each_moment(&world, 317, AWAY.into(), 25);
}

#[test]
fn it_crosses_bobbing_tiles_and_a_turntable_without_a_wait() {
    let mut world = islands();
    for tile in 0..7 {
        let z = -4.0 - 2.0 * tile as f32;
        let id = world.block([2.0, 1.0, 1.95], [0.0, -0.5, z]);
        world.animate(id, move |time, pose| {
            pose.position.y = -0.5 + 0.1 * (time * 2.0 + z).sin()
        });
    }
    from_each_moment(&world, 188, AWAY.into(), 6);

    let mut world = islands();
    let table = world.add(
        Shape::Cylinder,
        [14.4, 1.0, 14.4],
        [0.0, -0.5, -10.0],
        [0.0; 3],
    );
    world.animate(table, |time, pose| pose.rotation.y = 20.0 * time);
    world.arrive(AWAY.into(), 8);
}

#[test]
fn a_spot_on_a_ship_that_turns_and_grows_moves_with_it() {
    let mut world = World::default();
    let ship = world.block([12.0, 1.0, 12.0], [0.0, -0.5, 0.0]);
    let cabin = LocalPose {
        position: vec3(0.0, 1.5, -2.5),
        ..Default::default()
    };
    world.level.add(
        Thing::new(Shape::Box, vec3(7.0, 2.0, 1.0)),
        cabin,
        Some(ship),
    );
    world.animate(ship, |time, pose| {
        pose.position.x = 5.0 * time;
        pose.rotation.y = 70.0 * time;
        pose.scale = Vec3::splat(1.0 + 0.2 * time.sin());
    });
    world.send(PLAYER, dvec3(0.0, 0.0, -5.0), Some(ship));
    assert_eq!(world.go_on(6).end(), Some(Status::Arrived));
    let spot = world
        .level
        .pose(ship)
        .unwrap()
        .to_local(world.player.position());
    assert!(spot.distance(dvec3(0.0, 0.5, -5.0)) < 0.2, "{spot}");
}

#[test]
fn it_gets_through_a_sliding_door_when_that_is_open() {
    let mut world = islands();
    world.block([2.0, 1.0, 14.0], [0.0, -0.5, -10.0]);
    let door = world.block([3.0, 3.0, 0.3], [0.0; 3]);
    world.level.edit(door).walkable = false;
    world.animate(
        door,
        shuttle([0.0, 1.5, -10.0], [0.0, 4.5, -10.0], 6.0, 3.0),
    );
    from_each_moment(&world, 420, AWAY.into(), 15);
}
