//! Fonts: TrueType and OpenType.

use ttf_parser::{Face, FaceParsingError};

use crate::contents::Contents;
use crate::media::{Decode, DecodeContext, DecodeError, without_panic};

/// A font file whose tables are whole.
pub struct Font(pub Contents);

#[derive(Debug, thiserror::Error)]
pub enum FontError {
    #[error("is not a .ttf or .otf font, or is damaged ({0})")]
    Unreadable(#[from] FaceParsingError),
    #[error("is a damaged font: it is cut short, or has no characters")]
    Incomplete,
}

impl Decode for Font {
    fn decode(bytes: &Contents, context: &mut DecodeContext) -> Result<Self, DecodeError> {
        without_panic(|| check(bytes)).unwrap_or(Err(FontError::Incomplete))?;
        context.reserve(bytes.len() as u64)?;
        Ok(Self(bytes.clone()))
    }
}

fn check(bytes: &[u8]) -> Result<(), FontError> {
    let face = Face::parse(bytes, 0)?;
    let mut tables = face.raw_face().table_records.into_iter();
    let is_whole =
        tables.all(|table| u64::from(table.offset) + u64::from(table.length) <= bytes.len() as u64);
    if is_whole && face.tables().cmap.is_some() {
        Ok(())
    } else {
        Err(FontError::Incomplete)
    }
}
