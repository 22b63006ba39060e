//! The window. It reads the simulation, and sends it only input and commands.
//!
//! `app` puts the parts together. `devices` reads the keys and `play` steps the game; `scene` draws the
//! level, and the rest is drawn over it.

mod app;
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
mod startup;
mod stats;
mod status;
mod style;
mod testing;
mod timebar;
mod typing;

pub(crate) use self::app::Options;
pub(crate) use self::quality::Quality;
pub(crate) use self::startup::{NoWindow, probe, run};
