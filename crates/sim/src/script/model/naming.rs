//! Giving a new thing its name. At a reload, the name also says which old thing it is.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::ids::ModId;
use super::names::{NameKey, name_key};
use super::root::Model;
use teacup_luau::{Mistake, mistake};
use teacup_text::quoted;
use teacup_world::level::{Id, Kind, Thing};

const MOST_THINGS: usize = 200_000;

/// The thing that the current top level made under a name, if it is still there.
pub fn declared_as(model: &Model, owner: ModId, key: &NameKey) -> Option<Id> {
    let id = *model.mods[owner].names.declared.get(key)?;
    (model.game.level.is_live(id) && model.is_declared(id)).then_some(id)
}

/// What the old code declared and the new, which is loading, has not yet.
pub fn unclaimed(model: &Model) -> impl Iterator<Item = Id> {
    let previous = model
        .loading
        .iter()
        .flat_map(|loading| loading.previous.iter());
    previous.copied().filter(|&id| is_unclaimed(model, id))
}

/// Whether there are fewer than `most` of a kind. Those that a reload is about to declare again do not count.
pub fn has_room_for(model: &Model, kind: Kind, most: usize) -> bool {
    let level = &model.game.level;
    let is_leaving = |&id: &Id| level.is_live(id) && level.thing(id).kind == kind;
    let count = model.things.count(kind);
    count < most || count - unclaimed(model).filter(is_leaving).count() < most
}

fn is_unclaimed(model: &Model, id: Id) -> bool {
    model.game.level.knows(id) && !model.is_declared(id)
}

/// Most saves declare the same things in the same order, which needs no look-up.
fn next_in_line(model: &Model, owner: ModId, name: &str, kind: Kind) -> Option<Id> {
    let names = &model.mods[owner].names;
    let id = *model
        .loading
        .as_ref()?
        .previous
        .get(names.declarations.len())?;
    if names.has_reused_a_name || !is_unclaimed(model, id) {
        return None;
    }
    let former = model.game.level.thing(id);
    let after_mod = former.name.strip_prefix(&model.mods[owner].name)?;
    (after_mod.strip_prefix(':') == Some(name) && former.kind == kind).then_some(id)
}

/// The old thing that the plan has for the next unnamed one, if there is a plan.
fn take_planned(model: &mut Model, kind: Kind) -> Option<Option<Id>> {
    let plan = model.loading.as_mut()?.plan.as_mut()?;
    Some(plan.get_mut(&kind).and_then(VecDeque::pop_front).flatten())
}

fn next_number(model: &mut Model, owner: ModId, kind: Kind) -> String {
    let count = model.mods[owner].names.unnamed.entry(kind).or_default();
    *count = count.wrapping_add(1);
    format!("#{count}")
}

/// The live thing that has a name already. A top level takes a name over from whatever a callback made.
pub fn holder(model: &Model, owner: ModId, key: &NameKey) -> Option<Id> {
    let made = || model.mods[owner].names.made.get(key).copied();
    declared_as(model, owner, key).or_else(|| made().filter(|_| model.loading.is_none()))
}

/// Names a thing, or says why it cannot have the name. Gives the old thing whose place it takes, if any.
pub fn give_name(
    model: &mut Model,
    owner: ModId,
    name: Option<&str>,
    thing: &mut Thing,
) -> Result<Option<Id>, Mistake> {
    if model.mods[owner].names.count() >= MOST_THINGS {
        return Err("a mod may have 200,000 things at most".into());
    }
    if name.is_none()
        && let Some(former) = take_planned(model, thing.kind)
    {
        thing.name = [
            &model.mods[owner].name.clone(),
            ":",
            &next_number(model, owner, thing.kind),
        ]
        .concat()
        .into();
        return Ok(former.filter(|&id| is_unclaimed(model, id)));
    }
    // A number that is taken is passed over.
    loop {
        let own = name.map_or_else(|| next_number(model, owner, thing.kind).into(), Cow::from);
        if let Some(former) = next_in_line(model, owner, &own, thing.kind) {
            thing.name = model.game.level.thing(former).name.clone();
            return Ok(Some(former));
        }
        thing.name = [&model.mods[owner].name, ":", &own].concat().into();
        let key = name_key(thing);
        let Some(twin) = holder(model, owner, &key) else {
            let is_former =
                |&id: &Id| is_unclaimed(model, id) && model.game.level.thing(id).kind == thing.kind;
            return Ok(model.mods[owner]
                .names
                .declared
                .get(&key)
                .copied()
                .filter(is_former));
        };
        if let Some((name, place)) = name.zip(model.things.record(twin).place.as_ref()) {
            let name = quoted(name);
            return Err(mistake!(
                "there is already a thing called {name}, made at {place}; names are unique within a mod"
            ));
        }
    }
}

/// Enters a new thing under its name.
pub fn register(model: &mut Model, owner: ModId, id: Id) {
    let key = name_key(model.game.level.thing(id));
    let names = &mut model.mods[owner].names;
    if model.loading.is_some() {
        names.has_reused_a_name |= names.declared.insert(key, id).is_some();
    } else {
        names.made.insert(key, id);
    }
}

/// Frees the name of a thing that was made in play.
pub fn free_name(model: &mut Model, id: Id) {
    let key = name_key(model.game.level.thing(id));
    let made = &mut model.mods[model.things.record(id).owner].names.made;
    if made.get(&key) == Some(&id) {
        made.remove(&key);
    }
}

/// Gives a new number to a thing made in play whose number the top level has taken.
pub fn renumber(model: &mut Model, id: Id) {
    let owner = model.things.record(id).owner;
    let is_live = model.game.level.is_live(id);
    free_name(model, id);
    loop {
        let number = next_number(model, owner, model.game.level.thing(id).kind);
        model.game.level.edit(id).name = format!("{}:{number}", model.mods[owner].name).into();
        let key = name_key(model.game.level.thing(id));
        let names = &model.mods[owner].names;
        if !names.declared.contains_key(&key) && !names.made.contains_key(&key) {
            break;
        }
    }
    if is_live {
        register(model, owner, id);
    }
}
