//! A route never falls, and nearly always gets to where random walking does with no jump and no drop.

use fastrand::Rng;
use glam::{DQuat, DVec3, Vec3, vec3};

use super::world::{World, sheet};
use crate::level::Shape;
use crate::route::Status;
use crate::testing::seeds;

const SCENES: u64 = 100;
/// Wandering takes back its falls, so it finds a few ways along the very rim that a route does not.
const MOST_MISSED_IN_100: usize = 1;

/// A small floor with a drop all round, cluttered with tilted solids and crumpled meshes.
fn random_level(random: &mut Rng, gravity_free: bool) -> World {
    let mut world = World::default();
    world.player.settings.gravity_free = gravity_free;
    world.player.settings.spawn = DVec3::Y * 0.01;
    if random.u8(..4) == 0 {
        world.player.settings.radius = 0.2 + random.f64() * 0.4;
        world.player.settings.height = 1.0 + random.f64() * 1.5;
        world.player.settings.step_height = 0.15 + random.f64() * 0.3;
        world.player.settings.max_slope = 30.0 + random.f64() * 30.0;
    }
    world.block([16.0, 1.0, 16.0], [0.0, -0.5, 0.0]);
    for _ in 0..random.usize(8..20) {
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        let size = [between(0.5, 6.0), between(0.2, 3.0), between(0.5, 6.0)];
        let angle = between(0.0, 6.3);
        let position =
            vec3(angle.cos(), 0.0, angle.sin()) * between(4.5, 10.0) + Vec3::Y * between(-0.8, 1.5);
        let tilt = between(-30.0, 40.0).max(0.0);
        let rotation = [
            between(-tilt, tilt),
            between(0.0, 360.0),
            between(-tilt, tilt),
        ];
        let ripple = between(3.0, 9.0);
        let shape = match random.u8(..6) {
            0 => Shape::Sphere,
            1 => Shape::Cylinder,
            2 => Shape::Wedge,
            3 => sheet(5, |x, z| {
                vec3(x - 0.5, (x * ripple).sin() * (z * ripple).cos(), z - 0.5)
            }),
            _ => Shape::Box,
        };
        world.add(shape, size, position.into(), rotation);
    }
    (0..10).for_each(|_| world.tick());
    world
}

fn foothold(world: &World) -> Option<DVec3> {
    let anchor = world.player.body.ground?;
    Some(anchor.point(&world.level.pose(anchor.id)?))
}

/// Walks at random, and takes back each stretch in which the feet leave the ground or drop more than a step.
fn wander(start: &World, random: &mut Rng) -> World {
    let mut world = start.clone();
    for _ in 0..24 {
        let mut trial = world.clone();
        let turn = DQuat::from_axis_angle(trial.player.up(), (random.f64() - 0.5) * 5.0);
        trial.tick_with(turn * trial.player.forward());
        let ticks = random.usize(10..60);
        let stays_grounded = (0..ticks + 20).all(|tick| {
            let facing = trial.player.body.facing;
            let before = foothold(&trial);
            trial.tick_with(if tick < ticks { facing } else { DVec3::ZERO });
            let settings = &trial.player.settings;
            let is_a_step = |(before, after): (DVec3, DVec3)| {
                settings.gravity_free || before.y - after.y <= settings.step_height
            };
            before.zip(foothold(&trial)).is_some_and(is_a_step)
        });
        if stays_grounded {
            world = trial;
        }
    }
    world
}

fn routes_reach_what_wandering_does(gravity_free: bool) {
    let mut misses = Vec::new();
    let mut falls = Vec::new();
    for seed in seeds(SCENES) {
        let mut random = Rng::with_seed(seed);
        let mut world = random_level(&mut random, gravity_free);
        let wanderer = wander(&world, &mut random);
        let goal = wanderer.player.position();
        // The feet of a body that leans, or hangs over a rim, are some way off the ground.
        let off_the_ground = foothold(&wanderer).map_or(0.0, |point| point.distance(goal));
        let walk = world.walk(goal, 30);
        let step = world.player.settings.step_height;
        if walk.longest_fall > step + 0.05 {
            falls.push(format!("scene {seed} fell {} m", walk.longest_fall));
        }
        let feet = world.player.position();
        if walk.end() != Some(Status::Arrived) || feet.distance(goal) > 0.2 + off_the_ground {
            let end = walk.end();
            misses.push(format!(
                "scene {seed}: {end:?} at {feet:.2}, not {goal:.2}, after {:.0} m",
                walk.length
            ));
        }
    }
    println!(
        "{} of {} missed\n{}",
        misses.len(),
        seeds(SCENES).count(),
        misses.join("\n")
    );
    assert!(falls.is_empty(), "{}", falls.join("\n"));
    assert!(misses.len() * 100 <= seeds(SCENES).count() * MOST_MISSED_IN_100);
}

#[test]
fn under_gravity_routes_reach_what_wandering_does() {
    routes_reach_what_wandering_does(false);
}

#[test]
fn gravity_free_routes_reach_what_wandering_does() {
    routes_reach_what_wandering_does(true);
}

/// Walks to a goal in one of the random levels.
#[track_caller]
fn arrives(seed: u64, gravity_free: bool, goal: [f64; 3]) {
    random_level(&mut Rng::with_seed(seed), gravity_free).arrive(goal, 30);
}

#[test]
fn it_goes_round_a_slope_whose_foot_is_over_a_step_high() {
    arrives(466, false, [2.29, 0.0, 5.44]);
    arrives(972, false, [0.35, 0.73, -5.47]);
}

#[test]
fn it_finds_a_way_that_can_be_walked_in_one_direction_only() {
    arrives(561, false, [0.08, 2.17, -7.97]);
}

#[test]
fn it_leans_out_over_a_rim_to_get_to_a_goal_behind_a_wall() {
    arrives(230, false, [-4.91, -0.08, -8.26]);
}

#[test]
fn it_takes_no_hop_that_would_carry_it_far_downhill() {
    let scenes = [
        (2505, [0.37, 0.0, -7.10]),
        (2781, [0.55, 0.57, 8.49]),
        (2859, [8.40, -1.18, 0.98]),
        (5187, [3.09, -0.35, -9.36]),
    ];
    for (seed, goal) in scenes {
        let mut world = random_level(&mut Rng::with_seed(seed), false);
        let walk = world.walk(goal.into(), 30);
        let step = world.player.settings.step_height;
        assert_eq!(walk.end(), Some(Status::Arrived), "scene {seed}");
        assert!(
            walk.longest_fall <= step,
            "scene {seed} fell {} m",
            walk.longest_fall
        );
    }
}

#[test]
fn gravity_free_it_does_not_try_a_wall_that_its_head_keeps_its_feet_from() {
    arrives(6, true, [-6.19, 1.55, 0.14]);
    arrives(526, true, [-9.61, -0.81, 3.18]);
}

#[test]
fn gravity_free_it_has_not_arrived_while_on_the_wrong_side_of_a_corner() {
    arrives(392, true, [6.40, 0.0, -6.72]);
}

#[test]
fn gravity_free_it_arrives_at_either_side_of_a_mesh_that_has_room() {
    arrives(602, true, [2.76, 1.69, -5.48]);
    arrives(364, true, [8.31, 1.27, -1.36]);
}
