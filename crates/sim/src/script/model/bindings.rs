//! Which sources work which action, once every mod has had its say.

use std::sync::Arc;

use super::ids::ModId;
use super::value::Callback;
use crate::input::control::{Source, take_buttons};

#[derive(Clone, PartialEq)]
pub struct Binding {
    pub action: Arc<str>,
    pub sources: Vec<Source<Callback>>,
    pub owner: ModId,
}

impl Binding {
    pub fn functions(&self) -> impl Iterator<Item = &Callback> {
        self.sources.iter().filter_map(|source| match source {
            Source::Function(function) => Some(function),
            _ => None,
        })
    }

    /// Takes the place of the list's binding for the same action, or else goes at the end.
    pub fn put_in(self, list: &mut Vec<Binding>) {
        match list.iter_mut().find(|old| old.action == self.action) {
            Some(old) => *old = self,
            None => list.push(self),
        }
    }
}

/// A button that a mod binds no longer works `base`'s other actions.
pub fn take_buttons_from_base(all: &mut [Binding], is_base: impl Fn(ModId) -> bool) {
    let others = all.iter().filter(|binding| !is_base(binding.owner));
    let taken: Vec<_> = others
        .flat_map(|binding| &binding.sources)
        .flat_map(Source::buttons)
        .collect();
    for binding in all.iter_mut().filter(|binding| is_base(binding.owner)) {
        take_buttons(&mut binding.sources, &taken);
    }
}
