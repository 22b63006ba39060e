//! `panel`.

use std::sync::LazyLock;

use glam::Vec3;
use teacup_luau::{Lua, Mistake, mistake};
use teacup_mods::image::Texture;
use teacup_world::level::{Id, Kind, Shape, Thing};

use super::declare::declare;
use super::looks::OPTIONAL_COLOR;
use super::pointing::ON_CLICK;
use super::scenery::{FONT, FONT_TYPES};
use super::thing::{self, flag};
use super::{copy, files, tags};
use crate::panel::Anchor;
use crate::script::bridge::types::{ANY_NUMBER, Type, parse_share};
use crate::script::model::records::Channel;
use crate::script::model::value::Value;
use crate::script::model::{Model, naming};
use crate::script::schema::{Class, Declaration, Field, Function, ThingKind};

const MOST_PANELS: usize = 2000;
/// Layout takes longer with each level of nesting.
const DEEPEST_NESTING: usize = 16;
/// In the order of [`Side::ALL`](crate::panel::Side::ALL).
pub const ALIGNMENTS: [&str; 3] = ["left", "center", "right"];

pub const WORDS: Type = Type::Text(4096);
pub const IMAGE: Type = Type::File(files::load::<Texture>);
pub const UNITS: Type = Type::Number(0.0, 4096.0);
const EXTENT: &[Type] = &[
    ANY_NUMBER,
    Type::Share,
    Type::Nil,
    Type::Function("fun(t: number, self: Panel): number|string"),
];
const STRING: Type = Type::Function("fun(t: number, self: Panel): string?");

/// The fields that may be functions, with their types and meanings. The function is the last type of each.
pub const COMPUTED: [(&str, &[Type], &str); 7] = [
    (
        "text",
        &[WORDS, Type::False, Type::Nil, STRING],
        "It wraps at the panel's width. It is never markup.",
    ),
    (
        "image",
        &[IMAGE, Type::False, Type::Nil, STRING],
        "With only a `width` or a `height`, it keeps its proportions.",
    ),
    (
        "width",
        EXTENT,
        "In units, or a share of the parent or the view such as `\"50%\"`. Left out, it fits the content.",
    ),
    (
        "height",
        EXTENT,
        "As `width`. An empty child with neither fills its parent.",
    ),
    (
        "offset",
        &[
            Type::Vector,
            Type::Nil,
            Type::Function("fun(t: number, self: Panel): vector"),
        ],
        "Inward from the edges that it is anchored to. Along any other axis, and for a child, right and down.",
    ),
    (
        "color",
        &[Type::Color, Type::Nil, STRING],
        "Of its text, which children inherit. It tints its own image.",
    ),
    (
        "opacity",
        &[
            ANY_NUMBER,
            Type::Nil,
            Type::Function("fun(t: number, self: Panel): number"),
        ],
        "From 0 to 1. It fades its children too.",
    ),
];

pub static PANEL: LazyLock<ThingKind> = LazyLock::new(|| {
    let maker = Function::new(
        c"panel",
        "(name: string, fields?: PanelFields): Panel",
        |lua| declare(lua, &PANEL),
        "Makes a box on the screen.",
    );
    let computed = |(name, types, doc)| Field {
        is_computed: true,
        check: matches!(name, "width" | "height").then_some(check_extent),
        ..Field::stored(name, types, doc)
    };
    let mut fields = Vec::from(COMPUTED.map(computed));
    fields.extend(layout());
    fields.extend([
        Field::stored("background", OPTIONAL_COLOR, "Left out, text gets a card and a button a fill."),
        Field::stored("size", &[UNITS, Type::Nil], "The height of its text, up to 160, which children inherit. At first it is 20."),
        Field::stored(FONT, FONT_TYPES, "A `.ttf` or `.otf`, which children inherit."),
        Field::stored(ON_CLICK, &[Type::Function("fun(self: Panel)"), Type::Nil], "Makes it a button."),
        flag!(enabled, "`false` hides it and its children. Its `update` goes on, and its other functions do not."),
        thing::channel("update", Channel::Update, &[Type::Function("fun(self: Panel, dt: number)"), Type::Nil], "Runs each tick, after the characters'."),
        tags::field(),
        thing::state(),
    ]);
    fields.extend(thing::identity());
    let methods = vec![
        copy::method("(fields?: PanelFields): Panel", |lua| {
            copy::copy(lua, &PANEL)
        }),
        thing::remove("Removes it and its children at once."),
    ];
    let doc = "A box on the screen, with text or an image, or with other panels in it.";
    let mut blank = Thing::new(Shape::None, Vec3::ONE);
    blank.kind = Kind::Panel;
    ThingKind {
        validate,
        ..ThingKind::new(maker, Class::new("Panel", doc, fields, methods), blank)
    }
});

fn layout() -> [Field<Id>; 7] {
    [
        Field {
            prepare: Some(read_parent),
            ..thing::parent(
                &[Type::Special("Panel"), Type::Nil],
                "The panel that it is laid out in.",
            )
        },
        Field {
            shown_default: Some("`\"top\"`"),
            ..Field::stored(
                "anchor",
                &[Type::Choice(&Anchor::NAMES), Type::Nil],
                "Where one with no parent sits. Such panels never push one another.",
            )
        },
        Field::stored(
            "layer",
            &[ANY_NUMBER, Type::Nil],
            "Of those with no parent, the higher layer is in front, and then the later. Left out, it is 0.",
        ),
        Field::stored(
            "row",
            &[Type::Boolean, Type::Nil],
            "`true` lays its children out in a row, and not a column.",
        ),
        Field::stored("gap", &[UNITS, Type::Nil], "Between its children."),
        Field::stored(
            "padding",
            &[UNITS, Type::Nil],
            "Between its edge and what is in it.",
        ),
        Field::stored(
            "align",
            &[Type::Choice(&ALIGNMENTS), Type::Nil],
            "Of its text and its children.",
        ),
    ]
}

fn read_parent(lua: Lua, index: i32, declaration: &mut Declaration) -> Result<(), Mistake> {
    thing::read_parent(lua, index, declaration, DEEPEST_NESTING)
}

/// What a function returns is held at zero instead, since health and the like may pass it.
fn check_extent(_: &Model, _: Id, extent: &Value) -> Result<(), Mistake> {
    let share = extent.clone().text().and_then(|text| parse_share(&text));
    if share.unwrap_or(extent.number()) < 0.0 {
        return Err(mistake!(
            "a width or a height cannot be below zero, as {extent} is"
        ));
    }
    Ok(())
}

fn validate(model: &Model, _: &Declaration) -> Result<(), Mistake> {
    if naming::has_room_for(model, Kind::Panel, MOST_PANELS) {
        return Ok(());
    }
    Err(mistake!("there may be {MOST_PANELS} panels at most"))
}
