//! Models, images and sounds as scripts name them.

use std::collections::HashSet;
use std::sync::Arc;

use super::paths;
use crate::script::bridge::context::{self, caller};
use crate::script::model::Model;
use crate::script::model::value::Value;
use teacup_luau::{Lua, Mistake, mistake};
use teacup_mods::media::{Decode, LoadError, Media, full_name};
use teacup_mods::model::{Drawing, SceneFile};
use teacup_mods::{Extent, Package};
use teacup_text::quoted;
use teacup_world::level::FileRef;
use teacup_world::level::looks::Finish;

/// A file's name and its content.
type Loaded<T> = Result<(Arc<str>, Arc<T>), LoadError>;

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
    let name = full_name(&package, &path, None);
    let loaded = decode::<T>(lua, &name, |media| media.load(&package, &path));
    file_ref(loaded, written)
}

fn decode<T: Decode>(
    lua: Lua,
    name: &str,
    load: impl FnOnce(&mut Media) -> Loaded<T>,
) -> Loaded<T> {
    let mut model = context::edit(lua);
    let media = &mut model.mods[caller(lua)].media;
    // Decoding is not the script's own work. The mod's limit on decoded bytes bounds it.
    if media.has_tried::<T>(name) {
        load(media)
    } else {
        lua.untimed(|| load(media))
    }
}

fn file_ref<T>(loaded: Loaded<T>, written: &str) -> Result<FileRef, Mistake> {
    let (name, _) = loaded.map_err(|error| Mistake::new(error).about(written))?;
    let written = written.into();
    Ok(FileRef { name, written })
}

/// A model's file that is there, or one object in it.
pub struct ModelPath<'a> {
    pub package: Arc<Package>,
    pub path: String,
    pub object: Option<&'a str>,
}

impl<'a> ModelPath<'a> {
    /// Reads `"yard.glb"` or `"yard.glb#Lift"`. Both a file's name and an object's may hold a `#`.
    pub fn locate(lua: Lua, written: &'a str) -> Result<Self, Mistake> {
        const MOST_READINGS: usize = 8;
        let is_there = |file: &str| locate(lua, file).is_ok();
        let marks = written.match_indices('#');
        let readings = marks.map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
        let mut readings = readings
            .filter(|(file, _)| is_model(file))
            .take(MOST_READINGS);
        let whole = (written, None);
        let (file, object) = match readings.clone().next() {
            None => whole,
            Some(_) if Extent::Playable.wants(written) && is_there(written) => whole,
            Some(first) => readings.find(|(file, _)| is_there(file)).unwrap_or(first),
        };
        let (package, path) = locate(lua, file)?;
        Ok(Self {
            package,
            path,
            object,
        })
    }

    pub fn name(&self) -> String {
        full_name(&self.package, &self.path, self.object)
    }

    pub fn file_name(&self) -> String {
        full_name(&self.package, &self.path, None)
    }

    /// The file's objects. If the path names one, it is there and has a mesh.
    pub fn scene(&self, lua: Lua) -> Result<Arc<SceneFile>, Mistake> {
        let file = self.file_name();
        let loaded = decode::<SceneFile>(lua, &file, |media| media.load(&self.package, &self.path));
        let (_, scene) = loaded.map_err(|error| Mistake::new(error).about(&self.path))?;
        if let Some(object) = self.object {
            let checked = scene.check_mesh(object);
            checked.map_err(|fault| mistake!("{file} {fault}").about(object))?;
        }
        Ok(scene)
    }
}

fn is_model(path: &str) -> bool {
    [".glb", ".gltf", ".obj"].iter().any(|ending| {
        let end = path.get(path.len().saturating_sub(ending.len())..);
        end.is_some_and(|end| end.eq_ignore_ascii_case(ending))
    })
}

/// As [`load`], for a model or one object of a model.
pub fn load_model(lua: Lua, written: &str) -> Result<FileRef, Mistake> {
    let model = ModelPath::locate(lua, written)?;
    let Some(object) = model.object else {
        return load::<Drawing>(lua, written);
    };
    model.scene(lua)?;
    let load = |media: &mut Media| media.load_object(&model.package, &model.path, object);
    file_ref(decode(lua, &model.name(), load), written)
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
