//! `teacup pack`.

use std::path::{Path, PathBuf};

use super::check;
use super::outcome::{Failure, Outcome};
use super::outputs::{Format, Outputs};
use teacup_mods::disk;
use teacup_mods::{self as mods, Extent, Origin, Request, SearchPath};
use teacup_text::tell;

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
        let name = origin.read(Extent::Manifest)?.name;
        let output = self.output.unwrap_or_else(|| format!("{name}.zip").into());
        Outputs::new(&request, None).check(&output, Format::Zip)?;
        let bytes = zip_of(origin, &name, Some(&output))?;
        disk::write_whole(&output, &bytes)?;
        let kilobytes = bytes.len().div_ceil(1000);
        tell(format!("Wrote {} ({kilobytes} kB).", output.display()));
        Ok(true)
    }
}

/// A zip of a mod that is called `name` whatever the zip is called.
pub(super) fn zip_of(
    origin: &Origin,
    name: &str,
    output: Option<&Path>,
) -> Result<Vec<u8>, Failure> {
    let mut files = origin.read(Extent::Whole)?.portable_files(name);
    // Packing from inside the folder must not put the last zip into the next.
    if let Some(root) = origin.path() {
        let earlier = output.and_then(|output| output.canonicalize().ok());
        files.retain(|path, _| {
            let is_top_level_zip = !path.contains('/') && path.ends_with(".zip");
            !is_top_level_zip && Some(root.join(path)) != earlier
        });
    }
    Ok(mods::pack(name, &files)?)
}
