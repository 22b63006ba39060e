//! The native state of a game: all that scripts work on, and all that the window draws.

use crate::input::actions::Actions;
use crate::log::Log;
use teacup_world::camera::OrbitCamera;
use teacup_world::character::{Character, Crowd, PLAYER};
use teacup_world::level::{Id, Level};
use teacup_world::route::Routes;

#[derive(Clone, Default)]
pub struct Game {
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
