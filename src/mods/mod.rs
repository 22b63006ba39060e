//! Mods as files: a folder, zip or built-in becomes a snapshot in memory, and a set of them a load order.
//!
//! Scripts only ever see the snapshot, which is why no path of theirs can reach the disk.

mod archive;
mod built_in;
mod contents;
mod exported;
mod files;
mod folder;
pub(crate) mod image;
mod manifest;
pub(crate) mod media;
pub(crate) mod model;
mod origin;
mod package;
mod request;
mod resolve;
mod search;
mod settings;
pub(crate) mod sound;
#[cfg(test)]
mod tests;
mod toml_values;
mod versions;
mod watcher;

pub(crate) use self::archive::pack;
pub(crate) use self::contents::Contents;
pub(crate) use self::exported::ExportedGame;
pub(crate) use self::files::{Extent, MAIN, MANIFEST};
pub(crate) use self::manifest::API;
pub(crate) use self::origin::{Origin, name_from};
pub(crate) use self::package::Package;
pub(crate) use self::request::{BASE, DEFAULT_LEVEL, Request, TOOLS};
pub(crate) use self::resolve::Resolved;
pub(crate) use self::search::SearchPath;
pub(crate) use self::settings::{Setting, SettingValue};
pub(crate) use self::watcher::Watcher;
