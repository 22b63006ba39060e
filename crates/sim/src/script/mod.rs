//! The mods' scripts: their API, their part in a tick, and their reloading and rewinding.
//!
//! Each folder uses only those above it:
//!
//! 1. `report`: mistakes as values, and their change into words.
//! 2. `model`: what mods have declared and own, as plain data.
//! 3. `bridge`: values going to and from Lua, and calls into it.
//! 4. `schema`: how fields, functions and kinds of thing are described.
//! 5. `api`: those descriptions, one file for each global.
//! 6. `run`: the scripts' part in each step of a tick.
//! 7. `journal`: undo.
//! 8. `reload`: load, compare and commit.
//!
//! [`Scripts`] is the one door to them all. [`tools`], [`probe`] and [`docs`] only look.

mod api;
mod bridge;
pub mod docs;
mod journal;
mod model;
mod probe;
mod reload;
mod report;
mod run;
mod schema;
mod scripts;
mod tools;

pub use self::api::hud::{HudAnchor, HudContent, HudItem};
pub(crate) use self::bridge::ScriptSnapshot;
pub use self::report::syntax_errors;
pub(crate) use self::run::sensing::PropContacts;
pub use self::scripts::Scripts;
pub use self::tools::ScreenStatus;
