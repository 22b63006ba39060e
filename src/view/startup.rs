//! Opening the window, or saying in a line why it cannot be done.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy::diagnostic::FrameCount;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;

use super::{Options, Quality, capture};
use crate::simulation::Playthrough;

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
    let (is_open, cause) = (
        Arc::new(AtomicBool::new(false)),
        Arc::new(OnceLock::<String>::new()),
    );
    let (usual, seen_open, first_cause) = (std::panic::take_hook(), is_open.clone(), cause.clone());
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
        line => crate::text::clip(line, 200).into(),
    }
}

fn play(options: Options, is_open: Arc<AtomicBool>) -> bool {
    let Options {
        request,
        watch,
        playback,
        recorder,
        ticks,
        screenshot,
        quality,
        size,
    } = options;
    let window = Window {
        title: "Teacup".into(),
        name: Some("teacup".into()),
        resolution: size.into(),
        ..default()
    };
    let ending = capture::Ending {
        ticks,
        hurries: screenshot.is_some() && playback.is_some(),
        screenshot,
        is_reached: false,
    };
    let mut app = App::new();
    app.insert_resource(quality)
        .add_plugins(super::scene::asset_source)
        .add_plugins(
            DefaultPlugins
                .set(WindowPlugin {
                    primary_window: Some(window),
                    ..default()
                })
                .set(LogPlugin {
                    level: bevy::log::Level::ERROR,
                    filter: String::new(),
                    ..default()
                })
                .set(RenderPlugin {
                    synchronous_pipeline_compilation: ending.screenshot.is_some(),
                    ..default()
                }),
        )
        .add_plugins((super::plugin, ending));
    let mut playthrough = Playthrough::new(request, watch);
    playthrough.playback = playback.unwrap_or_default();
    playthrough.recorder = recorder;
    app.insert_non_send(playthrough);

    let had_error = Arc::new(AtomicBool::new(false));
    let noted = had_error.clone();

    app.add_systems(
        Last,
        move |playthrough: NonSend<Playthrough>, frames: Res<FrameCount>| {
            noted.store(playthrough.had_error(), Relaxed);
            is_open.store(frames.0 >= 2, Relaxed);
        },
    );
    app.run().is_success() && !had_error.load(Relaxed)
}
