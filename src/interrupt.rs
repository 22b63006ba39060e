//! Ctrl-C, and the system's other requests to stop.
//!
//! A command that has files to finish calls [`catch`] and then polls [`is_requested`]. Any other
//! command stops at once. Either way, no half-written file is left behind.

use std::future::poll_fn;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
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

/// With no handler the program still stops, and only the tidying is lost, so a failure is no error.
pub(crate) fn install_handler() {
    // ctrlc refuses if one of its signals is being ignored, as SIGHUP is under `nohup`.
    let has_handler = ctrlc::try_set_handler(stop).is_ok();
    if cfg!(windows) || !has_handler {
        let _ = listen_for_the_rest();
    }
}

/// Calls [`stop`] for the requests that ctrlc does not serve.
fn listen_for_the_rest() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?;
    let mut listeners = {
        let _inside = runtime.enter();
        listeners()?
    };
    let request = poll_fn(move |context| {
        let has_come = listeners
            .iter_mut()
            .any(|it| it.poll_recv(context).is_ready());
        if has_come {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    });
    std::thread::Builder::new()
        .name("signals".into())
        .spawn(move || {
            runtime.block_on(request);
            stop();
        })?;
    Ok(())
}

#[cfg(unix)]
fn listeners() -> io::Result<Vec<tokio::signal::unix::Signal>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if is_hang_up_ignored() == Some(false) {
        kinds.push(SignalKind::hangup());
    }
    kinds.into_iter().map(signal).collect()
}

/// Only Linux tells. A shell's `&` ignores SIGINT, so ctrlc's refusal alone does not mean `nohup`.
#[cfg(unix)]
fn is_hang_up_ignored() -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?;
    // SIGHUP is signal 1, and so the lowest bit.
    Some(u64::from_str_radix(mask.trim(), 16).ok()? & 1 == 1)
}

/// When its console closes, Windows ends a program as soon as the handler returns. ctrlc's returns at
/// once, and tokio's waits. The handler that was set last is asked first.
#[cfg(windows)]
fn listeners() -> io::Result<[tokio::signal::windows::CtrlClose; 1]> {
    Ok([tokio::signal::windows::ctrl_close()?])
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
