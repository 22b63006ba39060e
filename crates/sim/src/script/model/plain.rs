//! `state` tables as plain data, outside any Lua state. Reload and rewind both go through this.
//!
//! A large table is a tree of parts, so that two copies of it can share all but what differs.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use bevy_platform::collections::{HashMap, HashSet};
use glam::Vec3;

use crate::script::report::show;
use teacup_luau::Seal;

/// How many tables may lie one inside another.
pub const DEEPEST: usize = 64;

#[derive(Clone, Debug)]
pub enum Plain {
    Boolean(bool),
    Number(f64),
    Vector(Vec3),
    Text(Rc<[u8]>),
    Table(Rc<Table>),
}

pub type KeyValue = (Plain, Plain);

/// Which Lua table a copy is of. Copies with one identity become one table again, and no others do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Identity {
    /// An address is unique only among the tables of one origin.
    pub origin: u64,
    pub address: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub identity: Identity,
    pub whole: TablePart,
}

/// The entries in a run of a Lua table's slots.
#[derive(Clone, Debug, Default)]
pub struct TablePart {
    pub content: Content,
    /// How many levels of tables it holds.
    pub height: u8,
    /// About how many entries it holds, at all levels.
    pub weight: u32,
    pub source: RefCell<Option<Box<Provenance>>>,
}

#[derive(Clone, Debug)]
pub enum Content {
    Entries(Vec<KeyValue>),
    Parts(Vec<Rc<TablePart>>),
}

/// Where a part was last read from. While the seal is unbroken, the same is still there.
#[derive(Clone, Debug)]
pub struct Provenance {
    pub slots: Range<usize>,
    pub memory: [Range<usize>; 2],
    pub seal: Seal,
}

impl Default for Content {
    fn default() -> Self {
        Self::Entries(Vec::new())
    }
}

impl TablePart {
    pub fn new(content: Content) -> Self {
        let mut part = Self::default();
        let mut add = |height: u8, weight: u32| {
            part.height = part.height.max(height);
            part.weight = part.weight.saturating_add(weight);
        };
        match &content {
            Content::Parts(parts) => parts.iter().for_each(|part| add(part.height, part.weight)),
            Content::Entries(entries) => {
                for (_, value) in entries {
                    add(0, 1);
                    match value {
                        Plain::Table(inner) => add(inner.whole.height + 1, inner.whole.weight),
                        Plain::Text(text) => add(0, (text.len() / size_of::<KeyValue>()) as u32),
                        _ => {}
                    }
                }
            }
        }
        part.content = content;
        part
    }

    pub fn entries(&self) -> impl Iterator<Item = &KeyValue> {
        let mut waiting: Vec<&Self> = Vec::new();
        let mut next = Some(self);
        let runs = std::iter::from_fn(move || {
            loop {
                match &next.take().or_else(|| waiting.pop())?.content {
                    Content::Entries(entries) => return Some(entries),
                    Content::Parts(parts) => waiting.extend(parts.iter().rev().map(|part| &**part)),
                }
            }
        });
        runs.flatten()
    }
}

impl PartialEq for Plain {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Vector(a), Self::Vector(b)) => {
                a.to_array().map(f32::to_bits) == b.to_array().map(f32::to_bits)
            }
            (Self::Text(a), Self::Text(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Table(a), Self::Table(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for Plain {}

impl Hash for Plain {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Boolean(value) => value.hash(state),
            Self::Number(value) => value.to_bits().hash(state),
            Self::Vector(value) => value.to_array().map(f32::to_bits).hash(state),
            Self::Text(value) => value.hash(state),
            Self::Table(value) => Rc::as_ptr(value).hash(state),
        }
    }
}

impl Plain {
    pub fn show(&self, depth: usize) -> String {
        match self {
            Self::Boolean(value) => value.to_string(),
            Self::Number(value) => show::number(*value),
            Self::Vector(value) => show::vector(*value),
            Self::Text(bytes) => show::string(bytes),
            Self::Table(_) if depth == 0 => "{ ... }".into(),
            Self::Table(table) => table.show(depth - 1),
        }
    }

    pub fn as_table(&self) -> Option<&Rc<Table>> {
        if let Self::Table(table) = self {
            Some(table)
        } else {
            None
        }
    }
}

/// Entries that a load added to a state, each with the keys that lead to it.
pub type Additions = Vec<(Vec<Plain>, Plain)>;

impl Table {
    pub fn new(entries: Vec<KeyValue>) -> Self {
        // An address of zero is no table's, so this is never joined with another.
        Self {
            identity: Identity::default(),
            whole: TablePart::new(Content::Entries(entries)),
        }
    }

    /// They are in no order that can be relied on.
    pub fn entries(&self) -> impl Iterator<Item = &KeyValue> {
        self.whole.entries()
    }

    fn entries_mut(self: &mut Rc<Self>) -> &mut Vec<KeyValue> {
        let whole = &mut Rc::make_mut(self).whole;
        *whole.source.get_mut() = None;
        if let Content::Parts(_) = whole.content {
            whole.content = Content::Entries(whole.entries().cloned().collect());
        }
        match &mut whole.content {
            Content::Entries(entries) => entries,
            Content::Parts(_) => unreachable!("the parts have just been joined"),
        }
    }

    /// The value that some keys lead to, to be changed.
    pub fn value_mut<'a>(self: &'a mut Rc<Self>, path: &[Plain]) -> Option<&'a mut Plain> {
        let (key, deeper) = path.split_first()?;
        let (_, value) = self.entries_mut().iter_mut().find(|(own, _)| own == key)?;
        match value {
            _ if deeper.is_empty() => Some(value),
            Plain::Table(inner) => inner.value_mut(deeper),
            _ => None,
        }
    }

    /// With the entries of `defaults` whose keys it lacks.
    pub fn filled_from(self: &Rc<Self>, defaults: &Self) -> Rc<Self> {
        let keys: HashSet<_> = self.entries().map(|(key, _)| key).collect();
        let mut missing = defaults
            .entries()
            .filter(|(key, _)| !keys.contains(key))
            .peekable();
        if missing.peek().is_none() {
            return self.clone();
        }
        Rc::new(Self::new(self.entries().chain(missing).cloned().collect()))
    }

    /// Notes what it has and `before` lacked, near the top and up to a point.
    pub fn additions(&self, before: &Self, path: &[Plain], into: &mut Additions) {
        const MOST: usize = 256;
        let known: HashMap<_, _> = before.entries().map(|(key, value)| (key, value)).collect();
        for (key, value) in self.entries() {
            let path = || [path, std::slice::from_ref(key)].concat();
            match (value, known.get(key)) {
                (_, None) if into.len() < MOST => into.push((path(), value.clone())),
                (Plain::Table(now), Some(Plain::Table(then)))
                    if matches!(key, Plain::Text(_)) && path().len() < 3 =>
                {
                    now.additions(then, &path(), into)
                }
                _ => {}
            }
        }
    }

    /// Adds an entry if it is missing, and the tables that lead to it are there.
    pub fn supply(self: &mut Rc<Self>, path: &[Plain], value: &Plain) {
        let Some((key, deeper)) = path.split_first() else {
            return;
        };
        let is_known = self.entries().any(|(own, _)| own == key);
        if !is_known && deeper.is_empty() {
            let mut entries = std::mem::take(self.entries_mut());
            entries.push((key.clone(), value.clone()));
            Rc::make_mut(self).whole = TablePart::new(Content::Entries(entries));
        } else if is_known
            && !deeper.is_empty()
            && let Some(Plain::Table(inner)) = self.value_mut(&path[..1])
        {
            inner.supply(deeper, value);
        }
    }

    /// Its first few entries, for the inspector.
    pub fn show(&self, depth: usize) -> String {
        const SHOWN: usize = 8;
        let mut items = Vec::new();
        let mut named = Vec::new();
        for (key, value) in self.entries().take(SHOWN) {
            if *key == Plain::Number(items.len() as f64 + 1.0) {
                items.push(value.show(depth));
            } else {
                named.push(show::entry(&key.show(depth), &value.show(depth)));
            }
        }
        show::table(items, named, self.entries().nth(SHOWN).is_none())
    }
}
