//! WebAssembly: one thread, one memory that only grows, and no destructors when an error unwinds.

mod alarm;
mod c_library;
mod clock;
mod pages;
mod unwinding;

pub(crate) use self::alarm::Alarm;
pub(crate) use self::clock::ThreadTime;
pub(crate) use self::pages::Pages;
pub use self::unwinding::finally;
pub(crate) use self::unwinding::{called_by_luau, run_compiler};
