//! `teacup pack`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Outcome, check};
use crate::mods::{self, Origin, Reading, Request, Search};
use crate::text::tell;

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
    pub fn run(self, search: Search) -> Outcome {
        let request = Request::new(search, &[self.source])?;
        let origin = &request.mods[0];
        if !check::check(&request, origin, &mut |line| tell(line)) {
            tell("Nothing was packed.");
            return Ok(false);
        }
        let mut package = origin.read(Reading::Whole)?;
        let output = self
            .output
            .unwrap_or_else(|| format!("{}.zip", package.name).into());
        let unwritable =
            |error: &dyn std::fmt::Display| format!("cannot write {}: {error}", output.display());
        if output.is_file()
            && !std::fs::read(&output).is_ok_and(|old| {
                old.is_empty()
                    || old.starts_with(b"PK")
                    || output
                        .extension()
                        .is_some_and(|extension| extension == "zip")
            })
        {
            return Err(unwritable(&"a file that is not a zip is already there"));
        }
        // Packing from inside the folder must not put the last zip into the next.
        if let Origin::Disk(root) = origin {
            let earlier = output.canonicalize().ok();
            package.files.retain(|path, _| {
                Some(root.join(path)) != earlier && (path.contains('/') || !path.ends_with(".zip"))
            });
        }
        let bytes = mods::pack(&package).map_err(|error| unwritable(&error))?;
        write_whole(&output, &bytes).map_err(|error| unwritable(&error))?;
        tell(format!(
            "Wrote {} ({} kB).",
            output.display(),
            bytes.len().div_ceil(1000)
        ));
        Ok(true)
    }
}

/// The file appears complete or not at all.
fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
}
