//! `input`.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::input::actions::Action;
use crate::input::control::{Button, Control, Source};
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types;
use crate::script::model::Model;
use crate::script::model::bindings::Binding;
use crate::script::model::ids::{ModId, Object};
use crate::script::model::value::{Callback, Value};
use crate::script::schema::{Class, Function};
use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_text::{quoted, suggest};

const SIDES: [&str; 4] = ["up", "down", "left", "right"];
const MOST_ACTIONS: usize = 500;
const MOST_SOURCES: i32 = 32;
const LONGEST_NAME: usize = 64;

pub static INPUT: LazyLock<Class<ModId>> = LazyLock::new(|| {
    const FLAG: &str = "(action: string): boolean";
    // Adding zero turns a negative zero into a plain one.
    let functions = vec![
        Function::new(
            c"bind",
            "(action: string, ...: Source)",
            bind,
            "Replaces an action's sources; with none, it unbinds. A button bound here no longer works `base`'s other actions.",
        ),
        Function::new(
            c"down",
            FLAG,
            |lua| read(lua, |action| action.down.into()),
            "Whether the action is held.",
        ),
        Function::new(
            c"pressed",
            FLAG,
            |lua| read(lua, |action| action.pressed.into()),
            "True for exactly one tick as it goes down, also for a tap shorter than a tick.",
        ),
        Function::new(
            c"released",
            FLAG,
            |lua| read(lua, |action| action.released.into()),
            "True for exactly one tick as it comes up.",
        ),
        Function::new(
            c"consume",
            "(action: string)",
            consume,
            "Uses up this tick's press: callbacks that run later, and the host's jump, do not see it.",
        ),
        Function::new(
            c"value",
            "(action: string): number",
            |lua| read(lua, |action| (action.reading.value + 0.0).into()),
            "How far it is pushed: 0 to 1 for a button, clicks for the wheel, else the vector's length.",
        ),
        Function::new(
            c"vector",
            "(action: string): vector",
            |lua| {
                read(lua, |action| {
                    (action.reading.vector + 0.0).extend(0.0).into()
                })
            },
            "Its direction: x right, y up.",
        ),
    ];
    Class::new(
        Object::Input.name(),
        "Actions, and what works them.",
        Vec::new(),
        functions,
    )
});

fn action_name(lua: Lua) -> Result<String, Mistake> {
    let length = lua
        .string_length(1)
        .filter(|length| (1..=LONGEST_NAME).contains(length));
    let wrong = || {
        mistake!(
            "the action must be a name such as \"jump\", not {}",
            summary(lua, 1)
        )
    };
    length.and_then(|_| lua.text(1)).ok_or_else(wrong)
}

/// The name of an action that some mod has bound.
pub fn bound_action(lua: Lua) -> Result<String, Mistake> {
    let name = action_name(lua)?;
    let bindings = context::model(lua).resolved_bindings();
    let mut actions = bindings.iter().map(|binding| &*binding.action);
    if actions.clone().any(|action| action == name) {
        return Ok(name);
    }
    Err(mistake!(
        "no action {} is bound{}",
        quoted(&name),
        suggest(&name, &mut actions)
    )
    .about(&name))
}

fn read(lua: Lua, part: fn(Action) -> Value) -> Result<i32, Mistake> {
    let name = bound_action(lua)?;
    let action = context::model(lua).game.actions.get(&name);
    types::push(lua, &part(action));
    Ok(1)
}

fn consume(lua: Lua) -> Result<i32, Mistake> {
    let name = bound_action(lua)?;
    context::model(lua).game.actions.consume(&name);
    Ok(0)
}

fn bind(lua: Lua) -> Result<i32, Mistake> {
    let action = action_name(lua)?.into();
    if lua.top() > MOST_SOURCES + 1 {
        return Err(mistake!(
            "an action may have {MOST_SOURCES} sources at most"
        ));
    }
    let sources = (2..=lua.top())
        .map(|index| source(lua, index))
        .collect::<Result<_, _>>()?;
    add_binding(
        &mut context::model(lua),
        Binding {
            action,
            sources,
            owner: caller(lua),
        },
    )?;
    Ok(0)
}

fn add_binding(model: &mut Model, binding: Binding) -> Result<(), Mistake> {
    let declared = &mut model.mods[binding.owner].declared.bindings;
    let rebound = &mut model.bindings.rebound;
    let is_own = |old: &&Binding| old.owner == binding.owner;
    let bound = || declared.iter().chain(rebound.iter().filter(is_own));
    let is_new = bound().all(|old| old.action != binding.action);
    let actions = || bound().map(|old| &old.action).collect::<HashSet<_>>();
    if is_new && bound().count() >= MOST_ACTIONS && actions().len() >= MOST_ACTIONS {
        return Err(mistake!("a mod may bind {MOST_ACTIONS} actions at most"));
    }
    if model.loading.is_some() {
        binding.put_in(declared);
    } else if !rebound.contains(&binding) {
        binding.put_in(rebound);
    }
    model.bindings.resolved = None;
    Ok(())
}

fn source(lua: Lua, index: i32) -> Result<Source<Callback>, Mistake> {
    match lua.kind(index) {
        LuaType::String => control(&lua.text(index).unwrap_or_default()).map(Source::Control),
        LuaType::Function => Ok(Source::Function(types::callback(lua, index))),
        LuaType::Table => direction(lua, index).map(Source::Direction),
        _ => Err(mistake!(
            "a source must be the name of a button or axis, a direction or a function, not {}",
            summary(lua, index)
        )),
    }
}

fn control(name: &str) -> Result<Control, Mistake> {
    Control::named(name).map_err(|unknown| Mistake::new(unknown).about(name))
}

fn direction(lua: Lua, table: i32) -> Result<[Option<Button>; 4], Mistake> {
    const EXAMPLE: &str = r#"a direction looks like { up = "w", down = "s", left = "a", right = "d" }; list other sources without braces"#;
    let mut buttons = [None; 4];
    lua.each(table, |key, value| {
        let word = lua.text(key).ok_or(EXAMPLE)?;
        let unknown = || {
            mistake!(
                "a direction has no side {}{}",
                quoted(&word),
                suggest(&word, SIDES)
            )
            .about(&word)
        };
        let side = SIDES
            .iter()
            .position(|side| *side == word)
            .ok_or_else(unknown)?;
        let Some(Control::Button(button)) =
            lua.text(value).map(|name| control(&name)).transpose()?
        else {
            return Err(mistake!(
                "{word} must be the name of a button, not {}",
                summary(lua, value)
            ));
        };
        buttons[side] = Some(button);
        Ok(())
    })?;
    Ok(buttons)
}
