//! `teacup export`.

mod web;

use std::path::{Path, PathBuf};

use self::web::{ListedZip, WebPlayer};
use super::executable::{Executable, ExecutableError};
use super::licenses::{self, Bundled};
use super::outcome::{Failure, Outcome};
use super::{check, pack};
use teacup_mods::disk::{self, FolderDraft, WriteError};
use teacup_mods::{BASE, ExportedGame, MANIFEST, Origin, Package, Request, SearchPath, TOOLS};
use teacup_sim::MemoryLimit;
use teacup_text::tell;

const MODS_NOTE: &str =
    "Mods that you put in this folder, as folders or zips, appear in the game's menu.\n";

#[derive(Debug, thiserror::Error)]
enum ExportError {
    #[error("cannot find Teacup: {0}")]
    NoOwnExecutable(std::io::Error),
    #[error("--with: {0}")]
    With(ExecutableError),
    #[error("{BASE} alone is not a game; name a level")]
    OnlyBase,
}

#[derive(clap::Args)]
pub(super) struct Export {
    /// Folders, .zip files, .lua files or names; the first names the game
    #[arg(value_name = "MOD", required = true)]
    mods: Vec<PathBuf>,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The Teacup of another system, such as teacup.exe, or with --web the web player's folder
    #[arg(long, value_name = "PATH")]
    with: Option<PathBuf>,
    /// Write a web page that plays in a browser
    #[arg(long)]
    web: bool,
    /// Put an editor and the editing tools on the web page
    #[arg(long, requires = "web")]
    tools: bool,
}

/// What runs the game for its players.
enum Player {
    Desktop(Executable),
    Web(WebPlayer),
}

impl Export {
    pub fn run(self, search: SearchPath) -> Outcome {
        disk::check_free(&self.output, &[])?;
        let request = Request::new(search, &self.mods)?;
        let mut player = self.player()?;
        // The game is checked as its players will have it.
        request.store.set_default(BASE, TOOLS, self.tools.into());
        if self.web {
            MemoryLimit::Browser.impose();
        }
        if !check::check_game(&request, &mut |line| tell(line)) {
            tell("Nothing was exported.");
            return Ok(false);
        }

        let folder = FolderDraft::new(&self.output)?;
        let (mods, played) = bundle(&request)?;
        let first = &mods[*played.first().ok_or(ExportError::OnlyBase)?].package;
        let mut zips = Vec::new();
        for (index, one) in mods.iter().enumerate() {
            let zip = pack::zip_of(&one.package)?;
            zips.push(ListedZip {
                name: &one.package.name,
                file: zip_name(one),
                bytes: zip.len(),
                played: played.contains(&index),
            });
            folder.add(
                &format!("{}/{}", ExportedGame::DATA_FOLDER, zip_name(one)),
                &zip,
            )?;
        }
        let played = played.iter().map(|&index| zip_name(&mods[index])).collect();
        folder.add(
            ExportedGame::DESCRIPTION,
            ExportedGame::describe(first, played)?.as_bytes(),
        )?;
        licenses::add(&folder, &mods)?;
        match &mut player {
            Player::Desktop(executable) => self.finish_with(executable, folder, first)?,
            Player::Web(player) => {
                player.add_to(&folder, first, &zips)?;
                folder.commit()?;
                tell(format!(
                    "Wrote {}. Upload the whole folder to any web host, or a zip of it to itch.io. \
                     To try it first, run `python3 -m http.server` in it.",
                    self.output.display()
                ));
            }
        }
        tell_of_missing_id(first);
        Ok(true)
    }

    fn finish_with(
        &self,
        executable: &mut Executable,
        folder: FolderDraft,
        first: &Package,
    ) -> Result<(), WriteError> {
        let note = format!("{}/README.txt", ExportedGame::MODS_FOLDER);
        folder.add(&note, MODS_NOTE.as_bytes())?;
        executable.hide_console();
        let program = program_name(&first.name, executable.is_for_windows());
        folder.add_executable(&program, &executable.bytes)?;
        folder.commit()?;

        let program = self.output.join(program);
        tell(format!(
            "Wrote {}. Send the whole folder; {} starts the game.",
            self.output.display(),
            program.display()
        ));
        tell_what_players_need(executable, &program);
        Ok(())
    }

    fn player(&self) -> Result<Player, Failure> {
        if !self.web {
            return Ok(Player::Desktop(self.executable()?));
        }
        let folder = self.with.clone().map_or_else(web::find_player, Ok)?;
        Ok(Player::Web(WebPlayer::read(&folder, self.tools)?))
    }

    fn executable(&self) -> Result<Executable, Failure> {
        let Some(other) = &self.with else {
            let own = std::env::current_exe().map_err(ExportError::NoOwnExecutable)?;
            return Ok(Executable::read(&own)?);
        };
        let executable = Executable::read(other).map_err(ExportError::With)?;
        if !executable.plays_exported_games() {
            tell(format!(
                "warning: {} does not look like a Teacup that can play exported games",
                other.display()
            ));
        }
        Ok(executable)
    }
}

/// The mods that the executable does not bring with it, and which of them were asked for, in order.
fn bundle(request: &Request) -> Result<(Vec<Bundled>, Vec<usize>), Failure> {
    let mut resolved = request.resolve();
    resolved.retain(|one| one.origin != Origin::BuiltIn(BASE.into()));
    let mut mods = Vec::new();
    for (number, one) in (1..).zip(&resolved) {
        mods.push(Bundled {
            package: one.read_whole()?,
            // The number keeps apart names that differ only in what some system ignores.
            stem: format!("{number}-{}", portable(&one.name)),
            is_built_in: one.origin.path().is_none(),
        });
    }
    let index_of = |asked: &Origin| resolved.iter().position(|one| one.origin == *asked);
    Ok((mods, request.mods.iter().filter_map(index_of).collect()))
}

fn zip_name(one: &Bundled) -> String {
    format!("{}.zip", one.stem)
}

fn tell_what_players_need(executable: &Executable, program: &Path) {
    if let Some(minor) = executable.oldest_glibc() {
        tell(format!("It needs a Linux with glibc 2.{minor} or newer."));
    }
    if !executable.is_for_windows() && !has_executable_bit(program) {
        let name = program.file_name().unwrap_or_default().display();
        tell(format!(
            "warning: this disk cannot mark {name} as a program, so players must first run: chmod +x \"{name}\". \
             To spare them that, export on Linux or macOS, and send a .tar.gz"
        ));
    }
}

#[cfg(unix)]
fn has_executable_bit(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
fn has_executable_bit(_: &Path) -> bool {
    false
}

fn tell_of_missing_id(first: &Package) {
    if first.manifest.id.is_none() {
        tell(format!(
            "note: so that every later version finds its players' saves, add this line to the top of {}/{MANIFEST}: id = \"{}\"",
            first.name,
            teacup_mods::new_id()
        ));
    }
}

/// A mod's name without what Windows forbids in a file's.
fn portable(name: &str) -> String {
    let name = name.replace(['*', '?', '"', '<', '>', '|'], "_");
    name.trim_end_matches(['.', ' ']).into()
}

fn program_name(name: &str, is_for_windows: bool) -> String {
    const WINDOWS_DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    const FOLDERS: [&str; 3] = [
        ExportedGame::DATA_FOLDER,
        ExportedGame::MODS_FOLDER,
        licenses::FOLDER,
    ];
    let name = portable(name);
    let lower_case = name.to_lowercase();
    let stem = lower_case.split('.').next().unwrap_or_default();
    let is_taken = if is_for_windows {
        WINDOWS_DEVICES.contains(&stem.trim_end_matches(|last: char| last.is_ascii_digit()))
    } else {
        FOLDERS.contains(&&*lower_case)
    };
    let prefix = if is_taken || stem.is_empty() {
        "play-"
    } else {
        ""
    };
    let extension = if is_for_windows { ".exe" } else { "" };
    format!("{prefix}{name}{extension}")
}
