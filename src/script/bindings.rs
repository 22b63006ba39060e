//! Which sources work which action, once every mod has had its say.

use std::rc::Rc;
use std::sync::Arc;

use super::host::{Host, ModId};
use super::journal::Undo;
use super::vm::Ref;
use crate::input::actions::Source;
use crate::input::sources::Control;
use crate::mods::BASE;

const MOST_ACTIONS: usize = 500;

#[derive(Clone, PartialEq)]
pub(super) struct Binding {
    pub action: Arc<str>,
    pub sources: Vec<Source<Ref>>,
    pub module: ModId,
}

impl Binding {
    pub fn functions(&self) -> impl Iterator<Item = &Ref> {
        self.sources.iter().filter_map(|source| {
            if let Source::Function(function) = source {
                Some(function)
            } else {
                None
            }
        })
    }
}

fn replace(list: &mut Vec<Binding>, binding: Binding) {
    match list.iter_mut().find(|old| old.action == binding.action) {
        Some(old) => *old = binding,
        None => list.push(binding),
    }
}

impl Host {
    pub fn bind(&mut self, binding: Binding) -> Result<(), String> {
        let own = self.mods[binding.module].bindings.len()
            + self
                .rebound
                .iter()
                .filter(|old| old.module == binding.module)
                .count();
        if own >= MOST_ACTIONS {
            return Err(format!("a mod may bind {MOST_ACTIONS} actions at most"));
        }
        if self.loading.is_some() {
            replace(&mut self.mods[binding.module].bindings, binding);
        } else if !self.rebound.contains(&binding) {
            if !self
                .undo
                .iter()
                .rev()
                .take(16)
                .any(|step| matches!(step, Undo::Rebound(_)))
            {
                self.journal(Undo::Rebound(self.rebound.clone()));
            }
            replace(&mut self.rebound, binding);
        }
        self.bindings = None;
        Ok(())
    }

    /// What the top levels bound, a later mod's over an earlier one's.
    pub fn declared_bindings(&self) -> Vec<Binding> {
        let mut all = Vec::new();
        for binding in self
            .order
            .iter()
            .flat_map(|&module| &self.mods[module].bindings)
        {
            replace(&mut all, binding.clone());
        }
        all
    }

    pub fn bindings(&mut self) -> Rc<Vec<Binding>> {
        if let Some(bindings) = &self.bindings {
            return bindings.clone();
        }
        let mut all = self.declared_bindings();
        for binding in &self.rebound {
            replace(&mut all, binding.clone());
        }
        // A button that a mod binds no longer works base's other actions.
        let is_base = |binding: &Binding| self.mods[binding.module].name == BASE;
        let taken: Vec<_> = all
            .iter()
            .filter(|binding| !is_base(binding))
            .flat_map(|binding| &binding.sources)
            .flat_map(Source::buttons)
            .collect();
        for binding in all.iter_mut().filter(|binding| is_base(binding)) {
            binding.sources.retain_mut(|source| match source {
                Source::Control(Control::Button(button)) => !taken.contains(button),
                Source::Direction(buttons) => {
                    *buttons =
                        buttons.map(|button| button.filter(|button| !taken.contains(button)));
                    buttons.iter().any(Option::is_some)
                }
                _ => true,
            });
        }
        self.game
            .actions
            .retain(|action| all.iter().any(|binding| *binding.action == *action));
        self.bindings.insert(Rc::new(all)).clone()
    }
}
