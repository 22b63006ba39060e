//! Loading mods, and reloading them as they are saved.

mod copies;
mod fields;
mod layers;
mod load;
mod loader;
mod merge;
mod settle;
mod unnamed;

pub use self::loader::{Code, Loader};
