//! From the ids in a character's events back to the game's entities.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use teacup_world::level::Id;

/// The entity behind each [`Id`] that stands for a [`Character`](crate::Character) or a game's own collider.
#[derive(Resource, Default)]
pub struct LevelEntities(pub(super) HashMap<Id, Entity>);

impl LevelEntities {
    /// The entity, unless it has been despawned or the id is that of a thing added to the level by hand.
    pub fn get(&self, id: Id) -> Option<Entity> {
        self.0.get(&id).copied()
    }
}
