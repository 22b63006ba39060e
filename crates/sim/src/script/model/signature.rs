//! What an unnamed thing declares, in a form that can be compared across a reload.

use std::hash::{BuildHasher, Hash};

use bevy_platform::hash::FixedHasher;

use super::value::Value;

/// A sorted list of hashes: two for each field, one of its name and one of its name and value.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature(Vec<u32>);

impl Signature {
    pub fn add(&mut self, feature: impl Hash) {
        let hash = FixedHasher.hash_one(feature) as u32;
        self.0
            .insert(self.0.partition_point(|&other| other < hash), hash);
    }

    pub fn add_field(&mut self, name: &str, value: &Value) {
        self.add(name);
        match value {
            Value::Boolean(value) => self.add((name, value)),
            Value::Number(value) => self.add((name, value.to_bits())),
            Value::Vector(value) => self.add((name, value.to_array().map(f32::to_bits))),
            Value::Text(value) => self.add((name, value)),
            // A function is new at every load, so it counts only by its name.
            Value::Function(_) => {}
            other => self.add((name, other.to_string())),
        }
    }

    /// The share of their features that two have in common.
    pub fn likeness(&self, other: &Self) -> f64 {
        let shared = self
            .0
            .iter()
            .filter(|hash| other.0.binary_search(hash).is_ok())
            .count();
        2.0 * shared as f64 / (self.0.len() + other.0.len()).max(1) as f64
    }
}
