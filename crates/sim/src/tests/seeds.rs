//! The seeds of the property tests.

pub(crate) use teacup_world::testing::seeds;

use super::Dice;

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
