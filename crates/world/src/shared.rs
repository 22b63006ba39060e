//! Values that their clones share until one of them is written to. They make a snapshot cheap.

use std::ops::{Deref, DerefMut, Index, IndexMut};

// Unlike the standard `Arc`, this one needs no atomic write to learn that it is not shared.
use triomphe::Arc;

/// A write to a [`SharedVec`] copies a chunk of this many items, at most.
const CHUNK: usize = 32;

/// A value that is copied when it is first written to after a clone.
#[derive(Clone, Default)]
pub struct Shared<T>(Arc<T>);

impl<T> Shared<T> {
    /// Whether neither has been written to since one was cloned from the other.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        if !self.0.is_unique() {
            self.unshare();
        }
        Arc::get_mut(&mut self.0).expect("it is not shared")
    }
}

impl<T: Clone> Shared<T> {
    /// This is apart so that the usual write, which copies nothing, can be inlined.
    #[cold]
    #[inline(never)]
    fn unshare(&mut self) {
        Arc::make_mut(&mut self.0);
    }
}

/// A list that only grows, whose clones share every chunk that has not been written to.
#[derive(Clone)]
pub struct SharedVec<T> {
    chunks: Vec<Shared<[T; CHUNK]>>,
    len: usize,
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        let chunks = Vec::new();
        Self { chunks, len: 0 }
    }
}

impl<T: Clone> SharedVec<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, item: T) {
        let at = self.len;
        self.len += 1;
        if at.is_multiple_of(CHUNK) {
            let filled = std::array::from_fn(|_| item.clone());
            self.chunks.push(filled.into());
        } else {
            self[at] = item;
        }
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        (at < self.len).then(|| &self[at])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        (0..self.len).map(|at| &self[at])
    }

    /// The bytes of the chunks that it does not share with `other`, apart from what their items point to.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let pairs = self.chunks.iter().zip(&other.chunks);
        let shared = pairs.filter(|(own, other)| own.is_same_as(other)).count();
        (self.chunks.len() - shared) * size_of::<[T; CHUNK]>() + size_of_val(&*self.chunks)
    }
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        &self.chunks[at / CHUNK][at % CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for SharedVec<T> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.chunks[at / CHUNK][at % CHUNK]
    }
}
