//! Ctrl-C, and the system's other requests to stop.
//!
//! A command that has files to finish calls [`catch`] and then polls [`is_requested`]. Any other
//! command stops at once. Either way, no half-written file is left behind.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use teacup_mods::disk::{delete, unfinished};

/// The status that shells give a program that Ctrl-C stopped.
pub(crate) const EXIT_STATUS: u8 = 130;
/// A command that is stuck, as on a full pipe, is stopped after this long.
const TIME_TO_FINISH: Duration = Duration::from_secs(5);

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on, a request to stop only sets [`is_requested`] and closes the window.
pub(crate) fn catch() {
    IS_CAUGHT.store(true, Ordering::SeqCst);
}

pub(crate) fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::SeqCst)
}

pub(crate) fn install_handler() {
    // With no handler the program still stops, and only the tidying is lost.
    let _ = ctrlc::set_handler(stop);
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
