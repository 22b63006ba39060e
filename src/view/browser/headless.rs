//! A run with no canvas, which `tools/compare-web` sets beside the desktop's.

use bevy::platform::time::Instant;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use super::host::Host;
use teacup_sim::log::Entry;
use teacup_sim::simulation::Playthrough;

/// Runs what `start` would for its `ticks`. Gives JSON: for each tick the player's position and the
/// milliseconds that it took, and all that was logged.
#[wasm_bindgen]
pub fn simulate(host: Host, options: &str) -> Result<String, String> {
    let options = super::prepare(host, options)?;
    let mut playthrough = Playthrough::new(options.request, options.watch);
    playthrough.playback = options.playback.unwrap_or_default();
    let mut positions = Vec::new();
    let mut tick_ms = Vec::new();
    let mut events: Vec<Entry> = playthrough.take_log();
    for _ in 0..options.ticks.unwrap_or(0) {
        let started = Instant::now();
        playthrough.step(Vec::new());
        tick_ms.push(started.elapsed().as_secs_f64() * 1e3);
        positions.push(playthrough.ending().position);
        events.extend(playthrough.take_log());
    }
    Ok(json!({ "positions": positions, "tick_ms": tick_ms, "events": events }).to_string())
}
