//! `require`. It reads the mods' snapshots in memory, never the disk.

use std::cell::RefCell;
use std::ffi::c_int;
use std::sync::Arc;

use crate::mods::{BASE, MANIFEST, Package};
use crate::script::inspect::summary;
use crate::script::vm::{Kind, Lua};
use crate::text::{nearest, quoted};

const LONGEST_PATH: usize = 1024;

/// The package and the path that `"path"` or `"mod:path"` means to the file that asks. An optional
/// dependency that is absent has no package.
pub(super) fn locate(lua: Lua, written: &str) -> Result<(Option<Arc<Package>>, String), String> {
    let host = lua.context().host.borrow();
    let book = &host.mods[lua.context().module];
    let packages = book.packages.as_deref().ok_or("the mod has no files")?;
    let asker = lua
        .callers()
        .next()
        .and_then(|place| packages.get(place.file.split_once('/')?.0));
    let asker = asker
        .or(packages.get(&book.name))
        .ok_or("the mod has no files")?;
    let (owner, path) = written.split_once(':').unwrap_or((&asker.name, written));
    let path = path.replace('\\', "/");
    let is_drive = owner.len() == 1 && path.starts_with('/');
    if is_drive
        || path.starts_with('/')
        || path.split('/').any(|part| part == "..")
        || path.len() > LONGEST_PATH
    {
        return Err(format!(
            "{} is outside the mod; a path starts at the mod's own folder, and has no \"..\"",
            quoted(written)
        ));
    }
    let dependencies = &asker.manifest.dependencies;
    if owner != asker.name && owner != BASE && !dependencies.contains_key(owner) {
        let near = nearest(owner, dependencies.keys().map(String::as_str).chain([BASE]));
        let hint = near.map_or_else(
            || format!("add it under [dependencies] in {MANIFEST}"),
            |near| format!("did you mean \"{near}\"?"),
        );
        return Err(format!(
            "{} is not a declared dependency of {}; {hint}",
            quoted(owner),
            asker.name
        ));
    }
    Ok((
        packages.get(owner).cloned(),
        path.trim_start_matches("./").into(),
    ))
}

fn paths_for(name: &str) -> [String; 3] {
    let stem = name.replace('.', "/");
    [
        format!("{stem}.lua"),
        format!("{stem}/init.lua"),
        format!("{name}.lua"),
    ]
}

pub(super) fn require(lua: Lua) -> Result<c_int, String> {
    let written = lua.text(1).ok_or_else(|| {
        format!(
            "require takes a name such as \"lib.util\", not {}",
            summary(lua, 1)
        )
    })?;
    let (mut package, mut name) = locate(lua, &written)?;
    // A dependency's bare name means its init.lua, unless the mod has a file of that name itself.
    if package.as_ref().is_some_and(|own| {
        own.manifest.dependencies.contains_key(&*written) && own.find(&paths_for(&name)).is_err()
    }) {
        (package, name) = locate(lua, &format!("{written}:init"))?;
    }
    let Some(package) = package else {
        lua.push_nil();
        return Ok(1);
    };
    let (path, source) =
        package
            .find(&paths_for(&name))
            .map_err(|fault| match name.strip_suffix(".lua") {
                Some(bare) => format!(
                    "{fault}; leave the extension out: require(\"{}\")",
                    crate::text::clip(bare, 100)
                ),
                None => fault,
            })?;
    run_once(lua, &format!("{}/{path}", package.name), source)?;
    Ok(1)
}

/// Takes a file off the list of those being required, also when an error unwinds past it.
struct Requiring<'a>(&'a RefCell<Vec<String>>);

impl Drop for Requiring<'_> {
    fn drop(&mut self) {
        self.0.borrow_mut().pop();
    }
}

/// Pushes what a file returns. The value at index 1 is its `...`.
fn run_once(lua: Lua, file: &str, source: &[u8]) -> Result<(), String> {
    if lua.get_field(Lua::HIDDEN, file) != Kind::Nil {
        return Ok(());
    }
    let chain = &lua.context().requiring;
    if let Some(start) = chain.borrow().iter().position(|link| link == file) {
        return Err(format!(
            "the requires form a cycle: {} -> {file}",
            chain.borrow()[start..].join(" -> ")
        ));
    }
    chain.borrow_mut().push(file.into());
    let _requiring = Requiring(chain);
    if let Err(fault) = lua.push_script(file, source) {
        lua.raise(fault);
    }
    let is_required = lua.kind(1) == Kind::String;
    if is_required {
        lua.push_copy(1);
    }
    lua.call(is_required.into(), 1);
    if lua.kind(-1) == Kind::Nil {
        lua.push_boolean(true);
    }
    lua.push_copy(-1);
    lua.set_field(Lua::HIDDEN, file);
    Ok(())
}

pub(in crate::script) fn run_main(lua: Lua) -> Result<(), String> {
    let host = lua.context().host.borrow();
    let book = &host.mods[lua.context().module];
    let package = book
        .packages
        .as_ref()
        .and_then(|packages| packages.get(&book.name))
        .cloned();
    drop(host);
    match package.as_ref().and_then(|package| {
        Some((
            &package.name,
            package.files.get_key_value(package.main.as_ref()?)?,
        ))
    }) {
        Some((name, (path, source))) => run_once(lua, &format!("{name}/{path}"), source),
        None => Ok(()),
    }
}
