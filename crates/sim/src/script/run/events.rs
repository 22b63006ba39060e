//! Calling the listeners of `on`.

use super::{gravity, movers};
use crate::log::Entry;
use crate::script::bridge::Runtime;
use crate::script::model::ids::ModId;
use crate::script::model::mods::Event;
use crate::script::model::value::{Callback, Value};
use teacup_world::character::CharacterEvent;

/// A respawn may cause another. Past this many in a tick, the listeners are not told.
const MOST_ROUNDS: usize = 4;
pub const LISTENER: &str = "an on(...) listener";

/// In load order, and then in the order that each mod asked.
pub fn listeners(runtime: &Runtime, event: &Event) -> Vec<Callback> {
    let model = runtime.model();
    let all = model
        .mods
        .in_order()
        .flat_map(|one| &one.declared.listeners);
    all.filter(|(heard, _)| heard == event)
        .map(|(_, listener)| listener.clone())
        .collect()
}

/// Tells every mod, or `only` one.
pub fn announce(runtime: &Runtime, event: Event, only: Option<ModId>, arguments: &[Value]) {
    for listener in listeners(runtime, &event) {
        if only.is_none_or(|only| only == listener.owner) {
            runtime.call(&listener, LISTENER, arguments, []);
        }
    }
    movers::place_newborn(runtime);
}

/// Logs and announces what has happened to the player.
pub fn announce_player(runtime: &Runtime) {
    for round in 0..=MOST_ROUNDS {
        gravity::finish_spawn(runtime);
        let events = std::mem::take(&mut runtime.model_mut().game.player.events);
        for event in events {
            let (entry, event) = match event {
                CharacterEvent::Jump => (Entry::Jump, Event::Jump),
                CharacterEvent::Land => (Entry::Land, Event::Land),
                CharacterEvent::Crush => (Entry::Crush, Event::Crush),
                CharacterEvent::Respawn => (Entry::Respawn, Event::Respawn),
            };
            runtime.model_mut().game.log.entries.push(entry);
            if round < MOST_ROUNDS {
                announce(runtime, event, None, &[]);
            }
        }
    }
}
