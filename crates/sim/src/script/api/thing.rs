//! The fields and methods that several kinds of thing share.

use std::sync::Arc;

use glam::{BVec3, Vec3};

use super::catalog;
use super::sensing::{self, ON_TOUCH};
use crate::script::bridge::capture::Capture;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{BOOLEAN, TEXT, Type, VECTOR, parse_color};
use crate::script::bridge::{handles, states};
use crate::script::model::names::own_name;
use crate::script::model::plain::{DEEPEST, Table};
use crate::script::model::records::Channel;
use crate::script::model::value::Value;
use crate::script::model::{Model, lifecycle, poses};
use crate::script::schema::{Access, Declaration, Field, Function};
use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_world::level::{Id, Shape, Thing};

pub const REMOVED: &str = "removed";

/// What a mod's declared `state` tables may hold between them, outside Lua.
const MOST_STATE_BYTES: usize = 256 << 20;

/// The read-only fields that every thing has.
pub fn identity() -> Vec<Field<Id>> {
    let name = Field::read_only("name", TEXT, "Its name within its mod.", |model, id| {
        own_name(model.game.level.thing(id)).into()
    });
    let id = Field::read_only("id", TEXT, "`\"mod:name\"`.", |model, id| {
        model.game.level.thing(id).name.clone().into()
    });
    let kind = Field::read_only(
        "kind",
        TEXT,
        "The name of the function that makes one, such as `\"platform\"`.",
        |model, id| model.things.record(id).kind_name.into(),
    );
    vec![
        Field {
            is_pure: true,
            ..name
        },
        Field {
            is_pure: true,
            ..id
        },
        Field {
            is_pure: true,
            ..kind
        },
        Field::read_only(
            REMOVED,
            BOOLEAN,
            "The one field that can be read once it is gone.",
            |model, id| (!model.game.level.is_live(id)).into(),
        ),
    ]
}

pub fn world_position() -> Field<Id> {
    let field = Field::read_only(
        "world_position",
        VECTOR,
        "Where it is in the world.",
        |model, id| poses::world_pose(model, id).position.into(),
    );
    Field {
        needs_pose: true,
        ..field
    }
}

/// A field that is kept in the level's [`Thing`].
pub fn of_thing(
    name: &'static str,
    types: &'static [Type],
    doc: &'static str,
    get: fn(&Thing) -> Value,
    set: fn(&mut Thing, Value),
) -> Field<Id> {
    let get = move |model: &Model, id| get(model.game.level.thing(id));
    let set = move |model: &mut Model, id, value| set(model.game.level.edit(id), value);
    Field::declared(name, types, doc, get, set)
}

/// A flag of the level's [`Thing`] that has the same name in Lua.
macro_rules! flag {
    ($name:ident, $doc:literal) => {
        $crate::script::api::thing::of_thing(
            stringify!($name),
            $crate::script::bridge::types::BOOLEAN,
            $doc,
            |thing| thing.$name.into(),
            |thing, value| thing.$name = value.flag(),
        )
    };
}
pub(super) use flag;

/// A field that may hold a function which runs on every tick.
pub fn channel(
    name: &'static str,
    channel: Channel,
    types: &'static [Type],
    doc: &'static str,
) -> Field<Id> {
    let get = move |model: &Model, id| poses::get(model, id, channel);
    let set = move |model: &mut Model, id, value| poses::set(model, id, channel, value);
    Field {
        channel: Some(channel),
        ..Field::declared(name, types, doc, get, set)
    }
}

pub fn parent(types: &'static [Type], doc: &'static str) -> Field<Id> {
    let get = |model: &Model, id| model.game.level.parent(id).into();
    Field::read_only("parent", types, doc, get).with(Access::Fixed)
}

/// A parent is of the thing's own kind. It is there before its child and never changes, so there is no cycle.
pub fn read_parent(
    lua: Lua,
    index: i32,
    declaration: &mut Declaration,
    deepest: usize,
) -> Result<(), Mistake> {
    let kind = catalog::kind(declaration.thing.kind).name();
    let wrong = || {
        mistake!(
            "parent must be a handle that {kind}(...) returned, not {}",
            summary(lua, index)
        )
    };
    let id = handles::thing_at(lua, index).ok_or_else(wrong)?;
    let model = context::model(lua);
    let level = &model.game.level;
    if !level.is_live(id) || !model.is_scripted(id) {
        return Err("the parent has been removed".into());
    }
    let parent = level.thing(id);
    if parent.kind != declaration.thing.kind {
        return Err(mistake!(
            "parent must be a {kind}, and {} is not one",
            parent.name
        ));
    }
    let is_own_declaration = model.things.record(id).owner == caller(lua) && model.is_declared(id);
    if model.loading.is_some() && !is_own_declaration {
        return Err(mistake!(
            "at the top level, parent must be a {kind} that the same top level made"
        ));
    }
    if level.lineage(id).count() > deepest {
        return Err(mistake!("parents may be nested {deepest} deep at most"));
    }
    declaration.parent = Some(id);
    Ok(())
}

pub fn size(types: &'static [Type], doc: &'static str) -> Field<Id> {
    let field = of_thing(
        "size",
        types,
        doc,
        |thing| thing.size.into(),
        |thing, value| thing.size = value.vector(),
    );
    Field {
        check: Some(check_size),
        ..field
    }
}

/// Only a flat mesh or a bare pivot may have no thickness.
fn check_size(model: &Model, id: Id, size: &Value) -> Result<(), Mistake> {
    let shape = &model.game.level.thing(id).shape;
    let may_be_zero = shape.own_size().cmpeq(Vec3::ZERO) | BVec3::splat(*shape == Shape::None);
    let is_zero = size.vector().cmpeq(Vec3::ZERO);
    if (size.vector().cmpgt(Vec3::ZERO) | (is_zero & may_be_zero)).all() {
        Ok(())
    } else {
        Err(mistake!(
            "size must be above zero on every axis, not {size}"
        ))
    }
}

pub fn color() -> Field<Id> {
    let get = |model: &Model, id| {
        let default = || {
            model
                .game
                .level
                .thing(id)
                .color
                .to_hex()
                .to_lowercase()
                .into()
        };
        model
            .things
            .record(id)
            .color
            .clone()
            .unwrap_or_else(default)
            .into()
    };
    let set = |model: &mut Model, id, value: Value| {
        let text = value.text();
        if let Some(Ok(color)) = text.as_deref().map(parse_color) {
            model.game.level.edit(id).choose_color(color);
            model.things.record_mut(id).color = text;
        }
    };
    Field::declared(
        "color",
        &[Type::Color],
        "`\"#rrggbb\"`, `\"#rrggbbaa\"` or a CSS colour name.",
        get,
        set,
    )
}

pub fn label() -> Field<Id> {
    let doc = "Text shown above it. Lines after the first are smaller.";
    of_thing(
        "label",
        &[Type::Text(256), Type::Nil],
        doc,
        |thing| thing.label.clone().into(),
        |thing, value| thing.label = value.text(),
    )
}

pub fn on_touch(types: &'static [Type]) -> Field<Id> {
    Field::stored(
        ON_TOUCH,
        types,
        "Contact begins with the player, a character, a prop or a solid platform. The normal points at `who`.",
    )
}

pub fn state() -> Field<Id> {
    let doc = "Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.";
    Field {
        prepare: Some(|lua, index, declaration| {
            declaration.state = Some(read_state(lua, index)?);
            Ok(())
        }),
        push: Some(|lua, id| states::push_for_script(lua, &mut context::model(lua), id)),
        take: Some(|lua, index, id| {
            expect_table(lua, index)?;
            if context::peek(lua).things.record(id).owner != caller(lua) {
                return Err("a thing's state is its own mod's, and others can only read it".into());
            }
            states::adopt(lua, &mut context::model(lua), id, index);
            Ok(())
        }),
        shown_default: Some("`{}`"),
        ..Field::read_only("state", &[Type::Special("table")], doc, |_, _| Value::Nil)
            .with(Access::Live)
    }
}

fn expect_table(lua: Lua, index: i32) -> Result<(), Mistake> {
    match lua.kind(index) {
        LuaType::Table => Ok(()),
        _ => Err(mistake!(
            "state must be a table, not {}",
            summary(lua, index)
        )),
    }
}

fn read_state(lua: Lua, index: i32) -> Result<(Arc<Table>, usize), Mistake> {
    expect_table(lua, index)?;
    let (heap, mut model) = (lua.heap(), context::model(lua));
    let held = model.mods[caller(lua)].states.declared_bytes;
    let mut capture = Capture::new(&model, MOST_STATE_BYTES.saturating_sub(held));
    let table = capture
        .read(heap.table(index))
        .map_err(|_| "the mod's declared states come to more than 256 MB")?;
    if capture.is_too_deep {
        return Err(mistake!("state may be {DEEPEST} tables deep at most"));
    }
    let bytes = capture.bytes;
    for value in std::mem::take(&mut capture.left_out) {
        let error = lua.placed(&format!("{}; it is left out", value.describe("state")));
        model.report(caller(lua), error);
    }
    Ok((table, bytes))
}

pub fn remove(doc: &'static str) -> Function {
    let native = |lua: Lua| {
        let id = handles::own_thing(lua, &context::model(lua))?;
        sensing::leave_before_removal(lua, id);
        lifecycle::remove(&mut context::model(lua), id);
        Ok(0)
    };
    Function::method(c"remove", "()", native, doc)
}
