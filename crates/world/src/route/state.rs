//! The states of a route, and what scripts are told of them.
//!
//! | From | To | When |
//! |---|---|---|
//! | `Searching` | `HeadStart` | The search is a long one. |
//! | Any but `Arrived` | `Following` | A search finds a path. |
//! | Any but `Arrived` | `Blocked` | A search finds none. |
//! | `Following` | `Arrived` | The walker is at the end of its path. |
//! | Any | `Searching` | The goal jumps, the body changes, the path's ground goes, or one who has arrived is asked for room. |
//!
//! The next search can be under way in any state but `Arrived`, while the walker keeps to its old path.

use super::plan::Path;

/// What scripts are told of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Walking,
    Waiting,
    Arrived,
    Blocked,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Walking => "walking",
            Self::Waiting => "waiting",
            Self::Arrived => "arrived",
            Self::Blocked => "blocked",
        }
    }
}

#[derive(Clone)]
pub(super) enum State {
    /// It stands, with no path yet.
    Searching,
    /// It walks toward the best place so far of a search that is not over.
    HeadStart(Path),
    /// It walks a path to the goal.
    Following(Path),
    /// No path leads to the goal.
    Blocked {
        /// To the nearest safe place, until the walker is there.
        path: Option<Path>,
        /// How many searches in a row have failed, and the tick by which there is another.
        failures: u32,
        retry_at: u64,
    },
    Arrived,
}

impl State {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::HeadStart(path) | Self::Following(path) => Some(path),
            Self::Blocked { path, .. } => path.as_ref(),
            Self::Searching | Self::Arrived => None,
        }
    }

    pub fn path_mut(&mut self) -> Option<&mut Path> {
        match self {
            Self::HeadStart(path) | Self::Following(path) => Some(path),
            Self::Blocked { path, .. } => path.as_mut(),
            Self::Searching | Self::Arrived => None,
        }
    }
}
