//! The name of a thing within its level.

/// Names a thing for as long as it lasts. Ids sort in the order the things were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub serial: u32,
    pub slot: u32,
}

impl Id {
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }
}
