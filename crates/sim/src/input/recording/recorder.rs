//! Writing a recording as it is played.
//!
//! Each tick's changes go straight to the disk, so a crash loses none. Where there is an old
//! recording, the new one is written beside it and takes its place only at a good end.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cue::{Cue, Ending};
use super::error::RecordingError;
use super::file::{format_line, header};
use crate::input::devices::Change;
use teacup_mods::disk;
use teacup_mods::store::Beginning;
use teacup_text::tell;

/// A handle: the game writes through one clone, and the command finishes through another.
#[derive(Clone)]
pub struct Recorder(Arc<Mutex<Recording>>);

struct Recording {
    path: PathBuf,
    /// Where it is being written, while an old recording is at `path`.
    beside: Option<PathBuf>,
    /// None once the recording has stopped.
    file: Option<File>,
    /// Why it stopped before its end.
    fault: Option<RecordingError>,
    has_input: bool,
    level_failed: bool,
    /// The last tick that was played, and how it ended.
    ending: Option<(u64, Ending)>,
}

impl Recorder {
    pub fn create(path: &Path, beginning: &Beginning) -> Result<Self, RecordingError> {
        let fault = |error: io::Error| RecordingError::from(disk::cannot_write(path, error));
        let has_old = fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0);
        let (beside, mut file) = if has_old {
            let (beside, file) = create_beside(path).map_err(fault)?;
            (Some(beside), file)
        } else {
            (None, File::create(path).map_err(fault)?)
        };
        if let Err(error) = file.write_all(header(beginning).as_bytes()) {
            drop(file);
            if !disk::is_stream(path) {
                let _ = fs::remove_file(beside.as_deref().unwrap_or(path));
            }
            return Err(fault(error));
        }
        Ok(Self(Arc::new(Mutex::new(Recording {
            path: path.into(),
            beside,
            file: Some(file),
            fault: None,
            has_input: false,
            level_failed: false,
            ending: None,
        }))))
    }

    fn recording(&self) -> MutexGuard<'_, Recording> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A recording of a level that did not load is no reason to give up an old one.
    pub fn note_failed_level(&self) {
        self.recording().level_failed = true;
    }

    /// Notes what the last line will say, if no other tick is played.
    pub fn note_ending(&self, tick: u64, ending: Ending) {
        self.recording().ending = Some((tick, ending));
    }

    pub fn write(&self, tick: u64, cues: &[Cue]) {
        if cues.is_empty() {
            return;
        }
        let recording = &mut *self.recording();
        let Some(file) = &mut recording.file else {
            return;
        };
        let is_input =
            |cue: &Cue| !matches!(cue, Cue::Change(Change::Preferences(_)) | Cue::Ending(_));
        recording.has_input |= cues.iter().any(is_input);
        let lines: String = cues.iter().map(|it| format_line(tick, it)).collect();
        if let Err(cause) = file.write_all(lines.as_bytes()) {
            let path = recording.path.clone();
            let fault = RecordingError::Stopped { path, tick, cause };
            tell(fault.to_string());
            recording.file = None;
            recording.fault = Some(fault);
        }
    }

    /// Ends the recording. If it cannot replace the old one, it is kept beside it when it
    /// `is_only_copy`, and deleted when it merely repeats an input file.
    pub fn finish(self, is_only_copy: bool) -> Result<(), RecordingError> {
        let ending = self.recording().ending;
        if let Some((tick, ending)) = ending {
            self.write(tick, &[Cue::Ending(ending)]);
        }
        let recording = &mut *self.recording();
        recording.file = None;
        let closed = recording.fault.take().map_or(Ok(()), Err);
        let Some(beside) = recording.beside.take() else {
            return closed;
        };
        let path = &recording.path;
        let reason = match closed {
            Err(_) => "the new one is not whole",
            Ok(()) if recording.level_failed => "the level did not load",
            Ok(()) if !recording.has_input => "there was no input to record",
            Ok(()) => {
                let target = path.canonicalize().unwrap_or_else(|_| path.clone());
                return replace(&beside, &target).map_err(|error| {
                    let cause = disk::cannot_write(path, error);
                    RecordingError::NotReplaced { cause, beside }
                });
            }
        };
        tell(format!(
            "note: the old {} is kept, since {reason}",
            path.display()
        ));
        if is_only_copy && recording.has_input {
            tell(format!("note: the new recording is {}", beside.display()));
        } else {
            let _ = fs::remove_file(&beside);
        }
        closed
    }
}

/// Makes `run.new-1.jsonl` beside `run.jsonl`, or the next that a crash has not left there.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let real = path.canonicalize()?;
    let mut number = 1;
    loop {
        let beside = real.with_extension(format!("new-{number}.jsonl"));
        match File::create_new(&beside) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return Ok((beside, made?)),
        }
    }
}

fn replace(new: &Path, old: &Path) -> io::Result<()> {
    File::options().append(true).open(new)?.sync_all()?;
    fs::rename(new, old)?;
    disk::sync_folder(disk::folder_of(old));
    Ok(())
}
