//! What happened, for the trace, the terminal and the screen.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Entry {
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
    Jump,
    Land,
    Crush,
    Respawn,
}

/// Whoever shows the run takes the entries out.
#[derive(Clone, Default)]
pub(crate) struct Log {
    pub entries: Vec<Entry>,
    pub had_error: bool,
}

impl Entry {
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
