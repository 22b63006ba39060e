//! The window. It reads the simulation, and writes only input.

mod capture;
mod console;
mod devices;
mod frame;
mod ghost;
mod hud;
mod inspector;
mod labels;
mod menu;
mod play;
mod quality;
mod scene;
mod startup;
mod status;
mod style;
mod timebar;

use std::path::PathBuf;

use bevy::prelude::*;

use self::frame::Frame;
pub(crate) use self::quality::Quality;
pub(crate) use self::startup::{probe, run};
use crate::input::recording::{Playback, Recorder};
use crate::mods::Request;
use crate::simulation::Watch;

pub(crate) struct Options {
    pub request: Request,
    pub watch: Watch,
    pub playback: Option<Playback>,
    pub recorder: Option<Recorder>,
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
    pub quality: Quality,
    pub size: (u32, u32),
}

/// What has the keyboard.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Playing,
    Menu,
    Console,
}

fn plugin(app: &mut App) {
    app.init_resource::<Mode>()
        .configure_sets(Update, (Frame::Ask, Frame::Blend, Frame::Draw).chain())
        .add_plugins((play::plugin, status::plugin, style::plugin, devices::plugin))
        .add_plugins((scene::plugin, labels::plugin, ghost::plugin))
        .add_plugins((
            hud::plugin,
            timebar::plugin,
            inspector::plugin,
            console::plugin,
            menu::plugin,
        ));
}
