//! What the tests of this crate and of those above it share.

pub mod oracle;

use std::ops::Range;

/// `TEACUP_SCENES=0..10000` is the long mode, and `TEACUP_SCENES=7..8` plays one seed.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("TEACUP_SCENES") else {
        return 0..usual;
    };
    let (first, end) = range
        .split_once("..")
        .expect("TEACUP_SCENES is a range, such as 0..10000");
    first.parse().unwrap()..end.parse().unwrap()
}
