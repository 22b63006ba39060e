//! The values of fields, outside Lua.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::ids::{ModId, Object};
use crate::script::report::show;
use teacup_luau::Key;
use teacup_text::quoted;
use teacup_world::level::{FileRef, Id};

/// A Lua function, and the mod whose state it lives in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Callback {
    pub owner: ModId,
    pub key: Key,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Boolean(bool),
    Number(f64),
    Vector(Vec3),
    Text(Arc<str>),
    /// A model, an image or a sound. A script reads back the path that it wrote.
    File(FileRef),
    Function(Callback),
    Handle(Id),
    Object(Object),
    List(Rc<[Value]>),
    /// A table with named entries, none of them nil.
    Struct(Rc<[(&'static str, Value)]>),
}

impl Value {
    pub fn flag(&self) -> bool {
        *self == Self::Boolean(true)
    }

    pub fn number(&self) -> f64 {
        if let Self::Number(value) = self {
            *value
        } else {
            0.0
        }
    }

    /// A number is taken on every axis.
    #[inline]
    pub fn vector(&self) -> Vec3 {
        match self {
            Self::Vector(value) => *value,
            other => Vec3::splat(other.number() as f32),
        }
    }

    /// The vector in double precision.
    pub fn wide(&self) -> DVec3 {
        self.vector().as_dvec3()
    }

    pub fn text(self) -> Option<Arc<str>> {
        if let Self::Text(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn file(self) -> Option<FileRef> {
        if let Self::File(value) = self {
            Some(value)
        } else {
            None
        }
    }

    #[inline]
    pub fn function(self) -> Option<Callback> {
        if let Self::Function(value) = self {
            Some(value)
        } else {
            None
        }
    }

    /// Itself, unless it is nil.
    pub fn given(self) -> Option<Self> {
        Some(self).filter(|value| *value != Self::Nil)
    }

    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self {
            items
        } else {
            &[]
        }
    }

    /// An entry of a struct, or nil.
    pub fn entry(&self, name: &str) -> Value {
        let Self::Struct(entries) = self else {
            return Self::Nil;
        };
        let found = entries.iter().find(|(known, _)| *known == name);
        found.map_or(Self::Nil, |(_, value)| value.clone())
    }

    #[inline]
    pub fn is_function(&self) -> bool {
        matches!(self, Self::Function(_))
    }

    pub fn is_function_of(&self, owner: ModId) -> bool {
        matches!(self, Self::Function(function) if function.owner == owner)
    }

    /// Visits the function that it is, or those that it holds.
    pub fn each_function(&self, visit: &mut dyn FnMut(&Callback)) {
        match self {
            Self::Function(function) => visit(function),
            Self::List(items) => items.iter().for_each(|item| item.each_function(visit)),
            Self::Struct(entries) => entries
                .iter()
                .for_each(|(_, value)| value.each_function(visit)),
            _ => {}
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let entry = |(name, value): &(&str, Value)| format!("{name} = {value}");
        formatter.write_str(&match self {
            Self::Nil => "nil".into(),
            Self::Boolean(value) => value.to_string(),
            Self::Number(value) => show::number(*value),
            Self::Vector(value) => show::vector(*value),
            Self::Text(value) => quoted(value),
            Self::File(file) => quoted(&file.written),
            Self::Function(_) => "function".into(),
            Self::Handle(_) => "handle".into(),
            Self::Object(object) => object.name().into(),
            Self::List(items) => show::table(
                items.iter().map(Self::to_string).collect(),
                Vec::new(),
                true,
            ),
            Self::Struct(entries) => {
                show::table(Vec::new(), entries.iter().map(entry).collect(), true)
            }
        })
    }
}

macro_rules! value_from {
    ($($source:ty => |$value:ident| $made:expr),* $(,)?) => {
        $(impl From<$source> for Value {
            fn from($value: $source) -> Self {
                $made
            }
        })*
    };
}

value_from! {
    bool => |value| Self::Boolean(value),
    f32 => |value| Self::Number(value.into()),
    f64 => |value| Self::Number(value),
    Vec3 => |value| Self::Vector(value),
    DVec3 => |value| Self::Vector(value.as_vec3()),
    &str => |value| Self::Text(value.into()),
    Arc<str> => |value| Self::Text(value),
    FileRef => |value| Self::File(value),
    Callback => |value| Self::Function(value),
    Id => |value| Self::Handle(value),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

/// Values by name, for the fields that the native game has no place for.
#[derive(Clone, Default)]
pub struct Stored(Vec<(&'static str, Value)>);

impl Stored {
    pub fn get(&self, name: &str) -> Value {
        let found = self.0.iter().find(|(known, _)| *known == name);
        found.map_or(Value::Nil, |(_, value)| value.clone())
    }

    pub fn set(&mut self, name: &'static str, value: Value) {
        self.0.retain(|(known, _)| *known != name);
        self.0.extend(value.given().map(|value| (name, value)));
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|(_, value)| value)
    }

    pub fn functions(&self) -> impl Iterator<Item = &Callback> {
        self.0.iter().filter_map(|(_, value)| match value {
            Value::Function(function) => Some(function),
            _ => None,
        })
    }
}

/// Every function hashes alike, since its key differs from run to run.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Nil | Self::Function(_) => {}
            Self::Boolean(value) => value.hash(state),
            Self::Number(value) => value.to_bits().hash(state),
            Self::Vector(value) => value.to_array().map(f32::to_bits).hash(state),
            Self::Text(value) => value.hash(state),
            Self::File(file) => file.name.hash(state),
            Self::Handle(id) => id.hash(state),
            Self::Object(object) => object.hash(state),
            Self::List(items) => items.hash(state),
            Self::Struct(entries) => entries.hash(state),
        }
    }
}
