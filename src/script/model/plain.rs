//! `state` tables as plain data, outside any Lua state. Reload and rewind both go through this.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use bevy::math::Vec3;
use bevy::platform::collections::{HashMap, HashSet};

use crate::script::report::show;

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

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub entries: Vec<(Plain, Plain)>,
    /// Of the Lua table. Two that are merely equal are never shared, or a restore would join them.
    pub identity: usize,
    /// How many levels of tables it holds.
    pub height: usize,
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
    fn show(&self, depth: usize) -> String {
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
    /// With the entries of `defaults` whose keys it lacks.
    pub fn filled_from(self: &Rc<Self>, defaults: &Self) -> Rc<Self> {
        let keys: HashSet<_> = self.entries.iter().map(|(key, _)| key).collect();
        let missing: Vec<_> = defaults
            .entries
            .iter()
            .filter(|(key, _)| !keys.contains(key))
            .cloned()
            .collect();
        if missing.is_empty() {
            return self.clone();
        }
        Rc::new(Self {
            entries: [self.entries.clone(), missing].concat(),
            identity: 0,
            height: self.height.max(defaults.height),
        })
    }

    /// Notes what it has and `before` lacked, near the top and up to a point.
    pub fn additions(&self, before: &Self, path: &[Plain], into: &mut Additions) {
        const MOST: usize = 256;
        let known: HashMap<_, _> = before
            .entries
            .iter()
            .map(|(key, value)| (key, value))
            .collect();
        for (key, value) in &self.entries {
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
        match self.entries.iter().position(|(own, _)| own == key) {
            None if deeper.is_empty() => Rc::make_mut(self)
                .entries
                .push((key.clone(), value.clone())),
            Some(at) if !deeper.is_empty() => {
                if let Plain::Table(inner) = &mut Rc::make_mut(self).entries[at].1 {
                    inner.supply(deeper, value);
                }
            }
            _ => {}
        }
    }

    /// Its first few entries, for the inspector.
    pub fn show(&self, depth: usize) -> String {
        const SHOWN: usize = 8;
        let mut items = Vec::new();
        let mut named = Vec::new();
        for (key, value) in self.entries.iter().take(SHOWN) {
            if *key == Plain::Number(items.len() as f64 + 1.0) {
                items.push(value.show(depth));
            } else {
                named.push(show::entry(&key.show(depth), &value.show(depth)));
            }
        }
        show::table(items, named, self.entries.len() <= SHOWN)
    }
}
