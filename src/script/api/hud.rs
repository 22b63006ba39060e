//! `world.hud`.

use std::sync::Arc;

use bevy::color::Srgba;

use crate::luau::Lua;
use crate::script::bridge::types::{self, Type, parse_color};
use crate::script::model::ids::ModId;
use crate::script::model::mods::Mod;
use crate::script::model::value::Value;
use crate::script::schema::Field;

const HUD: &str = "hud";
const MOST_ITEMS: usize = 64;
const WORDS: Type = Type::Text(4096);

/// Row by row, from the top left.
const ANCHORS: [&str; 9] = [
    "top_left",
    "top",
    "top_right",
    "left",
    "center",
    "right",
    "bottom_left",
    "bottom",
    "bottom_right",
];

const ITEM: Type = Type::Struct(&[
    ("text", &[WORDS, Type::Nil]),
    ("anchor", &[Type::Choice(&ANCHORS), Type::Nil]),
    ("size", &[Type::Number(0.0, 4096.0), Type::Nil]),
    ("color", &[Type::Color, Type::Nil]),
]);
const TYPES: &[Type] = &[WORDS, Type::List(MOST_ITEMS, &[ITEM]), Type::Nil];

/// One of nine places on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Anchor(usize);

impl Anchor {
    pub const TOP: Self = Self(1);
    pub const BOTTOM_LEFT: Self = Self(6);

    /// Counted row by row, from the top left.
    pub fn index(self) -> usize {
        self.0
    }

    /// 0 on the left, 1 in the middle and 2 on the right.
    pub fn column(self) -> usize {
        self.0 % 3
    }

    fn named(name: &str) -> Option<Self> {
        ANCHORS.iter().position(|anchor| *anchor == name).map(Self)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HudContent {
    Text(Arc<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HudItem {
    pub content: HudContent,
    pub anchor: Anchor,
    /// The height of an image or of a line of text, in pixels of a window 720 high.
    pub size: Option<f32>,
    pub color: Option<Srgba>,
}

pub fn field() -> Field<ModId> {
    let doc = "This mod's text on the screen, or a list of items that each have a `text` or an `image`. `size` is a height in pixels of a window 720 high.";
    Field {
        read: Some(read),
        ..Field::private(HUD, TYPES, doc)
    }
}

fn read(lua: Lua, index: i32) -> Result<Value, String> {
    let hud = types::argument(lua, index, HUD, TYPES)?;
    for (position, item) in (1..).zip(hud.items()) {
        let given = ["text", "image"].map(|name| item.entry(name) != Value::Nil);
        if given[0] == given[1] {
            return Err(format!(
                "{HUD} item {position} must have either a text or an image"
            ));
        }
    }
    Ok(hud)
}

/// What a mod has on the screen.
pub fn items(owner: &Mod) -> Vec<HudItem> {
    match owner.stored.get(HUD) {
        Value::Text(text) => item(&Value::Struct([("text", text.into())].into()))
            .into_iter()
            .collect(),
        list => list.items().iter().filter_map(item).collect(),
    }
}

/// `None` if there is nothing to see.
fn item(value: &Value) -> Option<HudItem> {
    let text = |name| value.entry(name).text();
    let size = value.entry("size").given().map(|size| size.number() as f32);
    let item = HudItem {
        content: HudContent::Text(text("text").filter(|text| !text.is_empty())?),
        anchor: text("anchor")
            .and_then(|name| Anchor::named(&name))
            .unwrap_or(Anchor::TOP),
        size,
        color: text("color").and_then(|color| parse_color(&color).ok()),
    };
    (size != Some(0.0)).then_some(item)
}
