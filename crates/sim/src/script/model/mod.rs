//! What mods have declared and own, as plain data. Nothing here runs Lua.

pub mod bindings;
pub mod clocks;
pub mod errands;
pub mod ids;
pub mod keys;
pub mod layers;
pub mod levels;
pub mod lifecycle;
pub mod loading;
pub mod meshes;
pub mod mods;
pub mod names;
pub mod naming;
pub mod occupants;
pub mod plain;
pub mod poses;
pub mod records;
mod root;
pub mod saved;
pub mod signature;
pub mod testing;
pub mod turns;
pub mod value;
pub mod watch;

pub use self::root::{Message, Model};
