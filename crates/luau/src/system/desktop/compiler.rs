//! The compiler meets no interrupt and recurses deeply, so it runs on a thread that can be left behind.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use cpu_time::ProcessTime;

const STACK: usize = 64 << 20;
/// How often the time that the compiler has had is added up.
const POLL: Duration = Duration::from_millis(50);

/// What `compile` gives, or none if it takes longer than `limit`.
pub(crate) fn run_compiler<T: Send + 'static>(
    limit: Duration,
    compile: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Option<T>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(STACK)
        .spawn(move || drop(sender.send(compile())))?;
    Ok(wait_for(&receiver, limit))
}

/// Only time in which the process ran is counted, so a suspended program or a busy machine does not use it up.
fn wait_for<T>(result: &Receiver<T>, limit: Duration) -> Option<T> {
    let mut used = Duration::ZERO;
    while used < limit {
        let start = ProcessTime::now();
        match result.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => used += start.elapsed().min(POLL),
            other => return other.ok(),
        }
    }
    None
}
