//! Reading `state` tables out of Lua.
//!
//! A capture shares every part that has not changed with the capture before, so an unchanged one costs
//! no memory. In a large state, a part whose memory has not been written to is not even read.

mod reader;

use std::fmt;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy_platform::collections::HashSet;

use super::scalars::scalar;
use crate::script::model::plain::{Plain, Table};
use teacup_luau::{HeapValue, Lua};

/// Writes are watched once a state has this many entries. Reading fewer takes a few microseconds.
const LIGHTEST_WATCHED: u32 = 1000;
/// Strings up to this length, which are mostly keys, are kept once for a whole capture.
const LONGEST_SHARED_TEXT: usize = 40;
/// What an `Rc` and the allocator add to a value.
const OVERHEAD: usize = 32;

pub struct TooLarge;

/// A value that is not plain data.
pub struct LeftOut {
    /// The keys that lead to it and are strings.
    pub names: Vec<String>,
    /// The path below the root, and what is wrong there.
    message: String,
}

impl LeftOut {
    /// The fault in words, for a table of this name.
    pub fn describe(&self, root: &str) -> String {
        format!("{root}{}", self.message)
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.describe("state"))
    }
}

/// Reads tables out of Lua, leaving out and naming what is not plain data.
pub struct Capture<'a> {
    lua: Lua<'a>,
    origin: u64,
    /// Whether the tables are states that live on in Lua, and are not only being copied.
    is_of_states: bool,
    /// Bytes that may still be visited.
    allowance: usize,
    /// Bytes that are not shared with the capture before.
    pub fresh: usize,
    pub faults: Vec<LeftOut>,
    pub too_deep: bool,
    texts: HashSet<Rc<[u8]>>,
}

impl<'a> Capture<'a> {
    /// For copying a table that a script has given.
    pub fn new(lua: Lua<'a>, allowance: usize) -> Self {
        // These origins are above those of all loads.
        static ORIGINS: AtomicU64 = AtomicU64::new(1 << 32);
        Self {
            lua,
            origin: ORIGINS.fetch_add(1, Relaxed),
            is_of_states: false,
            allowance,
            fresh: 0,
            faults: Vec::new(),
            too_deep: false,
            texts: HashSet::new(),
        }
    }

    /// For the states of one load of a mod. None of the mod's code may run until this is dropped.
    pub fn of_states(lua: Lua<'a>, allowance: usize, generation: u32) -> Self {
        let mut capture = Self::new(lua, allowance);
        capture.origin = generation.into();
        capture.is_of_states = true;
        capture
    }

    pub fn read(&mut self, index: i32, before: Option<&Rc<Table>>) -> Result<Rc<Table>, TooLarge> {
        let heap = self.lua.heap();
        let Some(root) = heap.table(index) else {
            return Ok(Rc::default());
        };
        let table = reader::read(self, &heap, root, before)?;
        if self.is_of_states && table.whole.weight >= LIGHTEST_WATCHED {
            heap.watch_writes();
        }
        Ok(table)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), TooLarge> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or(TooLarge)?;
        Ok(())
    }

    fn scalar(&mut self, value: HeapValue) -> Option<Plain> {
        let HeapValue::String(bytes) = value else {
            return scalar(value);
        };
        let is_short = bytes.len() <= LONGEST_SHARED_TEXT;
        if is_short && let Some(text) = self.texts.get(bytes) {
            return Some(Plain::Text(text.clone()));
        }
        let text = Rc::<[u8]>::from(bytes);
        self.fresh += bytes.len() + OVERHEAD;
        if is_short {
            self.texts.insert(text.clone());
        }
        Some(Plain::Text(text))
    }
}

impl Drop for Capture<'_> {
    fn drop(&mut self) {
        if self.is_of_states {
            self.lua.heap().protect_sealed();
        }
    }
}
