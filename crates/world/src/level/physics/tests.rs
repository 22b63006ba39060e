//! What the physics tells its callers.

use glam::DVec3;
use glam::Vec3;

use super::Physics;
use super::engine::Engine;
use super::mirror::{Mirror, RegionOrigin};
use super::plan::{Past, Planner};
use crate::level::{Id, Kind, Level, LocalPose, Shape, Thing};

fn add(level: &mut Level, thing: Thing, position: [f32; 3]) -> Id {
    let position = position.into();
    level.add(
        thing,
        LocalPose {
            position,
            ..LocalPose::default()
        },
        None,
    )
}

fn add_prop(level: &mut Level, position: [f32; 3], velocity: [f32; 3]) -> Id {
    let mut thing = Thing::new(Shape::Box, Vec3::ONE);
    thing.kind = Kind::Prop;
    thing.motion.velocity = velocity.into();
    add(level, thing, position)
}

fn add_sensor(level: &mut Level, size: [f32; 3], position: [f32; 3], solid: bool) -> Id {
    let mut thing = Thing::new(Shape::Box, size.into());
    thing.senses_all = true;
    thing.solid = solid;
    add(level, thing, position)
}

fn add_floor(level: &mut Level) -> Id {
    add_sensor(level, [40.0, 1.0, 40.0], [0.0, -0.5, 0.0], true)
}

/// Gives the pairs of a prop and a thing that it began to touch, with the normal.
fn run(physics: &mut Physics, level: &mut Level, ticks: usize) -> Vec<(Id, Id, DVec3)> {
    let mut touches = Vec::new();
    for _ in 0..ticks {
        physics.step(level, &[]);
        let began = physics.touches().iter();
        touches.extend(began.map(|one| (one.prop, one.other, one.normal.round())));
    }
    touches
}

#[test]
fn a_touch_begins_once_and_two_props_both_feel_it() {
    let mut level = Level::default();
    let floor = add_floor(&mut level);
    let low = add_prop(&mut level, [0.0, 0.6, 0.0], [0.0; 3]);
    let high = add_prop(&mut level, [0.0, 2.0, 0.0], [0.0; 3]);
    let mut physics = Physics::default();
    assert_eq!(
        run(&mut physics, &mut level, 200),
        [
            (low, floor, DVec3::NEG_Y),
            (low, high, DVec3::Y),
            (high, low, DVec3::NEG_Y)
        ]
    );
    // Each of these makes a body anew.
    level.edit(floor).friction = 0.5;
    level.edit(low).mass = 20.0;
    assert_eq!(run(&mut physics, &mut level, 60), []);
}

#[test]
fn a_sleeping_prop_occupies_what_it_rests_on_and_a_zone_that_comes_over_it() {
    let mut level = Level::default();
    let floor = add_floor(&mut level);
    add_sensor(&mut level, [1.0, 2.0, 2.0], [-1.0, 1.0, 0.0], true);
    let zone = add_sensor(&mut level, [2.0; 3], [9.0, 0.0, 0.0], false);
    let prop = add_prop(&mut level, [0.0, 0.5, 0.0], [0.0; 3]);
    let mut physics = Physics::default();
    let mut occupancy_after = |level: &mut Level, ticks| {
        run(&mut physics, level, ticks);
        physics.occupancy(level).collect::<Vec<_>>()
    };
    assert_eq!(occupancy_after(&mut level, 200), [(floor, prop)]);
    level.teleport(zone);
    level.place(zone).position.x = 1.0;
    assert_eq!(
        occupancy_after(&mut level, 1),
        [(floor, prop), (zone, prop)]
    );
    level.edit(zone).enabled = false;
    assert_eq!(occupancy_after(&mut level, 1), [(floor, prop)]);
}

#[test]
fn a_shot_occupies_a_thin_zone_that_it_crosses_within_a_tick() {
    let mut level = Level::default();
    add_sensor(&mut level, [0.05, 9.0, 9.0], [25.0, 0.0, 0.0], false);
    add_prop(&mut level, [0.0; 3], [600.0, 0.0, 0.0]);
    let mut physics = Physics::default();
    let occupants = [(); 5].map(|()| {
        physics.step(&mut level, &[]);
        physics.occupancy(&level).count()
    });
    assert_eq!(occupants, [0, 0, 1, 0, 0]);
}

#[test]
fn a_prop_sleeps_beside_a_busy_one() {
    let mut level = Level::default();
    add_floor(&mut level);
    let sleeper = add_prop(&mut level, [-9.0, 0.5, 0.0], [0.0; 3]);
    let mut physics = Physics::default();
    run(&mut physics, &mut level, 100);
    add_prop(&mut level, [0.0, 0.5, 0.0], [9.0, 0.0, 0.0]);
    run(&mut physics, &mut level, 30);
    assert!(!level.is_moving(sleeper));
}

#[test]
fn a_clone_shares_what_sleeps_and_goes_on_as_the_original_does() {
    let mut level = Level::default();
    add_floor(&mut level);
    add_sensor(&mut level, [40.0, 1.0, 40.0], [500.0, -0.5, 0.0], true);
    for at in 0..100 {
        add_prop(
            &mut level,
            [490.0 + (at % 10 * 2) as f32, 0.5, (at / 10 * 2) as f32],
            [0.0; 3],
        );
    }
    let mut physics = Physics::default();
    run(&mut physics, &mut level, 100);
    let asleep = physics.clone();
    run(&mut physics, &mut level, 10);
    assert_eq!(physics.bytes_apart_from(&asleep), 0);

    for at in 0..6 {
        add_prop(
            &mut level,
            [0.2 * at as f32, 1.0 + 1.2 * at as f32, 0.0],
            [1.0, 0.0, 0.3 * at as f32],
        );
    }
    let (mut cloned, mut its_level) = (physics.clone(), level.clone());
    for _ in 0..200 {
        physics.step(&mut level, &[]);
        let kept = cloned.clone();
        cloned.step(&mut its_level, &[]);
        assert!(cloned.bytes_apart_from(&kept) < asleep.bytes_apart_from(&Physics::default()) / 4);
    }
    assert!(
        level
            .props()
            .all(|id| level.local(id) == its_level.local(id))
    );
}

/// `Engine::apply` says why slots matter.
#[test]
fn a_body_that_is_made_anew_does_not_take_its_old_slot() {
    let mut level = Level::default();
    let floor = add_floor(&mut level);
    add_prop(&mut level, [5.0, 0.5, 0.0], [0.0; 3]);
    let (mut mirror, origin) = (Mirror::default(), RegionOrigin::default());
    let mut engine = Engine::new(origin);
    let slots = [41.0, 42.0, 43.0, 44.0].map(|width| {
        level.edit(floor).size.x = width;
        level.settle();
        let changes = Planner::new(&level, &mirror, &mut Past::default(), &[])
            .plan()
            .changes;
        mirror.apply(&changes);
        engine.apply(&changes.regions[&origin], &mirror.regions[&origin]);
        engine.step(1, &[]).unwrap();
        let mut floors = engine.colliders().iter().filter(|(_, collider)| {
            let cuboid = collider.shape().as_cuboid();
            cuboid.is_some_and(|cuboid| cuboid.half_extents.x > 1.0)
        });
        let (handle, _) = floors.next().unwrap();
        assert!(floors.next().is_none(), "the old floor is still there");
        handle.into_raw_parts().0
    });
    assert!(slots.windows(2).all(|two| two[0] != two[1]), "{slots:?}");
}
