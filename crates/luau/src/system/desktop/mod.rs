//! A system with threads, virtual memory and destructors that run when an error unwinds past them.

mod alarm;
mod compiler;
mod pages;

pub(crate) use cpu_time::ThreadTime;

pub(crate) use self::alarm::Alarm;
pub(crate) use self::compiler::run_compiler;
pub(crate) use self::pages::Pages;
use crate::shared::Shared;

/// Runs the host's code when Luau has called it.
#[inline(always)]
pub(crate) fn called_by_luau<T>(_: &Shared, job: impl FnOnce() -> T) -> T {
    job()
}

/// Runs `job`, and then `clean_up` even if a Lua error has ended the job.
pub fn finally<T>(job: impl FnOnce() -> T, clean_up: impl FnMut()) -> T {
    struct CleanUp<F: FnMut()>(F);
    impl<F: FnMut()> Drop for CleanUp<F> {
        fn drop(&mut self) {
            self.0();
        }
    }
    let _clean_up = CleanUp(clean_up);
    job()
}
