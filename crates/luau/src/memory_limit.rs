//! How much memory one state may use.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_BROWSERS: AtomicBool = AtomicBool::new(false);

/// A phone's browser closes a page that takes much, so a page allows a mod less.
#[derive(Clone, Copy, PartialEq)]
pub enum MemoryLimit {
    Desktop,
    Browser,
}

impl MemoryLimit {
    /// Makes it the limit of every state that this process makes from now on.
    pub fn impose(self) {
        IS_BROWSERS.store(self == Self::Browser, Relaxed);
    }

    pub(super) fn imposed() -> Self {
        if IS_BROWSERS.load(Relaxed) {
            Self::Browser
        } else {
            Self::Desktop
        }
    }

    /// A mod whose live memory is over this is stopped.
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Desktop => 256 << 20,
            Self::Browser => 64 << 20,
        }
    }

    /// Garbage may take a state this far before the next interrupt collects it. Past this, allocation fails.
    pub(super) fn ceiling(self) -> usize {
        match self {
            Self::Desktop => 400 << 20,
            Self::Browser => 100 << 20,
        }
    }

    pub(super) fn complaint(self) -> &'static str {
        match self {
            Self::Desktop => "the mod has used more than its 256 MB of memory",
            Self::Browser => {
                "the mod has used more than the 64 MB of memory that it has in a browser"
            }
        }
    }
}
