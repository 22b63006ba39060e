//! When to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

#[derive(Clone)]
pub struct Limits {
    pub deadline: Instant,
    /// Ticks to search in all. With one thread, a search that ends on this is the same on each run.
    pub ticks: u64,
    pub threads: usize,
    /// For the archive and the snapshots together.
    pub bytes: usize,
    pub seed: u64,
    pub progress: Arc<Progress>,
}

/// How far the search has come, for another thread to show. That thread may also stop it.
#[derive(Default)]
pub struct Progress {
    pub ticks: AtomicU64,
    pub spots: AtomicUsize,
    /// The nearest that any attempt has come, in centimetres plus one. Zero is no measure yet.
    nearest: AtomicU64,
    /// Set when there is an answer or an error to report, and so no more to search for.
    pub is_decided: AtomicBool,
    pub is_interrupted: AtomicBool,
}

impl Progress {
    pub fn nearest(&self) -> Option<f64> {
        let centimetres = self.nearest.load(Relaxed).checked_sub(1)?;
        Some(centimetres as f64 / 100.0)
    }

    pub(super) fn note_distance(&self, metres: f64) {
        if self.nearest().is_none_or(|nearest| metres < nearest) {
            let centimetres = (metres * 100.0) as u64;
            self.nearest.store(centimetres.saturating_add(1), Relaxed);
        }
    }
}

/// What one part of the work may spend.
#[derive(Clone)]
pub(super) struct SearchBudget {
    progress: Arc<Progress>,
    deadline: Instant,
    last_tick: u64,
    ends_when_decided: bool,
}

impl SearchBudget {
    pub fn for_search(limits: &Limits) -> Self {
        Self {
            progress: limits.progress.clone(),
            deadline: limits.deadline,
            last_tick: limits.ticks,
            ends_when_decided: true,
        }
    }

    /// For work on an answer, of so many more ticks.
    pub fn for_answer(limits: &Limits, ticks: u64, deadline: Instant) -> Self {
        Self {
            progress: limits.progress.clone(),
            deadline,
            last_tick: limits.progress.ticks.load(Relaxed) + ticks,
            ends_when_decided: false,
        }
    }

    pub fn count_tick(&self) {
        self.progress.ticks.fetch_add(1, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        (self.ends_when_decided && self.progress.is_decided.load(Relaxed))
            || self.progress.is_interrupted.load(Relaxed)
            || self.progress.ticks.load(Relaxed) >= self.last_tick
            || Instant::now() >= self.deadline
    }
}
