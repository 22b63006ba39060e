//! Reading `state` tables out of Lua, and writing them back.
//!
//! A capture shares every table that has not changed with the capture before, so an unchanged one
//! costs no memory, and is told by its address.

use std::rc::Rc;

use bevy::platform::collections::{HashMap, HashSet};

use super::inspect;
use crate::luau::{Lua, LuaType};
use crate::script::model::plain::{DEEPEST, Plain, Table};

const MOST_FAULTS: usize = 10;

pub struct TooLarge;

/// Reads tables out of Lua, leaving out and naming what is not plain data.
pub struct Capture<'a> {
    lua: Lua<'a>,
    /// Bytes that may still be visited.
    allowance: usize,
    /// Bytes that are not shared with the capture before.
    pub fresh: usize,
    pub faults: Vec<String>,
    pub too_deep: bool,
    /// The tables met so far. One that is still being read has no value yet.
    seen: HashMap<usize, Option<Rc<Table>>>,
    root: usize,
    /// The stack indices of the keys that lead to the table being read.
    path: Vec<i32>,
}

impl<'a> Capture<'a> {
    pub fn new(lua: Lua<'a>, allowance: usize) -> Self {
        Self {
            lua,
            allowance,
            fresh: 0,
            faults: Vec::new(),
            too_deep: false,
            seen: HashMap::new(),
            root: 0,
            path: Vec::new(),
        }
    }

    pub fn read(&mut self, index: i32, before: Option<&Rc<Table>>) -> Result<Rc<Table>, TooLarge> {
        if !self.seen.is_empty() {
            self.seen = HashMap::new();
        }
        self.root = self.lua.identity(index);
        self.table(index, before)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), TooLarge> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or(TooLarge)?;
        Ok(())
    }

    fn table(&mut self, index: i32, before: Option<&Rc<Table>>) -> Result<Rc<Table>, TooLarge> {
        let (lua, identity) = (self.lua, self.lua.identity(index));
        let old = before.map_or(&[][..], |before| &before.entries);
        // Nothing is copied until an entry differs.
        let (mut same, mut copy, mut height) = (0, None::<Vec<_>>, 0);
        self.spend(size_of::<Table>())?;
        lua.each(index, |key, value| {
            self.spend(size_of::<(Plain, Plain)>())?;
            let former = old.get(copy.as_ref().map_or(same, Vec::len));
            self.path.push(key);
            let entry = match self.scalar(key, former.map(|(key, _)| key))? {
                Some(key) => self
                    .value(
                        value,
                        former
                            .filter(|(old, _)| *old == key)
                            .map(|(_, value)| value),
                    )?
                    .map(|value| (key, value)),
                None => self.fault(|| "has a key that is not plain data".into()),
            };
            self.path.pop();
            let Some(entry) = entry else { return Ok(()) };
            if let Plain::Table(inner) = &entry.1 {
                height = height.max(inner.height + 1);
            }
            match &mut copy {
                None if former == Some(&entry) => same += 1,
                _ => copy.get_or_insert_with(|| old[..same].to_vec()).push(entry),
            }
            Ok(())
        })?;
        if let Some(before) = before.filter(|before| {
            copy.is_none()
                && same == old.len()
                && (before.identity == identity || self.path.is_empty())
        }) {
            return Ok(before.clone());
        }
        let mut entries = copy.unwrap_or_else(|| old[..same].to_vec());
        entries.shrink_to_fit();
        self.fresh += size_of::<Table>() * 2 + size_of_val(&*entries);
        Ok(Rc::new(Table {
            entries,
            identity,
            height,
        }))
    }

    fn scalar(&mut self, index: i32, before: Option<&Plain>) -> Result<Option<Plain>, TooLarge> {
        let lua = self.lua;
        Ok(match lua.kind(index) {
            LuaType::Boolean => Some(Plain::Boolean(lua.truthy(index))),
            LuaType::Number => lua.number(index).map(Plain::Number),
            LuaType::Vector => lua.vector(index).map(Plain::Vector),
            LuaType::String => {
                let bytes = &*lua.string_argument(index);
                self.spend(bytes.len())?;
                match before {
                    Some(Plain::Text(old)) if **old == *bytes => before.cloned(),
                    _ => {
                        self.fresh += bytes.len() + 16;
                        Some(Plain::Text(bytes.into()))
                    }
                }
            }
            _ => None,
        })
    }

    fn value(&mut self, index: i32, before: Option<&Plain>) -> Result<Option<Plain>, TooLarge> {
        let lua = self.lua;
        if lua.kind(index) != LuaType::Table {
            return Ok(self.scalar(index, before)?.or_else(|| {
                self.fault(|| {
                    format!(
                        "is {}, which is not plain data",
                        inspect::summary(lua, index)
                    )
                })
            }));
        }
        let (identity, depth) = (lua.identity(index), self.path.len());
        let table = match self.seen.get(&identity) {
            Some(Some(table)) => Some(table.clone()),
            None if identity != self.root && depth < DEEPEST => {
                self.seen.insert(identity, None);
                let table = self.table(index, before.and_then(Plain::as_table))?;
                self.seen.insert(identity, Some(table.clone()));
                Some(table)
            }
            None if identity != self.root => None,
            _ => {
                return Ok(
                    self.fault(|| "holds a table that it is inside, which is a cycle".into())
                );
            }
        };
        Ok(table
            .filter(|table| depth + table.height < DEEPEST)
            .map(Plain::Table)
            .or_else(|| {
                self.too_deep = true;
                self.fault(|| format!("is more than {DEEPEST} tables deep"))
            }))
    }

    fn fault<T>(&mut self, cause: impl FnOnce() -> String) -> Option<T> {
        if self.faults.len() < MOST_FAULTS {
            let step = |&key: &i32| match self.lua.bytes(key) {
                Some(name) => format!(".{}", String::from_utf8_lossy(&name[..name.len().min(60)])),
                None if self.lua.kind(key) == LuaType::Table => "[a table]".into(),
                None => format!("[{}]", inspect::render(self.lua, key)),
            };
            let path: String = self.path.iter().take(8).map(step).collect();
            self.faults.push(format!(
                "state{path}{} {}",
                if self.path.len() > 8 { "..." } else { "" },
                cause()
            ));
        }
        None
    }
}

/// Pushes it as a new Lua table.
pub fn push(lua: Lua, table: &Rc<Table>) {
    lua.push_nil();
    write_over(lua, table);
}

/// Makes the value on top hold this. Tables are reused where they are, since scripts keep
/// references to them, and whatever is not plain data is left alone.
pub fn write_over(lua: Lua, table: &Rc<Table>) {
    let target = lua.top();
    let mut writer = Writer {
        lua,
        written: lua.push_table(),
        claimed: HashSet::new(),
    };
    lua.push_copy(target);
    writer.table(table);
    lua.replace(target);
    lua.truncate(target);
}

struct Writer<'a> {
    lua: Lua<'a>,
    /// A Lua table from the address of each [`Table`] to what it became, so that shared ones stay shared.
    written: i32,
    claimed: HashSet<usize>,
}

impl Writer<'_> {
    fn scalar(&self, value: &Plain) {
        match value {
            Plain::Boolean(value) => self.lua.push_boolean(*value),
            Plain::Number(value) => self.lua.push_number(*value),
            Plain::Vector(value) => self.lua.push_vector(*value),
            Plain::Text(value) => self.lua.push_bytes(value),
            Plain::Table(value) => self.lua.push_number(Rc::as_ptr(value) as usize as f64),
        }
    }

    /// Replaces the value on top.
    fn table(&mut self, table: &Rc<Table>) {
        let (lua, target, address) = (self.lua, self.lua.top(), Plain::Table(table.clone()));
        self.scalar(&address);
        if lua.get(self.written) == LuaType::Table {
            return lua.replace(target);
        }
        lua.pop(1);
        if lua.kind(target) == LuaType::Table
            && !lua.is_frozen(target)
            && self.claimed.insert(lua.identity(target))
        {
            self.drop_extra_keys(target, table);
        } else {
            lua.push_table();
            lua.replace(target);
        }
        self.scalar(&address);
        lua.push_copy(target);
        lua.set(self.written);
        for (key, value) in &table.entries {
            self.scalar(key);
            if let Plain::Table(inner) = value {
                self.scalar(key);
                lua.get(target);
                self.table(inner);
            } else {
                self.scalar(value);
            }
            lua.set(target);
        }
    }

    fn drop_extra_keys(&self, target: i32, table: &Table) {
        let (lua, keys) = (
            self.lua,
            table
                .entries
                .iter()
                .map(|(key, _)| key)
                .collect::<HashSet<_>>(),
        );
        let mut reader = Capture::new(lua, usize::MAX);
        let _ = lua.each(target, |key, value| {
            let is_plain = !matches!(
                lua.kind(value),
                LuaType::Function | LuaType::Handle | LuaType::Other
            );
            if is_plain
                && reader
                    .scalar(key, None)?
                    .is_some_and(|key| !keys.contains(&key))
            {
                lua.push_copy(key);
                lua.push_nil();
                lua.set(target);
            }
            Ok::<_, TooLarge>(())
        });
    }
}
