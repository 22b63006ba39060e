//! Putting the API into a fresh Lua state.

use super::panel::PANEL;
use super::{basics, catalog, dispatch};
use crate::script::bridge::{context, handles, inspect, order};
use crate::script::model::ids::Object;
use teacup_luau::{Lua, Native, Token, tokens};

pub fn install(lua: Lua) {
    for function in catalog::global_functions() {
        lua.push_native(function.name, function.native, false);
        lua.set_field(Lua::GLOBALS, &function.path);
    }
    if has_own_panel(lua) {
        lua.push_nil();
        lua.set_field(Lua::GLOBALS, PANEL.name());
    }
    let of_things = catalog::kinds().flat_map(|kind| &kind.class.functions);
    for function in of_things.chain(catalog::objects().flat_map(|class| &class.functions)) {
        lua.push_native(function.name, function.native, false);
        lua.set_field(Lua::HIDDEN, &function.path);
    }
    for object in Object::ALL {
        handles::push_object(lua, object);
        lua.set_field(Lua::GLOBALS, object.name());
    }
    install_handle_metatable(lua);
    basics::install_random(lua);
    lua.mark_tables_with(order::before_loop);
    lua.describe_error_values_with(|lua| {
        lua.push_bytes(inspect::render(lua, 1));
        Ok(1)
    });
    lua.describe_locals_with(|lua| {
        match inspect::glimpse(lua, 1) {
            Some(words) => lua.push_bytes(words),
            None => lua.push_nil(),
        }
        Ok(1)
    });
}

/// Whether the mod assigns a global `panel` and never calls one. It must then find that nil at first, as in
/// `panel = panel or {}`.
fn has_own_panel(lua: Lua) -> bool {
    let model = context::peek(lua);
    let own = &model.mods[context::caller(lua)];
    let package = own
        .sources
        .as_ref()
        .and_then(|sources| sources.packages.get(&own.name));
    let files = package.iter().flat_map(|package| &package.files);
    let mut is_assigned = false;
    for (_, source) in files.filter(|(path, _)| path.ends_with(".lua")) {
        let mut before = [&b""[..]; 2];
        for (token, _, word) in tokens(source).filter(|&(token, ..)| token != Token::Comment) {
            match (before, word) {
                ([b"." | b":" | b"function", _], _) => {}
                ([_, b"panel"], _) if token == Token::Text || matches!(word, b"(" | b"{") => {
                    return false;
                }
                ([b"local" | b"{" | b",", _], _) => {}
                ([_, b"panel"], b"=") => is_assigned = true,
                _ => {}
            }
            before = [before[1], word];
        }
    }
    is_assigned
}

fn install_handle_metatable(lua: Lua) {
    let to_string: Native = |lua| {
        lua.push_bytes(handles::describe(lua, 1));
        Ok(1)
    };
    let metatable = lua.push_table();
    for (name, native) in [
        (c"__tostring", to_string),
        (c"__index", dispatch::read),
        (c"__newindex", dispatch::write),
    ] {
        lua.push_native(name, native, false);
        lua.set_field(metatable, name.to_str().unwrap_or_default());
    }
    lua.push_bytes("locked");
    lua.set_field(metatable, "__metatable");
    lua.set_handle_metatable();
}
