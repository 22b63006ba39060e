//! The host's side of `base:scene`: a file's objects as the fields of platforms, and their keyframes.

use std::collections::HashSet;
use std::sync::Arc;

use bevy_color::{LinearRgba, Srgba};
use glam::Vec3;
use serde_json::{Map, Value as Json};
use teacup_luau::{Lua, LuaType, Mistake, Native, mistake};
use teacup_mods::model::{Object, SceneFile};
use teacup_text::{quoted, suggest};

use super::files::{self, ModelPath};
use super::looks::{color_value, lamp_value};
use super::platform::PLATFORM;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{self, NUMBER, Type};
use crate::script::model::value::Value;
use crate::script::schema::{Access, Field};
use teacup_world::level::Id;

pub const LIBRARY: &str = "base/scene.lua";

/// Pushes the table of functions that the library is given.
pub fn push_host(lua: Lua) {
    let host = lua.push_table();
    for (name, native) in [
        (c"read", read as Native),
        (c"pose", pose),
        (c"check_name", check_name),
    ] {
        lua.push_native(name, native, false);
        lua.set_field(host, &name.to_string_lossy());
    }
}

/// Given a path and the script's fields by name, gives the file's full name and a list of its objects.
fn read(lua: Lua) -> Result<i32, Mistake> {
    let written = lua.text(1).unwrap_or_default();
    let (package, path) = files::locate(lua, &written)?;
    let model = ModelPath {
        package,
        path,
        object: None,
    };
    let (file, scene) = (model.name(), model.scene(lua)?);
    let scripted = names_given(lua, 2, &file, &scene)?;
    let lights = scene.lights(|object| scripted.contains(&object.name));
    lua.push_bytes(&file);
    let list = lua.push_list(lights.len());
    for (index, (object, light)) in scene.objects().iter().zip(lights).enumerate() {
        lua.check_budget();
        let parent = object
            .parent
            .map(|parent| scene.objects()[parent].name.as_str());
        let entries = [
            ("name", object.name.as_str().into()),
            ("parent", parent.into()),
            ("moves", Value::List(object.moves.map(Value::from).into())),
            (
                "fields",
                own_fields(&scene, object, &written, light.map(lamp_value)),
            ),
        ];
        types::push(lua, &Value::Struct(entries.into()));
        push_properties(lua, scene.properties(object).unwrap_or(&Map::new()));
        lua.set_field(list + 1, "properties");
        lua.set_item(list, index + 1);
    }
    Ok(2)
}

/// The keys of the script's table, each of which must be an object's name.
fn names_given(
    lua: Lua,
    table: i32,
    file: &str,
    scene: &SceneFile,
) -> Result<HashSet<String>, Mistake> {
    let names = || scene.objects().iter().map(|object| object.name.as_str());
    let known: HashSet<_> = names().collect();
    let mut given = HashSet::new();
    if lua.kind(table) != LuaType::Table {
        return Ok(given);
    }
    lua.each(table, |key, _| {
        let Some(name) = lua.text(key) else {
            let key = summary(lua, key);
            return Err(mistake!(
                "a scene's fields go by name, as in Lift = {{ ... }}, but one has the key {key}"
            ));
        };
        if known.contains(name.as_str()) {
            given.insert(name);
            return Ok(());
        }
        let ending = format!("/{name}");
        let hint = match names().find(|other| other.ends_with(&ending)) {
            Some(instance) => format!("; did you mean {}?", quoted(instance)),
            None if scene.has_name(&name) && !name.starts_with('#') => {
                ": that is a lamp, a camera, a bone or in another scene".into()
            }
            None => suggest(&name, names()),
        };
        Err(mistake!("{file} has no object {}{hint}", quoted(&name)).about(&name))
    })?;
    Ok(given)
}

/// What an object is by itself: its mesh, its pose at rest and its light.
fn own_fields(scene: &SceneFile, object: &Object, file: &str, light: Option<Value>) -> Value {
    let mesh = object
        .mesh
        .as_ref()
        .map(|mesh| Value::from(format!("{file}#{mesh}").as_str()));
    let (shape, model) = if object.has_surface {
        (mesh, None)
    } else {
        (None, mesh)
    };
    let pose = scene.pose(object, None);
    let fields = [
        ("shape", shape.unwrap_or("none".into())),
        ("model", model.into()),
        ("position", pose.position.into()),
        ("rotation", pose.rotation.into()),
        ("scale", scale_value(pose.scale)),
        ("light", light.into()),
    ];
    Value::Struct(fields.into())
}

/// An even scale is a number, as a script would have written it.
fn scale_value(scale: Vec3) -> Value {
    if scale == Vec3::splat(scale.x) {
        scale.x.into()
    } else {
        scale.into()
    }
}

/// Pushes custom properties as a platform's fields. Those that are named as none are in its `state`.
fn push_properties(lua: Lua, properties: &Map<String, Json>) {
    let fields = lua.push_table();
    let mut state: Vec<_> = properties
        .get("state")
        .and_then(Json::as_object)
        .into_iter()
        .flatten()
        .collect();
    for (name, value) in properties {
        match PLATFORM.class.field(name.as_bytes()) {
            _ if name == "state" && value.is_object() => {}
            Some(field) if field.access != Access::ReadOnly && name != "state" => {
                match for_field(field, value) {
                    Some(value) => types::push(lua, &value),
                    None => push_json(lua, value),
                }
                lua.set_field(fields, name);
            }
            _ => state.push((name, value)),
        }
    }
    if !state.is_empty() {
        push_entries(lua, state);
        lua.set_field(fields, "state");
    }
}

/// A value that the field takes in another form than Blender has for it.
fn for_field(field: &Field<Id>, value: &Json) -> Option<Value> {
    field
        .types
        .iter()
        .find_map(|wanted| match (wanted, value.as_f64()) {
            (Type::Boolean | Type::False, Some(0.0)) => Some(false.into()),
            (Type::Boolean, Some(1.0)) => Some(true.into()),
            (Type::List(..), _) => {
                let words = value
                    .as_str()?
                    .split([' ', ','])
                    .filter(|word| !word.is_empty());
                Some(Value::List(words.map(Value::from).collect()))
            }
            (Type::Color, _) => {
                let opaque = || numbers(value).map(|[red, green, blue]| [red, green, blue, 1.0]);
                let [red, green, blue, alpha] = numbers(value)
                    .or_else(opaque)?
                    .map(|part| part.clamp(0.0, 1.0));
                Some(color_value(Srgba::from(LinearRgba::new(
                    red, green, blue, alpha,
                ))))
            }
            _ => None,
        })
}

fn numbers<const N: usize>(value: &Json) -> Option<[f32; N]> {
    let items: &[Json; N] = value.as_array()?.as_slice().try_into().ok()?;
    let is_all_numbers = items.iter().all(Json::is_number);
    is_all_numbers.then(|| {
        items
            .each_ref()
            .map(|item| item.as_f64().unwrap_or_default() as f32)
    })
}

/// Three numbers are a vector.
fn push_json(lua: Lua, value: &Json) {
    if let Some(vector) = numbers(value) {
        return lua.push_vector(Vec3::from_array(vector));
    }
    match value {
        Json::Null => lua.push_nil(),
        Json::Bool(flag) => lua.push_boolean(*flag),
        Json::Number(number) => lua.push_number(number.as_f64().unwrap_or_default()),
        Json::String(text) => lua.push_bytes(text),
        Json::Object(entries) => push_entries(lua, entries),
        Json::Array(items) => {
            let list = lua.push_list(items.len());
            for (position, item) in (1..).zip(items) {
                push_json(lua, item);
                lua.set_item(list, position);
            }
        }
    }
}

fn push_entries<'a>(lua: Lua, entries: impl IntoIterator<Item = (&'a String, &'a Json)>) {
    let table = lua.push_table();
    for (key, value) in entries {
        lua.push_bytes(key);
        push_json(lua, value);
        lua.set(table);
    }
}

/// The file that the first argument names, which `read` has loaded.
fn loaded(lua: Lua) -> Result<(String, Arc<SceneFile>), Mistake> {
    let file = lua.text(1).unwrap_or_default();
    let scene = context::peek(lua).mods[caller(lua)].media.get(&file);
    Ok((file, scene.ok_or("the scene is not loaded")?))
}

/// Given a file's full name, an object's place in the list and a time, gives its position, rotation and scale.
fn pose(lua: Lua) -> Result<i32, Mistake> {
    let (_, scene) = loaded(lua)?;
    let index = (lua.number_argument(2) as usize).wrapping_sub(1);
    let object = scene
        .objects()
        .get(index)
        .ok_or("the scene has no such object")?;
    let time = types::argument(lua, 3, "the time", NUMBER)?.number();
    let pose = scene.pose(object, Some(time));
    lua.push_vector(pose.position);
    lua.push_vector(pose.rotation);
    types::push(lua, &scale_value(pose.scale));
    Ok(3)
}

/// Given a file's full name and a name that is no object's, refuses one that is a slip of the hand.
/// A script may look for what is not there, such as the next of `Step1` and `Step2`.
fn check_name(lua: Lua) -> Result<i32, Mistake> {
    const LENGTHS: std::ops::RangeInclusive<usize> = 3..=200;
    let (file, scene) = loaded(lua)?;
    let name = lua.text(2).unwrap_or_default();
    if !LENGTHS.contains(&name.len()) || scene.has_name(&name) {
        return Ok(0);
    }
    let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let (lower_case, own_letters) = (name.to_lowercase(), letters(&name));
    for other in scene.objects().iter().map(|object| &object.name) {
        lua.check_budget();
        if other.len().abs_diff(name.len()) <= 1
            && letters(other) != own_letters
            && strsim::osa_distance(&other.to_lowercase(), &lower_case) <= 1
        {
            let (wrong, right) = (quoted(&name), quoted(other));
            return Err(
                mistake!("{file} has no object {wrong}; did you mean {right}?").about(&name),
            );
        }
    }
    Ok(0)
}
