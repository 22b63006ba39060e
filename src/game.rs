//! The native state of a game: all that scripts work on, and all that the window draws.

use crate::camera::OrbitCamera;
use crate::character::{Character, Crowd, PLAYER};
use crate::input::actions::Actions;
use crate::level::{Id, Level};
use crate::log::Log;
use crate::route::Routes;

#[derive(Clone, Default)]
pub(crate) struct Game {
    pub level: Level,
    pub player: Character,
    pub crowd: Crowd,
    pub routes: Routes,
    pub camera: OrbitCamera,
    pub actions: Actions,
    pub log: Log,
}

impl Game {
    /// The player or a character.
    pub fn character(&self, id: Id) -> Option<&Character> {
        match id {
            PLAYER => Some(&self.player),
            _ => self.crowd.get(id),
        }
    }

    pub fn character_mut(&mut self, id: Id) -> Option<&mut Character> {
        match id {
            PLAYER => Some(&mut self.player),
            _ => self.crowd.get_mut(id),
        }
    }
}
