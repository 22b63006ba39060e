//! The window. It reads the simulation, and sends it only input and commands.
//!
//! `app` puts the parts together. `devices` reads the keys and `play` steps the game; `scene` draws the
//! level, and the rest is drawn over it.

mod app;
#[cfg(target_family = "wasm")]
mod browser;
mod capture;
mod console;
mod devices;
mod editor;
mod fonts;
mod frame;
mod ghost;
mod hud;
mod inspector;
mod labels;
mod menu;
mod mode;
mod panels;
mod play;
mod preferences;
mod quality;
mod scene;
mod slider;
mod sound;
#[cfg(not(target_family = "wasm"))]
mod startup;
#[cfg(not(target_family = "wasm"))]
mod stats;
mod status;
mod style;
mod testing;
mod timebar;
mod typing;

#[cfg(not(target_family = "wasm"))]
pub(crate) use self::{
    app::Options,
    quality::Quality,
    startup::{NoWindow, probe, run},
};

/// A page cannot close itself.
const CAN_QUIT: bool = cfg!(not(target_family = "wasm"));
