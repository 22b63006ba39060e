//! What a state needs of the system: memory, a clock, an alarm, a place to compile, and unwinding.
//!
//! `desktop` and `browser` offer the same names. Nothing else in the crate knows which it runs on.

#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
mod this;

mod maths;

pub use self::this::*;

type Interrupt = unsafe extern "C-unwind" fn(*mut mlua_sys::lua_State, i32);
