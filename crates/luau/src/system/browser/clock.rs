//! A page cannot read its CPU time, so that is estimated from the wall clock.

use std::cell::Cell;
use std::time::Duration;

use bevy_platform::time::Instant;

/// A running script reads the clock far more often. A longer gap means that the page was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(100);

thread_local! {
    /// When the clock was last read, and what it said.
    static LAST: Cell<(Instant, Duration)> = Cell::new((Instant::now(), Duration::ZERO));
}

#[derive(Clone, Copy)]
pub(crate) struct ThreadTime(Duration);

impl ThreadTime {
    pub fn now() -> Self {
        let (read_at, before) = LAST.get();
        let wall = Instant::now();
        let now = before + (wall - read_at).min(LONGEST_GAP);
        LAST.set((wall, now));
        Self(now)
    }

    pub fn elapsed(self) -> Duration {
        Self::now().0 - self.0
    }
}
