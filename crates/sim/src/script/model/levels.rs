//! The game's levels, and which of them is being played.

use std::sync::Arc;

use teacup_mods::{Resolved, levels_of};

use super::plain::Table;

/// How a level is begun, and begun again at a restart.
#[derive(Clone, Default)]
pub struct Entrance {
    /// None stands for the first level, until the mods have been read.
    pub level: Option<Arc<str>>,
    /// The name of the mod that entered it, and the `state` which that mod starts with.
    pub state: Option<(String, Arc<Table>)>,
}

impl Entrance {
    pub fn to(level: Option<&str>) -> Self {
        Self {
            level: level.map(Arc::from),
            state: None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Levels {
    pub names: Arc<[String]>,
    pub current: Entrance,
    /// Where a script has asked to go at the end of this tick.
    pub next: Option<Entrance>,
}

impl Levels {
    /// Takes up the mods' list. A level that has left it is played on until `is_starting`.
    pub fn follow(&mut self, mods: &[Resolved], is_starting: bool) {
        let Some(names) = levels_of(mods) else {
            return;
        };
        self.names = names.into();
        let stays = |level: &Arc<str>| {
            !names.is_empty() && (!is_starting || names.iter().any(|name| **name == **level))
        };
        if !self.current.level.as_ref().is_some_and(stays) {
            self.current = Entrance::to(names.first().map(String::as_str));
        }
    }

    /// The `state` that a mod starts the current level with, if it entered it with one.
    pub fn state_of(&self, mod_name: &str) -> Option<Arc<Table>> {
        let (owner, state) = self.current.state.as_ref()?;
        (owner == mod_name).then(|| state.clone())
    }
}
