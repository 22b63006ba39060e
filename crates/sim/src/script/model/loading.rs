//! What is kept while a mod's top level runs.

use std::collections::VecDeque;

use bevy_platform::collections::{HashMap, HashSet};
use glam::DVec3;

use super::ids::ModId;
use indexmap::IndexMap;
use teacup_luau::Key;
use teacup_world::character::Character;
use teacup_world::level::{Id, Kind, Level};
use teacup_world::shared::Shared;

/// For each kind, which old thing each unnamed declaration is, in order.
pub type Plan = HashMap<Kind, VecDeque<Option<Id>>>;

#[derive(Clone, Default)]
pub struct Loading {
    pub mod_id: ModId,
    /// The copies that its old top level made of other mods' things, and the new one has not made again yet.
    pub old_copies: VecDeque<Id>,
    /// With none, unnamed things are matched by their numbers.
    pub plan: Option<Plan>,
    /// What the old code declared, in order.
    pub previous: Shared<Vec<Id>>,
    /// What the top level asked of the player. Only the start of a level grants it.
    pub acts: Vec<Act>,
    /// The top level's own stream of `math.random`.
    pub random: u64,
    /// What has been declared since the last query of the world.
    pub unposed: Vec<Id>,
    /// The walkers that the old code's top level sent somewhere.
    pub was_sent: HashSet<Id>,
    /// The carried tables that several places hold and that Lua has been given, by their identity.
    pub carried: IndexMap<u64, Key>,
    /// How many slots of the states have been surveyed.
    pub surveyed: usize,
}

/// Something that a script does to a body.
#[derive(Clone, Copy)]
pub enum Act {
    Launch(DVec3),
    /// With a direction to face.
    Teleport(DVec3, Option<DVec3>),
    Jump,
    SetVelocity(DVec3),
    Respawn,
}

impl Act {
    pub fn apply(self, character: &mut Character, level: &Level) {
        match self {
            Self::Launch(velocity) => character.launch(velocity),
            Self::Teleport(position, facing) => character.teleport_facing(position, facing),
            Self::Jump => character.jump(),
            Self::SetVelocity(velocity) => character.set_velocity(velocity, level),
            Self::Respawn => character.respawn(level),
        }
    }
}
