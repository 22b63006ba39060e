//! Mistakes as values, and their one change into words.

pub mod assignments;
mod excerpt;
mod fault;
mod hints;
pub mod show;

pub use self::excerpt::brackets_opened;
pub use self::fault::{Fault, Sources, syntax_errors};
