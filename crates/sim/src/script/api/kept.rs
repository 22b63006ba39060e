//! `world.settings` and `world.saved`: what is kept from one run to the next.

use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::saved;
use crate::script::bridge::types::Type;
use crate::script::model::ids::ModId;
use crate::script::model::value::Value;
use crate::script::schema::{Access, Field};
use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_mods::SettingValue;
use teacup_text::{quoted, suggest};

/// The table's key among the hidden values.
const SETTINGS: &str = "world.settings";

pub fn fields() -> [Field<ModId>; 2] {
    let settings = Field::read_only(
        "settings",
        &[Type::Special("table<string, any>")],
        "This mod's settings, as its mod.toml declares them and the player chose them.",
        |_, _| Value::Nil,
    );
    let saved = Field::read_only(
        "saved",
        &[Type::Special("table")],
        "This mod's plain data, up to 1 MB. It outlasts restarts, rewinds and the program.",
        |_, _| Value::Nil,
    );
    [
        Field {
            push: Some(|lua, _| push_settings(lua)),
            // A change of a setting reloads the mod, so no function sees two values of it.
            is_pure: true,
            advice: Some("players change settings in the menu, or with --set"),
            ..settings
        },
        Field {
            push: Some(|lua, _| saved::push_for_script(lua)),
            take: Some(|lua, index, _| replace_saved(lua, index)),
            shown_default: Some("`{}`"),
            is_private: true,
            ..saved.with(Access::Live)
        },
    ]
}

fn replace_saved(lua: Lua, index: i32) -> Result<(), Mistake> {
    if lua.kind(index) != LuaType::Table {
        let found = summary(lua, index);
        return Err(mistake!("world.saved must be a table, not {found}"));
    }
    saved::adopt(lua, &mut context::model(lua), index);
    Ok(())
}

/// A frozen table, in which a name that the manifest lacks is an error and not nil.
fn push_settings(lua: Lua) {
    if lua.get_field(Lua::HIDDEN, SETTINGS) == LuaType::Table {
        return;
    }
    let table = lua.push_table();
    let settings = context::peek(lua).mods[caller(lua)].settings.clone();
    for setting in &*settings {
        push_setting(lua, &setting.value);
        lua.set_field(table, &setting.name);
    }
    let metatable = lua.push_table();
    lua.push_native(c"__index", unknown_setting, false);
    lua.set_field(metatable, "__index");
    lua.freeze(metatable);
    lua.set_metatable(table);
    lua.freeze(table);
    lua.push_copy(table);
    lua.set_field(Lua::HIDDEN, SETTINGS);
}

fn push_setting(lua: Lua, value: &SettingValue) {
    match value {
        SettingValue::Boolean(boolean) => lua.push_boolean(*boolean),
        SettingValue::Number(number) => lua.push_number(*number),
        SettingValue::Text(text) => lua.push_bytes(text),
    }
}

/// The setting of the dependency whose code is asking, if it has one of that name.
fn of_dependency(lua: Lua, name: &str) -> Option<SettingValue> {
    let place = lua.callers().next()?;
    let (package, _) = place.file.split_once('/')?;
    let mut model = context::edit(lua);
    let dependency = model.mods.in_order().find(|one| one.name == package)?;
    let value = dependency
        .settings
        .iter()
        .find(|setting| setting.name == name)?
        .value
        .clone();
    if !model.mods[caller(lua)].declared.builds_on_others {
        model.mods[caller(lua)].declared.builds_on_others = true;
    }
    Some(value)
}

fn unknown_setting(lua: Lua) -> Result<i32, Mistake> {
    const KEY: i32 = 2;
    let name = lua.text(KEY).unwrap_or_else(|| summary(lua, KEY));
    if let Some(value) = of_dependency(lua, &name) {
        push_setting(lua, &value);
        return Ok(1);
    }
    let settings = context::peek(lua).mods[caller(lua)].settings.clone();
    let hint = if settings.is_empty() {
        "; declare it under [settings] in mod.toml".into()
    } else {
        suggest(&name, settings.iter().map(|setting| setting.name.as_str()))
    };
    Err(mistake!("there is no setting {}{hint}", quoted(&name)).about(&name))
}
