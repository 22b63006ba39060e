//! Between Lua and the model: values, handles and states going either way, and calls into a mod.

pub mod calls;
pub mod capture;
pub mod context;
pub mod curves;
pub mod failure;
pub mod handles;
pub mod inspect;
pub mod motion;
mod numbers;
pub mod restore;
mod runtime;
pub mod saved;
mod scalars;
pub mod states;
pub mod types;

pub use self::runtime::{Runtime, ScriptSnapshot};
