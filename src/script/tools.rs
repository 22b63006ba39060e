//! What the HUD, the inspector and the console ask of the scripts.

use std::sync::Arc;
use std::time::Duration;

use bevy::color::Srgba;
use bevy::math::DVec3;

use super::fields::{Access, class_of};
use super::things::Channel;
use super::value::{Value, parse_color};
use super::vm::Lua;
use super::{Scripts, inspect, motion};
use crate::input::actions::Source;
use crate::level::Id;
use crate::log::Entry;

/// The scripts' part of the screen.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Status {
    pub huds: Vec<Arc<str>>,
    pub problems: Vec<Entry>,
    pub sky: Option<Srgba>,
    /// Each action with its sources, in the order bound.
    pub bindings: Vec<(Arc<str>, Vec<Source<()>>)>,
}

pub(crate) struct Usage {
    pub name: String,
    pub time: Duration,
    pub memory: usize,
}

impl Scripts {
    pub fn status(&self) -> Status {
        let mut host = self.host.borrow_mut();
        let bare = |source: &Source<_>| match *source {
            Source::Control(control) => Source::Control(control),
            Source::Direction(buttons) => Source::Direction(buttons),
            Source::Function(_) => Source::Function(()),
        };
        let bindings = host
            .bindings()
            .iter()
            .map(|binding| {
                (
                    binding.action.clone(),
                    binding.sources.iter().map(bare).collect(),
                )
            })
            .collect();
        let mods = || host.order.iter().map(|&module| &host.mods[module]);
        Status {
            huds: mods()
                .filter_map(|module| module.hud.clone())
                .filter(|hud| !hud.is_empty())
                .collect(),
            problems: mods()
                .flat_map(|module| module.problems.iter().cloned())
                .collect(),
            sky: host.sky.as_deref().and_then(|sky| parse_color(sky).ok()),
            bindings,
        }
    }

    /// Each mod's script time in the last tick, and its Lua memory, in load order.
    pub fn usage(&self) -> Vec<Usage> {
        let host = self.host.borrow();
        let usage = |&module: &usize| Usage {
            name: host.mods[module].name.clone(),
            time: self.spent.get(module).copied().unwrap_or_default(),
            memory: self.vms[module].as_ref().map_or(0, |vm| vm.memory()),
        };
        host.order.iter().map(usage).collect()
    }

    /// A thing's name, where it was made, its fields and its state.
    pub fn describe(&self, id: Id) -> Option<String> {
        let host = self.host.borrow();
        let (thing, record) = (
            host.game.level.get(id).filter(|_| host.is_scripted(id))?,
            host.record(id),
        );
        let mut lines = vec![
            thing.name.to_string(),
            format!("made at {}:{}", record.file, record.line),
        ];
        for field in class_of(thing.kind)
            .fields
            .iter()
            .filter(|field| field.access != Access::ReadOnly)
        {
            let channel = Channel::named(field.name);
            lines.push(match ((field.get)(&host, id), channel) {
                (Value::Nil, _) => continue,
                (Value::Handle(parent), _) => {
                    format!("{} = {}", field.name, host.game.level.thing(parent).name)
                }
                (Value::Function(_), Some(channel)) => format!(
                    "{} = {} (function)",
                    field.name,
                    host.channel_value(id, channel)
                ),
                (value, _) => format!("{} = {value}", field.name),
            });
        }
        lines.extend(
            record
                .state
                .as_ref()
                .map(|state| format!("state = {}", inspect::render_plain(state))),
        );
        Some(lines.join("\n"))
    }

    /// Where platforms' pose functions will have them, every `stride` ticks, `count` times.
    pub fn preview(&mut self, ids: &[Id], stride: u64, count: usize) -> Vec<Vec<DVec3>> {
        self.rehearse(|scripts| {
            let host = scripts.host.borrow();
            let mut links: Vec<_> = ids
                .iter()
                .flat_map(|&id| host.game.level.lineage(id))
                .filter(|&id| host.is_scripted(id))
                .map(|id| (id, host.record(id).module))
                .collect();
            drop(host);
            links.sort_unstable();
            links.dedup();
            let mut paths = vec![Vec::new(); ids.len()];
            for _ in 0..count {
                for (path, &id) in paths.iter_mut().zip(ids) {
                    path.push(scripts.host.borrow().game.level.wanted_pose(id).position);
                }
                scripts.host.borrow_mut().game.level.tick += stride;
                scripts.for_each(&links, |lua, id| motion::pose(lua, id, None, false));
            }
            paths
        })
    }

    /// Runs an expression or a statement among a mod's globals, and shows what it gives.
    pub fn evaluate(&mut self, name: &str, code: &str) -> Result<String, String> {
        let host = self.host.borrow();
        let module = host
            .order
            .iter()
            .copied()
            .find(|&module| host.mods[module].name == name)
            .ok_or_else(|| format!("no mod is called {name}"))?;
        drop(host);
        self.renew_budgets();
        let job = |lua: Lua| {
            let top = lua.top();
            if lua
                .push_script("console", format!("return {code}").as_bytes())
                .is_err()
            {
                lua.push_script("console", code.as_bytes())?;
            }
            lua.try_call(0, Lua::ALL_RESULTS)?;
            Ok((top + 1..=lua.top())
                .take(16)
                .map(|index| inspect::render(lua, index))
                .collect::<Vec<_>>()
                .join("\t"))
        };
        let result = self
            .enter(module, job)
            .unwrap_or_else(|| Err(format!("{name} is not running; save or reload it")));
        self.place_newborn();
        result
    }
}
