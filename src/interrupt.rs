//! Ctrl-C, and the system's other requests to stop.
//!
//! A command that has files to finish calls [`catch`] and then polls [`is_requested`]. Any other
//! command stops at once. Either way, no half-written file is left behind.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;

/// The status that shells give a program that Ctrl-C stopped.
pub(crate) const EXIT_STATUS: u8 = 130;
/// A command that is stuck, as on a full pipe, is stopped after this long.
const TIME_TO_FINISH: Duration = Duration::from_secs(5);

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, a request to stop only sets [`is_requested`] and closes the window.
pub(crate) fn catch() {
    IS_CAUGHT.store(true, Ordering::SeqCst);
    install_handler();
}

pub(crate) fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::SeqCst)
}

/// The files and folders that are deleted if the program is stopped. It is not stopped while the
/// list is held, so a file can be made and listed as one step.
pub(crate) fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    install_handler();
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes a file or a folder, as far as it can be.
pub(crate) fn delete(path: &Path) {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}

fn install_handler() {
    static INSTALLED: Once = Once::new();
    // With no handler the program still stops, and only the tidying is lost.
    INSTALLED.call_once(|| drop(ctrlc::set_handler(stop)));
}

/// Runs on a thread of its own.
fn stop() {
    IS_REQUESTED.store(true, Ordering::SeqCst);
    if IS_CAUGHT.load(Ordering::SeqCst) {
        TerminalCtrlCHandlerPlugin::gracefully_exit();
        std::thread::sleep(TIME_TO_FINISH);
    }
    let unfinished = unfinished();
    for path in unfinished.iter() {
        delete(path);
    }
    std::process::exit(EXIT_STATUS.into());
}
