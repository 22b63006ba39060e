//! The types of fields and arguments: what each takes from Lua, and how it is written in the docs.

use bevy_color::Srgba;
use glam::{DVec3, Vec3};

use super::context::caller;
use super::handles;
use super::inspect::{render, summary};
use super::misfit::Misfit;
use crate::script::model::value::{Callback, Value};
use crate::script::report::show;
use teacup_luau::{Lua, LuaType, Mistake};
use teacup_text::{clip, quoted, suggest};
use teacup_world::level::FileRef;

/// A number or vector from a script is within this, so that squares and sums of it stay finite.
pub const LARGEST: f64 = 1e18;

pub const ANY_NUMBER: Type = Type::Number(-LARGEST, LARGEST);
pub const NUMBER: &[Type] = &[ANY_NUMBER];
pub const AMOUNT: &[Type] = &[Type::Number(0.0, 1e9)];
pub const LENGTH: &[Type] = &[Type::Number(0.0, 1e4)];
pub const VECTOR: &[Type] = &[Type::Vector];
pub const OPTIONAL_VECTOR: &[Type] = &[Type::Vector, Type::Nil];
pub const BOOLEAN: &[Type] = &[Type::Boolean];
pub const TEXT: &[Type] = &[Type::Text(256)];

/// One kind of value that a field takes. A field has a list of them.
#[derive(Clone, Copy)]
pub enum Type {
    Nil,
    False,
    Boolean,
    /// From the first to the second.
    Number(f64, f64),
    Vector,
    /// Cut to this many bytes. A number is taken as its digits.
    Text(usize),
    /// One of these words.
    Choice(&'static [&'static str]),
    Color,
    /// Text such as `"50%"`.
    Share,
    /// A path in the mod, which this function loads.
    File(fn(Lua, &str) -> Result<FileRef, Mistake>),
    /// With its LuaLS signature.
    Function(&'static str),
    /// At most this many items, each of one of these types.
    List(usize, &'static [Type]),
    /// A table of these named entries. One that may be left out has `Nil` among its types.
    Struct(&'static [(&'static str, &'static [Type])]),
    /// Read by code of its own, and only described here by its LuaLS type.
    Special(&'static str),
}

/// The types in LuaLS's notation.
pub fn annotation(types: &[Type]) -> String {
    let alternatives = types.iter().map(|one| match one {
        // Without brackets, what follows a function would be taken for more of its result.
        Type::Function(signature) if types.len() > 1 => format!("({signature})"),
        other => other.annotation(),
    });
    alternatives.collect::<Vec<_>>().join("|")
}

impl Type {
    fn annotation(self) -> String {
        let entry = |(name, types): &(&str, &[Type])| match types.split_last() {
            Some((Self::Nil, others)) => format!("{name}?: {}", annotation(others)),
            _ => format!("{name}: {}", annotation(types)),
        };
        match self {
            Self::Nil => "nil".into(),
            Self::False => "false".into(),
            Self::Boolean => "boolean".into(),
            Self::Number(..) => "number".into(),
            Self::Vector => "vector".into(),
            Self::Text(_) | Self::Color | Self::Share | Self::File(_) => "string".into(),
            Self::Choice(words) => words
                .iter()
                .map(|word| quoted(word))
                .collect::<Vec<_>>()
                .join("|"),
            Self::List(_, types) if types.len() > 1 => format!("({})[]", annotation(types)),
            Self::List(_, types) => format!("{}[]", annotation(types)),
            Self::Struct(entries) => format!(
                "{{ {} }}",
                entries.iter().map(entry).collect::<Vec<_>>().join(", ")
            ),
            Self::Function(annotation) | Self::Special(annotation) => annotation.into(),
        }
    }

    fn in_words(self) -> String {
        match self {
            Self::Boolean => "true or false".into(),
            Self::Number(..) => "a number".into(),
            Self::Vector => "a vector such as vec3(1, 2, 3)".into(),
            Self::Text(_) => "a string".into(),
            Self::Color => "a colour such as \"#e8734a\" or \"teal\"".into(),
            Self::Share => "a share such as \"50%\"".into(),
            Self::File(_) => "the path of a file".into(),
            Self::Function(_) => "a function".into(),
            Self::List(..) => "a list in braces".into(),
            Self::Struct(_) => format!("a table {}", self.annotation()),
            other => other.annotation().replace('|', " or "),
        }
    }
}

/// Reads a value of one of the types.
pub fn read(lua: Lua, index: i32, types: &[Type]) -> Result<Value, Misfit> {
    let kind = lua.kind(index);
    for &wanted in types {
        return match (wanted, kind) {
            (Type::Nil, LuaType::Nil) => Ok(Value::Nil),
            (Type::Boolean, LuaType::Boolean) => Ok(lua.truthy(index).into()),
            (Type::False, LuaType::Boolean) if !lua.truthy(index) => Ok(false.into()),
            (Type::Number(least, most), LuaType::Number) => {
                number(lua.number_argument(index), least, most)
            }
            (Type::Vector, LuaType::Vector) => vector(lua.vector(index).unwrap_or_default()),
            (Type::Text(longest), LuaType::String) => Ok(text(lua, index, longest).as_str().into()),
            (Type::Text(_), LuaType::Number) => Ok(render(lua, index).as_str().into()),
            (Type::Choice(words), LuaType::String) => {
                choice(&text(lua, index, LONGEST_WORD), words)
            }
            (Type::Color, LuaType::String) => {
                let text = text(lua, index, LONGEST_WORD);
                parse_color(&text).map(|_| text.as_str().into())
            }
            (Type::Share, LuaType::String) => match text(lua, index, LONGEST_WORD) {
                share if parse_share(&share).is_some() => Ok(share.as_str().into()),
                _ => continue,
            },
            (Type::File(load), LuaType::String) => load(lua, &text(lua, index, LONGEST_PATH))
                .map(Value::File)
                .map_err(Misfit::BadFile),
            (Type::Function(_), LuaType::Function) => Ok(callback(lua, index).into()),
            (Type::List(most, types), LuaType::Table) => list(lua, index, most, types),
            (Type::Struct(entries), LuaType::Table) => structure(lua, index, entries),
            _ => continue,
        };
    }
    let wanted: Vec<_> = types.iter().map(|wanted| wanted.in_words()).collect();
    Err(Misfit::unlike(wanted.join(" or "), summary(lua, index)))
}

/// No key, choice or colour is longer than this many bytes.
const LONGEST_WORD: usize = 64;
/// More bytes than any path in a mod has.
const LONGEST_PATH: usize = 4096;

/// Reads an argument, naming it in an error.
pub fn argument(lua: Lua, index: i32, name: &str, types: &[Type]) -> Result<Value, Mistake> {
    read(lua, index, types).map_err(|misfit| misfit.of(name))
}

pub fn vector_argument(lua: Lua, index: i32, name: &str) -> Result<DVec3, Mistake> {
    argument(lua, index, name, VECTOR).map(|value| value.wide())
}

pub fn callback(lua: Lua, index: i32) -> Callback {
    Callback {
        owner: caller(lua),
        key: lua.keep(index),
    }
}

fn number(number: f64, least: f64, most: f64) -> Result<Value, Misfit> {
    if (least..=most).contains(&number) {
        Ok(number.into())
    } else if !number.is_finite() || most == LARGEST && least == -LARGEST {
        Err(Misfit::unlike("a finite number", show::number(number)))
    } else {
        Err(Misfit::unlike(
            format!("from {least} to {most}"),
            show::number(number),
        ))
    }
}

fn vector(vector: Vec3) -> Result<Value, Misfit> {
    let limit = Vec3::splat(LARGEST as f32);
    if vector.is_finite() {
        Ok(vector.clamp(-limit, limit).into())
    } else {
        Err(Misfit::unlike("finite", show::vector(vector)))
    }
}

fn text(lua: Lua, index: i32, longest: usize) -> String {
    let bytes = lua.string_argument(index);
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(longest + 1)]);
    clip(&start, longest).into()
}

fn choice(word: &str, words: &[&str]) -> Result<Value, Misfit> {
    if words.contains(&word) {
        Ok(word.into())
    } else {
        Err(Misfit::UnknownChoice {
            word: word.into(),
            hint: suggest(word, words.iter().copied()),
        })
    }
}

fn list(lua: Lua, table: i32, most: usize, types: &[Type]) -> Result<Value, Misfit> {
    let length = lua.length(table);
    if length > most {
        return Err(Misfit::TooLong { most, length });
    }
    lua.each(table, |key, _| match lua.number(key) {
        Some(position) if (1.0..=length as f64).contains(&position) && position.fract() == 0.0 => {
            Ok(())
        }
        _ => Err(Misfit::NoList(render(lua, key))),
    })?;
    let item = |position: usize| {
        lua.get_item(table, position);
        let item = read(lua, lua.top(), types);
        lua.pop(1);
        item.map_err(|inner| Misfit::InItem(position, inner.into()))
    };
    (1..=length)
        .map(item)
        .collect::<Result<_, _>>()
        .map(Value::List)
}

fn structure(lua: Lua, table: i32, entries: &[(&'static str, &[Type])]) -> Result<Value, Misfit> {
    let names = || entries.iter().map(|&(name, _)| name);
    lua.each(table, |key, _| {
        let word = match lua.kind(key) {
            LuaType::String => text(lua, key, LONGEST_WORD),
            _ => render(lua, key),
        };
        if names().any(|name| name == word) {
            return Ok(());
        }
        let hint = suggest(&word, names());
        Err(Misfit::UnknownEntry { word, hint })
    })?;
    let mut given = Vec::new();
    for &(name, types) in entries {
        lua.get_field(table, name);
        let value = read(lua, lua.top(), types);
        lua.pop(1);
        let value = value.map_err(|inner| Misfit::InEntry(name, inner.into()))?;
        given.extend(value.given().map(|value| (name, value)));
    }
    Ok(Value::Struct(given.into()))
}

/// A function of another mod's is pushed as nil.
pub fn push(lua: Lua, value: &Value) {
    match value {
        Value::Boolean(value) => lua.push_boolean(*value),
        Value::Number(value) => lua.push_number(*value),
        Value::Vector(value) => lua.push_vector(*value),
        Value::Text(value) => lua.push_bytes(&**value),
        Value::File(file) => lua.push_bytes(&*file.written),
        Value::Function(function) if function.owner == caller(lua) => lua.push_key(function.key),
        Value::Handle(id) => lua.push_handle(handles::bits(*id)),
        Value::Object(object) => handles::push_object(lua, *object),
        Value::Nil | Value::Function(_) => lua.push_nil(),
        Value::List(items) => {
            let table = lua.push_table();
            for (position, item) in (1..).zip(items.iter()) {
                push(lua, item);
                lua.set_item(table, position);
            }
        }
        Value::Struct(entries) => {
            let table = lua.push_table();
            for (name, entry) in entries.iter() {
                push(lua, entry);
                lua.set_field(table, name);
            }
        }
    }
}

impl Value {
    /// The colour that a value of [`Type::Color`] names.
    pub fn color(self) -> Option<Srgba> {
        parse_color(&self.text()?).ok()
    }
}

/// The number of a share such as `"50%"`.
pub fn parse_share(text: &str) -> Option<f64> {
    let number = text.strip_suffix('%')?.trim().parse::<f64>().ok();
    number.filter(|number| number.is_finite())
}

pub fn parse_color(text: &str) -> Result<Srgba, Misfit> {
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
            .ok_or_else(|| Misfit::unlike("\"#rrggbb\" or \"#rrggbbaa\"", quoted(text)))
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
        Err(Misfit::unlike(
            "\"#rrggbb\" or a CSS colour name",
            quoted(text) + &suggest(text, names),
        ))
    }
}
