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

/// Checks for a display and a GPU, and gives the quality that suits it.
pub(crate) fn probe() -> Result<Quality, String> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(is_set)
    {
        return Err("there is no display".into());
    }
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let wanted = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..default()
    };
    let adapter = bevy::tasks::block_on(instance.request_adapter(&wanted));
    let adapter = adapter.map_err(|_| "there is no usable GPU (Vulkan, Metal or DirectX 12)")?;
    Ok(if adapter.get_info().device_type == wgpu::DeviceType::Cpu {
        Quality::Low
    } else {
        Quality::High
    })
}

/// Plays until the window is closed, and says whether all went well. An error is why none opened.
pub(crate) fn run(options: Options) -> Result<bool, String> {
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
            first_cause.get_or_init(|| in_plain_words(panic.payload_as_str().unwrap_or_default()));
        }
    }));
    let outcome = catch_unwind(AssertUnwindSafe(|| play(options, is_open.clone())));
    let was_open = is_open.swap(true, Relaxed);
    outcome.map_err(|panic| {
        if was_open {
            std::panic::resume_unwind(panic)
        } else {
            cause.get().cloned().unwrap_or_default()
        }
    })
}

fn in_plain_words(message: &str) -> String {
    match message.lines().next().unwrap_or_default() {
        line if line.contains("event loop") && !line.contains(".so") => {
            "the display cannot be reached".into()
        }
        line => teacup_text::clip(line, 200).into(),
    }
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
