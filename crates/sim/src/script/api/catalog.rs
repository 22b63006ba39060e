//! The whole API: every kind of thing, object and global function.

use std::sync::LazyLock;

use super::{
    basics, camera, character, events, input, joint, option, panel, platform, player, prop,
    require, world,
};
use crate::script::model::Model;
use crate::script::model::ids::{FieldId, ModId, Object};
use crate::script::model::mods::Mod;
use crate::script::model::value::Value;
use crate::script::schema::{Access, Class, Field, Function, SettingField, ThingKind};
use teacup_world::level::{Id, Kind};

/// A new kind of thing is listed here.
static KINDS: &[&LazyLock<ThingKind>] = &[
    &platform::PLATFORM,
    &prop::PROP,
    &option::OPTION,
    &character::CHARACTER,
    &joint::JOINT,
    &panel::PANEL,
];

static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    vec![
        events::function(),
        basics::vec3_function(),
        basics::print_function(),
        require::function(),
    ]
});

pub fn kinds() -> impl Iterator<Item = &'static ThingKind> {
    KINDS.iter().map(|kind| &***kind)
}

#[inline]
pub fn kind(kind: Kind) -> &'static ThingKind {
    kinds()
        .find(|known| known.blank.kind == kind)
        .unwrap_or(&platform::PLATFORM)
}

#[inline]
pub fn kind_of(model: &Model, id: Id) -> &'static ThingKind {
    kind(model.game.level.thing(id).kind)
}

pub fn object(object: Object) -> &'static Class<ModId> {
    match object {
        Object::Player => &player::PLAYER,
        Object::Camera => &camera::CAMERA,
        Object::World => &world::WORLD,
        Object::Input => &input::INPUT,
    }
}

pub fn objects() -> impl Iterator<Item = &'static Class<ModId>> {
    Object::ALL.into_iter().map(object)
}

pub fn global_functions() -> impl Iterator<Item = &'static Function> {
    kinds().map(|kind| &kind.maker).chain(FUNCTIONS.iter())
}

pub fn global_names() -> Vec<&'static str> {
    let functions = global_functions().map(Function::own_name);
    functions.chain(Object::ALL.map(Object::name)).collect()
}

pub fn thing_field(model: &Model, id: Id, field: FieldId) -> &'static Field<Id> {
    &kind_of(model, id).class.fields[field.index]
}

/// The settings that a reload keeps track of.
pub fn settings() -> impl Iterator<Item = SettingField> {
    objects()
        .flat_map(|class| &class.fields)
        .filter(|field| field.access == Access::Declared)
}

pub fn setting(id: FieldId) -> SettingField {
    let class = objects().find(|class| class.name == id.class);
    &class.unwrap_or(&world::WORLD).fields[id.index]
}

pub fn default_setting(setting: SettingField) -> Value {
    let mut blank = Model::default();
    blank.mods.all.push(Mod::default());
    (setting.get)(&blank, 0)
}
