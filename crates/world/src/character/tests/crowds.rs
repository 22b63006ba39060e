//! Characters among one another.

use glam::{DVec3, Vec3};

use super::stage::{Stage, at, block, pose};
use crate::character::{Character, CharacterEvent, PLAYER, SensorEvent};
use crate::level::Id;
use crate::testing::oracle::clearance;

fn positions(stage: &Stage) -> Vec<DVec3> {
    stage.everyone().map(Character::position).collect()
}

fn assert_nobody_is_crushed_or_in_a_solid(stage: &Stage) {
    for character in stage.everyone() {
        assert!(!character.events.contains(&CharacterEvent::Crush));
        assert!(
            clearance(&stage.level, character) > -0.006,
            "at {}",
            character.position()
        );
    }
}

fn touches(character: &Character, other: Id) -> Vec<DVec3> {
    let normal = |event: &SensorEvent| match *event {
        SensorEvent::Touch(id, normal) if id == other => Some(normal),
        _ => None,
    };
    character.sensor_events.iter().filter_map(normal).collect()
}

#[test]
fn a_crowd_that_presses_into_a_corner_comes_to_rest() {
    let mut stage = Stage::with_floor();
    stage.add(block([20.0, 4.0, 0.05]), at([0.0, 2.0, -3.0]));
    stage.add(block([0.05, 4.0, 20.0]), at([-3.0, 2.0, 0.0]));
    for index in 1..30 {
        stage.add_character([f64::from(index % 6) * 1.1, 0.0, f64::from(index / 6) * 1.3]);
    }
    for _ in 0..600 {
        for character in stage.everyone_mut() {
            character.intent.movement =
                (DVec3::new(-4.0, 0.0, -4.0) - character.position()).normalize();
        }
        stage.tick();
        assert_nobody_is_crushed_or_in_a_solid(&stage);
        assert!(stage.deepest_overlap() < 0.01);
    }
    let rest = positions(&stage);
    for (before, after) in std::iter::zip(rest, positions(stage.run(30))) {
        assert!(
            before.distance(after) < 0.03 && after.x > -2.6 && after.z > -2.6,
            "{before} to {after}"
        );
    }
    assert!(
        stage
            .everyone()
            .all(|character| character.velocity().length() < 0.7)
    );
}

#[test]
fn a_heap_at_one_spawn_spreads_within_a_quarter_of_a_second() {
    for count in [1, 12, 100] {
        let mut stage = Stage::with_floor();
        stage.add(block([0.05, 4.0, 40.0]), at([-0.5, 2.0, 0.0]));
        for _ in 0..count {
            stage.add_character(DVec3::ZERO);
        }
        stage.each(15, assert_nobody_is_crushed_or_in_a_solid);
        assert!(
            stage.deepest_overlap() < 0.05,
            "{} among {count}",
            stage.deepest_overlap()
        );
        assert!(
            positions(&stage)
                .iter()
                .all(|feet| feet.x > -0.1 && feet.y < 0.01)
        );
    }
}

#[test]
fn a_moving_wall_sweeps_a_row_along_and_closing_walls_squeeze_it_aside() {
    let mut stage = Stage::with_floor();
    stage.add_moving(block([0.1, 4.0, 40.0]), |time| {
        at([(5.0 * time - 1.0).min(19.0), 2.0, 0.0])
    });
    stage.add(block([0.1, 4.0, 40.0]), at([20.0, 2.0, 0.0]));
    for index in 1..8 {
        stage.add_character([f64::from(index), 0.0, 0.0]);
    }
    let mut overlapping = 0;
    stage.each(300, |stage| {
        assert_nobody_is_crushed_or_in_a_solid(stage);
        overlapping = if stage.deepest_overlap() > 0.05 {
            overlapping + 1
        } else {
            0
        };
        assert!(overlapping <= 15, "at {} s", stage.level.time());
    });
    assert!(
        positions(&stage)
            .iter()
            .all(|feet| (19.4..19.6).contains(&feet.x))
    );
}

#[test]
fn riders_side_by_side_on_a_fast_ride_keep_their_spots() {
    let mut stage = Stage::default();
    let deck = stage.add_moving(block([9.0, 1.0, 9.0]), |time| {
        let time = (time - 0.2).max(0.0);
        pose([40.0 * time, -0.5, 0.0], [0.0, 400.0 * time, 0.0])
    });
    for x in [0.805, 1.61, 2.415] {
        stage.add_character([x, 0.0, 0.0]);
    }
    let spots = |stage: &Stage| {
        let deck = stage.level.pose(deck).unwrap();
        positions(stage)
            .into_iter()
            .map(move |feet| deck.to_local(feet))
    };
    let first: Vec<_> = spots(stage.run(5)).collect();
    stage.each(300, |stage| {
        assert!(
            spots(stage)
                .zip(&first)
                .all(|(spot, first)| spot.distance(*first) < 1e-6)
        );
    });
}

#[test]
fn a_head_is_no_ground_and_both_sides_hear_of_a_stomp_once() {
    for height in [3.0, 200.0] {
        let mut stage = Stage::with_floor();
        let enemy = stage.add_character(DVec3::ZERO);
        stage.player.settings.spawn.y = height;
        let mut heard = [Vec::new(), Vec::new()];
        stage.each(600, |stage| {
            heard[0].extend(touches(&stage.player, enemy));
            heard[1].extend(touches(stage.crowd.get(enemy).unwrap(), PLAYER));
            assert!(stage.player.ground() != Some(enemy) && stage.deepest_overlap() < 0.01);
        });
        assert_eq!(heard, [vec![DVec3::Y], vec![DVec3::NEG_Y]], "from {height}");
        assert!(stage.player.position().y < 0.01, "it must slip off");
        assert!(stage.crowd.get(enemy).unwrap().position().length() < 0.01);
    }
}

#[test]
fn a_dash_stops_at_a_body_and_a_chase_is_one_touch() {
    let mut stage = Stage::with_floor();
    let other = stage.add_character([5.0, 0.0, 0.0]);
    stage.run(2).player.launch(DVec3::new(300.0, 1.0, 0.0));
    assert!((stage.run(10).player.position().x - 4.2).abs() < 0.01);

    stage.player.teleport(DVec3::ZERO);
    stage.player.intent.movement = DVec3::X;
    stage.crowd.get_mut(other).unwrap().intent.movement = DVec3::X * 0.5;
    let mut count = 0;
    stage.each(300, |stage| count += touches(&stage.player, other).len());
    assert_eq!(count, 1);
    assert!((stage.player.velocity().x - 3.0).abs() < 0.01);
}

#[test]
fn a_disabled_character_leaves_waits_and_is_not_met() {
    let mut stage = Stage::with_floor();
    let other = stage.add_character([3.0, 0.0, 0.0]);
    let cast = |stage: &Stage| {
        stage
            .crowd
            .cast(&stage.level, DVec3::Y, DVec3::new(9.0, 1.0, 0.0), |_| true)
    };
    let near = |stage: &Stage, radius| stage.crowd.overlap(&stage.level, DVec3::Y, radius);
    let hit = cast(stage.run(2)).unwrap();
    assert!(
        hit.id == other && (hit.gap - 2.6).abs() < 1e-5 && hit.normal.distance(DVec3::NEG_X) < 1e-9
    );
    assert_eq!(
        [near(&stage, 2.59), near(&stage, 2.61)],
        [vec![], vec![other]]
    );
    assert!(stage.level.local(other).position.distance(Vec3::X * 3.0) < 0.003);

    stage.level.edit(other).enabled = false;
    let events = &stage.run(1).crowd.get(other).unwrap().sensor_events;
    assert!(matches!(events[..], [SensorEvent::Leave(_)]));
    assert!(cast(&stage).is_none() && near(&stage, 9.0).is_empty());
    stage.player.intent.movement = DVec3::X;
    assert!(stage.run(60).player.position().x > 5.0);
}

#[test]
fn a_limit_on_work_is_far_from_a_crowd_and_is_reported_once() {
    let mut stage = Stage::with_floor();
    for index in 1..400 {
        stage.add_character([
            f64::from(index % 20) * 0.81,
            0.0,
            f64::from(index / 20) * 0.81,
        ]);
    }
    stage
        .everyone_mut()
        .for_each(|character| character.intent.movement = DVec3::NEG_X);
    assert!(stage.run(10).warnings.is_empty());

    let mut stage = Stage::with_floor();
    for _ in 0..600 {
        stage.add(block(Vec3::ONE), at([0.0, -0.5, 0.0]));
    }
    let warnings = &stage.run(3).warnings;
    assert!(
        warnings.len() == 1 && warnings[0].contains("too many solids"),
        "{warnings:?}"
    );
}
