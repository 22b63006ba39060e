//! Copying plain data out of Lua. It runs none of the mod's code, and changes nothing in its state.

use std::sync::Arc;

use bevy_platform::collections::HashMap;
use teacup_luau::{HeapTable, HeapValue};

use super::handles;
use crate::script::model::Model;
use crate::script::model::plain::{DEEPEST, Plain, Table};

const MOST_LEFT_OUT: usize = 10;
/// A message shows this many keys of a path, and this many bytes of each.
const KEYS_SHOWN: usize = 8;
const KEY_BYTES_SHOWN: usize = 60;

pub struct TooLarge;

/// A value that is not plain data.
pub struct LeftOut {
    /// The keys that lead to it and are strings.
    pub names: Vec<String>,
    /// Each key that leads to it, as in `.door` or `[3]`.
    steps: Vec<String>,
    cause: String,
}

impl LeftOut {
    /// The fault in words, for a table of this name.
    pub fn describe(&self, root: &str) -> String {
        self.describe_below(0, root)
    }

    /// The same, where the name is of what the first few keys lead to.
    pub fn describe_below(&self, keys: usize, root: &str) -> String {
        let steps = self.steps.get(keys..).unwrap_or_default();
        let more = if steps.len() > KEYS_SHOWN { "..." } else { "" };
        let path = steps[..steps.len().min(KEYS_SHOWN)].concat();
        format!("{root}{path}{more} {}", self.cause)
    }
}

/// Copies tables, leaving out and naming what is not plain data. A table that it meets twice, in one
/// root or in two, is copied once.
pub struct Capture<'a> {
    model: &'a Model,
    most_bytes: usize,
    /// Whether the copies are to be carried over a save.
    pub is_carrying: bool,
    /// About how much the copies hold. A string counts each time that it is met.
    pub bytes: usize,
    pub left_out: Vec<LeftOut>,
    pub is_too_deep: bool,
    /// The tables met so far, by address. One that is still being read has no copy yet.
    tables: HashMap<usize, Option<Arc<Table>>>,
    texts: HashMap<*const u8, Arc<[u8]>>,
    /// The keys that lead to the table being read.
    path: Vec<HeapValue<'a>>,
}

impl<'a> Capture<'a> {
    pub fn new(model: &'a Model, most_bytes: usize) -> Self {
        Self {
            model,
            most_bytes,
            is_carrying: false,
            bytes: 0,
            left_out: Vec::new(),
            is_too_deep: false,
            tables: HashMap::new(),
            texts: HashMap::new(),
            path: Vec::new(),
        }
    }

    /// With no table, the copy is empty.
    pub fn read(&mut self, root: Option<HeapTable<'a>>) -> Result<Arc<Table>, TooLarge> {
        self.read_again(root, None)
    }

    /// The same, but takes over the parts of an earlier copy that are still true. Comparing is many times
    /// cheaper than copying.
    pub fn read_again(
        &mut self,
        root: Option<HeapTable<'a>>,
        earlier: Option<&Arc<Table>>,
    ) -> Result<Arc<Table>, TooLarge> {
        let copy = root.map(|root| self.table(root, earlier)).transpose()?;
        Ok(copy.flatten().unwrap_or_default())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), TooLarge> {
        self.bytes += bytes;
        (self.bytes <= self.most_bytes)
            .then_some(())
            .ok_or(TooLarge)
    }

    fn table(
        &mut self,
        table: HeapTable<'a>,
        earlier: Option<&Arc<Table>>,
    ) -> Result<Option<Arc<Table>>, TooLarge> {
        let depth = self.path.len();
        if let Some(entries) = earlier.and_then(|earlier| entries_if_same(table, earlier)) {
            self.spend(entries * size_of::<(Plain, Plain)>())?;
            return Ok(earlier.cloned());
        }
        match self.tables.get(&table.address()) {
            Some(None) => {
                return Ok(self.leave_out("holds a table that it is inside, which is a cycle"));
            }
            Some(Some(copy)) if depth + copy.height < DEEPEST => {
                copy.share();
                return Ok(Some(copy.clone()));
            }
            None if depth < DEEPEST => {}
            _ => {
                self.is_too_deep = true;
                return Ok(self.leave_out(&format!("is more than {DEEPEST} tables deep")));
            }
        }
        self.tables.insert(table.address(), None);
        self.spend(size_of::<Table>())?;
        let mut entries = Vec::new();
        for (key, value) in table.entries() {
            self.spend(size_of::<(Plain, Plain)>())?;
            self.path.push(key);
            // A table keeps its order until a key is added, so the earlier entry is nearly always in the same place.
            let earlier = match earlier.and_then(|earlier| earlier.entries.get(entries.len())) {
                Some((_, Plain::Table(inner))) => Some(inner),
                _ => None,
            };
            entries.extend(self.entry(key, value, earlier)?);
            self.path.pop();
        }
        entries.shrink_to_fit();
        let mut copy = Table::new(entries);
        copy.is_carried = self.is_carrying;
        let copy = Arc::new(copy);
        self.tables.insert(table.address(), Some(copy.clone()));
        Ok(Some(copy))
    }

    fn entry(
        &mut self,
        key: HeapValue<'a>,
        value: HeapValue<'a>,
        earlier: Option<&Arc<Table>>,
    ) -> Result<Option<(Plain, Plain)>, TooLarge> {
        let Some(key) = self.scalar(key)? else {
            return Ok(self.leave_out("has a key that is not plain data"));
        };
        let copy = match value {
            HeapValue::Table(table) => self.table(table, earlier)?.map(Plain::Table),
            _ => self.scalar(value)?.or_else(|| {
                self.leave_out(&format!(
                    "is {}, which is not plain data",
                    self.describe(value)
                ))
            }),
        };
        Ok(copy.map(|copy| (key, copy)))
    }

    fn scalar(&mut self, value: HeapValue) -> Result<Option<Plain>, TooLarge> {
        let HeapValue::String(bytes) = value else {
            return Ok(scalar(value));
        };
        self.spend(bytes.len())?;
        let text = self
            .texts
            .entry(bytes.as_ptr())
            .or_insert_with(|| bytes.into());
        Ok(Some(Plain::Text(text.clone())))
    }

    fn describe(&self, value: HeapValue) -> String {
        match value {
            HeapValue::Table(_) => "a table".into(),
            HeapValue::Function(_) => "a function".into(),
            HeapValue::Other(_) => "a coroutine".into(),
            HeapValue::Handle(bits) => handles::describe_bits(self.model, bits),
            _ => scalar(value).map(|value| value.show(0)).unwrap_or_default(),
        }
    }

    #[cold]
    fn leave_out<T>(&mut self, cause: &str) -> Option<T> {
        if self.left_out.len() >= MOST_LEFT_OUT {
            return None;
        }
        let name = |key: &HeapValue| match key {
            HeapValue::String(bytes) => {
                let start = &bytes[..bytes.len().min(KEY_BYTES_SHOWN)];
                Some(String::from_utf8_lossy(start).into_owned())
            }
            _ => None,
        };
        let step = |key: &HeapValue| match name(key) {
            Some(name) => format!(".{name}"),
            None => format!("[{}]", self.describe(*key)),
        };
        self.left_out.push(LeftOut {
            names: self.path.iter().filter_map(name).collect(),
            steps: self.path.iter().map(step).collect(),
            cause: cause.into(),
        });
        None
    }
}

/// How many entries a table holds at all depths, if a copy has the same ones in the same order.
fn entries_if_same(table: HeapTable, copy: &Table) -> Option<usize> {
    let inner_entries = |value, copy: &Plain| match (value, copy) {
        (HeapValue::Table(table), Plain::Table(copy)) => entries_if_same(table, copy),
        (HeapValue::String(bytes), Plain::Text(copy)) => (*bytes == **copy).then_some(0),
        (HeapValue::String(_), _) => None,
        _ => (scalar(value)? == *copy).then_some(0),
    };
    let mut count = copy.entries.len();
    let mut entries = table.entries();
    for (key_copy, value_copy) in &copy.entries {
        let (key, value) = entries.next()?;
        count += inner_entries(key, key_copy)? + inner_entries(value, value_copy)?;
    }
    entries.next().is_none().then_some(count)
}

/// A plain value that is not a table.
pub fn scalar(value: HeapValue) -> Option<Plain> {
    match value {
        HeapValue::Boolean(value) => Some(Plain::Boolean(value)),
        HeapValue::Number(value) => Some(Plain::Number(value)),
        HeapValue::Vector(value) => Some(Plain::Vector(value)),
        HeapValue::String(bytes) => Some(Plain::Text(bytes.into())),
        _ => None,
    }
}
