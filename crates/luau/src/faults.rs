//! The system's part in watching writes: protecting pages, and catching the faults that follow.

#[cfg(not(unix))]
pub(super) use self::elsewhere::{set_writable, start, with_watch};
#[cfg(unix)]
pub(super) use self::unix::{set_writable, start, with_watch};

#[cfg(unix)]
mod unix {
    use std::ffi::c_void;
    use std::sync::OnceLock;
    use std::sync::atomic::Ordering::{Relaxed, SeqCst};
    use std::sync::atomic::{AtomicPtr, compiler_fence};

    use crate::writes::WriteWatch;

    /// Linux raises the first for a write to a protected page, and macOS the second.
    const SIGNALS: [i32; 2] = [libc::SIGSEGV, libc::SIGBUS];

    static EARLIER_HANDLERS: OnceLock<[libc::sigaction; 2]> = OnceLock::new();

    thread_local! {
        /// The watch of the arena that this thread may be writing to.
        static WATCH: AtomicPtr<WriteWatch> = const { AtomicPtr::new(std::ptr::null_mut()) };
    }

    /// Installs the fault handler, and gives the size of a page. Gives nothing if the system refuses.
    pub fn start() -> Option<usize> {
        static IS_INSTALLED: OnceLock<bool> = OnceLock::new();
        IS_INSTALLED.get_or_init(install).then_some(())?;
        // SAFETY: this only asks for a number.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.try_into().ok()
    }

    /// The earlier handlers are noted first, since another thread may fault as soon as ours is in place.
    fn install() -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the form that the flags say.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            let current = |signal| {
                let mut earlier = action;
                libc::sigaction(signal, std::ptr::null(), &raw mut earlier);
                earlier
            };
            EARLIER_HANDLERS.get_or_init(|| SIGNALS.map(current));
            action.sa_sigaction = handle_fault as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            let replace = |&signal| libc::sigaction(signal, &action, std::ptr::null_mut()) == 0;
            SIGNALS.iter().all(replace)
        }
    }

    pub fn with_watch<T>(watch: &WriteWatch, job: impl FnOnce() -> T) -> T {
        struct Restore(*mut WriteWatch);
        impl Drop for Restore {
            fn drop(&mut self) {
                swap_watch(self.0);
            }
        }
        let _restore = Restore(swap_watch(std::ptr::from_ref(watch).cast_mut()));
        job()
    }

    /// The compiler cannot see that a write to the arena reads the watch. Without the fences it could
    /// move such a write to where no watch is set.
    fn swap_watch(watch: *mut WriteWatch) -> *mut WriteWatch {
        compiler_fence(SeqCst);
        let before = WATCH.with(|own| own.swap(watch, Relaxed));
        compiler_fence(SeqCst);
        before
    }

    pub unsafe fn set_writable(start: *mut u8, length: usize, is_writable: bool) -> bool {
        let write = if is_writable { libc::PROT_WRITE } else { 0 };
        // SAFETY: the caller owns the range.
        unsafe { libc::mprotect(start.cast(), length, libc::PROT_READ | write) == 0 }
    }

    type Handler = unsafe extern "C" fn(i32, *mut libc::siginfo_t, *mut c_void);

    unsafe extern "C" fn handle_fault(
        signal: i32,
        info: *mut libc::siginfo_t,
        context: *mut c_void,
    ) {
        let watch = WATCH.with(|own| own.load(Relaxed));
        // SAFETY: the system describes the fault, and `with_watch` clears the pointer in time.
        let (address, watch) = unsafe { ((*info).si_addr().addr(), watch.as_ref()) };
        if watch.is_some_and(|watch| watch.on_fault(address)) {
            return;
        }
        // Any other fault, such as a stack overflow, goes where it would have gone.
        let Some(handlers) = EARLIER_HANDLERS.get() else {
            return;
        };
        let earlier = &handlers[usize::from(signal == SIGNALS[1])];
        // SAFETY: a handler with this flag has this form. Any other is put back, and the fault comes again.
        unsafe {
            if earlier.sa_flags & libc::SA_SIGINFO != 0 && earlier.sa_sigaction > libc::SIG_IGN {
                std::mem::transmute::<usize, Handler>(earlier.sa_sigaction)(signal, info, context);
            } else {
                libc::sigaction(signal, earlier, std::ptr::null_mut());
            }
        }
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use crate::writes::WriteWatch;

    pub fn start() -> Option<usize> {
        None
    }

    pub fn with_watch<T>(_: &WriteWatch, job: impl FnOnce() -> T) -> T {
        job()
    }

    pub unsafe fn set_writable(_: *mut u8, _: usize, _: bool) -> bool {
        false
    }
}
