//! When to look again for a sound device.

use std::time::{Duration, Instant, SystemTime};

const SHORTEST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// ALSA prints lines of its own at each failure. So it is tried less and less often, and at once
/// when a card comes or goes.
#[derive(Default)]
pub(super) struct AlsaTries {
    last: Option<Try>,
}

#[derive(Clone, Copy)]
struct Try {
    at: Instant,
    cards_changed: SystemTime,
    wait: Duration,
}

impl AlsaTries {
    /// Whether to try now. `cards_changed` is the time of the folder of sound cards.
    pub fn take(&mut self, now: Instant, cards_changed: SystemTime) -> bool {
        let wait = match self.last.filter(|last| last.cards_changed == cards_changed) {
            Some(last) if now < last.at + last.wait => return false,
            Some(last) => LONGEST_WAIT.min(last.wait * 2),
            None => SHORTEST_WAIT,
        };
        self.last = Some(Try {
            at: now,
            cards_changed,
            wait,
        });
        true
    }
}
