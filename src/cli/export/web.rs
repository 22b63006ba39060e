//! The web player, as `tools/release web` builds it, and what an export tells its page.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::outcome::Failure;
use teacup_mods::Package;
use teacup_mods::disk::FolderDraft;
use teacup_text::clip;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const VERSION_FILE: &str = "version.txt";
/// The folder in the release's archive.
const RELEASED_FOLDER: &str = "teacup-web";
const MODULE: &str = "teacup_bg.wasm";
const GAME_FILES: [&str; 7] = [
    "index.html",
    "page.css",
    "page.js",
    "teacup.js",
    MODULE,
    "licenses/c-libraries.txt",
    "licenses/page.txt",
];
const TOOLS_FILES: [&str; 2] = ["tools.js", "licenses/tools.txt"];
const LISTING: &str = "game.data/web.json";

#[derive(Debug, thiserror::Error)]
pub(super) enum WebPlayerError {
    #[error("found no web player. {}", how_to_get_one())]
    NotFound,
    #[error("{} is not a web player's folder, since it has no {VERSION_FILE}. {}", .0.display(), how_to_get_one())]
    NoPlayer(PathBuf),
    #[error("the web player in {} is of Teacup {version}, and this is {VERSION}. {}", folder.display(), how_to_get_one())]
    OtherVersion { folder: PathBuf, version: String },
    #[error("cannot read the web player's {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, std::io::Error),
}

fn how_to_get_one() -> String {
    format!(
        "Build one with `tools/release web` in Teacup's checkout, or unpack the release's teacup-{VERSION}-web.zip \
         beside the teacup executable. --with FOLDER names one that is elsewhere."
    )
}

/// What the page cannot learn from `game.toml`. `Listing` in web/page/types.d.ts reads it.
#[derive(Serialize)]
struct Listing<'a> {
    tools: bool,
    /// The game's name, unless that is its id too. The page does not trust it to tell two games apart.
    bare_name: Option<&'a str>,
    module_bytes: usize,
    mods: &'a [ListedZip<'a>],
}

/// A mod's zip. A web host does not list a folder, so the page must be told of each.
#[derive(Serialize)]
pub(super) struct ListedZip<'a> {
    pub name: &'a str,
    pub file: String,
    pub bytes: usize,
    /// False for a mod that is only a dependency.
    pub played: bool,
}

/// The folder beside the executable, or else the one in the checkout that it was built from.
pub(super) fn find_player() -> Result<PathBuf, WebPlayerError> {
    let executable = std::env::current_exe().and_then(|path| path.canonicalize());
    let beside = executable.map(|path| path.with_file_name(RELEASED_FOLDER));
    let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("dist/web");
    let mut places = beside.into_iter().chain([built]);
    places
        .find(|folder| folder.is_dir())
        .ok_or(WebPlayerError::NotFound)
}

pub(super) struct WebPlayer {
    files: Vec<(&'static str, Vec<u8>)>,
    has_tools: bool,
}

impl WebPlayer {
    pub fn read(folder: &Path, has_tools: bool) -> Result<Self, WebPlayerError> {
        const LONGEST_VERSION: usize = 40;
        let read = |name: &str| {
            let path = folder.join(name);
            std::fs::read(&path).map_err(|cause| WebPlayerError::Unreadable(path, cause))
        };
        if !folder.join(VERSION_FILE).is_file() {
            return Err(WebPlayerError::NoPlayer(folder.into()));
        }
        let version = read(VERSION_FILE)?;
        let version = String::from_utf8_lossy(&version);
        if version.trim() != VERSION {
            return Err(WebPlayerError::OtherVersion {
                folder: folder.into(),
                version: clip(version.trim(), LONGEST_VERSION).into(),
            });
        }
        let tools = TOOLS_FILES.into_iter().filter(|_| has_tools);
        let names = GAME_FILES.into_iter().chain(tools);
        let files = names.map(|name| Ok((name, read(name)?)));
        Ok(Self {
            files: files.collect::<Result<_, _>>()?,
            has_tools,
        })
    }

    /// Adds the page to the folder of the game that is named after `first`.
    pub fn add_to(
        &self,
        folder: &FolderDraft,
        first: &Package,
        mods: &[ListedZip],
    ) -> Result<(), Failure> {
        for (name, bytes) in &self.files {
            folder.add(name, bytes)?;
        }
        let module = self.files.iter().find(|(name, _)| *name == MODULE);
        let name_is_id = first.manifest.id.as_ref() == Some(&first.name);
        let listing = Listing {
            tools: self.has_tools,
            bare_name: (!name_is_id).then_some(&first.name),
            module_bytes: module.map_or(0, |(_, bytes)| bytes.len()),
            mods,
        };
        Ok(folder.add(LISTING, &serde_json::to_vec_pretty(&listing)?)?)
    }
}
