//! `world.level`, and the functions that leave one: `enter`, `restart`, `menu` and `quit`.

use std::cell::RefMut;
use std::sync::Arc;

use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_mods::check_level;

use crate::log::Entry;
use crate::script::bridge::capture::Capture;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{self, TEXT, Type};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::levels::Entrance;
use crate::script::model::plain::Table;
use crate::script::schema::{Field, Function};

const MOST_STATE_BYTES: usize = 256 << 20;

pub fn field() -> Field<ModId> {
    let field = Field::read_only(
        "level",
        &[Type::Text(256), Type::Nil],
        "The one being played, of the `levels` in the game's mod.toml.",
        |model, _| model.levels.current.level.clone().into(),
    );
    Field {
        is_pure: true,
        advice: Some("call world.enter(level)"),
        ..field
    }
}

pub fn functions() -> [Function; 4] {
    [
        Function::new(
            c"enter",
            "(level: string, state?: table)",
            enter,
            "Starts that level afresh at the end of this tick, with a copy of the table as this mod's `state`.",
        ),
        Function::new(
            c"restart",
            "()",
            restart,
            "Starts the level afresh at the end of this tick, with the `state` that it was entered with.",
        ),
        Function::new(
            c"menu",
            "()",
            |lua| ask(lua, "menu", Entry::Menu),
            "Opens the menu.",
        ),
        Function::new(
            c"quit",
            "()",
            |lua| ask(lua, "quit", Entry::Quit),
            "Ends an exported game. Elsewhere it opens the menu.",
        ),
    ]
}

/// The model, unless a top level is running.
fn in_play<'a>(lua: Lua<'a>, function: &str) -> Result<RefMut<'a, Model>, Mistake> {
    let model = context::model(lua);
    if model.loading.is_some() {
        return Err(mistake!(
            "world.{function}() at the top level would happen again at every load; call it from a callback"
        ));
    }
    Ok(model)
}

fn restart(lua: Lua) -> Result<i32, Mistake> {
    in_play(lua, "restart")?.effects.wants_restart = true;
    Ok(0)
}

fn ask(lua: Lua, function: &str, entry: Entry) -> Result<i32, Mistake> {
    let entries = &mut in_play(lua, function)?.game.log.entries;
    if !entries.contains(&entry) {
        entries.push(entry);
    }
    Ok(0)
}

fn enter(lua: Lua) -> Result<i32, Mistake> {
    let level = types::argument(lua, 1, "the level", TEXT)?.text();
    let name = level.as_deref().unwrap_or_default();
    check_level(name, &context::peek(lua).levels.names)
        .map_err(|unknown| Mistake::new(unknown).about(name))?;
    let state = read_state(lua)?;
    let mut model = in_play(lua, "enter")?;
    let state = state.map(|state| (model.mods[caller(lua)].name.clone(), state));
    model.levels.next = Some(Entrance { level, state });
    Ok(0)
}

fn read_state(lua: Lua) -> Result<Option<Arc<Table>>, Mistake> {
    match lua.kind(2) {
        LuaType::Nil => return Ok(None),
        LuaType::Table => {}
        _ => {
            return Err(mistake!(
                "the state must be a table, not {}",
                summary(lua, 2)
            ));
        }
    }
    let (heap, model) = (lua.heap(), context::peek(lua));
    let mut capture = Capture::new(&model, MOST_STATE_BYTES);
    let table = capture.read(heap.table(2));
    let table = table.map_err(|_| "a level may be entered with 256 MB of state at most")?;
    match capture.left_out.first() {
        Some(value) => Err(Mistake::new(value.describe("state"))),
        None => Ok(Some(table)),
    }
}
