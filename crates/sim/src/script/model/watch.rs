//! What is kept while one tick is replayed to find what changed a value.

use teacup_luau::Place;

use super::ids::ModId;

#[derive(Clone)]
pub struct Watch {
    /// The mod among whose globals the expression is read.
    pub mod_id: ModId,
    /// As it was last seen.
    pub value: String,
    /// The line of that mod that has been running since.
    pub line: Option<Place>,
    /// What changed it last.
    pub culprit: Option<String>,
}

impl Watch {
    pub fn note(&mut self, value: String, suspect: impl FnOnce() -> String) {
        if value != self.value {
            self.value = value;
            self.culprit = Some(suspect());
        }
    }
}
