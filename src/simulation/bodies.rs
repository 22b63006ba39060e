//! The player's and the characters' bodies at one tick, for a rewind.

use crate::character::{Body, Character, PLAYER};
use crate::game::Game;
use crate::level::Id;

pub(super) struct Bodies(Vec<Kept>);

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
        Self(all)
    }

    /// A character that a save has declared since stays where it is.
    pub fn restore(&self, game: &mut Game) {
        for kept in &self.0 {
            let character = if kept.id == PLAYER {
                Some(&mut *game.player)
            } else {
                game.crowd.get_mut(kept.id)
            };
            if let Some(character) = character {
                character.body = kept.body.clone();
                character.intent.jump = kept.wants_to_jump;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0) + self.0.iter().map(|kept| kept.body.bytes()).sum::<usize>()
    }
}
