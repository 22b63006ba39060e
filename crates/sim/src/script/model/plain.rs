//! Plain data outside any Lua state: what a save carries over, what is stored, and what mods send.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy_platform::collections::HashSet;
use glam::Vec3;

use crate::script::report::show;

/// How many tables may lie one inside another.
pub const DEEPEST: usize = 64;

#[derive(Clone, Debug)]
pub enum Plain {
    Boolean(bool),
    Number(f64),
    Vector(Vec3),
    Text(Arc<[u8]>),
    Table(Arc<Table>),
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// They are in no order that can be relied on.
    pub entries: Vec<(Plain, Plain)>,
    /// How many levels of tables it holds.
    pub height: usize,
    /// Whether a save took it out of a Lua state, to go into the next.
    pub is_carried: bool,
    /// A table that is held in several places has one. Copies with one identity become one table again.
    identity: OnceLock<u64>,
}

impl PartialEq for Plain {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Vector(a), Self::Vector(b)) => {
                a.to_array().map(f32::to_bits) == b.to_array().map(f32::to_bits)
            }
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => Arc::ptr_eq(a, b) || a.entries == b.entries,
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
            Self::Table(value) => value.entries.hash(state),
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
}

impl Table {
    pub fn new(entries: Vec<(Plain, Plain)>) -> Self {
        let heights = entries.iter().map(|(_, value)| match value {
            Plain::Table(inner) => inner.height + 1,
            _ => 0,
        });
        Self {
            height: heights.max().unwrap_or(0),
            entries,
            ..Self::default()
        }
    }

    pub fn identity(&self) -> Option<u64> {
        self.identity.get().copied()
    }

    /// Notes that it is held in more than one place.
    pub fn share(&self) {
        static IDENTITIES: AtomicU64 = AtomicU64::new(0);
        self.identity
            .get_or_init(|| IDENTITIES.fetch_add(1, Relaxed));
    }

    /// With the entries of `defaults` whose keys it lacks.
    pub fn filled_from(self: &Arc<Self>, defaults: &Self) -> Arc<Self> {
        let keys: HashSet<_> = self.entries.iter().map(|(key, _)| key).collect();
        let mut filled = self.clone();
        for entry in &defaults.entries {
            if !keys.contains(&entry.0) {
                Arc::make_mut(&mut filled).entries.push(entry.clone());
            }
        }
        filled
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
