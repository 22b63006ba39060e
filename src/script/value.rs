//! The values of fields, and their types: what each accepts, and how it is written in the docs.

use std::ffi::c_int;
use std::sync::Arc;

use bevy::color::Srgba;
use bevy::math::{DVec3, Vec3};

use super::api::handles;
use super::inspect;
use super::vm::{Kind, Lua, Ref};
use crate::level::Id;
use crate::text::{clip, quoted, suggest};

/// A vector from a script is within this, so that squares and sums of it stay finite.
const LARGEST: f64 = 1e18;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Nil,
    Boolean(bool),
    Number(f64),
    Vector(Vec3),
    Text(Arc<str>),
    Function(Ref),
    Handle(Id),
}

/// One kind of value that a field takes. A field has a list of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Type {
    Nil,
    False,
    Boolean,
    /// From the first to the second.
    Number(f64, f64),
    Vector,
    /// Cut to this many bytes. A number is taken as its digits.
    Text(usize),
    Color,
    /// With its LuaLS signature.
    Function(&'static str),
    /// Read by code of its own, and only described here by its LuaLS type.
    Special(&'static str),
}

pub(super) const ANY_NUMBER: Type = Type::Number(-LARGEST, LARGEST);

impl Type {
    pub fn annotation(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::False => "false",
            Self::Boolean => "boolean",
            Self::Number(..) => "number",
            Self::Vector => "vector",
            Self::Text(_) | Self::Color => "string",
            Self::Function(annotation) | Self::Special(annotation) => annotation,
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Boolean => "true or false",
            Self::Number(..) => "a number",
            Self::Vector => "a vector such as vec3(1, 2, 3)",
            Self::Text(_) => "a string",
            Self::Color => "a colour such as \"#e8734a\" or \"teal\"",
            Self::Function(_) => "a function",
            other => other.annotation(),
        }
    }
}

/// Reads a value of one of the types. An error reads on from the field's name.
pub(super) fn read(lua: Lua, index: c_int, types: &[Type]) -> Result<Value, String> {
    let kind = lua.kind(index);
    for &wanted in types {
        return Ok(match (wanted, kind) {
            (Type::Nil, Kind::Nil) => Value::Nil,
            (Type::Boolean, Kind::Boolean) => Value::Boolean(lua.truthy(index)),
            (Type::False, Kind::Boolean) if !lua.truthy(index) => Value::Boolean(false),
            (Type::Number(least, most), Kind::Number) => {
                match lua.number(index).unwrap_or_default() {
                    number if (least..=most).contains(&number) => Value::Number(number),
                    number if !number.is_finite() || wanted == ANY_NUMBER => {
                        return Err(format!(
                            "must be a finite number, not {}",
                            inspect::number(number)
                        ));
                    }
                    number => {
                        return Err(format!(
                            "must be from {least} to {most}, not {}",
                            inspect::number(number)
                        ));
                    }
                }
            }
            (Type::Vector, Kind::Vector) => match lua.vector(index).unwrap_or_default() {
                vector if vector.is_finite() => Value::Vector(
                    vector.clamp(Vec3::splat(-LARGEST as f32), Vec3::splat(LARGEST as f32)),
                ),
                vector => return Err(format!("must be finite, not {}", inspect::vector(vector))),
            },
            (Type::Text(longest), Kind::String) => {
                let bytes = lua.bytes(index).unwrap_or_default();
                Value::Text(
                    clip(
                        &String::from_utf8_lossy(&bytes[..bytes.len().min(longest + 1)]),
                        longest,
                    )
                    .into(),
                )
            }
            (Type::Text(_), Kind::Number) => Value::Text(inspect::render(lua, index).into()),
            (Type::Color, Kind::String) => {
                let text = read(lua, index, &[Type::Text(64)])?
                    .text()
                    .unwrap_or_default();
                parse_color(&text)?;
                Value::Text(text)
            }
            (Type::Function(_), Kind::Function) => Value::Function(lua.keep(index)),
            _ => continue,
        });
    }
    let wanted: Vec<_> = types.iter().map(|wanted| wanted.in_words()).collect();
    Err(format!(
        "must be {}, not {}",
        wanted.join(" or "),
        inspect::summary(lua, index)
    ))
}

/// Reads an argument, naming it in an error.
pub(super) fn argument(
    lua: Lua,
    index: c_int,
    name: &str,
    types: &[Type],
) -> Result<Value, String> {
    read(lua, index, types).map_err(|cause| format!("{name} {cause}"))
}

pub(super) fn vector_argument(lua: Lua, index: c_int, name: &str) -> Result<DVec3, String> {
    argument(lua, index, name, &[Type::Vector]).map(|value| value.wide())
}

pub(super) fn parse_color(text: &str) -> Result<Srgba, String> {
    let named = || {
        csscolorparser::NAMED_COLORS
            .entries()
            .find(|(name, _)| name.as_str().eq_ignore_ascii_case(text))
    };
    if let Some(digits) = text.strip_prefix('#') {
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        Srgba::hex(text)
            .ok()
            .filter(|_| is_hex)
            .ok_or_else(|| format!("must be \"#rrggbb\" or \"#rrggbbaa\", not {}", quoted(text)))
    } else if text.eq_ignore_ascii_case("transparent") {
        Ok(Srgba::NONE)
    } else if let Some((_, &[red, green, blue])) = named() {
        Ok(Srgba::rgb_u8(red, green, blue))
    } else {
        let mut names: Vec<_> = csscolorparser::NAMED_COLORS
            .keys()
            .map(|name| name.as_str())
            .collect();
        names.sort_unstable();
        Err(format!(
            "must be \"#rrggbb\" or a CSS colour name, not {}{}",
            quoted(text),
            suggest(text, names)
        ))
    }
}

impl Value {
    /// A function of another mod's reads as nil.
    pub fn push(&self, lua: Lua) {
        match self {
            Self::Boolean(value) => lua.push_boolean(*value),
            Self::Number(value) => lua.push_number(*value),
            Self::Vector(value) => lua.push_vector(*value),
            Self::Text(value) => lua.push_bytes(&**value),
            Self::Function(function) if function.module == lua.context().module => {
                lua.push_key(function.key())
            }
            Self::Handle(id) => lua.push_handle(handles::bits(*id)),
            Self::Nil | Self::Function(_) => lua.push_nil(),
        }
    }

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
    pub fn vector(&self) -> Vec3 {
        if let Self::Vector(value) = self {
            *value
        } else {
            Vec3::splat(self.number() as f32)
        }
    }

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

    pub fn function(self) -> Option<Ref> {
        if let Self::Function(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Function(_))
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&match self {
            Self::Nil => "nil".into(),
            Self::Boolean(value) => value.to_string(),
            Self::Number(value) => inspect::number(*value),
            Self::Vector(value) => inspect::vector(*value),
            Self::Text(value) => quoted(value),
            Self::Function(_) => "function".into(),
            Self::Handle(_) => "handle".into(),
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
    f64 => |value| Self::Number(value),
    Vec3 => |value| Self::Vector(value),
    DVec3 => |value| Self::Vector(value.as_vec3()),
    Arc<str> => |value| Self::Text(value),
    Ref => |value| Self::Function(value),
    Id => |value| Self::Handle(value),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
