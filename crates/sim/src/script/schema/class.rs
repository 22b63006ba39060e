//! Functions, classes of handle, and kinds of thing.

use std::ffi::CStr;

use bevy_platform::collections::HashMap;

use super::field::{Access, Declaration, Field};
use crate::script::model::Model;
use crate::script::model::ids::FieldId;
use teacup_luau::{Mistake, Native};
use teacup_world::level::{Id, Thing};

pub struct Function {
    pub name: &'static CStr,
    /// As it is written: `print`, `world.cast` or `Platform:remove`.
    pub path: String,
    /// Its parameters and result in LuaLS's notation.
    pub signature: &'static str,
    pub doc: &'static str,
    pub native: Native,
}

impl Function {
    /// A global, or a function that is called with a dot.
    pub fn new(
        name: &'static CStr,
        signature: &'static str,
        native: Native,
        doc: &'static str,
    ) -> Self {
        let path = name.to_string_lossy().into();
        Self {
            name,
            path,
            signature,
            doc,
            native,
        }
    }

    /// A function that is called with a colon.
    pub fn method(
        name: &'static CStr,
        signature: &'static str,
        native: Native,
        doc: &'static str,
    ) -> Self {
        let path = format!(":{}", name.to_string_lossy());
        Self {
            path,
            ..Self::new(name, signature, native, doc)
        }
    }

    pub fn own_name(&self) -> &'static str {
        self.name.to_str().unwrap_or_default()
    }
}

/// A place among a class's fields, or among its functions.
#[derive(Clone, Copy)]
pub enum Member {
    Field(usize),
    Function(usize),
}

/// The fields and functions of a handle.
pub struct Class<W> {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: Vec<Field<W>>,
    pub functions: Vec<Function>,
    members: HashMap<&'static [u8], Member>,
}

impl<W> Class<W> {
    pub fn new(
        name: &'static str,
        doc: &'static str,
        mut fields: Vec<Field<W>>,
        mut functions: Vec<Function>,
    ) -> Self {
        // The reference lists what can be written before what can only be read.
        fields.sort_by_key(|field| field.access == Access::ReadOnly);
        let mut members = HashMap::new();
        for (index, field) in fields.iter_mut().enumerate() {
            field.id = FieldId { class: name, index };
            members.insert(field.name.as_bytes(), Member::Field(index));
        }
        for (index, function) in functions.iter_mut().enumerate() {
            let dot = if function.path.starts_with(':') {
                ""
            } else {
                "."
            };
            function.path = format!("{name}{dot}{}", function.path);
            members.insert(function.name.to_bytes(), Member::Function(index));
        }
        assert_eq!(
            members.len(),
            fields.len() + functions.len(),
            "{name} has a name twice"
        );
        Self {
            name,
            doc,
            fields,
            functions,
            members,
        }
    }

    #[inline]
    pub fn member(&self, name: &[u8]) -> Option<Member> {
        self.members.get(name).copied()
    }

    pub fn field(&self, name: &[u8]) -> Option<&Field<W>> {
        match self.member(name)? {
            Member::Field(index) => Some(&self.fields[index]),
            Member::Function(_) => None,
        }
    }

    /// The fields that a declaration may give.
    pub fn writable(&self) -> impl Iterator<Item = &Field<W>> + Clone {
        self.fields
            .iter()
            .filter(|field| field.access != Access::ReadOnly)
    }
}

/// Given the model as it was before the reload, if the thing was there then.
type CarryOver = fn(&mut Model, Option<&Model>, Id);

/// All that is particular to one kind of thing.
pub struct ThingKind {
    /// The global that makes one, whose name is the kind's.
    pub maker: Function,
    pub class: Class<Id>,
    /// One with no field given.
    pub blank: Thing,
    /// Refuses a declaration that cannot be made.
    pub validate: fn(&Model, &Declaration) -> Result<(), Mistake>,
    /// Runs when one has been added, before its fields are set.
    pub add: fn(&mut Model, Id),
    /// Runs after its fields are set.
    pub finish: fn(&mut Model, Id) -> Result<(), Mistake>,
    /// At a reload, carries over what its fields do not.
    pub carry_over: CarryOver,
}

impl ThingKind {
    /// A kind that needs none of the hooks.
    pub fn new(maker: Function, class: Class<Id>, blank: Thing) -> Self {
        Self {
            maker,
            class,
            blank,
            validate: |_, _| Ok(()),
            add: |_, _| {},
            finish: |_, _| Ok(()),
            carry_over: |_, _, _| {},
        }
    }

    pub fn name(&self) -> &'static str {
        self.maker.own_name()
    }
}
