//! An exported game: a Teacup that finds a description and mods beside its executable.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::{self, FolderDraft, WriteError};
use crate::package::Package;
use crate::store;
use teacup_text as text;

const FORMAT: u32 = 1;
const SAVES_FOLDER: &str = "saves";

/// Why an exported game's description cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(":{line}")))]
pub struct GameError {
    path: PathBuf,
    line: Option<usize>,
    cause: Box<Cause>,
}

impl GameError {
    fn new(folder: &Path, cause: Cause) -> Self {
        Self {
            path: folder.join(ExportedGame::DESCRIPTION),
            line: None,
            cause: cause.into(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(std::io::Error),
    #[error(transparent)]
    Encoding(text::WrongEncoding),
    #[error("{}", text::NOT_UTF8)]
    NotUtf8,
    #[error("{}{hint}", cause.message())]
    Toml {
        cause: toml::de::Error,
        hint: String,
    },
    #[error("it needs a line format = {FORMAT}, with no quotes")]
    NoFormat,
    #[error("it has format {0}, and this Teacup reads format {FORMAT}")]
    Format(f64),
    #[error("it lists no mods")]
    NoMods,
}

/// What `game.toml` says, and where it was found.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExportedGame {
    /// What the window and the menu call it.
    pub title: String,
    /// Names the game's part of the user's data folder. Games with one id share their saves.
    id: String,
    /// The ids that earlier versions may have had, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    former_ids: Vec<String>,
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

    /// The text of the description for a game made of these files, which is named after this mod.
    pub fn describe(first: &Package, mods: Vec<String>) -> Result<String, toml::ser::Error> {
        let name = &first.name;
        // With no id of its own, a game goes by its first author, who may be added or moved later.
        let by_author = first
            .manifest
            .authors
            .iter()
            .map(|it| format!("{name} by {it}"));
        let mut ids: Vec<_> = (first.manifest.id.clone().into_iter())
            .chain(by_author)
            .chain([name.clone()])
            .collect();
        let id = ids.remove(0);
        ids.retain(|former| *former != id);
        let game = Self {
            title: name.clone(),
            id,
            former_ids: ids,
            mods,
            folder: PathBuf::new(),
        };
        Ok(format!("format = {FORMAT}\n{}", toml::to_string(&game)?))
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

    pub(super) fn read(folder: &Path) -> Result<Self, GameError> {
        let bytes = std::fs::read(folder.join(Self::DESCRIPTION));
        let bytes = bytes.map_err(|error| GameError::new(folder, Cause::Io(error)))?;
        Self::parse(folder, &bytes)
    }

    /// The game in this folder, whose description has these bytes.
    pub fn parse(folder: &Path, bytes: &[u8]) -> Result<Self, GameError> {
        let fault = |cause| GameError::new(folder, cause);
        let bytes = text::normalize(bytes).map_err(|cause| fault(Cause::Encoding(cause)))?;
        let source = String::from_utf8(bytes).map_err(|_| fault(Cause::NotUtf8))?;
        let misread = |cause: toml::de::Error| {
            let offset = cause.span().map_or(0, |span| span.start);
            let line = text::line_at(source.as_bytes(), offset);
            let hint = text::stray_hint(&source, line);
            GameError {
                line: Some(line),
                ..fault(Cause::Toml { cause, hint })
            }
        };
        // Another format may have other keys, so it is named first.
        let keys: toml::Table = toml::from_str(&source).map_err(misread)?;
        let format = keys
            .get("format")
            .and_then(|it| it.clone().try_into::<f64>().ok());
        let format = format.ok_or_else(|| fault(Cause::NoFormat))?;
        if format != f64::from(FORMAT) {
            return Err(fault(Cause::Format(format)));
        }
        let mut game: Self = toml::from_str(&source).map_err(misread)?;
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

    /// The game's folder among those of other games, and then those of its former ids.
    pub(super) fn data_folders(&self, teacups: &Path) -> Vec<PathBuf> {
        const LONGEST_ID: usize = 100;
        let ids = std::iter::once(&self.id).chain(&self.former_ids);
        let escaped = ids.map(|id| store::escape(&text::clip(id, LONGEST_ID)));
        // The prefix keeps it from being a name that Windows reserves.
        escaped
            .map(|id| teacups.join(format!("game-{id}")))
            .collect()
    }
}

/// If `saves` is new and is in the first of these data folders, fills it from the next that has any.
/// They are copied and not moved, since a former id may be a namesake's.
pub(super) fn inherit_saves(data_folders: &[PathBuf], saves: &Path) -> Result<(), WriteError> {
    let mut folders = data_folders.iter().map(|data| data.join(SAVES_FOLDER));
    if folders.next().is_none_or(|own| own != saves) || saves.exists() {
        return Ok(());
    }
    let Some(former) = folders.find(|former| former.is_dir()) else {
        return Ok(());
    };
    let fault = |error| disk::cannot_write(saves, error);
    let draft = FolderDraft::new(saves)?;
    for entry in former.read_dir().map_err(fault)? {
        let entry = entry.map_err(fault)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && entry.path().is_file() {
            draft.add(&name, &std::fs::read(entry.path()).map_err(fault)?)?;
        }
    }
    draft.commit()
}
