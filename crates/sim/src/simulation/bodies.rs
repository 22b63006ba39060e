//! The player's and the characters' bodies and routes at one tick, for a rewind.

use crate::game::Game;
use teacup_world::character::{Body, Character, PLAYER};
use teacup_world::level::Id;
use teacup_world::route::Routes;

pub(super) struct Bodies {
    all: Vec<Kept>,
    routes: Routes,
}

struct Kept {
    id: Id,
    body: Body,
    /// A script has asked for a jump that the next tick will take.
    wants_to_jump: bool,
}

impl Bodies {
    pub fn of(game: &Game) -> Self {
        let keep = |(id, character): (Id, &Character)| Kept {
            id,
            body: character.body.clone(),
            wants_to_jump: character.intent.jump,
        };
        let mut all = Vec::with_capacity(game.crowd.len() + 1);
        all.push(keep((PLAYER, &game.player)));
        all.extend(
            game.crowd
                .iter()
                .filter(|&(id, _)| game.level.is_live(id))
                .map(keep),
        );
        all.shrink_to_fit();
        Self {
            all,
            routes: game.routes.clone(),
        }
    }

    /// A character that a save has declared since stays where it is.
    pub fn restore(&self, game: &mut Game) {
        game.routes = self.routes.clone();
        for kept in &self.all {
            if let Some(character) = game.character_mut(kept.id) {
                character.body = kept.body.clone();
                character.intent.jump = kept.wants_to_jump;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all)
            + self.routes.bytes()
            + self.all.iter().map(|kept| kept.body.bytes()).sum::<usize>()
    }
}
