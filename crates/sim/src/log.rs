//! What happened, for the trace, the terminal and the screen.

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;

use crate::script::TestNews;
use teacup_mods::sound::SoundFile;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Entry {
    Print {
        r#mod: String,
        text: String,
    },
    Error {
        r#mod: String,
        text: String,
        /// The source line, with a mark under it.
        #[serde(skip)]
        excerpt: Option<String>,
    },
    Reload {
        r#mod: String,
    },
    /// A limit has been reached. It is no mod's error, and the trace leaves it out.
    Warning {
        text: &'static str,
    },
    /// A call of `world.play`, with the path as it was written.
    Sound {
        r#mod: String,
        text: String,
        #[serde(skip)]
        sound: OneShot,
    },
    /// A script has asked for the menu, or for the end of an exported game.
    Menu,
    Quit,
    /// An expression that was asked about has another value.
    Change {
        text: String,
    },
    #[serde(skip)]
    Test(TestNews),
    Jump,
    Land,
    Crush,
    Respawn,
}

/// A sound to be played once.
#[derive(Clone, Debug, PartialEq)]
pub struct OneShot {
    pub file: Arc<SoundFile>,
    pub at: Option<DVec3>,
    pub volume: f64,
    pub pitch: f64,
}

/// Whoever shows the run takes the entries out.
#[derive(Clone, Default)]
pub struct Log {
    pub entries: Vec<Entry>,
    pub had_error: bool,
}

impl Log {
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            self.had_error |= entry.is_error();
            self.entries.push(entry);
        }
    }
}

impl Entry {
    pub fn is_error(&self) -> bool {
        matches!(self, Self::Error { .. })
    }

    /// A print, error, warning or reload in plain words.
    pub fn describe(&self) -> Option<String> {
        match self {
            Self::Print { r#mod, text } => Some(format!("[{mod}] {}", text.replace('\n', "\n  "))),
            Self::Error {
                text,
                excerpt: Some(excerpt),
                ..
            } => Some(format!("error: {text}\n{excerpt}")),
            Self::Error { text, .. } => Some(format!("error: {text}")),
            Self::Warning { text } => Some(format!("warning: {text}")),
            Self::Reload { r#mod } => Some(format!("reloaded {mod}")),
            _ => None,
        }
    }
}
