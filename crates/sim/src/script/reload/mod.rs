//! Loading mods, and reloading them as they are saved.

mod copies;
mod load;
mod loader;
mod mend;
mod merge;
mod unnamed;

pub use self::loader::Loader;
