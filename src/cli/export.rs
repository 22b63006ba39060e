//! `teacup export`.

use std::path::{Path, PathBuf};

use super::executable::{Executable, ExecutableError};
use super::outcome::{Failure, Outcome};
use super::{check, pack};
use teacup_mods::disk::{self, FolderDraft};
use teacup_mods::{BASE, ExportedGame, Extent, Origin, Package, Request, Resolved, SearchPath};
use teacup_text::tell;

const LICENSES_FOLDER: &str = "licenses";
const OWN_LICENSES: [(&str, &str); 2] = [
    ("teacup-MIT.txt", include_str!("../../LICENSE-MIT")),
    ("teacup-APACHE.txt", include_str!("../../LICENSE-APACHE")),
];
const THIRD_PARTY: &str = include_str!("../../assets/licenses/third-party.txt");
const FONT_LICENSES: &str = concat!(
    include_str!("../../assets/fonts/OFL.txt"),
    "\n",
    include_str!("../../assets/fonts/Symbols-LICENSE.txt")
);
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
    /// The Teacup of another system, such as teacup.exe [default: this one]
    #[arg(long, value_name = "EXECUTABLE")]
    with: Option<PathBuf>,
}

impl Export {
    pub fn run(self, search: SearchPath) -> Outcome {
        let shown = self.output.display();
        disk::check_free(&self.output, &[])?;
        let request = Request::new(search, &self.mods)?;
        let mut executable = self.executable()?;
        let mods = request.resolve();
        if !passes_check(&request, &mods) {
            tell("Nothing was exported.");
            return Ok(false);
        }

        let folder = FolderDraft::new(&self.output)?;
        let name = add_mods(&folder, &request, &mods)?;
        add_licenses(&folder, &mods)?;
        let note = format!("{}/README.txt", ExportedGame::MODS_FOLDER);
        folder.add(&note, MODS_NOTE.as_bytes())?;
        executable.hide_console();
        let program = program_name(&name, executable.is_for_windows());
        folder.add_executable(&program, &executable.bytes)?;
        folder.commit()?;
        tell(format!(
            "Wrote {shown}. Send the whole folder; {} starts the game.",
            self.output.join(program).display()
        ));
        Ok(true)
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

/// Each mod must work alone, and all must be able to load together.
fn passes_check(request: &Request, mods: &[Resolved]) -> bool {
    if !check::check_each(request, &request.mods) {
        return false;
    }
    let faults = mods.iter().filter_map(|one| one.packages.as_ref().err());
    let faults: Vec<_> = faults.collect();
    for fault in &faults {
        tell(format!("error: {fault}"));
    }
    faults.is_empty()
}

/// The mods that the executable does not bring with it.
fn bundled(mods: &[Resolved]) -> impl Iterator<Item = &Resolved> {
    mods.iter()
        .filter(|one| one.origin != Origin::BuiltIn(BASE.into()))
}

/// Adds the mods and the game's description, and gives the game's name.
fn add_mods(folder: &FolderDraft, request: &Request, mods: &[Resolved]) -> Result<String, Failure> {
    let mut files = Vec::new();
    for (index, one) in bundled(mods).enumerate() {
        // The number keeps apart names that differ only in what some system ignores.
        let file = format!("{}-{}.zip", index + 1, portable(&one.name));
        let zip = pack::zip_of(one.location(), &one.name, None)?;
        folder.add(&format!("{}/{file}", ExportedGame::DATA_FOLDER), &zip)?;
        files.push((&one.origin, file));
    }
    let file_of = |asked: &Origin| files.iter().find(|(origin, _)| *origin == asked);
    let played = request.mods.iter().filter_map(file_of);
    let played: Vec<_> = played.map(|(_, file)| file.clone()).collect();
    if played.is_empty() {
        return Err(ExportError::OnlyBase.into());
    }
    let first = request.mods[0].read(Extent::Manifest)?;
    let description = ExportedGame::describe(&first, played)?;
    folder.add(ExportedGame::DESCRIPTION, description.as_bytes())?;
    Ok(first.name)
}

fn add_licenses(folder: &FolderDraft, mods: &[Resolved]) -> Result<(), Failure> {
    let add =
        |name: &str, text: &str| folder.add(&format!("{LICENSES_FOLDER}/{name}"), text.as_bytes());
    for (name, text) in OWN_LICENSES {
        add(name, text)?;
    }
    add("third-party.txt", THIRD_PARTY)?;
    add("fonts.txt", FONT_LICENSES)?;
    let mut notices = String::from("The mods in this game.\n");
    for one in bundled(mods) {
        let is_built_in = one.origin.path().is_none();
        notices += &notice(&one.location().read(Extent::Whole)?, is_built_in);
    }
    Ok(add("mods.txt", &notices)?)
}

/// What a mod's manifest says of its makers, and the text of each licence that it holds.
fn notice(package: &Package, is_built_in: bool) -> String {
    let manifest = &package.manifest;
    let mut notice = format!("\n== {} {}\n", package.name, manifest.version_or_zero());
    if !manifest.authors.is_empty() {
        notice += &format!("Authors: {}\n", manifest.authors.join(", "));
    }
    let teacups = is_built_in.then_some(env!("CARGO_PKG_LICENSE"));
    let license = manifest.license.as_deref().or(teacups);
    notice += &format!("License: {}\n", license.unwrap_or("not stated"));
    for (path, contents) in package.files.iter().filter(|(path, _)| is_license(path)) {
        notice += &format!("\n-- {path}\n{}\n", String::from_utf8_lossy(contents));
    }
    notice
}

fn is_license(path: &str) -> bool {
    const NAMES: [&str; 5] = ["license", "licence", "copying", "notice", "credits"];
    const NOT_PROSE: [&str; 6] = ["lua", "png", "jpg", "ogg", "pdf", "glb"];
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let extension = Path::new(name).extension().unwrap_or_default();
    NAMES.iter().any(|start| name.starts_with(start))
        && NOT_PROSE.iter().all(|other| extension != *other)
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
        LICENSES_FOLDER,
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
