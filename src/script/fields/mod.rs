//! Every field of the API, described once.
//!
//! Validation, suggestions, reload, rewind, the inspector, the editor definitions and the reference
//! page all work from these tables. A default is whatever the getter gives for a fresh thing.

mod settings;
mod things;

pub(super) use self::settings::{CAMERA, INPUT, PLAYER, WORLD};
pub(super) use self::things::{OPTION, PLATFORM, PROP};
use super::host::{Host, ModId};
use super::value::{Type, Value};
use crate::level::{Id, Kind};

/// `Whose` is a thing's id, or for a setting the mod that asks.
pub(super) struct Field<Whose> {
    pub name: &'static str,
    pub types: &'static [Type],
    pub doc: &'static str,
    pub access: Access,
    pub get: fn(&Host, Whose) -> Value,
    pub set: fn(&mut Host, Whose, Value),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    ReadOnly,
    /// Given when the thing is made, and never changed.
    Fixed,
    /// Declared, and assigned at any time. Reload and rewind keep track of it.
    Declared,
    /// The same, but the host changes it too, so a rewind restores it from elsewhere.
    Live,
}

pub(super) struct Class<Whose: 'static> {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: &'static [Field<Whose>],
}

impl<Whose> Class<Whose> {
    pub fn field(&self, name: &[u8]) -> Option<&'static Field<Whose>> {
        self.fields
            .iter()
            .find(|field| field.name.as_bytes() == name)
    }
}

impl<Whose> PartialEq for Field<Whose> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub(super) type Setting = &'static Field<ModId>;

pub(super) fn class_of(kind: Kind) -> &'static Class<Id> {
    match kind {
        Kind::Platform | Kind::Character | Kind::Joint => &PLATFORM,
        Kind::Prop => &PROP,
        Kind::Satellite => &OPTION,
    }
}

pub(super) fn all_settings() -> impl Iterator<Item = Setting> {
    [&PLAYER, &CAMERA, &WORLD]
        .into_iter()
        .flat_map(|class| class.fields)
        .filter(|field| field.access == Access::Declared)
}

impl Field<ModId> {
    /// Whether each mod has its own.
    pub fn is_private(&self) -> bool {
        self.name == "hud"
    }
}

/// A field of a particular thing, or a setting.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Thing(Id, &'static Field<Id>),
    Setting(ModId, Setting),
}

impl Slot {
    pub fn get(self, host: &Host) -> Value {
        match self {
            Self::Thing(id, field) => (field.get)(host, id),
            Self::Setting(module, field) => (field.get)(host, module),
        }
    }

    /// Leaves an equal value alone, since the host may hold it more exactly than Lua does.
    pub fn set(self, host: &mut Host, value: Value) {
        match self {
            _ if self.get(host) == value => {}
            Self::Thing(id, field) => (field.set)(host, id, value),
            Self::Setting(module, field) => (field.set)(host, module, value),
        }
    }

    /// The same for slots that hold the same thing.
    pub fn identity(self) -> (u64, usize) {
        match self {
            Self::Thing(id, field) => (u64::from(id.serial), std::ptr::from_ref(field) as usize),
            Self::Setting(module, field) => (
                if field.is_private() { module as u64 } else { 0 },
                std::ptr::from_ref(field) as usize,
            ),
        }
    }
}

const fn read_only<Whose>(
    name: &'static str,
    types: &'static [Type],
    doc: &'static str,
    get: fn(&Host, Whose) -> Value,
) -> Field<Whose> {
    Field {
        name,
        types,
        doc,
        access: Access::ReadOnly,
        get,
        set: |_, _, _| {},
    }
}

const fn declared<Whose>(
    name: &'static str,
    types: &'static [Type],
    doc: &'static str,
    get: fn(&Host, Whose) -> Value,
    set: fn(&mut Host, Whose, Value),
) -> Field<Whose> {
    Field {
        name,
        types,
        doc,
        access: Access::Declared,
        get,
        set,
    }
}

impl<Whose> Field<Whose> {
    const fn with(self, access: Access) -> Self {
        Self { access, ..self }
    }
}
