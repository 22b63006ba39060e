//! `world.hud`.

use teacup_luau::{Lua, Mistake, mistake};

use super::looks::OPTIONAL_COLOR;
use super::panel::{IMAGE, UNITS, WORDS};
use crate::panel::Anchor;
use crate::script::bridge::types::{self, Type};
use crate::script::model::ids::ModId;
use crate::script::model::mods::Mod;
use crate::script::model::value::Value;
use crate::script::schema::Field;

const HUD: &str = "hud";
const MOST_ITEMS: usize = 64;

const ITEM: Type = Type::Struct(&[
    ("text", &[WORDS, Type::Nil]),
    ("image", &[IMAGE, Type::Nil]),
    ("anchor", &[Type::Choice(&Anchor::NAMES), Type::Nil]),
    ("size", &[UNITS, Type::Nil]),
    ("color", OPTIONAL_COLOR),
]);
const TYPES: &[Type] = &[WORDS, Type::List(MOST_ITEMS, &[ITEM]), Type::Nil];

pub fn field() -> Field<ModId> {
    let doc = "This mod's text on the screen, or a list of items that each have a `text` or an `image`. `size` is a height in pixels of a window 720 high.";
    Field {
        read: Some(read),
        ..Field::private(HUD, TYPES, doc)
    }
}

fn read(lua: Lua, index: i32) -> Result<Value, Mistake> {
    let hud = types::argument(lua, index, HUD, TYPES)?;
    for (position, item) in (1..).zip(hud.items()) {
        let given = ["text", "image"].map(|name| item.entry(name) != Value::Nil);
        if given[0] == given[1] {
            return Err(mistake!(
                "{HUD} item {position} must have either a text or an image"
            ));
        }
    }
    Ok(hud)
}

/// A mod's items, each as a table.
pub fn items(owner: &Mod) -> Vec<Value> {
    match owner.stored.get(HUD) {
        Value::Text(text) => vec![Value::Struct([("text", text.into())].into())],
        list => list.items().into(),
    }
}
