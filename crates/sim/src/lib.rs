//! The whole game as one value: the Lua API, input, reloading and history.

pub mod game;
pub mod input;
pub mod log;
pub mod panel;
pub mod script;
pub mod simulation;
#[cfg(test)]
mod tests;
pub mod visuals;

pub use teacup_luau::MemoryLimit;
