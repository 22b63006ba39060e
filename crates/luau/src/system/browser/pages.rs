//! A state's memory, as pieces that are allocated when they are needed.
//!
//! A page cannot reserve addresses without paying for them, and the history keeps a state for each save.
//! So offsets run on from one piece to the next, while the pieces lie anywhere.

use super::c_library::{self, aligned_alloc, free};

const MEGABYTE: usize = 1 << 20;
/// Room for the arena's ceiling and for fragmentation.
const SPAN: usize = 256 * MEGABYTE;
/// As on the desktop, a block begins a cache line.
const ALIGNMENT: usize = 64;

struct Piece {
    offset: usize,
    length: usize,
    start: *mut u8,
}

pub(crate) struct Pages(Vec<Piece>);

impl Pages {
    pub fn reserve() -> Option<Self> {
        c_library::start();
        let mut pages = Self(Vec::new());
        pages.commit(0, 1)?;
        Some(pages)
    }

    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let mut pieces = self.0.iter();
        pieces.find(|piece| offset < piece.offset + piece.length)
    }

    /// Where a committed offset is.
    pub fn address(&self, offset: usize) -> *mut u8 {
        let piece = self.piece_at(offset).expect("the offset is committed");
        piece.start.wrapping_add(offset - piece.offset)
    }

    /// The offset of an address in the state.
    #[inline]
    pub fn offset(&self, address: usize) -> usize {
        let offset_in = |piece: &Piece| {
            let within = address.wrapping_sub(piece.start.addr());
            (within < piece.length).then(|| piece.offset + within)
        };
        self.0.iter().find_map(offset_in).unwrap_or(address)
    }

    /// Gives the end of the piece that holds `from`. If that is a new one, it reaches at least to `to`.
    pub fn commit(&mut self, from: usize, to: usize) -> Option<usize> {
        if let Some(piece) = self.piece_at(from) {
            return Some(piece.offset + piece.length);
        }
        // Each piece is half as long as all before it, which keeps them few.
        let length = (to - from).max(from / 2).next_multiple_of(MEGABYTE);
        (from + length <= SPAN).then_some(())?;
        // SAFETY: the length is a multiple of the alignment.
        let start = unsafe { aligned_alloc(ALIGNMENT, length) };
        (!start.is_null()).then_some(())?;
        self.0.push(Piece {
            offset: from,
            length,
            start,
        });
        Some(from + length)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        for piece in &self.0 {
            // SAFETY: it came from `aligned_alloc`.
            unsafe { free(piece.start) };
        }
    }
}
