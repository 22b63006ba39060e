//! `world.hud`.

use std::sync::Arc;

use bevy_color::Srgba;
use glam::{UVec2, Vec2};

use super::files;
use crate::script::bridge::types::{self, Type, parse_color};
use crate::script::model::ids::ModId;
use crate::script::model::mods::Mods;
use crate::script::model::value::Value;
use crate::script::schema::Field;
use teacup_luau::{Lua, Mistake, mistake};
use teacup_mods::image::Texture;
use teacup_world::level::FileRef;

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
    ("image", &[Type::File(files::load::<Texture>), Type::Nil]),
    ("anchor", &[Type::Choice(&ANCHORS), Type::Nil]),
    ("size", &[Type::Number(0.0, 4096.0), Type::Nil]),
    ("color", &[Type::Color, Type::Nil]),
]);
const TYPES: &[Type] = &[WORDS, Type::List(MOST_ITEMS, &[ITEM]), Type::Nil];

/// One of nine places on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HudAnchor(usize);

impl HudAnchor {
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
pub enum HudContent {
    Text(Arc<str>),
    /// With its size in pixels.
    Image(FileRef, Vec2),
}

#[derive(Clone, Debug, PartialEq)]
pub struct HudItem {
    pub content: HudContent,
    pub anchor: HudAnchor,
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

/// What the mods have on the screen, in their order.
pub fn items(mods: &Mods) -> Vec<HudItem> {
    let mut values = Vec::new();
    for owner in mods.in_order() {
        match owner.stored.get(HUD) {
            Value::Text(text) => values.push(Value::Struct([("text", text.into())].into())),
            list => values.extend_from_slice(list.items()),
        }
    }
    values
        .iter()
        .filter_map(|value| item(mods, value))
        .collect()
}

/// `None` if there is nothing to see.
fn item(mods: &Mods, value: &Value) -> Option<HudItem> {
    let text = |name| value.entry(name).text();
    let content = match value.entry("image").file() {
        Some(file) => {
            let image = &mods.media::<Texture>(&file)?.image;
            HudContent::Image(file, UVec2::new(image.width, image.height).as_vec2())
        }
        None => HudContent::Text(text("text").filter(|text| !text.is_empty())?),
    };
    let anchor = text("anchor").and_then(|name| HudAnchor::named(&name));
    let size = value.entry("size").given().map(|size| size.number() as f32);
    (size != Some(0.0)).then(|| HudItem {
        content,
        anchor: anchor.unwrap_or(HudAnchor::TOP),
        size,
        color: text("color").and_then(|color| parse_color(&color).ok()),
    })
}
