//! Paths over still ground.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec3, Vec3, dvec3, vec3};

use super::world::{AWAY, World, islands, sheet};
use crate::character::PLAYER;
use crate::level::{LocalPose, Shape, Thing, TriangleMesh};
use crate::route::Status;
use crate::testing::seeds;

#[test]
fn on_open_ground_the_way_is_straight_at_any_angle() {
    for degrees in [0.0f64, 10.0, 22.5, 37.0, 200.0] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let walk = World::with_floor().arrive([cosine * 150.0, 0.0, sine * 150.0], 30);
        assert!((walk.length - 150.0).abs() < 0.1, "{}", walk.length);
    }
}

#[test]
fn the_way_round_a_wall_is_nearly_the_shortest() {
    for half in [3.0, 10.0, 60.0] {
        let mut world = World::with_floor();
        world.block([half * 2.0, 3.0, 1.0], [0.0, 1.5, -5.0]);
        let walk = world.arrive([0.0, 0.0, -10.0], 30);
        let shortest = 2.0 * f64::from(half + 0.4).hypot(4.5) + 1.0;
        assert!(
            walk.length < shortest * 1.03 + 0.5,
            "{} for {shortest}",
            walk.length
        );
    }
}

/// A wall right across the floor, with a doorway of this size in it, off to one side.
fn doorway(width: f32, height: f32) -> World {
    let mut world = World::default();
    world.block([16.0, 1.0, 16.0], [0.0, -0.5, 0.0]);
    for side in [-1.0, 1.0] {
        world.block(
            [16.0, 4.0, 1.0],
            [3.13 + side * (8.0 + width / 2.0), 2.0, -3.0],
        );
    }
    world.block([width, 1.0, 1.0], [3.13, height + 0.5, -3.0]);
    world
}

#[test]
fn a_doorway_is_a_way_only_for_a_body_that_fits() {
    doorway(0.84, 1.85).arrive([-2.0, 0.0, -6.0], 10);
    for (width, height) in [(0.75, 3.0), (2.0, 1.7)] {
        let walk = doorway(width, height).walk(dvec3(-2.0, 0.0, -6.0), 3);
        assert_eq!(walk.end(), Some(Status::Blocked));
        let mut world = doorway(width, height);
        world.player.settings.radius = 0.25;
        world.player.settings.height = 1.2;
        world.arrive([-2.0, 0.0, -6.0], 10);
    }
}

#[test]
fn steps_and_slopes_are_taken_up_to_the_bodys_limits() {
    let stairs = |rise: f32| {
        let mut world = World::with_floor();
        for step in 1..=6 {
            let height = rise * step as f32;
            world.block([2.0, height, 0.5], [5.0, height / 2.0, step as f32 * -0.5]);
        }
        (world, dvec3(5.0, f64::from(rise) * 6.0, -3.0))
    };
    let ramp = |degrees: f32| {
        let mut world = World::with_floor();
        let height = 4.0 * degrees.to_radians().tan();
        world.add(
            Shape::Wedge,
            [2.0, height, 4.0],
            [5.0, height / 2.0, -2.0],
            [0.0; 3],
        );
        world.block([2.0, height, 2.0], [5.0, height / 2.0, -5.0]);
        (world, dvec3(5.0, height.into(), -5.0))
    };
    for (mut world, top) in [stairs(0.34), ramp(44.0)] {
        world.arrive(top.into(), 10);
        world.arrive([0.0, 0.0, -5.0], 10);
    }
    for (mut world, top) in [stairs(0.45), ramp(50.0)] {
        assert_eq!(world.walk(top, 3).end(), Some(Status::Blocked));
        world.player.teleport(DVec3::ZERO);
        world.player.settings.step_height = 0.5;
        world.player.settings.max_slope = 55.0;
        world.arrive(top.into(), 10);
    }
}

#[test]
fn it_crosses_hills_clear_of_the_slopes_that_are_too_steep() {
    const SQUARES: u32 = 317;
    let height = |x: f32, z: f32| 4.0 * (x / 5.0).sin() * (z / 3.0).sin();
    let mut hills = World::default();
    hills.mesh(sheet(SQUARES, |x, z| {
        let [x, z] = [x, z].map(|share| share * SQUARES as f32 * 0.6 - 5.0);
        vec3(x, height(x, z), z)
    }));
    hills.player.settings.spawn = DVec3::Y * 0.2;
    (0..30).for_each(|_| hills.tick());
    // The ground is at height zero at these multiples of pi.
    for (x, z) in [(55.0, 54.0), (20.0, 54.0), (35.0, 30.0)] {
        hills
            .clone()
            .arrive([x, 0.0, z].map(|times| times * std::f64::consts::PI), 70);
    }
}

#[test]
fn it_goes_up_and_down_a_staircase() {
    for (tread, rise) in [
        (0.25, 0.17),
        (0.4, 0.35),
        (0.3, 0.25),
        (0.25, 0.2),
        (0.3, 0.3),
    ] {
        let mut world = World::with_floor();
        for stair in (1..=8u8).map(f32::from) {
            world.block(
                [4.0, rise, 2.0],
                [4.0 + stair * tread, rise * (stair - 0.5), 0.0],
            );
        }
        world.arrive([4.0 + 8.0 * tread, 8.0 * rise, 0.0].map(f64::from), 4);
        let down = world.arrive([0.0; 3], 4);
        let at_full_speed = down.length / world.player.settings.speed * 60.0;
        assert!(
            (down.ticks as f64) < at_full_speed + 20.0,
            "{tread} by {rise}: {} ticks",
            down.ticks
        );
    }
}

#[test]
fn one_that_is_held_still_is_not_stuck_and_goes_on_when_let() {
    let mut world = World::with_floor();
    let speed = std::mem::take(&mut world.player.settings.speed);
    assert_eq!(
        world.walk(dvec3(8.0, 0.0, 0.0), 5).statuses,
        [Status::Walking]
    );
    world.player.settings.speed = speed;
    let walk = world.arrive([8.0, 0.0, 0.0], 2);
    assert!(walk.length < 8.05, "{} m", walk.length);
}

#[test]
fn it_never_drops_more_than_a_step() {
    let mut world = World::with_floor();
    world.block([4.0, 0.5, 4.0], [0.0, 0.25, 0.0]);
    world.player.settings.spawn = dvec3(0.0, 0.5, 0.0);
    let walk = world.walk(dvec3(9.0, 0.0, 0.0), 3);
    assert_eq!(walk.end(), Some(Status::Blocked));
    let feet = world.player.position();
    assert!(
        feet.y > 0.49 && feet.x < 1.7 && walk.longest_fall == 0.0,
        "{feet}"
    );
}

#[test]
fn it_keeps_to_the_middle_of_a_plank_and_clear_of_a_corner() {
    let mut world = islands();
    world.add(
        Shape::Box,
        [0.3, 0.2, 16.0],
        [1.0, -0.1, -10.0],
        [0.0, 7.0, 0.0],
    );
    let walk = world.arrive(AWAY.into(), 15);
    for feet in walk
        .track
        .iter()
        .filter(|feet| (-16.0..-4.0).contains(&feet.z))
    {
        let middle = 1.0 + (feet.z + 10.0) * 7f64.to_radians().tan();
        assert!((feet.x - middle).abs() < 0.15, "{feet}");
    }

    let mut world = World::default();
    world.block([3.0, 1.0, 13.0], [0.0, -0.5, -5.0]);
    world.block([13.0, 1.0, 3.0], [5.0, -0.5, -10.0]);
    let walk = world.arrive([10.0, 0.0, -10.0], 10);
    let room = |feet: &DVec3| (1.5 - feet.x).max(0.0).hypot((-8.5 - feet.z).max(0.0));
    let least = walk.track.iter().map(room).fold(f64::MAX, f64::min);
    assert!(least > 0.2, "{least} m from the edge");
}

#[test]
fn a_goal_off_the_ground_means_the_nearest_ground() {
    let cases = [
        ([2.0, 30.0, 1.0], [2.0, 0.0, 1.0]),
        ([2.0, -0.7, 1.0], [2.0, 0.0, 1.0]),
        ([9.0, 0.0, 1.0], [3.0, 0.0, 1.0]),
        ([-1.8, 0.0, 0.0], [-1.1, 0.0, 0.0]),
    ];
    for (goal, nearest) in cases {
        let mut world = islands();
        world.block([1.0, 5.0, 2.0], [-2.0, 2.5, 0.0]);
        world
            .level
            .get_mut(world.level.ids().last().unwrap())
            .unwrap()
            .walkable = false;
        assert_eq!(
            world.walk(goal.into(), 3).end(),
            Some(Status::Arrived),
            "{goal:?}"
        );
        let feet = world.player.position();
        assert!(feet.distance(nearest.into()) < 0.2, "{feet} for {goal:?}");
    }
}

#[test]
fn it_winds_up_a_spiral_mesh_that_is_nested_turned_and_stretched() {
    let spiral = sheet(48, |along, across| {
        let (sine, cosine) = (along * 2.0 * TAU).sin_cos();
        vec3(cosine, 0.0, sine) * (2.0 + across * 2.0) + Vec3::Y * along * 4.0
    });
    let mut world = World::with_floor();
    let pivot = world.add(Shape::None, [1.0; 3], [12.0, 0.0, 0.0], [0.0, 33.0, 0.0]);
    world.level.place(pivot).scale = vec3(1.3, 1.5, 0.9);
    let thing = Thing::new(spiral.clone(), spiral.own_size());
    let ramp = world.level.add(thing, LocalPose::default(), Some(pivot));
    world.level.cut();
    let (sine, cosine) = (1.95 * f64::from(TAU)).sin_cos();
    let top = world
        .level
        .pose(ramp)
        .unwrap()
        .to_world(dvec3(cosine * 3.0, 3.9, sine * 3.0));
    world.arrive(top.into(), 20);
}

#[test]
fn gravity_free_it_takes_the_short_way_over_walls_and_round_a_box() {
    let mut world = World::with_floor();
    world.player.settings.gravity_free = true;
    world.block([60.0, 20.0, 1.0], [0.0, 10.0, -6.5]);
    let walk = world.arrive([8.0, 6.0, -6.0], 10);
    assert!(walk.length < 8f64.hypot(12.0) + 0.5, "{}", walk.length);

    let mut world = World::default();
    world.player.settings.gravity_free = true;
    world.block([6.0, 6.0, 6.0], [0.0, -3.0, 0.0]);
    let walk = world.arrive([1.0, -6.0, 1.0], 10);
    assert!(walk.length < 12.0, "{}", walk.length);
}

#[test]
fn gravity_free_it_reaches_the_far_side_of_a_mesh_planet_and_not_its_inside() {
    let mut world = World::default();
    world.player.settings.gravity_free = true;
    world.player.settings.spawn = dvec3(0.0, 8.0, 0.0);
    world.mesh(sheet(40, |around, down| {
        let (sine, cosine) = (around * TAU).sin_cos();
        (vec3(cosine, 0.0, sine) * (down * PI).sin() + Vec3::Y * (down * PI).cos()) * 8.0
    }));
    let walk = world.arrive([0.0, -7.95, 0.0], 15);
    assert!(walk.length < 8.0 * f64::from(PI) * 1.1, "{}", walk.length);
}

#[test]
fn under_a_planets_own_gravity_it_goes_round_a_tower() {
    let mut world = World::default();
    world.gravity = Some(|point| point.normalize_or(DVec3::Y) * -9.81);
    world.player.settings.spawn = dvec3(0.0, 6.0, 0.0);
    world.add(Shape::Sphere, [12.0; 3], [0.0; 3], [0.0; 3]);
    world.block([4.0, 2.0, 2.0], [6.0, 0.0, 0.0]);
    world.arrive([3.6, -4.8, 0.0], 15);
}

#[test]
fn it_holds_its_course_on_a_belt_and_stops_in_time_on_ice() {
    let mut world = islands();
    let belt = world.block([1.2, 1.0, 14.0], [0.0, -0.5, -10.0]);
    world.level.edit(belt).conveyor = vec3(3.0, 0.0, 0.0);
    world.arrive(AWAY.into(), 15);

    let mut world = World::default();
    world.player.settings.acceleration = 2.0;
    world.block([2.0, 1.0, 22.0], [0.0, -0.5, -10.0]);
    world.block([12.0, 1.0, 2.0], [5.0, -0.5, -20.0]);
    world.arrive([10.0, 0.0, -20.0], 30);
}

#[test]
fn a_bridge_that_goes_leaves_it_blocked_and_safe_until_it_is_back() {
    let mut world = islands();
    world.player.settings.spawn = dvec3(0.0, 0.0, 2.8);
    let bridge = world.block([2.0, 1.0, 14.0], [0.0, -0.5, -10.0]);
    world.send(PLAYER, AWAY, None);
    while world.player.position().z > -2.0 {
        world.tick();
    }
    world.level.edit(bridge).enabled = false;
    let walk = world.go_on(20);
    assert_eq!(
        (walk.end(), walk.longest_fall),
        (Some(Status::Blocked), 0.0)
    );
    assert!(
        world.player.position().z > -2.8,
        "{}",
        world.player.position()
    );
    world.level.edit(bridge).enabled = true;
    assert_eq!(world.go_on(4).end(), Some(Status::Arrived));
}

#[test]
fn a_door_that_opens_gives_a_shorter_way() {
    let mut world = World::with_floor();
    let door = world.block([2.0, 3.0, 1.0], [0.0, 1.5, -5.0]);
    for side in [-1.0, 1.0] {
        world.block([40.0, 3.0, 1.0], [side * 21.0, 1.5, -5.0]);
    }
    world.walk(dvec3(0.0, 0.0, -10.0), 1);
    world.level.remove(door);
    assert_eq!(world.go_on(4).end(), Some(Status::Arrived));
}

#[test]
fn a_blocked_walker_seldom_searches() {
    let mut world = islands();
    assert_eq!(world.walk(AWAY, 1).end(), Some(Status::Blocked));
    let busy = (0..1800).filter(|_| {
        world.send(PLAYER, AWAY, None);
        world.tick();
        world.routes.work > 500
    });
    assert!((1..40).contains(&busy.count()));
}

#[test]
fn a_move_of_its_own_ends_the_route() {
    let mut world = World::with_floor();
    world.walk(dvec3(50.0, 0.0, 0.0), 1);
    world.tick_with(DVec3::Z);
    assert_eq!(world.routes.status(PLAYER), None);
}

/// A seeded maze of `size` by `size` rooms, 2 m wide, and the middle of its far corner.
pub fn maze(size: usize) -> (World, DVec3) {
    let mut world = World::with_floor();
    let mut random = fastrand::Rng::with_seed(3);
    let span = size as f32 * 2.0;
    world.block([span, 2.0, 0.2], [span / 2.0 - 1.0, 1.0, -1.0]);
    world.block([0.2, 2.0, span], [-1.0, 1.0, span / 2.0 - 1.0]);
    for (x, z) in (0..size * size).map(|room| (room % size, room / size)) {
        let opens_east = z == size - 1 || (x < size - 1 && random.bool());
        let middle = vec3(x as f32 * 2.0, 1.0, z as f32 * 2.0);
        if opens_east {
            world.block([2.2, 2.0, 0.2], (middle + Vec3::Z).into());
        }
        if !opens_east || x == size - 1 {
            world.block([0.2, 2.0, 2.2], (middle + Vec3::X).into());
        }
    }
    (world, dvec3(f64::from(span) - 2.0, 0.0, 0.0))
}

#[test]
fn a_copy_leaves_a_search_with_the_game_that_goes_on() {
    let (mut world, goal) = maze(40);
    world.send(PLAYER, goal, None);
    (0..3).for_each(|_| world.tick());
    let address = |world: &World| {
        let search = world.routes.route(PLAYER).unwrap().planner.search();
        std::ptr::from_ref(search.unwrap())
    };
    let original = address(&world);
    let copy = world.clone();
    world.tick();
    assert_eq!(address(&world), original);
    assert_ne!(address(&copy), original);
}

#[test]
fn a_long_search_is_spread_over_ticks_and_any_copy_goes_on_the_same_way() {
    let (mut world, goal) = maze(40);
    world.send(PLAYER, goal, None);
    let mut copies = Vec::new();
    let mut track = Vec::new();
    for _ in 0..240 {
        copies.push(world.clone());
        world.tick();
        track.push((world.player.position(), world.routes.work));
    }
    assert!(
        track[5].1 > 20_000,
        "the search was over too soon to tell anything"
    );
    assert!(
        track[30].0.length() > 0.1,
        "it had not set off in half a second"
    );
    for start in [2, 5, 11, 20, 33] {
        let mut copy = copies[start].clone();
        for expected in &track[start..] {
            copy.tick();
            assert_eq!((copy.player.position(), copy.routes.work), *expected);
        }
    }
    let walk = world.go_on(90);
    assert_eq!(walk.end(), Some(Status::Arrived));
    assert!(track.iter().all(|(_, work)| *work < 60_000) && walk.most_work < 60_000);
}

/// A ramp that narrows to a point at its top, beside a bevel that is too steep and narrows to one at its foot.
fn bevelled_ramp(run: f32, width: f32, bevel: f32) -> World {
    let mut world = World::default();
    world.block([3.0, 0.2, 2.0], [-1.5 - bevel, 2.9, 0.0]);
    world.block([3.0, 0.2, 1.0], [run + 1.5, -0.1, 0.45]);
    let corners = vec![
        vec3(-bevel, 3.0, width),
        vec3(0.0, 3.0, 0.0),
        vec3(run, 0.0, 0.0),
        vec3(run, 0.0, width),
        vec3(-bevel, 3.0, 0.0),
    ];
    let mesh = TriangleMesh::new(corners, vec![[0, 2, 1], [0, 3, 2], [0, 1, 4]]);
    world.mesh(Shape::Mesh(Arc::new(mesh.unwrap())));
    world
}

#[test]
fn it_gets_down_a_narrow_ramp_with_a_bevel() {
    let mut missed = Vec::new();
    for seed in seeds(40) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        let run = between(3.2, 3.6);
        let mut world = bevelled_ramp(run, between(0.45, 0.7), between(0.35, 0.6));
        world.player.settings.spawn = vec3(-1.5, 3.0, between(-0.5, 0.6)).as_dvec3();
        let walk = world.walk(vec3(run + 2.0, 0.0, between(0.1, 0.8)).as_dvec3(), 20);
        if walk.end() != Some(Status::Arrived) || walk.longest_fall > 0.4 {
            missed.push(format!(
                "scene {seed}: {:?} at {:.2}",
                walk.end(),
                world.player.position()
            ));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}
