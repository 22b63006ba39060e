//! Random play in cluttered scenes never flings, shakes, traps, pops or tunnels.

use super::checks::{Fault, Verdict, Watch, at_most, check_escape};
use super::clutter::{Dice, Hand, Mixture, jam, scene};
use super::stage::Stage;
use crate::testing::seeds;

const SCENES: u64 = 96;
const JAMS: u64 = 40;
const TICKS: usize = 600;
/// How often a still scene is checked for a way out.
const ESCAPE_EVERY: usize = 100;
/// Two characters may be this deep in each other,
const DEEPEST_OVERLAP: f64 = 0.05;
/// for this many ticks.
const LONGEST_OVERLAP: f64 = 15.0;

struct Play {
    mixture: Mixture,
    dice: Dice,
    stage: Stage,
    hands: Vec<Hand>,
    watches: Vec<Watch>,
    ticks_overlapping: f64,
}

impl Play {
    fn new(seed: u64) -> Self {
        let mixture = Mixture::of(seed);
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let stage = scene(&mut dice, mixture);
        Self::on(stage, mixture, dice)
    }

    fn jam(seed: u64) -> Self {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        Self::on(jam(&mut dice), Mixture::JAM, dice)
    }

    fn on(stage: Stage, mixture: Mixture, dice: Dice) -> Self {
        Self {
            hands: stage.everyone().map(|_| Hand::default()).collect(),
            watches: stage
                .everyone()
                .map(|character| Watch::new(mixture, character))
                .collect(),
            ticks_overlapping: 0.0,
            mixture,
            dice,
            stage,
        }
    }

    fn tick(&mut self, tick: usize) -> Verdict {
        for (character, hand) in self.stage.everyone_mut().zip(&mut self.hands) {
            hand.play(&mut self.dice, character);
        }
        self.stage.tick();
        let held_for = self.hands.iter().map(|hand| hand.held_for).min().unwrap();
        for (character, watch) in self.stage.everyone().zip(&mut self.watches) {
            watch.check(&self.stage, character, held_for)?;
        }
        if self.mixture.is_still() && tick.is_multiple_of(ESCAPE_EVERY) {
            check_escape(&self.stage.level, &self.stage.player)?;
        }
        let overlaps = self.stage.deepest_overlap() > DEEPEST_OVERLAP;
        self.ticks_overlapping = if overlaps {
            self.ticks_overlapping + 1.0
        } else {
            0.0
        };
        at_most(Fault::Overlap, self.ticks_overlapping, LONGEST_OVERLAP)
    }
}

/// The first fault of a seed, in words.
fn first_fault(seed: u64) -> Option<String> {
    first_fault_in(Play::new(seed), seed)
}

fn first_fault_in(mut play: Play, seed: u64) -> Option<String> {
    (1..=TICKS).find_map(|tick| {
        let (fault, value) = play.tick(tick).err()?;
        Some(format!(
            "seed {seed}, tick {tick}: {fault:?} of {value:.3}, after {} ticks of overlap, in {:?}",
            play.ticks_overlapping, play.mixture
        ))
    })
}

/// Each of these has a rare kind of nook, which the usual seeds lack.
const RARE_SEEDS: [u64; 19] = [
    799, 1117, 1198, 1488, 1538, 1853, 2880, 2925, 2973, 3464, 3550, 4472, 6015, 6334, 6579, 6816,
    7205, 7232, 8868,
];

#[test]
fn rare_nooks_give_no_fault() {
    let faults: Vec<_> = RARE_SEEDS.into_iter().filter_map(first_fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn random_play_in_cluttered_scenes_finds_no_fault() {
    let faults: Vec<_> = seeds(SCENES).filter_map(first_fault).collect();
    assert!(
        faults.is_empty(),
        "{} of {} scenes failed:\n{}",
        faults.len(),
        seeds(SCENES).count(),
        faults.join("\n")
    );
}

#[test]
fn characters_that_are_swept_into_a_jam_are_eased_apart() {
    let faults = seeds(JAMS).filter_map(|seed| first_fault_in(Play::jam(seed), seed));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
