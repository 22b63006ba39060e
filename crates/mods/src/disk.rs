//! Writing files and folders all or nothing.
//!
//! What is written goes to a hidden draft, which takes its real name in one step when it is
//! whole. A draft that is dropped or interrupted is deleted, and the old file is as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};

mod rewrite;
mod unfinished;

pub use self::rewrite::{Rewrite, RewriteError, rewrite_all};
pub use self::unfinished::{delete, unfinished};

/// How the name of every draft begins. A file's draft ends with the file's own extension.
pub(crate) const DRAFT_PREFIX: &str = ".teacup-draft-";

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: Cause,
}

/// The system's error, or that of whatever was making the file's bytes.
type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("{} is already there; choose a new or empty folder", .0.display())]
pub struct FolderTaken(PathBuf);

/// Replaces the file with these bytes, or leaves it as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    let mut draft = UnfinishedFile::new(path)?;
    draft
        .write_all(bytes)
        .map_err(|error| cannot_write(path, error))?;
    draft.commit()
}

pub fn cannot_write(path: &Path, cause: impl Into<Cause>) -> WriteError {
    WriteError {
        path: path.into(),
        cause: cause.into(),
    }
}

/// The folder that holds a path, also when the path is a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes a folder's new names outlast a power cut. Windows and some file systems cannot be asked to.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Makes a folder and its missing parents, so that they outlast a power cut.
pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|it| !it.is_dir()).collect();
    fs::create_dir_all(path)?;
    for folder in missing {
        sync_folder(folder_of(folder));
    }
    Ok(())
}

/// Whether the path is a pipe or a device, which is written to but cannot be replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// A hidden file or folder that is deleted unless it has been renamed.
struct Hidden(PathBuf);

impl Hidden {
    /// A path in the folder that nothing else will have.
    fn path_in(folder: &Path) -> PathBuf {
        folder.join(format!("{DRAFT_PREFIX}{:016x}", fastrand::u64(..)))
    }

    fn make<T>(path: PathBuf, make: impl Fn(&Path) -> io::Result<T>) -> io::Result<(Self, T)> {
        let mut unfinished = unfinished();
        let made = make(&path)?;
        unfinished.push(path.clone());
        Ok((Self(path), made))
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        delete(&self.0);
        unfinished.retain(|path| *path != self.0);
    }
}

/// A file that is being written.
pub struct UnfinishedFile {
    file: BufWriter<File>,
    /// None for a stream, which is written directly.
    hidden: Option<Hidden>,
    /// Where the links in `path` lead, so that the file is replaced and a link to it stays.
    target: PathBuf,
    path: PathBuf,
}

impl UnfinishedFile {
    pub fn new(path: &Path) -> Result<Self, WriteError> {
        Self::open(path).map_err(|error| cannot_write(path, error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let (hidden, file) = if is_stream(path) {
            (None, File::create(path)?)
        } else {
            let mut hidden = Hidden::path_in(folder_of(&target));
            hidden.set_extension(target.extension().unwrap_or_default());
            let (hidden, file) = Hidden::make(hidden, |path| File::create_new(path))?;
            inherit_permissions(&file, &target)?;
            (Some(hidden), file)
        };
        Ok(Self {
            file: BufWriter::new(file),
            hidden,
            target,
            path: path.into(),
        })
    }

    pub fn commit(self) -> Result<(), WriteError> {
        let path = self.path.clone();
        self.replace().map_err(|error| cannot_write(&path, error))
    }

    fn replace(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        let Some(hidden) = self.hidden else {
            return Ok(());
        };
        // Without this, a power cut could leave the new name on an empty file.
        file.sync_all()?;
        drop(file);
        fs::rename(&hidden.0, &self.target)?;
        sync_folder(folder_of(&self.target));
        Ok(())
    }
}

/// A rename would replace even a read-only file, so that is refused here.
fn inherit_permissions(draft: &File, old: &Path) -> io::Result<()> {
    match fs::metadata(old) {
        Ok(old) if old.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(old) => {
            // Some file systems have no owners or permissions to set.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(draft, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(draft, None, Some(old.gid())));
            }
            let _ = draft.set_permissions(old.permissions());
            Ok(())
        }
        Err(_) => Ok(()),
    }
}

impl Write for UnfinishedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for UnfinishedFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

/// A folder that is being written. Its path must be new, or a folder with none of its names in it.
pub struct FolderDraft {
    hidden: Hidden,
    path: PathBuf,
    /// A folder that is already there is filled and not replaced, since a shell may be in it.
    fills_existing: bool,
}

impl FolderDraft {
    pub fn new(path: &Path) -> Result<Self, WriteError> {
        let fills_existing = path.is_dir();
        // Missing parents are made only when the draft is whole.
        let nearest = path.ancestors().find(|folder| folder.is_dir());
        let hidden = Hidden::path_in(nearest.unwrap_or(Path::new(".")));
        let (hidden, ()) = Hidden::make(hidden, |path| fs::create_dir(path))
            .map_err(|error| cannot_write(path, error))?;
        Ok(Self {
            hidden,
            path: path.into(),
            fills_existing,
        })
    }

    /// Adds a file, by its path with forward slashes.
    pub fn add(&self, inner: &str, bytes: &[u8]) -> Result<(), WriteError> {
        self.write(inner, bytes, File::options())
    }

    pub fn add_executable(&self, inner: &str, bytes: &[u8]) -> Result<(), WriteError> {
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
        self.write(inner, bytes, options)
    }

    fn write(
        &self,
        inner: &str,
        bytes: &[u8],
        mut options: fs::OpenOptions,
    ) -> Result<(), WriteError> {
        let fault = |cause: io::Error| cannot_write(&self.path.join(inner), cause);
        // On Windows a part of a zip's path such as `C:x` would leave the folder.
        let is_name = |part: &str| {
            let first = Path::new(part).components().next();
            matches!(first, Some(Component::Normal(_)))
        };
        if !inner.split('/').all(is_name) {
            return Err(fault(io::Error::other("the path leads out of the folder")));
        }
        let path = self.hidden.0.join(inner);
        let opened = {
            // An interruption must not delete the draft while this file is bringing it back.
            let _uninterrupted = unfinished();
            make_folder(folder_of(&path))
                .and_then(|()| options.write(true).create_new(true).open(&path))
        };
        let mut file = opened.map_err(fault)?;
        file.write_all(bytes)
            .and_then(|()| file.sync_all())
            .map_err(fault)?;
        sync_folder(folder_of(&path));
        Ok(())
    }

    pub fn commit(self) -> Result<(), WriteError> {
        let moved = {
            let _uninterrupted = unfinished();
            if self.fills_existing {
                move_entries(&self.hidden.0, &self.path).map(|()| &*self.path)
            } else {
                let parent = folder_of(&self.path);
                make_folder(parent)
                    .and_then(|()| fs::rename(&self.hidden.0, &self.path))
                    .map(|()| parent)
            }
        };
        moved
            .map(sync_folder)
            .map_err(|error| cannot_write(&self.path, error))
    }
}

/// Moves all that is in one folder into another, or nothing.
fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    let entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    for (index, entry) in entries.iter().enumerate() {
        let target = to.join(entry.file_name());
        let moved = match target.symlink_metadata() {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => fs::rename(entry.path(), target),
        };
        if moved.is_err() {
            for earlier in &entries[..index] {
                delete(&to.join(earlier.file_name()));
            }
            return moved;
        }
    }
    Ok(())
}

/// Passes a path for a folder that is new, or empty but for these names.
pub fn check_free(path: &Path, harmless: &[&str]) -> Result<(), FolderTaken> {
    let is_harmless = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        name.starts_with(DRAFT_PREFIX) || harmless.contains(&&*name)
    };
    let is_new = path.symlink_metadata().is_err();
    let is_empty = |mut entries: fs::ReadDir| entries.all(|entry| entry.is_ok_and(is_harmless));
    if is_new || path.read_dir().is_ok_and(is_empty) {
        return Ok(());
    }
    Err(FolderTaken(path.into()))
}

#[cfg(test)]
mod tests;
