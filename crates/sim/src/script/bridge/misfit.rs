//! Why a script's value is not of the type that is wanted.

use teacup_luau::Mistake;
use teacup_text::quoted;

/// Its text reads on from the name of what was given. Values are held as they are shown.
#[derive(Debug, thiserror::Error)]
pub enum Misfit {
    #[error("must be {wanted}, not {given}")]
    Unlike { wanted: String, given: String },
    #[error("cannot be {}{hint}", quoted(.word))]
    UnknownChoice { word: String, hint: String },
    #[error("cannot be loaded: {0}")]
    BadFile(Mistake),
    #[error("may have {most} items at most, not {length}")]
    TooLong { most: usize, length: usize },
    #[error("must be a list with no names or gaps, but has the key {0}")]
    NoList(String),
    #[error("item {0} {1}")]
    InItem(usize, Box<Misfit>),
    #[error("has no field {}{hint}", quoted(.word))]
    UnknownEntry { word: String, hint: String },
    #[error("has a field `{0}` that {1}")]
    InEntry(&'static str, Box<Misfit>),
}

impl Misfit {
    pub fn unlike(wanted: impl Into<String>, given: String) -> Self {
        let wanted = wanted.into();
        Self::Unlike { wanted, given }
    }

    /// The mistake of giving it as `name`.
    pub fn of(self, name: &str) -> Mistake {
        let mistake = Mistake::new(format_args!("{name} {self}"));
        mistake.about(self.culprit().unwrap_or(name))
    }

    fn culprit(&self) -> Option<&str> {
        match self {
            Self::UnknownChoice { word, .. } | Self::UnknownEntry { word, .. } => Some(word),
            Self::BadFile(mistake) => mistake.culprit.as_deref(),
            Self::InItem(_, inner) => inner.culprit(),
            Self::InEntry(name, inner) => inner.culprit().or(Some(name)),
            Self::Unlike { .. } | Self::TooLong { .. } | Self::NoList(_) => None,
        }
    }
}
