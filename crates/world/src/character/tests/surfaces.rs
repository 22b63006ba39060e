//! Ice, trampolines, and what a character knows of walls and landings.

use glam::DVec3;

use super::stage::{Stage, at, block, pose};
use crate::character::{CharacterEvent, SensorEvent};

fn on_floor(friction: f32, bounce: f32) -> Stage {
    let mut stage = Stage::default();
    let mut floor = block([400.0, 1.0, 400.0]);
    floor.friction = friction;
    floor.bounce = bounce;
    stage.add(floor, at([0.0, -0.5, 0.0]));
    stage
}

#[test]
fn friction_scales_the_distance_to_stop() {
    for friction in [0.05, 0.3, 1.0] {
        let mut stage = on_floor(friction, 0.0);
        stage.player.intent.movement = DVec3::X;
        let start = stage.run(240).player.position().x;
        stage.player.intent.movement = DVec3::ZERO;
        let slid = stage.run(240).player.position().x - start;
        let wanted = 6.0 * 6.0 / (2.0 * 40.0 * f64::from(friction));
        assert!((slid - wanted).abs() < 0.06, "{slid} m at {friction}");
    }
}

#[test]
fn impact_is_the_speed_of_the_fall() {
    for height in [0.5, 1.234, 5.0, 40.0] {
        let mut stage = on_floor(1.0, 0.0);
        stage.player.settings.spawn.y = height;
        let impact = stage.run(240).player.impact();
        assert!(
            (impact - (2.0 * 9.81 * height).sqrt()).abs() < 0.01,
            "{impact} from {height}"
        );
    }
}

#[test]
fn a_bounce_keeps_its_share_of_the_speed_and_ends() {
    let mut stage = on_floor(1.0, 0.8);
    stage.player.settings.spawn.y = 5.0;
    let mut landings = 0;
    stage.each(62, |stage| {
        let has_landed = stage.player.events == [CharacterEvent::Land];
        let has_entered = matches!(stage.player.sensor_events[..], [SensorEvent::Enter(_), ..]);
        landings += usize::from(has_landed && has_entered);
    });
    assert_eq!(landings, 1);
    let height = stage.greatest(90, |stage| stage.player.position().y);
    assert!((height - 5.0 * 0.8 * 0.8).abs() < 0.01, "{height}");
    stage
        .run(600)
        .each(30, |stage| assert!(stage.player.ground().is_some()));
}

#[test]
fn a_perfect_bounce_neither_gains_nor_loses_and_a_jump_does_not_cut_it_short() {
    let mut stage = on_floor(1.0, 1.0);
    stage.player.settings.spawn.y = 3.0;
    for _ in 0..3000 {
        stage.player.jump();
        stage.tick();
    }
    let height = stage.greatest(120, |stage| stage.player.position().y);
    assert!((height - 3.0).abs() < 0.01, "{height}");
}

#[test]
fn a_wall_is_known_while_it_is_touched_and_stairs_and_roofs_are_none() {
    let mut stage = Stage::with_floor();
    stage.add(block([9.0, 0.3, 9.0]), at([5.5, 0.15, 0.0]));
    stage.add(
        block([9.0, 1.0, 9.0]),
        pose([0.0, 2.8, 0.0], [0.0, 0.0, 1.0]),
    );
    stage.add(block([1.0, 9.0, 9.0]), at([9.0, 4.5, 0.0]));
    stage.run(2).player.jump();
    stage.each(60, |stage| assert_eq!(stage.player.wall(), None));
    stage.player.intent.movement = DVec3::X;
    stage.each(60, |stage| assert_eq!(stage.player.wall(), None));
    assert_eq!(stage.run(60).player.wall(), Some(DVec3::NEG_X));
    stage.player.jump();
    assert_eq!(stage.run(10).player.wall(), Some(DVec3::NEG_X));
    stage.player.intent.movement = DVec3::NEG_X;
    assert_eq!(stage.run(3).player.wall(), None);
}

#[test]
fn a_teleport_faces_at_once_unless_the_direction_is_along_up() {
    let mut stage = Stage::with_floor();
    stage
        .run(2)
        .player
        .teleport_facing(DVec3::X, Some(DVec3::new(3.0, 5.0, 0.0)));
    assert_eq!(stage.run(1).player.forward(), DVec3::X);
    stage.player.teleport_facing(DVec3::ZERO, Some(DVec3::Y));
    assert_eq!(stage.run(1).player.forward(), DVec3::X);
}
