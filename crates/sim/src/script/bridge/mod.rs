//! Between Lua and the model: values, handles and states going either way, and calls into a mod.

pub mod calls;
pub mod capture;
pub mod context;
pub mod curves;
mod digest;
mod entering;
pub mod failure;
pub mod handles;
pub mod inspect;
pub mod misfit;
pub mod motion;
pub mod order;
pub mod restore;
pub mod saved;
mod snapshot;
pub mod states;
pub mod types;
pub mod why;

pub use self::snapshot::ModelSnapshot;
