//! Changing files that a person is also working on: all of them or none, and never over a newer save.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{UnfinishedFile, WriteError, cannot_write, unfinished};

/// A file, what it must hold now, and what it is to hold.
#[derive(Clone, Copy)]
pub struct Rewrite<'a> {
    pub path: &'a Path,
    pub old: &'a [u8],
    pub new: &'a [u8],
}

#[derive(Debug, thiserror::Error)]
pub enum RewriteError {
    #[error("{} has been saved elsewhere in the meantime, so it is left as it is", .0.display())]
    SavedElsewhere(PathBuf),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Each file keeps its mode, its owner and the links to it.
pub fn rewrite_all(rewrites: &[Rewrite]) -> Result<(), RewriteError> {
    // A full disk or a read-only file shows here, before any file has been touched.
    let drafts = rewrites.iter().map(Rewrite::draft);
    let drafts = drafts.collect::<Result<Vec<_>, _>>()?;
    rewrites.iter().try_for_each(Rewrite::check)?;
    let mut done: Vec<&Rewrite> = Vec::new();
    for (rewrite, draft) in rewrites.iter().zip(drafts) {
        if let Err(failure) = rewrite.finish(draft) {
            for &Rewrite { path, old, new } in done {
                let (old, new) = (new, old);
                let back = Rewrite { path, old, new };
                let _ = back.draft().and_then(|draft| back.finish(draft));
            }
            return Err(failure);
        }
        done.push(rewrite);
    }
    Ok(())
}

impl Rewrite<'_> {
    fn fault(&self, cause: io::Error) -> RewriteError {
        cannot_write(self.path, cause).into()
    }

    fn draft(&self) -> Result<UnfinishedFile, RewriteError> {
        self.check()?;
        // A rename asks only the folder's permission, so the file's own is asked here.
        let opened = File::options().write(true).open(self.path);
        let mut draft = UnfinishedFile::new(self.path)?;
        opened
            .and_then(|_| draft.write_all(self.new))
            .and_then(|()| draft.flush())
            .and_then(|()| draft.file.get_ref().sync_all())
            .map_err(|cause| self.fault(cause))?;
        Ok(draft)
    }

    fn check(&self) -> Result<(), RewriteError> {
        let mut held = Vec::new();
        if self.path.is_file() {
            let most = self.old.len() as u64 + 1;
            File::open(self.path)
                .and_then(|file| file.take(most).read_to_end(&mut held))
                .map_err(|cause| self.fault(cause))?;
        }
        if self.path.is_file() && held == self.old {
            Ok(())
        } else {
            Err(RewriteError::SavedElsewhere(self.path.into()))
        }
    }

    fn finish(&self, draft: UnfinishedFile) -> Result<(), RewriteError> {
        self.check()?;
        if !has_other_names(self.path) {
            return Ok(draft.commit()?);
        }
        // The draft stays until the end, so that a power cut leaves one whole version.
        let _uninterrupted = unfinished();
        overwrite(self.path, self.old.len(), self.new).map_err(|cause| {
            let _ = overwrite(self.path, self.old.len(), self.old);
            self.fault(cause)
        })
    }
}

/// A rename would part a file from its hard links.
fn has_other_names(path: &Path) -> bool {
    #[cfg(unix)]
    let count = |file: fs::Metadata| std::os::unix::fs::MetadataExt::nlink(&file);
    #[cfg(not(unix))]
    let count = |_: fs::Metadata| 1;
    fs::metadata(path).is_ok_and(|file| count(file) > 1)
}

/// Writes the end first, since only that needs more of the disk.
fn overwrite(path: &Path, old_length: usize, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let (start, end) = bytes.split_at(old_length.min(bytes.len()));
    file.seek(SeekFrom::Start(start.len() as u64))?;
    file.write_all(end)?;
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
