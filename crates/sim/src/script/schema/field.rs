//! One field of a thing, or of `player`, `camera` or `world`.

use std::sync::Arc;

use crate::script::bridge::types::{self, Type};
use crate::script::model::Model;
use crate::script::model::ids::{FieldId, ModId};
use crate::script::model::plain::Table;
use crate::script::model::records::Channel;
use crate::script::model::value::{Stored, Value};
use teacup_luau::{Lua, Mistake};
use teacup_world::level::{Id, Thing};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    ReadOnly,
    /// Given when the thing is made, and never changed.
    Fixed,
    /// Declared, and assigned at any time. A reload keeps track of it.
    Declared,
    /// The same, but the host changes it too, so a reload takes it from elsewhere.
    Live,
}

/// Whose field it is: a thing's id, or for a setting the mod that asks.
pub trait Whose: Copy + 'static {
    fn stored(self, model: &Model) -> &Stored;
    fn stored_mut(self, model: &mut Model) -> &mut Stored;
}

impl Whose for Id {
    fn stored(self, model: &Model) -> &Stored {
        &model.things.record(self).stored
    }

    fn stored_mut(self, model: &mut Model) -> &mut Stored {
        &mut model.things.record_mut(self).stored
    }
}

impl Whose for ModId {
    fn stored(self, model: &Model) -> &Stored {
        &model.stored
    }

    fn stored_mut(self, model: &mut Model) -> &mut Stored {
        &mut model.stored
    }
}

/// What has been read of a call such as `platform(...)`, before anything is made.
pub struct Declaration<'a> {
    pub name: Option<&'a str>,
    pub thing: Thing,
    /// Its shape could not be loaded, which has been reported.
    pub has_broken_shape: bool,
    pub parent: Option<Id>,
    /// With the bytes that it holds.
    pub state: Option<(Arc<Table>, usize)>,
}

type Getter<W> = Box<dyn Fn(&Model, W) -> Value + Send + Sync>;
type Setter<W> = Box<dyn Fn(&mut Model, W, Value) + Send + Sync>;
/// These three are given the index of the script's value.
type FieldReader = fn(Lua, i32) -> Result<Value, Mistake>;
type Preparer = fn(Lua, i32, &mut Declaration) -> Result<(), Mistake>;
type Taker<W> = fn(Lua, i32, W) -> Result<(), Mistake>;
type FieldCheck<W> = fn(&Model, W, &Value) -> Result<(), Mistake>;

/// Start from a constructor, and set what else applies with `Field { is_pure: true, ..field }`.
pub struct Field<W> {
    /// Filled in by its class.
    pub id: FieldId,
    pub name: &'static str,
    pub types: &'static [Type],
    pub doc: &'static str,
    pub access: Access,
    pub get: Getter<W>,
    pub set: Setter<W>,

    /// It may hold a function that runs on every tick. A part of the pose reads as its current value.
    pub channel: Option<Channel>,
    /// It may hold a function that is called while the thing shows, and then reads as that one's last result.
    pub is_computed: bool,
    /// A new thing's pose functions must run before it is read.
    pub needs_pose: bool,
    /// A pose function that reads it still depends on its clock alone.
    pub is_pure: bool,
    /// Each mod has its own.
    pub is_private: bool,
    /// It is set after the rest of a declaration, because the rest decides its default.
    pub is_set_last: bool,

    /// Reads a script's value in place of `types`. The error is whole.
    pub read: Option<FieldReader>,
    /// Refuses a value of the right type that does not suit this thing.
    pub check: Option<FieldCheck<W>>,
    /// Takes a declared value before the thing is made, in place of `set`.
    pub prepare: Option<Preparer>,
    /// These two stand in for `get` and `set` where the script holds the table itself.
    pub push: Option<fn(Lua, W)>,
    pub take: Option<Taker<W>>,

    /// What to do in place of assigning it.
    pub advice: Option<&'static str>,
    /// What the reference gives as its default, where the getter would mislead.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the reference"))]
    pub shown_default: Option<&'static str>,
}

pub type SettingField = &'static Field<ModId>;

impl<W: Whose> Field<W> {
    pub fn declared(
        name: &'static str,
        types: &'static [Type],
        doc: &'static str,
        get: impl Fn(&Model, W) -> Value + Send + Sync + 'static,
        set: impl Fn(&mut Model, W, Value) + Send + Sync + 'static,
    ) -> Self {
        Self {
            id: FieldId::default(),
            name,
            types,
            doc,
            access: Access::Declared,
            get: Box::new(get),
            set: Box::new(set),
            channel: None,
            is_computed: false,
            needs_pose: false,
            is_pure: false,
            is_private: false,
            is_set_last: false,
            read: None,
            check: None,
            prepare: None,
            push: None,
            take: None,
            advice: None,
            shown_default: None,
        }
    }

    pub fn read_only(
        name: &'static str,
        types: &'static [Type],
        doc: &'static str,
        get: impl Fn(&Model, W) -> Value + Send + Sync + 'static,
    ) -> Self {
        Self::declared(name, types, doc, get, |_, _, _| {}).with(Access::ReadOnly)
    }

    /// A field that the native game has no place for, and that starts as nil. It is kept under its name.
    pub fn stored(name: &'static str, types: &'static [Type], doc: &'static str) -> Self {
        let get = move |model: &Model, whose: W| whose.stored(model).get(name);
        let set =
            move |model: &mut Model, whose: W, value| whose.stored_mut(model).set(name, value);
        Self::declared(name, types, doc, get, set)
    }

    pub fn with(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// A script's value for it. The error names the field.
    pub fn value_at(&self, lua: Lua, index: i32) -> Result<Value, Mistake> {
        match self.read {
            Some(read) => read(lua, index),
            None => types::argument(lua, index, self.name, self.types),
        }
    }

    /// Leaves an equal value alone, since the host may hold it more exactly than Lua does.
    pub fn change(&self, model: &mut Model, whose: W, value: Value) {
        if (self.get)(model, whose) != value {
            (self.set)(model, whose, value);
        }
    }
}

impl Field<ModId> {
    /// A stored setting of which each mod has its own.
    pub fn private(name: &'static str, types: &'static [Type], doc: &'static str) -> Self {
        let get = move |model: &Model, owner: ModId| model.mods[owner].stored.get(name);
        let set =
            move |model: &mut Model, owner: ModId, value| model.mods[owner].stored.set(name, value);
        Self {
            is_private: true,
            ..Self::declared(name, types, doc, get, set)
        }
    }
}
