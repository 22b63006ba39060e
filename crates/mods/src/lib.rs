//! Mods as files: a folder, zip or built-in becomes a snapshot in memory, and a set of them a load order.
//!
//! Scripts only ever see the snapshot, which is why no path of theirs can reach the disk.

mod archive;
mod built_in;
mod contents;
pub mod disk;
mod error;
mod exported;
mod files;
mod folder;
pub mod font;
pub mod image;
mod levels;
mod locate;
mod manifest;
pub mod media;
mod mistake;
pub mod model;
mod origin;
mod package;
mod request;
mod resolve;
mod search;
mod settings;
pub mod sound;
pub mod store;
#[cfg(test)]
mod tests;
mod toml_values;
mod versions;
mod watcher;

pub use self::archive::{pack, packed_manifest};
pub use self::contents::Contents;
pub use self::error::{FileError, ModError};
pub use self::exported::{ExportedGame, GameError};
pub use self::files::{Extent, LeftOut, MAIN, MANIFEST};
pub use self::levels::{UnknownLevel, check_level, levels_of};
pub use self::manifest::{API, Manifest, new_id, with_key};
pub use self::mistake::SettingError;
pub use self::origin::{Origin, name_from};
pub use self::package::Package;
pub use self::request::{BASE, DEFAULT_LEVEL, Request, TOOLS};
pub use self::resolve::Resolved;
pub use self::search::SearchPath;
pub use self::settings::{Setting, SettingValue};
pub use self::watcher::Watcher;
