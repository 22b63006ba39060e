//! Delivering what `world.emit` has sent.

use crate::script::model::Model;

use bevy_platform::collections::HashMap;

use super::events::{LISTENER, listeners};
use crate::script::bridge::{calls, restore};
use crate::script::model::Message;
use crate::script::model::mods::Event;
use crate::script::model::value::Callback;
use teacup_luau::Lua;

/// What the listeners send in answer waits for the next tick, so that an echo cannot hold this one up.
pub fn deliver(model: &mut Model) {
    let messages = std::mem::take(&mut model.messages);
    // A listener that is added meanwhile hears none of these.
    let mut by_name = HashMap::<_, Vec<Vec<Callback>>>::new();
    for message in &messages {
        let event = Event::Message(message.name.clone());
        let of_each = || listeners(model, &event).map(Vec::from).collect();
        by_name.entry(&message.name).or_insert_with(of_each);
    }
    for message in &messages {
        for of_one_mod in &by_name[&message.name] {
            model.enter(of_one_mod[0].owner, |lua| {
                for listener in of_one_mod {
                    lua.check_budget();
                    calls::call_pushing(lua, listener, LISTENER, || push_data(lua, message), []);
                }
            });
        }
    }
}

fn push_data(lua: Lua, message: &Message) {
    let Some(wrapper) = &message.data else {
        return lua.push_nil();
    };
    restore::push(lua, wrapper, None);
    let wrapper = lua.top();
    lua.get_item(wrapper, 1);
    lua.replace(wrapper);
}
