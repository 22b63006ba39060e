//! A script's limit on time.
//!
//! The limit counts the thread's CPU time, so a suspended program or a busy machine stops no script.
//! That clock takes a system call to read, so it is started only once a tick has gone on for a while.

use std::time::Duration;

use bevy_platform::time::Instant;

use super::system::ThreadTime;

const LOAD_LIMIT: Duration = Duration::from_secs(3);
const TICK_LIMIT: Duration = Duration::from_millis(250);
/// Most ticks end within this much wall time, and never read the CPU clock.
const UNMEASURED: Duration = Duration::from_millis(2);

/// Whose time a job is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Allowance {
    Load,
    Tick,
    /// The host's own work on the state, which runs none of the mod's code.
    #[default]
    Host,
}

#[derive(Clone, Default)]
pub(super) struct TimeBudget {
    allowance: Allowance,
    /// When the running job began, unless it is the host's or is paused.
    opened: Option<Instant>,
    /// The CPU clock when it was first read in the running job.
    measured_from: Option<ThreadTime>,
    /// The CPU time in the running job that was the host's and not the script's.
    refunded: Duration,
    /// What the finished jobs of this tick took.
    wall_time: Duration,
    cpu_time: Duration,
    ran_out: Option<Allowance>,
}

#[derive(Clone, Copy)]
pub(super) struct Pause {
    since: ThreadTime,
    opened: Option<Instant>,
}

impl TimeBudget {
    pub fn allowance(&self) -> Allowance {
        self.allowance
    }

    pub fn open(&mut self, allowance: Allowance) {
        self.allowance = allowance;
        self.refunded = Duration::ZERO;
        self.opened = (allowance != Allowance::Host).then(Instant::now);
        self.measured_from = match allowance {
            Allowance::Load => Some(ThreadTime::now()),
            Allowance::Tick if self.wall_time > UNMEASURED => Some(ThreadTime::now()),
            _ => None,
        };
    }

    pub fn close(&mut self) {
        if let (Allowance::Tick, Some(opened)) = (self.allowance, self.opened) {
            self.wall_time += opened.elapsed();
            self.cpu_time += self.measured();
        }
        self.open(Allowance::Host);
    }

    /// Stops charging the running job, and gives what [`Self::resume`] needs.
    pub fn pause(&mut self) -> Pause {
        let since = ThreadTime::now();
        self.measured_from.get_or_insert(since);
        let opened = self.opened.take();
        Pause { since, opened }
    }

    pub fn resume(&mut self, pause: Pause) {
        // A pause within another is part of the outer one.
        if pause.opened.is_some() {
            self.refunded += pause.since.elapsed();
            self.opened = pause.opened;
        }
    }

    /// Starts a new tick, and gives the wall time that the last one took.
    pub fn renew(&mut self) -> Duration {
        self.cpu_time = Duration::ZERO;
        std::mem::take(&mut self.wall_time)
    }

    fn measured(&self) -> Duration {
        self.measured_from.map_or(Duration::ZERO, |start| {
            start.elapsed().saturating_sub(self.refunded)
        })
    }

    /// Whether the running job is more than `grace` past its limit. If so, the time has run out for good.
    pub fn is_overdue_by(&mut self, grace: Duration) -> bool {
        let Some(opened) = self.opened else {
            return false;
        };
        let limit = match self.allowance {
            Allowance::Load => LOAD_LIMIT,
            _ => TICK_LIMIT,
        };
        let wall_time = self.wall_time + opened.elapsed();
        if self.measured_from.is_none() && wall_time > UNMEASURED {
            self.measured_from = Some(ThreadTime::now());
        }
        // A thread's CPU time never exceeds the wall time, which is cheaper to read.
        let is_overdue =
            wall_time > limit + grace && self.cpu_time + self.measured() > limit + grace;
        if is_overdue {
            self.ran_out.get_or_insert(self.allowance);
        }
        is_overdue
    }

    /// Why the time has run out, if it has.
    pub fn cause(&self) -> Option<&'static str> {
        Some(match self.ran_out? {
            Allowance::Load => {
                "the mod took more than 3 s to load; is there a loop that never ends?"
            }
            _ => "the mod ran for more than 250 ms in one tick; is there a loop that never ends?",
        })
    }
}
