//! Opening a line of a mod in the maker's own text editor.

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use teacup_tools::edit::{Editor, Place};

/// It is tried when neither variable is set.
const USUAL_EDITOR: &str = "code";

#[derive(Debug, thiserror::Error)]
pub(super) enum NotOpened {
    #[error("{0} is not a file on the disk")]
    NoFile(Arc<str>),
    #[error("cannot start the editor `{editor}`: {cause}. Set VISUAL to the one that you use.")]
    NoEditor { editor: String, cause: io::Error },
}

pub(super) fn open(source: &Editor, place: &Place) -> Result<(), NotOpened> {
    #[cfg(target_family = "wasm")]
    if let Some((owner, path)) = place.file.split_once('/')
        && let Some(one) = source.mods().iter().find(|one| one.name == owner)
        && let Some(held) = one.origin.held()
    {
        crate::view::browser::open(&held.file_name, path, place.line);
        return Ok(());
    }
    let file = source
        .path_of(place)
        .ok_or_else(|| NotOpened::NoFile(place.file.clone()))?;
    let chosen = ["VISUAL", "EDITOR"].into_iter().flat_map(std::env::var);
    let mut chosen = chosen.filter(|editor| !editor.trim().is_empty());
    let editor = chosen.next().unwrap_or(USUAL_EDITOR.into());
    // A whole path cannot be taken for an option.
    let started =
        std::path::absolute(file).and_then(|file| command(&editor, &file, place.line).spawn());
    let mut child = started.map_err(|cause| NotOpened::NoEditor { editor, cause })?;
    _ = std::thread::Builder::new().spawn(move || child.wait());
    Ok(())
}

/// `editor` is a program's path, or its name followed by options. No shell reads any of it.
pub(super) fn command(editor: &str, file: &Path, line: u32) -> Command {
    let words: Vec<_> = if Path::new(editor).is_file() {
        vec![editor]
    } else {
        editor.split_whitespace().collect()
    };
    let mut command = Command::new(words[0]);
    command.args(&words[1..]);
    let mut place = file.as_os_str().to_owned();
    place.push(format!(":{line}"));
    let name = Path::new(words[0]).file_stem().unwrap_or_default();
    match &*name.to_string_lossy().to_lowercase() {
        "code" | "codium" | "cursor" => command.arg("--goto").arg(place),
        "subl" | "zed" | "hx" => command.arg(place),
        "kate" | "idea" => command.args(["--line", &line.to_string()]).arg(file),
        "notepad" => command.arg(file),
        _ => command.arg(format!("+{line}")).arg(file),
    };
    command
}
