//! What the search is after.

use super::error::{PlatformError, QuestionError};
use super::script_text::scripts_contain;
use teacup_mods::Resolved;
use teacup_sim::game::Game;
use teacup_sim::log::Entry;
use teacup_text::suggest;
use teacup_world::character::SensorEvent;
use teacup_world::level::{Id, Kind, Level, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Objective {
    /// Standing on, or being inside, the platform with this name or id.
    Reach(String),
    /// A printed line that holds this text.
    Prints(String),
}

impl Objective {
    /// Refuses a goal that names no platform, or several.
    pub(super) fn check(&self, level: &Level, mods: &[Resolved]) -> Result<(), QuestionError> {
        let wanted = match self {
            Self::Reach(wanted) => wanted,
            Self::Prints(text) if text.is_empty() => return Err(QuestionError::NoText),
            Self::Prints(_) => return Ok(()),
        };
        let fault = |cause| Err(QuestionError::Platform(wanted.clone(), cause));
        let platforms = || {
            let things = level.ids().map(|id| level.thing(id));
            things.filter(|thing| thing.kind == Kind::Platform)
        };
        let found: Vec<_> = platforms()
            .filter(|thing| is_named(&thing.name, wanted))
            .collect();
        match found[..] {
            [only] if only.shape == Shape::None => fault(PlatformError::Shapeless),
            [_] => Ok(()),
            [] if may_be_made_in_play(wanted, mods) => Ok(()),
            [] => {
                let has_mod = wanted.contains(':');
                let names = platforms().map(|thing| {
                    if has_mod {
                        &*thing.name
                    } else {
                        own_name(&thing.name)
                    }
                });
                fault(PlatformError::Unknown {
                    hint: suggest(wanted, names),
                })
            }
            [first, second, ..] => fault(PlatformError::Ambiguous(
                first.name.to_string(),
                second.name.to_string(),
            )),
        }
    }

    /// The platform to reach, while it exists.
    pub(super) fn platform(&self, level: &Level) -> Option<Id> {
        level.ids().find(|&id| self.is_platform(level, id))
    }

    /// A platform that has removed itself, as it was entered, is still known for that tick.
    pub(super) fn is_platform(&self, level: &Level, id: Id) -> bool {
        let Self::Reach(wanted) = self else {
            return false;
        };
        level.knows(id)
            && level.thing(id).kind == Kind::Platform
            && is_named(&level.thing(id).name, wanted)
    }

    /// Whether the tick that has just been played, with these entries in its log, met the goal.
    /// `known` is the platform as last found, which that tick may have removed.
    pub(super) fn is_met(&self, game: &Game, log: &[Entry], known: Option<Id>) -> bool {
        match self {
            Self::Prints(wanted) => log
                .iter()
                .any(|entry| matches!(entry, Entry::Print { text, .. } if text.contains(wanted))),
            Self::Reach(_) => {
                let mut visited = entered(game).chain(game.player.body.occupied.iter().copied());
                visited.any(|id| Some(id) == known || self.is_platform(&game.level, id))
            }
        }
    }
}

/// What the player came onto or into in the last tick.
pub(super) fn entered(game: &Game) -> impl Iterator<Item = Id> {
    let events = game.sensed.iter();
    events.filter_map(|event| match *event {
        SensorEvent::Enter(id) => Some(id),
        _ => None,
    })
}

fn own_name(id: &str) -> &str {
    id.split_once(':').map_or(id, |(_, name)| name)
}

fn is_named(id: &str, wanted: &str) -> bool {
    id == wanted || own_name(id) == wanted
}

/// A platform that a callback makes is not there yet, but a script holds its name.
fn may_be_made_in_play(wanted: &str, mods: &[Resolved]) -> bool {
    let owner = wanted.split_once(':').map(|(owner, _)| owner);
    let name = own_name(wanted);
    let calls = [format!("platform(\"{name}\""), format!("platform('{name}'")];
    calls.iter().any(|call| scripts_contain(mods, owner, call))
}
