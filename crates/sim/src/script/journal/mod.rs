//! Keeping ticks, and undoing them.

pub mod changes;
mod history;
pub mod packing;
pub mod undo;

pub use self::history::{History, arrive, quietly};
