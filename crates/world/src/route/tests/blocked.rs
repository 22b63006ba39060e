//! Walkers that have no path to their goal.

use glam::{DVec3, dvec3};

use super::world::{AWAY, World, islands, shuttle};
use crate::character::PLAYER;
use crate::level::Id;
use crate::route::Status;

fn flat_distance(world: &World, guard: Id) -> f64 {
    let offset = world.crowd.get(guard).unwrap().position() - world.player.position();
    offset.with_y(0.0).length()
}

#[test]
fn a_chaser_keeps_coming_while_its_quarry_jumps_beside_a_crate() {
    let mut world = World::with_floor();
    world.block([1.0; 3], [1.0, 0.5, 0.0]);
    let guard = world.character(dvec3(0.0, 0.0, -16.0));
    world.crowd.get_mut(guard).unwrap().settings.speed = 4.0;
    world.tick();
    for _ in 0..250 {
        world.player.jump();
        world.send(guard, world.player.position(), Some(PLAYER));
        world.tick();
    }
    assert!(
        flat_distance(&world, guard) < 1.5,
        "{}",
        flat_distance(&world, guard)
    );
}

#[test]
fn guards_go_round_a_wall_to_the_crate_that_their_quarry_is_on_and_stand_still() {
    let mut world = World::with_floor();
    world.block([1.0; 3], [0.0, 0.5, 0.0]);
    world.block([20.0, 3.0, 1.0], [0.0, 1.5, -6.0]);
    world.player.settings.spawn = DVec3::Y;
    let guards = [-2.0, 0.0, 2.0].map(|x| world.character(dvec3(x, 0.0, -16.0)));
    for _ in 0..900 {
        guards.iter().for_each(|&id| world.send(id, DVec3::Y, None));
        world.tick();
    }
    for guard in guards {
        assert!(
            flat_distance(&world, guard) < 2.2,
            "{}",
            flat_distance(&world, guard)
        );
        assert_eq!(world.routes.status(guard), Some(Status::Blocked));
        assert_eq!(world.crowd.get(guard).unwrap().velocity(), DVec3::ZERO);
    }
}

#[test]
fn it_goes_to_the_shore_and_keeps_back_from_the_edge() {
    let mut world = islands();
    let walk = world.walk(AWAY, 10);
    assert_eq!(
        (walk.end(), walk.longest_fall),
        (Some(Status::Blocked), 0.0)
    );
    let feet = world.player.position();
    assert!(
        (-2.7..-2.2).contains(&feet.z) && feet.x.abs() < 0.5,
        "{feet}, after {}",
        walk.length
    );
}

#[test]
fn it_trips_a_door_that_slides_open_for_whoever_is_near_each_time() {
    let mut world = islands();
    world.block([2.0, 1.0, 14.0], [0.0, -0.5, -10.0]);
    let door = world.block([4.0, 3.0, 0.3], [0.0, 1.5, -10.0]);
    for goal in [AWAY, DVec3::ZERO] {
        world.send(PLAYER, goal, None);
        for _ in 0..600 {
            let is_near = (world.player.position().z + 10.0).abs() < 1.2;
            let height = &mut world.level.place(door).position.y;
            *height = (*height + if is_near { 0.1 } else { -0.1 }).clamp(1.5, 4.5);
            world.tick();
        }
        assert_eq!(world.routes.status(PLAYER), Some(Status::Arrived));
    }
}

#[test]
fn it_does_not_wait_under_a_press() {
    let mut world = World::with_floor();
    world.block([6.0, 6.0, 6.0], [0.0, 3.0, -10.0]);
    let press = world.block([3.0, 1.0, 3.0], [0.0; 3]);
    world.level.edit(press).walkable = false;
    world.animate(press, shuttle([0.0, 8.0, -5.5], [0.0, 0.5, -5.5], 2.0, 1.0));
    let walk = world.walk(dvec3(0.0, 6.0, -7.5), 15);
    assert_eq!(
        (walk.end(), walk.longest_fall),
        (Some(Status::Blocked), 0.0)
    );
    assert!(world.player.position().z < -3.0);
}

#[test]
fn it_does_not_push_the_crate_that_its_quarry_is_on() {
    let mut world = World::with_floor();
    let on_top = dvec3(0.0, 1.0, -6.0);
    let id = world.block([1.0; 3], [0.0, 0.5, -6.0]);
    let mut thing = world.level.thing(id).clone();
    thing.kind = crate::level::Kind::Prop;
    world
        .level
        .redefine(id, thing, *world.level.local(id), None);
    assert_eq!(world.walk(on_top, 4).end(), Some(Status::Blocked));
    assert!((-5.1..-4.5).contains(&world.player.position().z));
    assert_eq!(world.level.thing(id).motion.velocity.length(), 0.0);
}

#[test]
fn it_goes_on_soon_after_a_door_opens_whenever_that_is() {
    let mut shut = World::default();
    shut.block([30.0, 1.0, 30.0], [0.0, -0.5, 0.0]);
    let door = shut.block([32.0, 3.0, 0.4], [0.0, 1.5, -5.0]);
    shut.walk(dvec3(0.0, 0.0, -7.0), 1);
    for wait in 0..12 {
        (0..25).for_each(|_| shut.tick());
        let mut world = shut.clone();
        world.level.edit(door).enabled = false;
        let walk = world.go_on(10);
        assert!(walk.ticks < 90, "{} ticks, after wait {wait}", walk.ticks);
    }
}
