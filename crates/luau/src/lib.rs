//! A confined Luau state that can be checkpointed and rolled back. It knows nothing of the game.
//!
//! Luau is driven through mlua's C bindings (mlua-sys) and not its `Lua` type, which keeps part of the state on
//! the Rust side. With all of it in one arena, a run can be undone exactly, locals and coroutines
//! included, and addresses are the same on every run.
//!
//! [`Vm`] owns a state, and [`Lua`] is its stack during a call. Both are sound for any caller: a wrong
//! index reads as nil or raises a Lua error.

mod arena;
mod budget;
mod bytecode;
mod calls;
mod collector;
mod error;
mod guards;
mod heap;
mod layout;
mod limits;
mod locals;
mod loops;
mod memory_limit;
mod opcodes;
mod pacing;
mod places;
mod ranks;
mod refs;
mod renewal;
mod shared;
mod source;
mod stack;
mod stepping;
mod strings;
mod survey;
mod system;
mod tables;
#[cfg(test)]
mod tests;
mod tokens;
mod variables;
mod vm;

pub use self::budget::Allowance;
pub use self::calls::Native;
pub use self::error::{Error, Local, Mistake, Place, clipped};
pub use self::heap::{Heap, HeapTable, HeapValue};
pub use self::memory_limit::MemoryLimit;
pub use self::refs::Key;
pub use self::source::check_syntax;
pub use self::stack::{Lua, LuaType};
pub use self::strings::Bytes;
pub use self::survey::Survey;
pub use self::system::finally;
pub use self::tokens::{Token, tokens};
pub use self::variables::Variable;
pub use self::vm::{Checkpoint, Vm};
