//! Opening the window, or saying in a line why it cannot be done.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use super::app::{self, Options};
use super::quality::Quality;
use teacup_sim::simulation::Playthrough;

/// After this many frames the window counts as open, since the GPU has drawn one.
const OPENING_FRAMES: u32 = 2;

/// Why no window can open.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoWindow {
    #[error("there is no display")]
    NoDisplay,
    #[error("the display cannot be reached")]
    Unreachable,
    #[error("there is no usable GPU (Vulkan, Metal or DirectX 12)")]
    NoGpu,
    /// With the message of Bevy's panic.
    #[error("{}", teacup_text::clip(.0.lines().next().unwrap_or_default(), 200))]
    Panicked(String),
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Checks for a display and a GPU, and gives the quality that suits it.
pub(crate) fn probe() -> Result<Quality, NoWindow> {
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(is_set)
    {
        return Err(NoWindow::NoDisplay);
    }
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let wanted = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..default()
    };
    let adapter = bevy::tasks::block_on(instance.request_adapter(&wanted));
    let adapter = adapter.map_err(|_| NoWindow::NoGpu)?;
    Ok(if adapter.get_info().device_type == wgpu::DeviceType::Cpu {
        Quality::Low
    } else {
        Quality::High
    })
}

/// Plays until the window is closed, and says whether all went well. An error is why none opened.
pub(crate) fn run(options: Options) -> Result<bool, NoWindow> {
    // Bevy panics when the display refuses it or a system library is missing. Before the first frames
    // have been drawn, that is the machine's fault and not a bug, so it becomes an error.
    let is_open = Arc::new(AtomicBool::new(false));
    let cause = Arc::new(OnceLock::<String>::new());
    let usual = std::panic::take_hook();
    let seen_open = is_open.clone();
    let first_cause = cause.clone();
    std::panic::set_hook(Box::new(move |panic| {
        if seen_open.load(Relaxed) {
            usual(panic);
        } else {
            first_cause.get_or_init(|| panic.payload_as_str().unwrap_or_default().into());
        }
    }));
    let outcome = catch_unwind(AssertUnwindSafe(|| play(options, is_open.clone())));
    let was_open = is_open.swap(true, Relaxed);
    outcome.map_err(|panic| {
        if was_open {
            std::panic::resume_unwind(panic)
        } else if display_answers() {
            NoWindow::Panicked(cause.get().cloned().unwrap_or_default())
        } else {
            NoWindow::Unreachable
        }
    })
}

/// Whether anything is at the display that the window would use. Wayland comes before X.
#[cfg(target_os = "linux")]
fn display_answers() -> bool {
    let path_in =
        |variable| std::path::PathBuf::from(std::env::var_os(variable).unwrap_or_default());
    if is_set("WAYLAND_DISPLAY") {
        let socket = path_in("XDG_RUNTIME_DIR").join(path_in("WAYLAND_DISPLAY"));
        return std::os::unix::net::UnixStream::connect(socket).is_ok();
    }
    is_set("WAYLAND_SOCKET") || x11rb::connect(None).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn display_answers() -> bool {
    true
}

fn play(options: Options, is_open: Arc<AtomicBool>) -> bool {
    let had_error = Arc::new(AtomicBool::new(false));
    let noted = had_error.clone();
    let note = move |playthrough: NonSend<Playthrough>, frames: Res<FrameCount>| {
        noted.store(playthrough.had_error(), Relaxed);
        is_open.store(frames.0 >= OPENING_FRAMES, Relaxed);
    };
    let exit = app::build(options).add_systems(Last, note).run();
    exit.is_success() && !had_error.load(Relaxed)
}
