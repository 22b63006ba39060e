//! Tight places, each the plainest case of a kind that the property tests look for at random.

use glam::{DVec3, Vec3, vec3};

use super::stage::{Stage, at, block, mesh, pose, prop};
use crate::character::CharacterEvent;
use crate::testing::oracle::clearance;
use crate::tick::DT;

/// How high a default jump goes.
const JUMP: f64 = 5.0 * 5.0 / (2.0 * 9.81);

#[test]
fn closing_jaws_give_no_more_speed_than_they_have() {
    for degrees in [0.5, 2.0, 8.0, 25.0] {
        let mut stage = Stage::default();
        stage.level.gravity = DVec3::ZERO;
        stage.add(
            block([1.0, 6.0, 6.0]),
            pose([-1.0, 0.0, 0.0], [0.0, degrees, 0.0]),
        );
        stage.add_moving(block([1.0, 6.0, 6.0]), |time| at([1.6 - time, 0.0, 0.0]));
        let fastest = stage.greatest(90, |stage| stage.player.velocity().length());
        assert!(
            (0.99..1.5).contains(&fastest),
            "{fastest} m/s at {degrees} degrees"
        );
    }
}

#[test]
fn a_body_that_hangs_in_a_crack_has_no_speed_and_can_jump() {
    for degrees in [0.5, 3.0, 30.0] {
        let mut stage = Stage::default();
        for side in [-1.0, 1.0] {
            stage.add(
                block([0.1, 40.0, 9.0]),
                pose([0.44 * side, 0.0, 0.0], [0.0, 0.0, -degrees * side]),
            );
        }
        stage.player.settings.spawn.y = 4.0;
        let rest = stage.run(180).player.position();
        stage.each(30, |stage| {
            assert!(
                stage.player.position().distance(rest) < 1e-3,
                "at {degrees} degrees"
            );
            assert!(
                stage.player.velocity().length() < 0.01 && stage.player.can_jump(),
                "at {degrees} degrees"
            );
        });
    }
}

/// Two faces of well over 45 degrees, which meet in a line that rises toward -Z at this angle.
fn gully(degrees: f32) -> Stage {
    let mut stage = Stage::with_floor();
    let top = vec3(0.0, degrees.to_radians().tan(), -1.0) * 25.0;
    let corners = vec![
        Vec3::ZERO,
        top,
        vec3(20.0, 35.0, 0.0),
        vec3(-20.0, 35.0, 0.0),
    ];
    stage.add(
        mesh(corners, vec![[0, 1, 2], [0, 1, 3]]),
        at([0.0, 0.0, -3.0]),
    );
    stage
}

fn highest_by_jumping(mut stage: Stage, way: DVec3) -> f64 {
    stage.player.intent.movement = way;
    let jump = |_| {
        stage.player.jump();
        stage.greatest(4, |stage| stage.player.position().y)
    };
    (0..200).map(jump).fold(0.0, f64::max)
}

#[test]
fn a_gully_is_climbed_by_jumping_only_if_its_line_is_gentle() {
    for degrees in [47.0, 50.0, 70.0] {
        let highest = highest_by_jumping(gully(degrees), DVec3::NEG_Z);
        assert!(highest < JUMP * 2.0, "{highest} m at {degrees} degrees");
    }
    assert!(highest_by_jumping(gully(20.0), DVec3::NEG_Z) > JUMP * 4.0);
}

#[test]
fn a_pit_of_steep_faces_is_jumped_out_of() {
    let rim = [
        vec3(-0.7, 0.0, -0.7),
        vec3(0.7, 0.0, -0.7),
        vec3(0.7, 0.0, 0.7),
        vec3(-0.7, 0.0, 0.7),
    ];
    let mut stage = Stage::default();
    let faces = (0..4).map(|side| [side, (side + 1) % 4, 4]).collect();
    stage.add(
        mesh([&rim[..], &[Vec3::NEG_Y]].concat(), faces),
        at(Vec3::ZERO),
    );
    let bank = stage.add(block([20.0, 1.0, 9.0]), at([10.7, -0.5, 0.0]));
    assert_eq!(stage.run(60).player.ground(), None);
    stage.player.jump();
    stage.player.intent.movement = DVec3::X;
    assert_eq!(stage.run(90).player.ground(), Some(bank));
}

#[test]
fn a_falling_crate_does_not_knock_the_player_aside_or_pin_it() {
    for offset in [0.0, 0.3, 0.55, 0.7] {
        let mut stage = Stage::with_floor();
        stage.add(prop(block(Vec3::ONE), 500.0), at([offset, 9.0, 0.0]));
        let mut before = stage.run(1).player.position();
        stage.each(120, |stage| {
            let step = stage.player.position().distance(before);
            assert!(
                step < 0.15 && stage.player.events.is_empty(),
                "a step of {step} at {offset}"
            );
            before = stage.player.position();
        });
        stage.player.intent.movement = DVec3::NEG_X;
        assert!(
            stage.run(60).player.position().x < -4.0,
            "pinned at {offset}"
        );
    }
}

#[test]
fn height_grows_as_the_roof_allows_and_never_moves_the_feet() {
    let mut stage = Stage::with_floor();
    stage.add(block([10.0, 0.2, 10.0]), at([0.0, 1.6, 0.0]));
    stage.add(block([10.0, 0.2, 1.0]), at([0.0, 1.2, -3.0]));
    stage.player.settings.height = 1.0;
    let feet = stage.run(5).player.position();
    stage.player.settings.height = 1.8;
    assert_eq!(stage.run(30).player.position(), feet);
    assert!(
        (stage.player.height() - 1.5).abs() < 0.01,
        "{}",
        stage.player.height()
    );

    // It still fits under the lower beam that it could have come in by.
    stage.player.intent.movement = DVec3::NEG_Z;
    assert!(stage.greatest(90, |stage| -clearance(&stage.level, &stage.player)) < 0.005);
    assert_eq!(stage.player.height(), 1.8);
}

#[test]
fn radius_grows_at_once_in_the_open_and_as_far_as_a_corridor_allows() {
    let mut stage = Stage::with_floor();
    stage.run(5).player.settings.radius = 3.0;
    assert_eq!(stage.run(1).player.radius(), 3.0);
    assert!(stage.player.position().length() < 0.003);

    let mut stage = Stage::with_floor();
    for x in [-0.6, 1.6] {
        stage.add(block([0.2, 9.0, 9.0]), at([x, 4.5, 0.0]));
    }
    stage.run(5).player.settings.radius = 3.0;
    stage.each(30, |stage| {
        assert!(!stage.player.events.contains(&CharacterEvent::Crush))
    });
    assert!(
        (stage.player.radius() - 1.0).abs() < 0.02,
        "{}",
        stage.player.radius()
    );
    assert!(stage.player.position().distance(DVec3::X * 0.5) < 0.02);
    stage.player.intent.movement = DVec3::NEG_Z;
    assert_eq!(stage.run(120).player.radius(), 3.0);
}

#[test]
fn nothing_stalls_a_walker_that_meets_nothing() {
    let mut stage = Stage::with_floor();
    for index in 0..40 {
        let mut zone = block(Vec3::splat(0.1));
        zone.solid = false;
        stage.add(zone, at([index as f32 * 1.3, 0.5, 0.3]));
    }
    stage.player.settings.speed = 9.0;
    stage.player.intent.movement = DVec3::X;
    stage.run(20).player.jump();
    stage.each(300, |stage| {
        assert!((stage.player.velocity().x - 9.0).abs() < 1e-9)
    });
}

#[test]
fn a_step_with_no_headroom_holds_a_walker_dead_still() {
    let mut stage = Stage::with_floor();
    stage.add(block([9.0, 0.3, 9.0]), at([0.0, 0.15, -7.0]));
    stage.add(block([9.0, 1.0, 30.0]), at([0.0, 2.45, 0.0]));
    stage.player.intent.movement = DVec3::NEG_Z;
    let rest = stage.run(200).player.position();
    assert!(stage.greatest(60, |stage| stage.player.position().distance(rest)) < 1e-5);
}

#[test]
fn a_neck_is_passed_from_a_standstill_as_it_is_at_a_run() {
    for (width, is_passed) in [(0.79, true), (0.75, false)] {
        let mut stage = Stage::with_floor();
        for side in [-1.0, 1.0] {
            let x = side * (2.0 + width / 2.0);
            stage.add(block([4.0, 4.0, 0.001]), at([x, 2.0, -1.0]));
        }
        stage.player.intent.movement = DVec3::NEG_Z * 0.1;
        let z = stage.run(300).player.position().z;
        assert_eq!(z < -1.5, is_passed, "at {z} in a gap of {width}");
    }
}

#[test]
fn a_walker_that_meets_nothing_goes_no_farther_than_its_speed() {
    let mut dice = fastrand::Rng::with_seed(0);
    let mut stage = Stage::with_floor();
    for index in 0..40 {
        let sway = move |time: f32| at([index as f32 - 20.0, 3.0, 20.0 * (time * 2.0).sin()]);
        stage.add_moving(block([0.5, 0.5, 9.0]), sway);
    }
    let mut before = stage.run(5).player.position();
    for _ in 0..300 {
        stage.player.intent.movement = DVec3::new(dice.f64() - 0.5, 0.0, dice.f64() - 0.5) / 9.0;
        stage.each(4, |stage| {
            let step = stage.player.position().distance(before);
            assert!(
                step <= stage.player.velocity().length() * DT + 1e-6,
                "{step}"
            );
            before = stage.player.position();
        });
    }
}

#[test]
fn a_jump_out_of_a_crack_has_nothing_of_the_ride_before_it() {
    let mut stage = Stage::default();
    for side in [-1.0, 1.0] {
        stage.add(
            block([0.1, 4.0, 9.0]),
            pose([0.44 * side, 0.0, 0.0], [0.0, 0.0, -20.0 * side]),
        );
    }
    let lift = stage.add_moving(block([0.3, 0.1, 0.3]), |time| {
        at([0.0, 2.0 + 3.0 * time, 0.0])
    });
    stage.player.settings.spawn.y = 2.1;
    assert_eq!(stage.run(10).player.ground(), Some(lift));
    stage.level.get_mut(lift).unwrap().solid = false;
    stage.run(180).player.jump();
    let rise = stage.run(1).player.velocity().y;
    assert!((4.7..5.0).contains(&rise), "{rise}");
}
