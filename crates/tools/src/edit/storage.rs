//! The editor's only contact with where mods are kept: on the disk, or in a browser's memory.

use std::path::PathBuf;

use teacup_mods::disk::{Rewrite, RewriteError, rewrite_all};
use teacup_mods::{Origin, Resolved};

use super::proposal::Change;
use super::refusal::Refusal;

/// Writes every change, or none. A file that does not hold a change's old bytes is never written over.
pub fn write(changes: &[Change]) -> Result<(), Refusal> {
    let (in_memory, on_disk): (Vec<_>, Vec<_>) =
        changes.iter().partition(|it| it.origin.held().is_some());
    let held = in_memory
        .iter()
        .filter_map(|it| Some((it.origin.held()?, it)));
    for (files, change) in held.clone() {
        if files.file(&change.path).as_deref() != Some(&*change.old) {
            return Err(RewriteError::SavedElsewhere(PathBuf::from(&*change.file)).into());
        }
    }
    write_to_disk(&on_disk)?;
    held.for_each(|(files, change)| files.write(&change.path, change.new.clone()));
    Ok(())
}

fn write_to_disk(changes: &[&Change]) -> Result<(), Refusal> {
    let path = |change: &&Change| {
        let path = path_of(&change.origin, &change.path);
        path.ok_or_else(|| Refusal::Gone(change.file.to_string()))
    };
    let paths = changes.iter().map(path).collect::<Result<Vec<_>, _>>()?;
    let rewrites = changes.iter().zip(&paths).map(|(change, path)| Rewrite {
        path,
        old: &change.old,
        new: &change.new,
    });
    Ok(rewrite_all(&rewrites.collect::<Vec<_>>())?)
}

pub fn why_unwritable(one: &Resolved) -> Option<Refusal> {
    let name = one.name.clone();
    match one.location() {
        origin if origin.has_loose_files() || origin.held().is_some() => None,
        Origin::BuiltIn(_) => Some(Refusal::BuiltIn(name)),
        origin => Some(Refusal::Zip {
            name,
            path: origin.to_string(),
        }),
    }
}

pub fn path_of(origin: &Origin, script: &str) -> Option<PathBuf> {
    origin.path_of_script(script)
}
