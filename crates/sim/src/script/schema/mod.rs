//! How the API is described: fields, functions, classes and kinds of thing.
//!
//! Validation, suggestions, reload, the solver, the inspector, the editor definitions and the reference
//! page all work from these descriptions. A default is whatever the getter gives for a fresh thing.

pub mod assign;
mod class;
mod field;

pub use self::class::{Class, Function, Member, ThingKind};
pub use self::field::{Access, Declaration, Field, SettingField, Whose};
