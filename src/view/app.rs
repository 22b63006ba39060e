//! The Bevy app that the window is.

use std::path::PathBuf;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{PrimaryWindow, WindowBackendScaleFactorChanged, WindowMode, WindowResolution};

use super::capture::{self, Ending};
use super::preferences::{self, Screen};
use super::quality::Quality;
use super::{
    console, devices, editor, fonts, frame, ghost, hud, inspector, labels, menu, mode, panels,
    play, scene, slider, sound, status, style, testing, timebar, typing,
};
use teacup_mods::Request;
use teacup_sim::input::recording::{Playback, Recorder};
use teacup_sim::simulation::{Playthrough, Watch};

/// In the system's own units, which are larger than pixels on a dense screen.
const USUAL_SIZE: (u32, u32) = (1280, 720);

pub(crate) struct Options {
    pub request: Request,
    pub watch: Watch,
    pub playback: Option<Playback>,
    pub recorder: Option<Recorder>,
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
    /// The command line's, which comes before the player's stored choice.
    pub quality: Option<Quality>,
    /// What suits the GPU, for when nobody has chosen.
    pub suited_quality: Quality,
    /// In pixels.
    pub size: Option<(u32, u32)>,
    #[cfg(not(target_family = "wasm"))]
    pub prints_stats: bool,
    /// Part of the name of a test to show.
    pub test: Option<String>,
}

pub(super) fn build(options: Options) -> App {
    let mut app = App::new();
    preferences::load(&mut app, &options.request.store);
    let screen = *app.world().resource::<Screen>();
    let takes_picture = options.screenshot.is_some();
    let pixels = options.size.or(takes_picture.then_some(USUAL_SIZE));
    let resolution = match pixels {
        Some(pixels) => WindowResolution::from(pixels).with_scale_factor_override(1.0),
        None => USUAL_SIZE.into(),
    };
    let window = Window {
        title: style::title(&options.request),
        name: Some("teacup".into()),
        resolution,
        canvas: Some("#teacup".into()),
        fit_canvas_to_parent: true,
        // A picture has the size that was asked for.
        mode: if takes_picture {
            WindowMode::Windowed
        } else {
            screen.window_mode()
        },
        ..default()
    };
    let bevy = DefaultPlugins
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
            synchronous_pipeline_compilation: takes_picture,
            ..default()
        });

    app.insert_resource(
        options
            .quality
            .or(screen.quality)
            .unwrap_or(options.suited_quality),
    )
    .insert_resource(Ending {
        ticks: options.ticks,
        screenshot: options.screenshot,
        hurries: takes_picture && options.playback.is_some(),
        is_reached: false,
    })
    .add_plugins(scene::asset_source)
    .add_plugins(bevy)
    .add_plugins((
        frame::plugin,
        mode::plugin,
        play::plugin,
        status::plugin,
        capture::plugin,
        devices::plugin,
        devices::caps::plugin,
        sound::plugin,
    ))
    .add_plugins((fonts::plugin, style::plugin, slider::plugin, typing::plugin))
    .add_plugins((
        scene::plugin,
        labels::plugin,
        ghost::plugin,
        hud::plugin,
        panels::plugin,
    ))
    .add_plugins((
        timebar::plugin,
        inspector::plugin,
        editor::plugin,
        console::plugin,
        menu::plugin,
    ));
    if let Some(pixels) = pixels {
        keep_size(&mut app, pixels);
    }
    #[cfg(not(target_family = "wasm"))]
    if options.prints_stats {
        app.add_plugins(super::stats::plugin);
    }
    #[cfg(target_os = "linux")]
    app.add_plugins(crate::gamepad::plugin);

    let mut playthrough = Playthrough::new(options.request, options.watch);
    playthrough.playback = options.playback.unwrap_or_default();
    playthrough.recorder = options.recorder;
    app.insert_non_send(playthrough);
    testing::plugin(&mut app, options.test);
    app
}

/// Bevy multiplies a window's size by the screen's density as it opens, whatever the override. Wayland
/// does so when it first tells the density.
fn keep_size(app: &mut App, (width, height): (u32, u32)) {
    let resize = move |mut window: Single<&mut Window, With<PrimaryWindow>>| {
        if window.mode == WindowMode::Windowed {
            window.resolution.set_physical_resolution(width, height);
        }
    };
    let learns_density = on_message::<WindowBackendScaleFactorChanged>;
    app.add_systems(PreStartup, resize)
        .add_systems(First, resize.run_if(learns_density));
}
