//! `on`.

use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{self, Type};
use crate::script::model::mods::Event;
use crate::script::schema::Function;
use teacup_luau::{Lua, Mistake, mistake};
use teacup_text::{clip, quoted, suggest};

const EVENTS: [(&str, Event); 7] = [
    ("tick", Event::Tick),
    ("jump", Event::Jump),
    ("land", Event::Land),
    ("touch", Event::Touch),
    ("crush", Event::Crush),
    ("respawn", Event::Respawn),
    ("reload", Event::Reload),
];
/// No mod's name and event's name together are this long.
const LONGEST_NAME: usize = 512;
const MOST_LISTENERS: usize = 200_000;

pub fn function() -> Function {
    let doc = "Listens for `\"tick\"` (given `dt`), `\"jump\"`, `\"land\"`, `\"touch\"` (given the normal and `who`, as an `on_touch` of the player's), `\"crush\"`, `\"respawn\"` or `\"reload\"`; or for `\"mod:event\"` (given its data).";
    Function::new(
        c"on",
        "(event: Event, listener: fun(given: any, who: Who))",
        on,
        doc,
    )
}

fn event_named(name: &str) -> Result<Event, Mistake> {
    if name
        .split_once(':')
        .is_some_and(|(sender, event)| !sender.is_empty() && !event.is_empty())
    {
        return Ok(Event::Message(clip(name, LONGEST_NAME).into()));
    }
    let found = EVENTS.into_iter().find(|(known, _)| *known == name);
    let unknown = || {
        mistake!(
            "there is no event {}{}",
            quoted(name),
            suggest(name, EVENTS.map(|(known, _)| known))
        )
        .about(name)
    };
    found.map(|(_, event)| event).ok_or_else(unknown)
}

fn on(lua: Lua) -> Result<i32, Mistake> {
    let wrong = || {
        mistake!(
            "the event must be a name such as \"tick\", not {}",
            summary(lua, 1)
        )
    };
    let event = event_named(&lua.text(1).ok_or_else(wrong)?)?;
    let listener = types::argument(lua, 2, "the listener", &[Type::Function("")])?.function();
    let mut model = context::model(lua);
    let declared = &mut *model.mods[caller(lua)].declared;
    if declared.listener_count >= MOST_LISTENERS {
        return Err("a mod may have 200,000 listeners at most".into());
    }
    declared.listener_count += 1;
    declared
        .listeners
        .entry(event)
        .or_default()
        .extend(listener);
    Ok(0)
}
