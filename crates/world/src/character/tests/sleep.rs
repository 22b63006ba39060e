//! A character that sleeps does just what one that is kept awake does.

use fastrand::Rng;
use glam::{DVec3, Vec3, vec3};

use super::clutter::Dice;
use super::stage::{Stage, at, block};
use crate::level::Id;
use crate::testing::seeds;
use crate::tick::DT;

const SCENES: u64 = 60;

fn sleepers(stage: &Stage) -> usize {
    let everyone = stage.everyone();
    everyone
        .filter(|one| one.is_undisturbed(&stage.level, DT))
        .count()
}

/// Changes one of the things that a stride depends on.
fn disturb(stage: &mut Stage, [floor, thing, first, second]: [Id; 4], seed: u64) {
    let mut dice = Dice(Rng::with_seed(seed));
    let near = vec3(dice.between(-1.5, 1.5), 0.0, dice.between(-1.5, 1.5));
    let character = stage.crowd.get_mut(first).unwrap();
    match dice.0.usize(..18) {
        0 => character.jump(),
        1 => character.intent.face = Some(near.as_dvec3()),
        2 => character.intent.movement = near.as_dvec3(),
        3 => character.teleport(near.as_dvec3()),
        4 => character.settings.radius = dice.between(0.2, 0.9).into(),
        5 => character.gravity = Some(near.as_dvec3() * 20.0),
        6 => stage.level.gravity = DVec3::Y * 3.0,
        7 => stage.level.kill_height = Some(1.0),
        8 => stage.level.edit(floor).conveyor = near,
        9 => stage.level.edit(floor).enabled = false,
        10 => stage.level.place(floor).position.y += near.x,
        11 => stage.level.place(thing).position = near,
        12 => stage.level.edit(thing).size = Vec3::splat(7.0),
        13 => stage.level.edit(thing).solid = false,
        14 => _ = stage.add(block(Vec3::ONE), at(near)),
        15 => _ = stage.add_character(near),
        16 => stage.level.edit(second).enabled = false,
        _ => stage.crowd.get_mut(second).unwrap().intent.movement = DVec3::NEG_X,
    }
}

#[test]
fn whatever_is_changed_around_a_sleeper_it_does_as_one_that_is_awake() {
    let mut start = Stage::default();
    let floor = start.add(block([40.0, 1.0, 40.0]), at([0.0, -0.5, 0.0]));
    let thing = start.add(block(Vec3::ONE), at([0.0, 0.5, 2.0]));
    start.player.settings.spawn = DVec3::X * 9.0;
    let [first, second] = [0.0, 0.803].map(|x| start.add_character([x, 0.0, 0.0]));
    start.crowd.get_mut(first).unwrap().intent.face = Some(DVec3::new(1.0, 0.0, 2.0));
    assert_eq!(sleepers(start.run(150)), 2);
    for seed in seeds(SCENES) {
        let [mut sleeping, mut awake] = [start.clone(), start.clone()];
        for tick in 0..300 {
            awake.everyone_mut().for_each(|one| one.sleep = None);
            for stage in [&mut sleeping, &mut awake] {
                if tick % 150 == 5 {
                    disturb(stage, [floor, thing, first, second], seed * 300 + tick);
                }
                stage.tick();
            }
            for (one, other) in sleeping.everyone().zip(awake.everyone()) {
                assert_eq!(one.body, other.body, "scene {seed}, tick {tick}");
                assert_eq!(
                    (one.events(), one.sensor_events()),
                    (other.events(), other.sensor_events())
                );
            }
            assert_eq!(sleeping.level.local(first), awake.level.local(first));
        }
    }
}
