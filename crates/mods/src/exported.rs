//! An exported game: a Teacup that finds a description and mods beside its executable.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::store;
use teacup_text as text;

const FORMAT: u32 = 1;

/// Why an exported game's description cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(":{line}")))]
pub struct GameError {
    path: PathBuf,
    line: Option<usize>,
    cause: Box<Cause>,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(std::io::Error),
    #[error(transparent)]
    Encoding(text::WrongEncoding),
    #[error("{}", text::NOT_UTF8)]
    NotUtf8,
    #[error("{}", .0.message())]
    Toml(toml::de::Error),
    #[error("it has format {0}, and this Teacup reads format {FORMAT}")]
    Format(u32),
    #[error("it lists no mods")]
    NoMods,
}

/// What `game.toml` says, and where it was found.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExportedGame {
    format: u32,
    /// What the window and the menu call it.
    pub title: String,
    /// Names the game's part of the user's data folder. Games with one id share their saves.
    id: String,
    /// The mods to play, as files in [`Self::DATA_FOLDER`].
    mods: Vec<String>,
    /// The folder that holds the executable.
    #[serde(skip)]
    folder: PathBuf,
}

impl ExportedGame {
    /// Holds the description and the game's own mods.
    pub const DATA_FOLDER: &str = "game.data";
    pub const DESCRIPTION: &str = "game.data/game.toml";
    /// Where players put mods of their own.
    pub const MODS_FOLDER: &str = "mods";

    /// The text of the description for a game made of these files.
    pub fn describe(
        name: &str,
        authors: &[String],
        mods: Vec<String>,
    ) -> Result<String, toml::ser::Error> {
        // Two people may both call a game "platformer". A new version must keep its id, though.
        let id = match authors.first() {
            Some(author) => format!("{name} by {author}"),
            None => name.into(),
        };
        let game = Self {
            format: FORMAT,
            title: name.into(),
            id,
            mods,
            folder: PathBuf::new(),
        };
        toml::to_string(&game)
    }

    /// The game that this executable is, if it is one.
    pub fn beside_executable() -> Result<Option<Self>, GameError> {
        let executable = std::env::current_exe().and_then(|path| path.canonicalize());
        let folder = executable.as_deref().ok().and_then(Path::parent);
        folder
            .filter(|folder| folder.join(Self::DATA_FOLDER).is_dir())
            .map(Self::read)
            .transpose()
    }

    fn read(folder: &Path) -> Result<Self, GameError> {
        let path = folder.join(Self::DESCRIPTION);
        let fault = |cause: Cause| GameError {
            path: path.clone(),
            line: None,
            cause: cause.into(),
        };
        let bytes = std::fs::read(&path).map_err(|error| fault(Cause::Io(error)))?;
        let bytes = text::normalize(&bytes).map_err(|cause| fault(Cause::Encoding(cause)))?;
        let source = String::from_utf8(bytes).map_err(|_| fault(Cause::NotUtf8))?;
        let mut game: Self = toml::from_str(&source).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = Some(text::line_at(source.as_bytes(), offset));
            GameError {
                line,
                ..fault(Cause::Toml(error))
            }
        })?;
        if game.format != FORMAT {
            return Err(fault(Cause::Format(game.format)));
        }
        if game.mods.is_empty() {
            return Err(fault(Cause::NoMods));
        }
        game.folder = folder.into();
        Ok(game)
    }

    /// The mods that the game plays.
    pub fn mods(&self) -> Vec<PathBuf> {
        let data = self.folder.join(Self::DATA_FOLDER);
        self.mods.iter().map(|file| data.join(file)).collect()
    }

    /// The folders beside the executable that hold mods: the game's, and then the player's.
    pub(super) fn mod_folders(&self) -> [PathBuf; 2] {
        [Self::DATA_FOLDER, Self::MODS_FOLDER].map(|name| self.folder.join(name))
    }

    /// The name of the game's folder among those of other games.
    pub(super) fn folder_name(&self) -> String {
        const LONGEST_ID: usize = 100;
        // The prefix keeps it from being a name that Windows reserves.
        format!("game-{}", store::escape(&text::clip(&self.id, LONGEST_ID)))
    }
}
