//! The Teacup that an exported game runs on, which may be for another system.

use std::path::{Path, PathBuf};

use teacup_mods::ExportedGame;

/// How programs begin: Linux, Windows, and macOS for one processor or several.
const SIGNATURES: [&[u8]; 4] = [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

// From Microsoft's "PE Format".
const PE_POINTER_OFFSET: usize = 0x3c;
const PE_SIGNATURE: &[u8] = b"PE\0\0";
/// From the signature: past it, the COFF header, and 68 bytes of the optional header.
const SUBSYSTEM_OFFSET: usize = 4 + 20 + 68;
const WINDOWS_GUI: u16 = 2;

#[derive(Debug, thiserror::Error)]
pub(super) enum ExecutableError {
    #[error("there is no executable at {}", .0.display())]
    Missing(PathBuf),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, std::io::Error),
    #[error("{} is not a program for Linux, Windows or macOS", .0.display())]
    NoProgram(PathBuf),
}

pub(super) struct Executable {
    pub bytes: Vec<u8>,
}

impl Executable {
    pub fn read(path: &Path) -> Result<Self, ExecutableError> {
        if !path.is_file() {
            return Err(ExecutableError::Missing(path.into()));
        }
        let bytes = std::fs::read(path);
        let bytes = bytes.map_err(|cause| ExecutableError::Unreadable(path.into(), cause))?;
        if !SIGNATURES.iter().any(|start| bytes.starts_with(start)) {
            return Err(ExecutableError::NoProgram(path.into()));
        }
        Ok(Self { bytes })
    }

    pub fn is_for_windows(&self) -> bool {
        self.bytes.starts_with(b"MZ")
    }

    /// The `NN` of the oldest glibc 2.NN that it runs on, which is the newest that it names.
    pub fn oldest_glibc(&self) -> Option<u32> {
        const PREFIX: &[u8] = b"\0GLIBC_2.";
        let minor_at = |at: usize| {
            let rest = &self.bytes[at + PREFIX.len()..];
            let digits = rest.split(|byte| !byte.is_ascii_digit()).next()?;
            str::from_utf8(digits).ok()?.parse().ok()
        };
        memchr::memmem::find_iter(&self.bytes, PREFIX)
            .filter_map(minor_at)
            .max()
    }

    /// Whether it looks for an exported game beside itself, as far as its bytes tell.
    pub fn plays_exported_games(&self) -> bool {
        memchr::memmem::find(&self.bytes, ExportedGame::DESCRIPTION.as_bytes()).is_some()
    }

    /// Marks a Windows program as one with a window, so that a double click opens no console.
    pub fn hide_console(&mut self) {
        if let Some(subsystem) = self.subsystem() {
            subsystem.copy_from_slice(&WINDOWS_GUI.to_le_bytes());
        }
    }

    fn subsystem(&mut self) -> Option<&mut [u8]> {
        let pointer = self.bytes.get(PE_POINTER_OFFSET..)?.first_chunk()?;
        let start = u32::from_le_bytes(*pointer) as usize;
        let is_pe = self.is_for_windows() && self.bytes.get(start..)?.starts_with(PE_SIGNATURE);
        let header = self.bytes.get_mut(start..).filter(|_| is_pe)?;
        header.get_mut(SUBSYSTEM_OFFSET..SUBSYSTEM_OFFSET + 2)
    }
}
