//! `tags`, `world.find` and `world.get`.

use std::cell::RefMut;
use std::sync::Arc;

use super::catalog;
use crate::script::bridge::context;
use crate::script::bridge::types::{self, TEXT, Type};
use crate::script::model::Model;
use crate::script::model::value::Value;
use crate::script::model::{layers, naming};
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
        "(tag?: string): Thing[]",
        find,
        "The enabled things of every mod that have the tag, or with none all of them, oldest first.",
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
    let model = look(lua);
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
    let tag = types::argument(lua, 1, "the tag", &[TEXT[0], Type::Nil])?.text();
    let model = &*look(lua);
    let caller = context::caller(lua);
    // A top level that is reloading must not find what its old code declared, nor what it cannot change.
    let is_outdated = |id| match model.things.record(id) {
        record if record.owner == caller => record.declared_in.is_some() && !model.is_declared(id),
        record => model.predates_load(id) && layers::depends_on(model, caller, record.owner),
    };
    let mut found: Vec<_> = match tag {
        Some(tag) => model.things.tagged(&tag).collect(),
        None => model
            .game
            .level
            .ids()
            .filter(|&id| model.things.has(id))
            .collect(),
    };
    found.retain(|&id| model.game.level.is_enabled(id) && !is_outdated(id));
    found.sort_unstable();
    types::push(
        lua,
        &Value::List(found.into_iter().map(Value::from).collect()),
    );
    Ok(1)
}

/// The model, for a look at things that may be a dependency's.
fn look(lua: Lua<'_>) -> RefMut<'_, Model> {
    let mut model = context::model(lua);
    let is_loading = model.loading.is_some();
    let looker = &mut model.mods[context::caller(lua)];
    if is_loading && looker.has_dependencies() {
        looker.declared.builds_on_others = true;
    }
    model
}
