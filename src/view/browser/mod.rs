//! The window as a canvas of a page. These are the functions that the page, in `web/`, calls.

mod files;
mod headless;
mod host;
mod touch;

use std::cell::RefCell;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;

use self::host::Host;
use super::app::{self, Options};
use super::frame::StillLoading;
use super::quality::Quality;
use crate::sound::Speaker;
use teacup_mods::store::{Store, WRITE_INTERVAL};
use teacup_mods::{BASE, ExportedGame, Request, SearchPath, TOOLS};
use teacup_sim::MemoryLimit;
use teacup_sim::input::recording::Playback;
use teacup_sim::simulation::{Playthrough, Watch};

pub(super) use self::files::open;

/// Browsers compile shaders as they are first used, so the earliest frames are empty.
const OPENING_FRAMES: u32 = 3;

thread_local! {
    static STORE: RefCell<Store> = RefCell::default();
}

/// What the page starts the game with.
#[derive(Deserialize)]
struct PageOptions {
    /// The text of game.toml.
    description: String,
    tools: bool,
    /// The text of an input file.
    input: Option<String>,
    ticks: Option<u64>,
    level: Option<String>,
    /// Whether the browser draws on the CPU, or on a phone.
    #[serde(default)]
    slow: bool,
}

/// Starts the game on the canvas `#teacup`, or throws the reason why it cannot start.
#[wasm_bindgen]
pub fn start(host: Host, options: &str) -> Result<(), String> {
    let options = prepare(host, options)?;
    STORE.set(options.request.store.clone());
    app::build(options)
        .add_plugins((files::plugin, touch::plugin))
        .add_systems(
            Last,
            (
                say_when_ready,
                store.run_if(on_real_timer(WRITE_INTERVAL).or_eager(on_message::<AppExit>)),
                say_why_it_ended,
            ),
        )
        .run();
    Ok(())
}

/// Stores what has changed, since the page may be about to close.
#[wasm_bindgen]
pub fn leave() {
    STORE.with_borrow(Store::flush_or_note);
}

/// The next stereo frames at 48,000 a second, left and right in turn.
#[wasm_bindgen]
pub fn mix(frames: usize) -> Vec<f32> {
    Speaker::mix(frames)
}

fn prepare(host: Host, options: &str) -> Result<Options, String> {
    host::connect(host);
    MemoryLimit::Browser.impose();
    read_options(options).map_err(|fault| fault.to_string())
}

fn read_options(json: &str) -> Result<Options, Box<dyn std::error::Error>> {
    let page: PageOptions = serde_json::from_str(json)?;
    let input = page.input.as_ref();
    let playback = input.map(|text| Playback::parse("the input file", text.as_bytes()));
    let playback = playback.transpose()?;

    let game = ExportedGame::parse("".as_ref(), page.description.as_bytes())?;
    let played = game.mods().into_iter().map(|path| files::named(&path));
    let played = played.collect::<Result<_, _>>()?;
    let mut request = Request::new(SearchPath::of_held(game, files::all()), &[])?;
    request.mods = played;
    request.store = Store::on_shelf(host::SHELF);
    request.store.set_default(BASE, TOOLS, false.into());
    if page.tools {
        request.store.override_setting(BASE, TOOLS, true.into());
    }
    if let Some(playback) = &playback {
        let beginning = playback.beginning.clone().unwrap_or_default();
        request.store = request.store.replaying(&beginning);
        request.level = beginning.level;
    }
    if let Some(level) = page.level.or(request.level.take()) {
        request.start_in(level)?;
    }
    Ok(Options {
        request,
        watch: Watch::Never,
        playback,
        recorder: None,
        ticks: page.ticks,
        screenshot: None,
        quality: None,
        suited_quality: if page.slow {
            Quality::Low
        } else {
            Quality::High
        },
        size: None,
        test: None,
    })
}

fn store(mut playthrough: NonSendMut<Playthrough>) {
    playthrough.store_saved_data();
    leave();
}

fn say_when_ready(frames: Res<FrameCount>, loading: Res<StillLoading>, mut has_said: Local<bool>) {
    if !*has_said && frames.0 >= OPENING_FRAMES && !loading.0 {
        *has_said = true;
        host::with(Host::ready);
    }
}

/// Bevy ends the app when the GPU reports an error or is lost.
fn say_why_it_ended(mut exits: MessageReader<AppExit>) {
    if exits.read().any(AppExit::is_error) {
        host::with(|host| host.failed("the browser's graphics have failed"));
    }
}
