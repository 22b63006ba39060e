//! The mods' scripts: their API, their part in a tick, and their reloading.
//!
//! Each folder uses only those above it:
//!
//! 1. `report`: mistakes as values, and their change into words.
//! 2. `model`: what mods have declared and own, as plain data.
//! 3. `bridge`: values going to and from Lua, and calls into it.
//! 4. `schema`: how fields, functions and kinds of thing are described.
//! 5. `api`: those descriptions, one file for each global.
//! 6. `run`: the scripts' part in each step of a tick.
//! 7. `reload`: load, compare and commit.
//!
//! The simulation owns the [`Model`], and hands it to these. [`Scripts`] and [`docs`] only look.

mod api;
mod bridge;
mod console;
pub mod docs;
pub mod layout;
mod model;
mod reload;
mod report;
mod rows;
mod run;
mod schema;
mod screen;
mod scripts;
pub(crate) mod testing;

pub(crate) use self::bridge::{ModelSnapshot, saved, why};
pub use self::console::ConsoleError;
pub(crate) use self::console::evaluate;
pub(crate) use self::model::Model;
pub(crate) use self::model::levels::Entrance;
pub(crate) use self::model::saved::{SavedData, to_data};
pub use self::model::testing::TestRun;
pub use self::model::watch::Subject;
pub(crate) use self::model::watch::{Culprit, Seen};
pub(crate) use self::reload::{Code, Loader};
pub use self::report::syntax_errors;
pub use self::rows::Row;
pub(crate) use self::run::phases;
pub(crate) use self::run::routes::poses_ahead;
pub(crate) use self::run::sensing::PropContacts;
pub use self::scripts::{ScreenStatus, Scripts};
pub use self::testing::TestNews;
pub use teacup_luau::Variable;
