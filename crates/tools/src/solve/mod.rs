//! Proof of play: a search for input that finishes a level, in the real simulation.
//!
//! It follows Go-Explore (arXiv 2209.00570 applies it to game maps):
//!
//! 1. Pick a moment from the [`archive`], which favours those that have been tried least.
//! 2. Go back to it ([`runner`]), and make a few [`moves`] at random ([`choose`]).
//! 3. Keep each moment that is in a new place or has new facts ([`observe`], [`variables`]).
//! 4. On meeting the goal, [`tidy`] the way there, and replay it in a fresh run ([`problem`]).

mod archive;
mod boxes;
mod choose;
mod error;
mod explore;
mod goal;
mod leads;
mod limits;
mod moves;
mod observe;
mod odds;
mod pad;
mod path;
mod problem;
mod runner;
mod script_text;
mod search;
mod snapshots;
mod steering;
#[cfg(test)]
mod tests;
mod tidy;
mod variables;
mod verdict;

pub use self::error::{ActionError, PlatformError, QuestionError};
pub use self::goal::Objective;
pub use self::limits::{Limits, Progress};
pub use self::problem::{InputFile, Problem};
pub use self::search::{Strategy, solve};
pub use self::verdict::{Miss, Verdict};
