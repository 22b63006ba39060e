//! Paths as scripts write them. They lead into the mods' snapshots in memory, never to the disk.

use std::sync::Arc;

use crate::script::bridge::context::{self, caller};
use teacup_luau::{Lua, Mistake, Place, mistake};
use teacup_mods::{BASE, MANIFEST, Package};
use teacup_text::{nearest, quoted};

const LONGEST_PATH: usize = 1024;

/// The package and the path that `"path"` or `"mod:path"` means to the file that asks. An optional
/// dependency that is absent has no package.
pub fn locate(
    lua: Lua,
    written: &str,
    asked_at: Option<Place>,
) -> Result<(Option<Arc<Package>>, String), Mistake> {
    let model = context::peek(lua);
    let running = &model.mods[caller(lua)];
    let packages = &running
        .sources
        .as_deref()
        .ok_or("the mod has no files")?
        .packages;
    let asker = asked_at.and_then(|place| packages.get(place.file.split_once('/')?.0));
    let asker = asker
        .or(packages.get(&running.name))
        .ok_or("the mod has no files")?;
    let (owner, path) = written.split_once(':').unwrap_or((&asker.name, written));
    let path = path.replace('\\', "/");
    let is_drive = owner.len() == 1 && path.starts_with('/');
    if is_drive
        || path.starts_with('/')
        || path.split('/').any(|part| part == "..")
        || path.len() > LONGEST_PATH
    {
        return Err(mistake!(
            "{} is outside the mod; a path starts at the mod's own folder, and has no \"..\"",
            quoted(written)
        )
        .about(written));
    }
    let dependencies = &asker.manifest.dependencies;
    if owner != asker.name && owner != BASE && !dependencies.contains_key(owner) {
        let near = nearest(owner, dependencies.keys().map(String::as_str).chain([BASE]));
        let hint = near.map_or_else(
            || format!("add it under [dependencies] in {MANIFEST}"),
            |near| format!("did you mean \"{near}\"?"),
        );
        return Err(mistake!(
            "{} is not a declared dependency of {}; {hint}",
            quoted(owner),
            asker.name
        )
        .about(owner));
    }
    Ok((
        packages.get(owner).cloned(),
        path.trim_start_matches("./").into(),
    ))
}
