//! Walkers among other characters.

use glam::{DVec3, dvec3};

use super::world::{AWAY, World, islands};
use crate::character::PLAYER;
use crate::level::Id;
use crate::route::Status;

#[test]
fn it_goes_round_one_who_stands_in_the_way_and_round_a_row_of_them() {
    for count in [1, 7] {
        let mut world = World::with_floor();
        for index in 0..count {
            world.character(dvec3(f64::from(index - count / 2) * 0.9, 0.0, -5.0));
        }
        world.arrive([0.0, 0.0, -10.0], 12);
    }
}

#[test]
fn two_pass_each_other_on_a_bridge() {
    let mut world = islands();
    world.block([1.8, 1.0, 14.0], [0.0, -0.5, -10.0]);
    let other = world.character(AWAY);
    world.send(other, DVec3::ZERO, None);
    world.arrive(AWAY.into(), 6);
    (0..60).for_each(|_| world.tick());
    assert_eq!(world.routes.status(other), Some(Status::Arrived));
}

#[test]
fn it_takes_the_other_bridge_when_someone_fills_the_first() {
    let mut world = islands();
    for x in [0.0, 2.6] {
        world.block([0.6, 1.0, 14.0], [x, -0.5, -10.0]);
    }
    world.character(dvec3(0.0, 0.0, -10.0));
    world.arrive(AWAY.into(), 20);
}

#[test]
fn a_crowd_gets_through_one_door() {
    for step in 0..8 {
        crowd_gets_through_one_door(2.0 + f64::from(step) * 0.11);
    }
}

/// Twenty walkers start in rows, the first at `front` along z.
fn crowd_gets_through_one_door(front: f64) {
    let mut world = World::with_floor();
    for side in [-1.0, 1.0] {
        world.block([60.0, 3.0, 1.0], [side * 30.7, 1.5, -8.0]);
    }
    let place = |index: i32, z: f64| {
        dvec3(
            f64::from(index % 5 - 2) * 2.0,
            0.0,
            z + f64::from(index / 5) * 2.0,
        )
    };
    let walkers: Vec<_> = (0..20)
        .map(|index| world.character(place(index, front)))
        .collect();
    for (&id, index) in walkers.iter().zip(0..) {
        world.send(id, place(index, -22.0), None);
    }
    (0..1500).for_each(|_| world.tick());
    for id in walkers {
        let feet = world.crowd.get(id).unwrap().position();
        assert_eq!(world.routes.status(id), Some(Status::Arrived), "at {feet}");
    }
}

#[test]
fn chasers_keep_up_among_pillars_for_little_work() {
    let mut world = World::with_floor();
    for index in 0..64 {
        let [x, z] = [index % 8, index / 8].map(|step| step as f32 * 8.0 - 28.0);
        world.block([2.5, 3.0, 2.5], [x, 1.5, z]);
    }
    let chasers: Vec<_> = (0..30)
        .map(|index| world.character(dvec3(f64::from(index) * 2.0 - 30.0, 0.0, 32.0)))
        .collect();
    let mut work = 0;
    for tick in 0..1200 {
        let feet = world.player.position();
        chasers.iter().for_each(|&id| world.send(id, feet, None));
        let way = [DVec3::NEG_Z, DVec3::X, DVec3::Z][(tick / 240).min(2)];
        world.tick_with(if tick < 720 { way } else { DVec3::ZERO });
        work += world.routes.work;
    }
    for id in chasers {
        let feet = world.crowd.get(id).unwrap().position();
        let distance = feet.distance(world.player.position());
        assert!(distance < 5.0, "{distance} m behind");
    }
    assert!(work / 1200 < 3500, "{} a tick", work / 1200);
}

#[test]
fn a_goal_that_is_pinned_to_a_character_is_followed_after_arrival() {
    let mut world = World::with_floor();
    let dog = world.character(dvec3(5.0, 0.0, 5.0));
    world.tick();
    world.send(dog, dvec3(2.0, 0.0, 0.0), Some(PLAYER));
    for way in [DVec3::ZERO, DVec3::NEG_Z, DVec3::ZERO] {
        (0..120).for_each(|_| world.tick_with(way));
    }
    let offset = world.crowd.get(dog).unwrap().position() - world.player.position();
    assert!(offset.distance(dvec3(2.0, 0.0, 0.0)) < 0.2, "{offset}");
    assert_eq!(world.routes.status(dog), Some(Status::Arrived));
}

/// Twelve walkers in a row along x, which is enough for them to take turns to think.
fn row_of_walkers(world: &mut World) -> Vec<(Id, f64)> {
    let places = (1..=12).map(|index| f64::from(index) * 1.5);
    places
        .map(|x| (world.character(dvec3(x, 0.0, 0.0)), x))
        .collect()
}

#[test]
fn in_a_crowd_each_stops_short_of_a_bridge_that_has_gone() {
    let mut world = World::default();
    world.block([40.0, 1.0, 12.0], [0.0, -0.5, 0.0]);
    world.block([40.0, 1.0, 6.0], [0.0, -0.5, -20.0]);
    let bridge = world.block([40.0, 1.0, 14.0], [0.0, -0.5, -10.0]);
    let walkers = row_of_walkers(&mut world);
    for &(id, x) in &walkers {
        world.crowd.get_mut(id).unwrap().settings.speed = 5.0 + x / 20.0;
        world.send(id, AWAY.with_x(x), None);
    }
    (0..50).for_each(|_| world.tick());
    world.level.get_mut(bridge).unwrap().solid = false;
    for _ in 0..300 {
        world.tick();
        for &(id, _) in &walkers {
            let walker = world.crowd.get(id).unwrap();
            assert!(
                walker.ground().is_some(),
                "in the air at {}",
                walker.position()
            );
        }
    }
    for (id, _) in walkers {
        assert_eq!(world.routes.status(id), Some(Status::Blocked));
    }
}

#[test]
fn in_a_crowd_each_turns_to_a_new_goal_in_the_same_tick() {
    let mut world = World::with_floor();
    let walkers = row_of_walkers(&mut world);
    for way in [DVec3::Z, DVec3::NEG_Z] {
        for &(id, x) in &walkers {
            world.send(id, (way * 10.0).with_x(x), None);
        }
        (0..30).for_each(|_| world.tick());
    }
    for &(id, x) in &walkers {
        world.send(id, dvec3(x, 0.0, 10.0), None);
    }
    world.tick();
    for (id, _) in walkers {
        let velocity = world.crowd.get(id).unwrap().velocity();
        let speed = world.player.settings.speed;
        assert!(velocity.z > -speed * 0.99, "{velocity}");
    }
}
