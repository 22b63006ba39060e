//! Saved data as JSON, and back.
//!
//! A list is an array, and any other table is an object. A key that is not a plain word of text is
//! written as Lua would index with it, in brackets: `"[3]"`. A value that JSON lacks is an object
//! with one tagged key, such as `{"$vector": [0, 1, 0]}`.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde_json::{Value, json};

use super::plain::{Plain, Table};
use teacup_mods::store::{Data, TAG};

const VECTOR: &str = "$vector";
/// Infinite, or not a number.
const NUMBER: &str = "$number";
/// A string that is not UTF-8.
const BYTES: &str = "$bytes";

const MOST_BYTES: usize = 1 << 20;
/// What each entry counts as, besides the bytes of its strings.
const ENTRY_BYTES: usize = 8;
/// Past this, a double no longer holds every whole number.
const LARGEST_WHOLE: f64 = (1u64 << 53) as f64;

/// Each mod's `world.saved`, by the mod's store key, from its first use on.
pub type SavedData = BTreeMap<String, Arc<Table>>;

/// Whether a table is within the limit. One that is held in several places counts once for each.
pub fn fits(table: &Table) -> bool {
    room_after(table, MOST_BYTES).is_some()
}

fn room_after(table: &Table, room: usize) -> Option<usize> {
    let mut room = room.checked_sub(ENTRY_BYTES * table.entries.len())?;
    for part in table.entries.iter().flat_map(|(key, value)| [key, value]) {
        room = match part {
            Plain::Text(bytes) => room.checked_sub(bytes.len())?,
            Plain::Table(inner) => room_after(inner, room)?,
            _ => room,
        };
    }
    Some(room)
}

/// The table must be one that [`fits`].
pub fn to_data(table: &Table) -> Data {
    let entry = |(key, value): &(Plain, Plain)| {
        let key = match encode(key) {
            Value::String(text) if !text.starts_with(['[', TAG]) => text,
            other => format!("[{other}]"),
        };
        (key, encode(value))
    };
    table.entries.iter().map(entry).collect()
}

fn encode(value: &Plain) -> Value {
    match value {
        Plain::Boolean(boolean) => json!(boolean),
        Plain::Number(number) => encode_number(*number),
        Plain::Vector(vector) => {
            json!({ VECTOR: vector.to_array().map(|part| encode_number(part.into())) })
        }
        Plain::Text(bytes) => {
            str::from_utf8(bytes).map_or_else(|_| json!({ BYTES: **bytes }), Value::from)
        }
        Plain::Table(table) => match as_list(table) {
            Some(items) => items.into_iter().map(encode).collect(),
            None => to_data(table).into(),
        },
    }
}

/// The values of a table whose keys are 1, 2, 3 and so on.
fn as_list(table: &Table) -> Option<Vec<&Plain>> {
    let mut items = Vec::new();
    for (key, value) in &table.entries {
        let Plain::Number(position) = key else {
            return None;
        };
        items.push((*position, value));
    }
    items.sort_by(|one, other| one.0.total_cmp(&other.0));
    let is_list = (1..).zip(&items).all(|(at, item)| f64::from(at) == item.0);
    (is_list && !items.is_empty()).then(|| items.into_iter().map(|(_, value)| value).collect())
}

fn encode_number(number: f64) -> Value {
    let is_whole = (number as i64 as f64).to_bits() == number.to_bits();
    if !number.is_finite() {
        json!({ NUMBER: number.to_string() })
    } else if is_whole && number.abs() < LARGEST_WHOLE {
        json!(number as i64)
    } else {
        json!(number)
    }
}

/// An entry that no Lua table could have had, as in a file edited by hand, is left out.
pub fn from_data(data: &Data) -> Table {
    let entry = |(key, value): (&String, &Value)| Some((decode_key(key)?, decode(value)?));
    Table::new(data.iter().filter_map(entry).collect())
}

fn decode_key(key: &str) -> Option<Plain> {
    if !key.starts_with('[') {
        return Some(Plain::Text(key.as_bytes().into()));
    }
    let [inner]: [Value; 1] = serde_json::from_str(key).ok()?;
    decode(&inner).filter(|key| match key {
        Plain::Number(number) => !number.is_nan(),
        Plain::Vector(vector) => !vector.is_nan(),
        Plain::Table(_) => false,
        Plain::Boolean(_) | Plain::Text(_) => true,
    })
}

fn decode(value: &Value) -> Option<Plain> {
    if let Some(number) = decode_number(value) {
        return Some(Plain::Number(number));
    }
    if let Some(vector) = value.get(VECTOR) {
        let [x, y, z] = [0, 1, 2].map(|axis| Some(decode_number(vector.get(axis)?)? as f32));
        return Some(Plain::Vector(Vec3::new(x?, y?, z?)));
    }
    if let Some(bytes) = value.get(BYTES) {
        let bytes: Vec<u8> = serde_json::from_value(bytes.clone()).ok()?;
        return Some(Plain::Text(bytes.into()));
    }
    match value {
        Value::Bool(boolean) => Some(Plain::Boolean(*boolean)),
        Value::String(text) => Some(Plain::Text(text.as_bytes().into())),
        Value::Array(items) => {
            let entry = |(at, item): (u32, &Value)| Some((Plain::Number(at.into()), decode(item)?));
            let entries: Vec<_> = (1..).zip(items).filter_map(entry).collect();
            Some(Plain::Table(Table::new(entries).into()))
        }
        Value::Object(object) => Some(Plain::Table(from_data(object).into())),
        Value::Null | Value::Number(_) => None,
    }
}

fn decode_number(value: &Value) -> Option<f64> {
    let tagged = || value.get(NUMBER)?.as_str()?.parse().ok();
    value.as_f64().or_else(tagged)
}
