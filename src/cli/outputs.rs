//! Checking, before a run, that a file may be written over.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use teacup_mods::Request;
use teacup_mods::disk::{self, WriteError};
use teacup_sim::input::recording::Playback;

/// Enough of an old file to tell its kind. A recording's first line may hold megabytes of saved data.
const LONGEST_SAMPLE: u64 = 16 << 20;

/// The kinds of file that commands write.
#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    Recording,
    Wav,
    Png,
    Zip,
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Recording => "a recording",
            Self::Wav => "a WAV file",
            Self::Png => "a PNG image",
            Self::Zip => "a zip",
        }
    }

    pub fn matches(self, start: &[u8]) -> bool {
        match self {
            Self::Recording => Playback::parse("", start).is_ok_and(|it| it.has_lines()),
            Self::Wav => start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WAVE"),
            Self::Png => start.starts_with(b"\x89PNG"),
            Self::Zip => start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("there is no folder {}", .0.display())]
    NoFolder(PathBuf),
    #[error("another option writes it too")]
    WrittenTwice,
    #[error("this run reads it; choose another name")]
    Read,
    #[error("a file that is not {} is already there", .0.name())]
    OtherFormat(Format),
}

/// Knows the files that one run reads and writes.
pub(super) struct Outputs<'a> {
    request: &'a Request,
    input: Option<&'a Path>,
    written: Vec<PathBuf>,
}

impl<'a> Outputs<'a> {
    pub fn new(request: &'a Request, input: Option<&'a Path>) -> Self {
        Self {
            request,
            input,
            written: Vec::new(),
        }
    }

    /// Passes a path that is new, or an old file of this format that the run does not use.
    pub fn check(&mut self, path: &Path, format: Format) -> Result<(), WriteError> {
        if disk::is_stream(path) {
            return Ok(());
        }
        let refuse = |cause: Refusal| Err(disk::cannot_write(path, cause));
        let folder = disk::folder_of(path);
        let Some((real_folder, name)) = folder.canonicalize().ok().zip(path.file_name()) else {
            return refuse(Refusal::NoFolder(folder.into()));
        };
        let real = path.canonicalize().unwrap_or(real_folder.join(name));
        if self.written.contains(&real) {
            return refuse(Refusal::WrittenTwice);
        }
        if real.is_file() {
            if self.is_read(&real) {
                return refuse(Refusal::Read);
            }
            let start = sample(&real).map_err(|error| disk::cannot_write(path, error))?;
            if !start.trim_ascii().is_empty() && !format.matches(&start) {
                return refuse(Refusal::OtherFormat(format));
            }
        }
        // A folder that cannot be written is found now, and not after a long run.
        disk::UnfinishedFile::new(path)?;
        self.written.push(real);
        Ok(())
    }

    fn is_read(&self, file: &Path) -> bool {
        let mods = self.request.resolve();
        let read = mods.iter().flat_map(|one| one.paths_read());
        read.chain(self.input.map(Path::to_owned))
            .any(|other| is_same_file(file, &other))
    }
}

fn sample(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    let mut file = File::open(path)?.take(LONGEST_SAMPLE);
    file.read_to_end(&mut start)?;
    Ok(start)
}

/// Also through a hard link.
#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some() && identity(one) == identity(other)
}

#[cfg(not(unix))]
fn is_same_file(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    real(one).is_some() && real(one) == real(other)
}
