//! Delivering what `world.emit` has sent.

use std::sync::Arc;

use bevy_platform::collections::HashMap;

use super::events::LISTENER;
use crate::script::bridge::{Runtime, calls, restore};
use crate::script::model::journal::{Message, Undo};
use crate::script::model::mods::Event;
use crate::script::model::value::Callback;
use teacup_luau::Lua;

/// What the listeners send in answer waits for the next tick, so that an echo cannot hold this one up.
pub fn deliver(runtime: &Runtime) {
    let messages = std::mem::take(&mut runtime.model_mut().messages);
    if messages.is_empty() {
        return;
    }
    runtime
        .model_mut()
        .record_undo(Undo::Delivered(messages.clone()));
    let listeners = listeners_by_name(runtime);
    for message in &messages {
        for of_one_mod in listeners.get(&message.name).into_iter().flatten() {
            runtime.enter(of_one_mod[0].owner, |lua| {
                for listener in of_one_mod {
                    lua.check_budget();
                    calls::call_pushing(lua, listener, LISTENER, || push_data(lua, message), []);
                }
            });
        }
    }
}

/// Each name's listeners, in a list for each mod that has any.
fn listeners_by_name(runtime: &Runtime) -> HashMap<Arc<str>, Vec<Vec<Callback>>> {
    let mut by_name = HashMap::<_, Vec<Vec<Callback>>>::new();
    for (event, listener) in runtime
        .model()
        .mods
        .in_order()
        .flat_map(|one| &one.declared.listeners)
    {
        let Event::Message(name) = event else {
            continue;
        };
        let mods = by_name.entry(name.clone()).or_default();
        match mods
            .last_mut()
            .filter(|last| last[0].owner == listener.owner)
        {
            Some(same_mod) => same_mod.push(listener.clone()),
            None => mods.push(vec![listener.clone()]),
        }
    }
    by_name
}

fn push_data(lua: Lua, message: &Message) {
    let Some(wrapper) = &message.data else {
        return lua.push_nil();
    };
    restore::push(lua, wrapper);
    let wrapper = lua.top();
    lua.get_item(wrapper, 1);
    lua.replace(wrapper);
}
