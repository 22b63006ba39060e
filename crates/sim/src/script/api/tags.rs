//! `tags` and `world.find`.

use std::sync::Arc;

use super::catalog;
use crate::script::bridge::context;
use crate::script::bridge::types::{self, TEXT, Type};
use crate::script::model::Model;
use crate::script::model::naming;
use crate::script::model::value::Value;
use crate::script::schema::{Field, Function};
use teacup_luau::{Lua, Mistake};
use teacup_world::level::Id;

const MOST_TAGS: usize = 64;

pub fn field() -> Field<Id> {
    let get = |model: &Model, id| {
        Value::List(
            model
                .things
                .record(id)
                .tags
                .iter()
                .cloned()
                .map(Value::from)
                .collect(),
        )
    };
    let set = |model: &mut Model, id, tags: Value| {
        let tags = tags.items().iter().filter_map(|tag| tag.clone().text());
        model.things.set_tags(id, tags.collect());
    };
    Field::declared(
        "tags",
        &[Type::List(MOST_TAGS, TEXT)],
        "Words for `world.find`. To change them, assign a whole list.",
        get,
        set,
    )
}

pub fn find_function() -> Function {
    Function::new(
        c"find",
        "(tag: string): Thing[]",
        find,
        "The enabled things of every mod that have the tag, oldest first.",
    )
}

pub fn get_function() -> Function {
    let doc = "The thing whose id is `\"mod:name\"`, or this mod's of that name, or nil.";
    Function::new(c"get", "(id: string): Thing?", get, doc)
}

fn get(lua: Lua) -> Result<i32, Mistake> {
    let written = types::argument(lua, 1, "the id", &[Type::Text(512)])?
        .text()
        .unwrap_or_default();
    let model = context::model(lua);
    let caller = context::caller(lua);
    let by_id = |id: Arc<str>| {
        let (owner, _) = id.split_once(':')?;
        let owner = *model
            .mods
            .order
            .iter()
            .find(|&&other| model.mods[other].name == owner)?;
        // Each kind numbers its own unnamed things, and platforms come first.
        let mut kinds =
            std::iter::once(None).chain(catalog::kinds().map(|kind| Some(kind.blank.kind)));
        kinds.find_map(|kind| naming::holder(&model, owner, &(id.clone(), kind)))
    };
    let own = || by_id(format!("{}:{written}", model.mods[caller].name).into());
    types::push(lua, &by_id(written.clone()).or_else(own).into());
    Ok(1)
}

fn find(lua: Lua) -> Result<i32, Mistake> {
    let tag = types::argument(lua, 1, "the tag", TEXT)?
        .text()
        .unwrap_or_default();
    let model = context::model(lua);
    let caller = context::caller(lua);
    // A top level that is reloading must not find what its old code declared.
    let is_outdated = |id| {
        let record = model.things.record(id);
        record.owner == caller && record.declared_in.is_some() && !model.is_declared(id)
    };
    let found = model
        .things
        .tagged(&tag)
        .filter(|&id| model.game.level.is_enabled(id) && !is_outdated(id));
    types::push(lua, &Value::List(found.map(Value::from).collect()));
    Ok(1)
}
