//! Mods as files: a folder, zip or built-in becomes a snapshot in memory, and a set of them a load order.
//!
//! Scripts only ever see the snapshot, which is why no path of theirs can reach the disk.

mod archive;
mod file_ref;
mod folder;
pub(crate) mod image;
mod manifest;
pub(crate) mod media;
pub(crate) mod model;
mod package;
mod resolve;
mod search;
pub(crate) mod sound;
mod watcher;

pub(crate) use self::archive::pack;
pub(crate) use self::file_ref::FileRef;
pub(crate) use self::manifest::{API, MANIFEST};
pub(crate) use self::package::{MAIN, Origin, Package, Reading};
pub(crate) use self::resolve::{BASE, Request, Resolved};
pub(crate) use self::search::Search;
pub(crate) use self::watcher::Watcher;
