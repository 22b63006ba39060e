//! What a line of a recording can say.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use teacup_mods::store::Beginning;

use crate::input::devices::Change;

/// Metres from where a recording ended within which a replay still gets there.
const NEAR: f64 = 2.0;

/// A line, less its tick.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    Change(Change),
    Order(Order),
    Ending(Ending),
}

impl From<Change> for Cue {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

/// What the player did in the menu or the console, before the tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    tag = "source",
    content = "value",
    rename_all = "lowercase",
    deny_unknown_fields
)]
pub enum Order {
    /// Every line has a value, and this one's is 1.
    Restart(u8),
    /// Starts this level of the game.
    Level(String),
    Play(ModSet),
    Switch(ModSet),
    Setting {
        r#mod: String,
        name: String,
        value: Value,
    },
    Console {
        r#mod: String,
        code: String,
    },
}

impl Order {
    pub(super) const SOURCES: [&str; 6] =
        ["restart", "level", "play", "switch", "setting", "console"];
}

/// Mods by their names, with their settings and saved data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModSet {
    pub mods: Vec<String>,
    #[serde(default)]
    pub start: Beginning,
}

/// Where the player was after a recording's last tick, and how often it had respawned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    pub position: [f64; 3],
    pub respawns: u64,
}

/// How a replay has ended worse than its recording did.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Shortfall {
    #[error("the player respawned {now} times, and only {recorded} when it was recorded")]
    Respawned { now: u64, recorded: u64 },
    #[error("the player ends {metres:.1} m from where it did when it was recorded")]
    Elsewhere { metres: f64 },
}

impl Ending {
    pub fn compare(self, recorded: Self) -> Result<(), Shortfall> {
        let metres = glam::DVec3::from(self.position).distance(recorded.position.into());
        if self.respawns > recorded.respawns {
            Err(Shortfall::Respawned {
                now: self.respawns,
                recorded: recorded.respawns,
            })
        } else if metres > NEAR {
            Err(Shortfall::Elsewhere { metres })
        } else {
            Ok(())
        }
    }
}
