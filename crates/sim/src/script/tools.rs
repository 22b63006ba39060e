//! What the HUD, the inspector and the console ask of the scripts.

use std::sync::Arc;
use std::time::Duration;

use bevy_color::Srgba;
use glam::DVec3;

use super::api::hud::{self, HudItem};
use super::api::{SKY, catalog};
use super::bridge::types::parse_color;
use super::bridge::{Runtime, inspect};
use super::model::bindings::Binding;
use super::model::value::Value;
use super::model::{Model, poses};
use super::run::{movers, routes};
use crate::input::control::Source;
use crate::log::Entry;
use teacup_luau::{Error, Lua};
use teacup_world::level::{Id, Pose};

const MOST_RESULTS: usize = 16;
/// How many tables deep the inspector shows a state.
const STATE_DEPTH: usize = 2;

/// The scripts' part of the screen.
#[derive(Clone, Default, PartialEq)]
pub struct ScreenStatus {
    pub huds: Vec<HudItem>,
    pub problems: Vec<Entry>,
    pub sky: Option<Srgba>,
    /// Each action with its sources, in the order bound.
    pub bindings: Vec<(Arc<str>, Vec<Source<()>>)>,
}

pub struct Usage {
    pub name: String,
    pub time: Duration,
    pub memory: usize,
}

pub fn status(model: &mut Model) -> ScreenStatus {
    let listed = |binding: &Binding| {
        (
            binding.action.clone(),
            binding.sources.iter().map(Source::bare).collect(),
        )
    };
    let bindings = model.resolved_bindings().iter().map(listed).collect();
    let problems = model.mods.in_order().flat_map(|one| &one.problems.shown);
    ScreenStatus {
        huds: hud::items(&model.mods),
        problems: problems.map(|(_, entry)| entry.clone()).collect(),
        sky: model
            .stored
            .get(SKY)
            .text()
            .and_then(|sky| parse_color(&sky).ok()),
        bindings,
    }
}

/// Each mod's script time in the last tick, and its Lua memory, in load order.
pub fn usage(runtime: &Runtime, spent: &[Duration]) -> Vec<Usage> {
    let mods = &runtime.model().mods;
    let usage = |&mod_id: &usize| Usage {
        name: mods[mod_id].name.clone(),
        time: spent.get(mod_id).copied().unwrap_or_default(),
        memory: runtime.vms[mod_id].as_ref().map_or(0, |vm| vm.memory()),
    };
    mods.order.iter().map(usage).collect()
}

/// A thing's name, where it was made, its fields and its state.
pub fn describe(model: &Model, id: Id) -> Option<String> {
    let level = &model.game.level;
    let thing = level.get(id).filter(|_| model.is_scripted(id))?;
    let record = model.things.record(id);
    let mut lines = vec![
        thing.name.to_string(),
        format!("made at {}", record.place.as_ref()?),
    ];
    for field in catalog::kind_of(model, id).class.writable() {
        let shown = match ((field.get)(model, id), field.channel) {
            (Value::Nil, _) => continue,
            (Value::Handle(other), _) => level.thing(other).name.to_string(),
            (Value::Function(_), Some(channel)) if field.needs_pose => {
                format!("{} (function)", poses::value(model, id, channel))
            }
            (value, _) => value.to_string(),
        };
        lines.push(format!("{} = {shown}", field.name));
    }
    lines.extend(
        record
            .state
            .as_ref()
            .map(|state| format!("state = {}", state.show(STATE_DEPTH))),
    );
    Some(lines.join("\n"))
}

/// Where platforms' pose functions will have them, every `stride` ticks, `count` times.
pub fn preview(runtime: &Runtime, ids: &[Id], stride: u64, count: usize) -> Vec<Vec<DVec3>> {
    let paths = routes::poses_ahead(runtime, ids, stride, count);
    let positions = |path: &Vec<Pose>| path.iter().map(|pose| pose.position).collect();
    paths.iter().map(positions).collect()
}

/// Runs an expression or a statement among a mod's globals, and shows what it gives.
pub fn evaluate(runtime: &Runtime, mod_name: &str, code: &str) -> Result<String, String> {
    let model = runtime.model();
    let found = model
        .mods
        .order
        .iter()
        .find(|&&mod_id| model.mods[mod_id].name == mod_name);
    let mod_id = *found.ok_or_else(|| format!("no mod is called {mod_name}"))?;
    drop(model);
    let result = runtime.enter(mod_id, |lua| run_line(lua, code));
    movers::place_newborn(runtime);
    let result = result.ok_or_else(|| format!("{mod_name} is not running; save or reload it"))?;
    result.map_err(|error| error.to_string())
}

fn run_line(lua: Lua, code: &str) -> Result<String, Error> {
    let top = lua.top();
    if lua
        .push_script("console", format!("return {code}").as_bytes())
        .is_err()
    {
        lua.push_script("console", code.as_bytes())?;
    }
    lua.try_call(0, Lua::ALL_RESULTS)?;
    let results = (top + 1..=lua.top()).take(MOST_RESULTS);
    Ok(results
        .map(|index| inspect::render(lua, index))
        .collect::<Vec<_>>()
        .join("\t"))
}
