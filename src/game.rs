//! The native state of a game: all that scripts work on, and all that the window draws.

use crate::camera::OrbitCamera;
use crate::character::{Crowd, Player};
use crate::input::actions::Actions;
use crate::level::Level;
use crate::log::Log;

#[derive(Clone, Default)]
pub(crate) struct Game {
    pub level: Level,
    pub player: Player,
    pub crowd: Crowd,
    pub camera: OrbitCamera,
    pub actions: Actions,
    pub log: Log,
}
