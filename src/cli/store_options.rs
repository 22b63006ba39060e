//! The options that say which level, settings and saved data a run begins with.

use std::path::PathBuf;

use crate::interrupt;
use teacup_mods::disk::WriteError;
use teacup_mods::store::Store;
use teacup_mods::{
    BASE, ModError, Request, Resolved, SearchPath, SettingError, TOOLS, UnknownLevel,
};
use teacup_sim::input::recording::Playback;
use teacup_text::{quoted, suggest};

#[derive(Debug, thiserror::Error)]
pub(super) enum RequestError {
    #[error("{} is part of this game, and is missing", .0.display())]
    GameIncomplete(PathBuf),
    #[error("name a MOD: a folder, a .zip, a .lua file or a name")]
    NoMod,
    #[error(transparent)]
    Mod(#[from] ModError),
    #[error("the saves of the game's earlier version cannot be copied: {0}")]
    Inherit(#[from] WriteError),
    #[error("--saves {}: it is a file, not a folder", .0.display())]
    SavesIsFile(PathBuf),
    #[error("--level: {0}")]
    Level(#[from] UnknownLevel),
    #[error("the input file begins in a level, but {0}")]
    RecordedLevel(UnknownLevel),
    #[error("--set {}: {}", quoted(.0), .1)]
    Set(String, SetError),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SetError {
    #[error("write it as MOD.NAME=VALUE")]
    Syntax,
    #[error("no mod called {} is loaded{hint}", quoted(owner))]
    NoMod { owner: String, hint: String },
    #[error("{owner} has no setting {}{hint}", quoted(name))]
    NoSetting {
        owner: String,
        name: String,
        hint: String,
    },
    #[error("{0} {1}")]
    Value(String, SettingError),
}

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct StoreOptions {
    /// Start in this level of the game
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Change a mod's setting for this run
    #[arg(long, value_name = "MOD.NAME=VALUE")]
    set: Vec<String>,
    /// Keep settings and saved data in this folder
    #[arg(long, value_name = "DIR")]
    pub saves: Option<PathBuf>,
    /// Switch the editing tools on; in an exported game they are off
    #[arg(long)]
    tools: bool,
}

impl StoreOptions {
    /// The request to play these mods. In an exported game they go on top of its own.
    pub fn request(
        &self,
        search: SearchPath,
        mods: &[PathBuf],
        playback: Option<&Playback>,
    ) -> Result<Request, RequestError> {
        let mut all = search.game.as_ref().map_or(Vec::new(), |game| game.mods());
        if let Some(missing) = all.iter().find(|path| !path.exists()) {
            return Err(RequestError::GameIncomplete(missing.clone()));
        }
        all.extend_from_slice(mods);
        if all.is_empty() {
            return Err(RequestError::NoMod);
        }
        let mut request = Request::new(search, &all)?;
        let mut store = self.open_store(&request.search)?;
        if request.search.game.is_some() {
            store.set_default(BASE, TOOLS, false.into());
        }
        if self.tools {
            store.override_setting(BASE, TOOLS, true.into());
        }
        if !self.set.is_empty() {
            let mods = request.resolve();
            for assignment in &self.set {
                assign(assignment, &mods, &store)
                    .map_err(|cause| RequestError::Set(assignment.clone(), cause))?;
            }
        }
        if let Some(beginning) = playback.and_then(|playback| playback.beginning.as_ref()) {
            store = store.replaying(beginning);
        }
        request.store = store;
        if let Some(level) = &self.level {
            request.start_in(level.clone())?;
        } else if let Some(level) = playback.and_then(|it| it.beginning.as_ref()?.level.as_ref()) {
            request
                .start_in(level.clone())
                .map_err(RequestError::RecordedLevel)?;
        }
        Ok(request)
    }

    fn open_store(&self, search: &SearchPath) -> Result<Store, RequestError> {
        let Some(folder) = &self.saves else {
            return Ok(Store::default());
        };
        if folder.is_file() {
            return Err(RequestError::SavesIsFile(folder.clone()));
        }
        // To play on without them would make a new folder, and leave the old saves behind for good.
        search.inherit_saves(folder)?;
        // The last changes are written on the way out, after Ctrl-C too.
        interrupt::catch();
        Ok(Store::open(folder))
    }
}

fn assign(assignment: &str, mods: &[Resolved], store: &Store) -> Result<(), SetError> {
    let parts = assignment.split_once('=').and_then(|(key, typed)| {
        let (owner, name) = key.trim().rsplit_once('.')?;
        Some((owner, name, typed))
    });
    let (owner, name, typed) = parts.ok_or(SetError::Syntax)?;
    let Some(one) = mods.iter().find(|one| one.name == owner) else {
        // A mod that cannot be read may be the one meant, and its own error says more.
        if mods.iter().any(|one| one.packages.is_err()) {
            return Ok(());
        }
        let hint = suggest(owner, mods.iter().map(|one| one.name.as_str()));
        let owner = owner.into();
        return Err(SetError::NoMod { owner, hint });
    };
    let Some(setting) = one.settings.iter().find(|setting| setting.name == name) else {
        if one.packages.is_err() {
            return Ok(());
        }
        let hint = suggest(name, one.settings.iter().map(|it| it.name.as_str()));
        return Err(SetError::NoSetting {
            owner: owner.into(),
            name: name.into(),
            hint,
        });
    };
    let value = setting.parse(typed);
    let value = value.map_err(|cause| SetError::Value(format!("{owner}.{name}"), cause))?;
    store.override_setting(owner, name, value.to_json());
    Ok(())
}
