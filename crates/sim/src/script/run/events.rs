//! Calling the listeners of `on`.

use super::{gravity, movers};
use crate::log::Entry;
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::mods::Event;
use crate::script::model::value::{Callback, Value};
use teacup_world::character::CharacterEvent;

/// A respawn may cause another. Past this many in a tick, the listeners are not told.
const MOST_ROUNDS: usize = 4;
pub const LISTENER: &str = "an on(...) listener";

/// Each mod's listeners to an event, in load order and then in the order that it asked.
pub fn listeners<'a>(model: &'a Model, event: &'a Event) -> impl Iterator<Item = &'a [Callback]> {
    let of_each = model
        .mods
        .in_order()
        .filter_map(|one| one.declared.listeners.get(event));
    of_each.map(Vec::as_slice)
}

/// Tells every mod, or `only` one.
pub fn announce(model: &mut Model, event: Event, only: Option<ModId>, arguments: &[Value]) {
    let all: Vec<_> = listeners(model, &event).flatten().copied().collect();
    for listener in all {
        if only.is_none_or(|only| only == listener.owner) {
            model.call(&listener, LISTENER, arguments, []);
        }
    }
    movers::place_newborn(model);
}

/// Logs and announces what has happened to the player.
pub fn announce_player(model: &mut Model) {
    for round in 0..=MOST_ROUNDS {
        gravity::finish_spawn(model);
        let events = std::mem::take(&mut model.game.player.events);
        for event in events {
            let (entry, event) = match event {
                CharacterEvent::Jump => (Entry::Jump, Event::Jump),
                CharacterEvent::Land => (Entry::Land, Event::Land),
                CharacterEvent::Crush => (Entry::Crush, Event::Crush),
                CharacterEvent::Respawn => (Entry::Respawn, Event::Respawn),
            };
            model.game.log.entries.push(entry);
            if round < MOST_ROUNDS {
                announce(model, event, None, &[]);
            }
        }
    }
}
