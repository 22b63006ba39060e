//! What comes before a file's sound and would mislead the decoder.

use crate::contents::Contents;

/// A program that writes to a pipe cannot go back to fill in the length. It states a stand-in near
/// 2 or 4 GB, which is far more than a mod may hold.
const SMALLEST_STAND_IN: usize = 0x7000_0000;
const CHUNK_HEADER: usize = 8;
/// "RIFF", the length, and "WAVE".
const WAV_HEADER: usize = 12;

/// A sound file as the decoder is given it.
#[derive(Clone)]
pub(super) struct Encoded {
    pub file: Contents,
    start: usize,
}

impl Encoded {
    pub fn new(file: Contents) -> Self {
        let file = with_true_lengths(&file).map_or(file, Contents::from);
        let mut start = 0;
        while let Some(length) = file.get(start..).and_then(id3_length) {
            start += length;
        }
        Self { file, start }
    }

    /// Whether the file ends inside its tags.
    pub fn is_cut_short(&self) -> bool {
        self.start > self.file.len()
    }
}

impl AsRef<[u8]> for Encoded {
    fn as_ref(&self) -> &[u8] {
        self.file.get(self.start..).unwrap_or_default()
    }
}

/// The length of the ID3v2 tag that the bytes begin with. A tag is skipped unread: its cover can be
/// megabytes long and look like sound, and nothing that is wrong in it should stop the music.
fn id3_length(bytes: &[u8]) -> Option<usize> {
    const HEADER: usize = 10;
    const HAS_FOOTER: u8 = 0x10;
    let &[b'I', b'D', b'3', _, _, flags, ref size @ ..] = bytes.first_chunk::<HEADER>()? else {
        return None;
    };
    let seven_bits = |total: usize, byte: &u8| total << 7 | usize::from(byte & 0x7f);
    let footer = if flags & HAS_FOOTER == 0 { 0 } else { HEADER };
    Some(HEADER + size.iter().fold(0, seven_bits) + footer)
}

/// A copy of a WAV file that was written to a pipe, with the lengths that it could not state.
fn with_true_lengths(file: &[u8]) -> Option<Vec<u8>> {
    if !file.starts_with(b"RIFF") {
        return None;
    }
    let length_of = |chunk: usize| {
        let length = file.get(chunk + 4..)?.first_chunk()?;
        Some(u32::from_le_bytes(*length) as usize)
    };
    let mut data = WAV_HEADER;
    while !file.get(data..)?.starts_with(b"data") {
        let length = length_of(data).filter(|&length| length < file.len())?;
        data += CHUNK_HEADER + length.next_multiple_of(2);
    }
    // Other programs leave the lengths of a file that has no samples yet.
    let is_unfinished = length_of(data)? == 0 && length_of(0)? <= data;
    if !is_unfinished && length_of(data)? < SMALLEST_STAND_IN {
        return None;
    }
    let mut mended = file.to_vec();
    for chunk in [0, data] {
        let length = u32::try_from(file.len() - chunk - CHUNK_HEADER).ok()?;
        mended[chunk + 4..][..4].copy_from_slice(&length.to_le_bytes());
    }
    Some(mended)
}
