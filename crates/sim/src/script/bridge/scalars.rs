//! The plain values that are not tables, on their way between Lua and the host.

use crate::script::model::plain::Plain;
use teacup_luau::{HeapValue, Lua};

pub fn scalar(value: HeapValue) -> Option<Plain> {
    match value {
        HeapValue::Boolean(value) => Some(Plain::Boolean(value)),
        HeapValue::Number(value) => Some(Plain::Number(value)),
        HeapValue::Vector(value) => Some(Plain::Vector(value)),
        HeapValue::String(bytes) => Some(Plain::Text(bytes.into())),
        _ => None,
    }
}

/// Whether both are one scalar, bit for bit.
#[inline(always)]
pub fn is_same(value: HeapValue, plain: &Plain) -> bool {
    match (value, plain) {
        (HeapValue::Boolean(a), Plain::Boolean(b)) => a == *b,
        (HeapValue::Number(a), Plain::Number(b)) => a.to_bits() == b.to_bits(),
        (HeapValue::Vector(a), Plain::Vector(_)) => Plain::Vector(a) == *plain,
        (HeapValue::String(a), Plain::Text(b)) => *a == **b,
        _ => false,
    }
}

/// A table is pushed as nil.
pub fn push_scalar(lua: Lua, value: &Plain) {
    match value {
        Plain::Boolean(value) => lua.push_boolean(*value),
        Plain::Number(value) => lua.push_number(*value),
        Plain::Vector(value) => lua.push_vector(*value),
        Plain::Text(value) => lua.push_bytes(value),
        Plain::Table(_) => lua.push_nil(),
    }
}
