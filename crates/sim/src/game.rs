//! The native state of a game: all that scripts work on, and all that the window draws.

use crate::input::actions::Actions;
use crate::log::Log;
use crate::visuals::{Shot, Visuals};
use glam::{DVec2, DVec3};
use teacup_world::camera::OrbitCamera;
use teacup_world::character::{Character, Crowd, PLAYER, SensorEvent};
use teacup_world::level::{Id, Level};
use teacup_world::route::Routes;
use teacup_world::shared::Shared;

#[derive(Clone, Default)]
pub struct Game {
    /// A search for a way reads these two while it calls the gravity function, so they can be shared.
    pub level: Shared<Level>,
    pub crowd: Shared<Crowd>,
    pub player: Character,
    pub routes: Routes,
    pub camera: OrbitCamera,
    pub visuals: Visuals,
    pub actions: Actions,
    /// Whether a script has held the player in this tick.
    pub is_held: bool,
    /// What the player entered, left and touched in the last tick, even if that ended in a restart.
    pub sensed: Vec<SensorEvent>,
    pub log: Log,
}

impl Game {
    /// About how much memory it holds that it does not share with `other`.
    pub(crate) fn bytes_apart_from(&self, other: &Self) -> usize {
        let characters = self
            .crowd
            .iter()
            .map(|(_, one)| size_of::<Character>() + one.body.bytes());
        characters.sum::<usize>()
            + self.level.bytes_apart_from(&other.level)
            + self.routes.bytes()
            + self.visuals.bursts.bytes()
    }

    /// What is seen: the player's camera, a script's, or a blend of them.
    pub fn view(&self) -> Shot {
        self.visuals.director.view(Shot::of(&self.camera))
    }

    /// The origin and unit direction of the line through a point of that view.
    pub fn ray(&self, point: DVec2) -> (DVec3, DVec3) {
        let view = self.view();
        self.camera.ray_from(view.eye, view.orientation, point)
    }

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
