//! Models, images and sounds as scripts name them.

use std::collections::HashSet;
use std::sync::Arc;

use super::paths;
use crate::script::bridge::context::{self, caller};
use crate::script::model::Model;
use crate::script::model::value::Value;
use teacup_luau::{Lua, Mistake, mistake};
use teacup_mods::Package;
use teacup_mods::media::Decode;
use teacup_text::quoted;
use teacup_world::level::FileRef;
use teacup_world::level::looks::Finish;

/// The package and the path of a file that must be there.
pub fn locate(lua: Lua, written: &str) -> Result<(Arc<Package>, String), Mistake> {
    // A path that is handed to one of `base`'s libraries belongs to whoever handed it over.
    let (package, path) = paths::locate(lua, written, lua.here())?;
    let absent = || {
        mistake!(
            "{} is in an optional dependency that is absent",
            quoted(written)
        )
        .about(written)
    };
    let package = package.ok_or_else(absent)?;
    let path = package
        .file(&path)
        .map_err(|error| Mistake::new(error).about(written))?
        .0
        .to_owned();
    Ok((package, path))
}

/// Checks a file as a `T`, and keeps it among the calling mod's media. It suits `Type::File`.
///
/// # Errors
/// A whole sentence that names the file.
pub fn load<T: Decode>(lua: Lua, written: &str) -> Result<FileRef, Mistake> {
    let (package, path) = locate(lua, written)?;
    let mut model = context::edit(lua);
    let media = &mut model.mods[caller(lua)].media;
    // Decoding is not the script's own work. The mod's limit on decoded bytes bounds it.
    let loaded = if media.has_tried::<T>(&package, &path) {
        media.load::<T>(&package, &path)
    } else {
        lua.untimed(|| media.load::<T>(&package, &path))
    };
    let (name, _) = loaded.map_err(|error| Mistake::new(error).about(written))?;
    let written = written.into();
    Ok(FileRef { name, written })
}

/// The names of the files that things, the player and the settings have now.
pub fn in_use(model: &Model) -> HashSet<&str> {
    let level = &model.game.level;
    let mut names = HashSet::new();
    let of_things = level.known().map(|id| level.thing(id).looks());
    for looks in of_things.chain([&level.presentation.player]) {
        let files = looks.model.iter().chain(&looks.shape_model);
        names.extend(files.map(|file| &*file.name));
        let image = looks
            .particles
            .iter()
            .flat_map(|particles| &particles.image);
        names.extend(image.map(|file| &*file.name));
        if let Finish::Texture(file) = &looks.finish {
            names.insert(&*file.name);
        }
    }
    let flying = model
        .game
        .visuals
        .bursts
        .styles()
        .flat_map(|style| &style.image);
    names.extend(flying.map(|file| &*file.name));
    let stores = (model
        .things
        .records()
        .flat_map(|record| [&record.stored, &record.computed]))
    .chain(model.mods.in_order().map(|one| &one.stored))
    .chain([&model.stored]);
    let mut values: Vec<_> = stores.flat_map(|stored| stored.values()).collect();
    while let Some(value) = values.pop() {
        match value {
            Value::File(file) => _ = names.insert(&*file.name),
            Value::List(items) => values.extend(items.iter()),
            Value::Struct(entries) => values.extend(entries.iter().map(|(_, value)| value)),
            _ => {}
        }
    }
    names
}
