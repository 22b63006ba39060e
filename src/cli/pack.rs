//! `teacup pack`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use super::check;
use super::outcome::{Failure, Outcome};
use super::outputs::{Format, Outputs};
use teacup_mods::disk::{self, WriteError};
use teacup_mods::{self as mods, Extent, LeftOut, Package, Request, SearchPath};
use teacup_text::tell;

const MOST_NAMES_SHOWN: usize = 20;

#[derive(Debug, thiserror::Error)]
#[error("a zip that is not an earlier pack of {0} is already there; choose another name with -o")]
struct OtherZip(String);

#[derive(clap::Args)]
pub(super) struct Pack {
    /// A folder, a .zip, a .lua file or a name
    #[arg(value_name = "MOD")]
    source: PathBuf,
    /// The zip to write [default: the mod's name, with .zip]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Pack {
    pub fn run(self, search: SearchPath) -> Outcome {
        let request = Request::new(search, &[self.source])?;
        let origin = &request.mods[0];
        if !check::check(&request, origin, &mut |line| tell(line)) {
            tell("Nothing was packed.");
            return Ok(false);
        }
        let package = origin.read(Extent::Whole)?;
        let output = self
            .output
            .unwrap_or_else(|| format!("{}.zip", package.name).into());
        Outputs::new(&request, None).check(&output, Format::Zip)?;
        check_replaceable(&output, &package)?;
        let bytes = zip_of(&package)?;
        disk::write_whole(&output, &bytes)?;
        let kilobytes = bytes.len().div_ceil(1000);
        tell(format!("Wrote {} ({kilobytes} kB).", output.display()));
        Ok(true)
    }
}

/// Many files are zips, a .docx among them, and only this mod's own can be made again.
fn check_replaceable(output: &Path, package: &Package) -> Result<(), WriteError> {
    if !output
        .metadata()
        .is_ok_and(|old| old.is_file() && old.len() > 0)
    {
        return Ok(());
    }
    let file = File::open(output).map_err(|error| disk::cannot_write(output, error))?;
    let new = &package.manifest;
    let is_own = mods::packed_manifest(BufReader::new(file)).is_some_and(|old| {
        match old.id.as_ref().zip(new.id.as_ref()) {
            Some((old_id, new_id)) => old_id == new_id,
            None => old.name.as_ref() == Some(&package.name) && !old.has_other_authors(new),
        }
    });
    if is_own {
        Ok(())
    } else {
        Err(disk::cannot_write(output, OtherZip(package.name.clone())))
    }
}

/// A zip of a mod that keeps its name whatever the zip is called. It tells what it leaves out.
pub(super) fn zip_of(package: &Package) -> Result<Vec<u8>, Failure> {
    let mut files = package.portable_files(&package.name);
    let mut left_out = package.left_out.clone();
    // An earlier pack may have been given any ending.
    files.retain(|path, bytes| {
        let is_zip = !Extent::Playable.wants(path) && Format::Zip.matches(bytes);
        let is_pack = is_zip && mods::packed_manifest(Cursor::new(&**bytes)).is_some();
        if is_pack {
            left_out.insert(path.clone(), LeftOut::Zip);
        }
        !is_pack
    });
    tell_left_out(&package.name, &left_out);
    Ok(mods::pack(&package.name, &files)?)
}

pub(super) fn tell_left_out(name: &str, left_out: &BTreeMap<String, LeftOut>) {
    let mut by_reason = BTreeMap::<LeftOut, Vec<&str>>::new();
    for (path, reason) in left_out {
        by_reason.entry(*reason).or_default().push(path);
    }
    for (reason, paths) in by_reason {
        let (shown, rest) = paths.split_at(paths.len().min(MOST_NAMES_SHOWN));
        let more = match rest.len() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        tell(format!(
            "Left out of {name}, as {reason}: {}{more}",
            shown.join(", ")
        ));
    }
}
