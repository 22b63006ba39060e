//! `require`.

use super::paths::locate;
use super::scene;
use crate::script::bridge::context::{self, caller, context};
use crate::script::bridge::inspect::summary;
use crate::script::schema::Function;
use teacup_luau::{Lua, LuaType, Mistake, finally, mistake};

pub fn function() -> Function {
    let doc = "Runs `lib/util.lua` or `lib/util/init.lua` for `\"lib.util\"`, once, and gives what it returns. `\"kit:lifts\"` is a dependency's file.";
    Function::new(c"require", "(name: string): any", require, doc)
}

fn paths_for(name: &str) -> [String; 3] {
    let stem = name.replace('.', "/");
    [
        format!("{stem}.lua"),
        format!("{stem}/init.lua"),
        format!("{name}.lua"),
    ]
}

fn require(lua: Lua) -> Result<i32, Mistake> {
    let written = lua.text(1).ok_or_else(|| {
        mistake!(
            "require takes a name such as \"lib.util\", not {}",
            summary(lua, 1)
        )
    })?;
    let (mut package, mut name) = locate(lua, &written, lua.callers().next())?;
    // A dependency's bare name means its init.lua, unless the mod has a file of that name itself.
    if package.as_ref().is_some_and(|own| {
        own.manifest.dependencies.contains_key(&*written) && own.find(&paths_for(&name)).is_err()
    }) {
        (package, name) = locate(lua, &format!("{written}:init"), lua.callers().next())?;
    }
    let Some(package) = package else {
        lua.push_nil();
        return Ok(1);
    };
    let (path, source) = package.find(&paths_for(&name)).map_err(|fault| {
        match name.strip_suffix(".lua") {
            Some(bare) => mistake!(
                "{fault}; leave the extension out: require(\"{}\")",
                teacup_text::clip(bare, 100)
            ),
            None => Mistake::new(fault),
        }
        .about(&name)
    })?;
    run_once(lua, &format!("{}/{path}", package.name), source)?;
    Ok(1)
}

/// Pushes what a file returns.
fn run_once(lua: Lua, file: &str, source: &[u8]) -> Result<(), Mistake> {
    if lua.get_field(Lua::HIDDEN, file) != LuaType::Nil {
        return Ok(());
    }
    let chain = &context(lua).requiring;
    if let Some(start) = chain.borrow().iter().position(|link| link == file) {
        return Err(mistake!(
            "the requires form a cycle: {} -> {file}",
            chain.borrow()[start..].join(" -> ")
        ));
    }
    chain.borrow_mut().push(file.into());
    finally(|| run(lua, file, source), || _ = chain.borrow_mut().pop());
    Ok(())
}

/// The value at index 1 is the file's `...`. After it, `base:scene` is given the host's side of itself.
fn run(lua: Lua, file: &str, source: &[u8]) {
    if let Err(fault) = lua.push_script(file, source) {
        lua.raise(fault);
    }
    let is_required = lua.kind(1) == LuaType::String;
    if is_required {
        lua.push_copy(1);
    }
    let has_host = file == scene::LIBRARY;
    if has_host {
        scene::push_host(lua);
    }
    lua.call(i32::from(is_required) + i32::from(has_host), 1);
    if lua.kind(-1) == LuaType::Nil {
        lua.push_boolean(true);
    }
    lua.push_copy(-1);
    lua.set_field(Lua::HIDDEN, file);
}

pub fn run_main(lua: Lua) -> Result<(), Mistake> {
    let model = context::peek(lua);
    let running = &model.mods[caller(lua)];
    let sources = running.sources.as_ref();
    let package = sources
        .and_then(|sources| sources.packages.get(&running.name))
        .cloned();
    drop(model);
    let Some((package, main)) = package
        .as_ref()
        .and_then(|package| Some((package, package.main.as_ref()?)))
    else {
        return Ok(());
    };
    run_once(
        lua,
        &format!("{}/{main}", package.name),
        &package.files[main],
    )
}
