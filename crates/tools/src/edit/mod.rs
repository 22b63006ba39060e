//! Editing a level by rewriting the Lua that makes it.
//!
//! Nothing here works out what a script means. A top level runs in milliseconds and always alike, so
//! it is changed in memory and loaded to see what happens:
//!
//! 1. `syntax` parses the scripts, and `trail` gathers the numbers that might bear on a thing.
//! 2. `selection` nudges those numbers. Each that moves the thing is a `knob`.
//! 3. `plan` picks the knobs that grant a wish and disturb the fewest other things.
//! 4. `propose` turns them, and loads the result until the thing is where it was wanted.
//! 5. `history` writes a proposal, through `storage`.
//!
//! `duplicate`, `remove` and `add` try each statement or list item that might serve, in the same way.

mod add;
mod calls;
mod compare;
mod duplicate;
mod editor;
mod history;
mod knob;
mod left_out;
mod makers;
mod names;
mod number;
mod plan;
mod proposal;
mod propose;
mod reading;
mod refusal;
mod remove;
mod selection;
mod splice;
mod storage;
mod syntax;
#[cfg(test)]
mod tests;
mod trail;
mod values;
mod wish;

pub use self::editor::Editor;
pub use self::history::History;
pub use self::names::{Fate, Name, Other, describe};
pub use self::proposal::{Line, Proposal};
pub use self::refusal::{Reason, Refusal};
pub use self::selection::Selection;
pub use self::values::{Spelled, Value};
pub use self::wish::{EXACT, Wish};
pub use teacup_sim::script::layout::Place;
