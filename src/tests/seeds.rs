//! The seeds of the property tests.

use std::ops::Range;

use super::Dice;

/// `TEACUP_SCENES=0..10000` is the long mode, and `TEACUP_SCENES=7..8` plays one seed.
pub(crate) fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("TEACUP_SCENES") else {
        return 0..usual;
    };
    let (first, end) = range
        .split_once("..")
        .expect("TEACUP_SCENES is a range, such as 0..10000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Runs a scene for each seed, and lists all that fail.
pub(super) fn for_seeds(usual: u64, scene: impl Fn(&mut Dice) -> Result<(), String>) {
    let failure = |seed| {
        Some(format!(
            "seed {seed}: {}",
            scene(&mut Dice::new(seed)).err()?
        ))
    };
    let failures: Vec<_> = seeds(usual).filter_map(failure).collect();
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

pub(super) fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}
