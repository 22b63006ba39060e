//! Reading and writing one document, wherever the store keeps them.

use std::sync::Arc;

use super::file::{Data, StoreError};
use super::folder::{Asides, Claim, Folder};
use super::shelf::Shelf;
use super::state::Document;

#[derive(Debug)]
pub(super) enum Keeper {
    Folder(Folder),
    Shelf(Shelf),
}

impl Keeper {
    /// What is stored, with no change to it.
    pub fn peek(&self, claim: &Claim) -> Option<Data> {
        match self {
            Self::Folder(folder) => folder.peek(claim),
            Self::Shelf(shelf) => shelf.peek(claim).ok(),
        }
    }

    pub fn load(&self, claim: &Claim, notes: &mut Vec<String>) -> Document {
        let loaded = match self {
            Self::Folder(folder) => folder.load(claim, notes),
            Self::Shelf(shelf) => shelf.load(claim, notes),
        };
        let fault = match loaded {
            Ok(data) => return Document::new(data),
            Err(fault) => fault,
        };
        let mut document = Document::new(Data::new());
        if let (StoreError::Unavailable { .. }, Self::Folder(folder)) = (&fault, self) {
            let apart = folder.path_apart(claim);
            notes.push(format!(
                "{fault}; this run starts afresh, and saves to {}",
                apart.display()
            ));
            document.apart = Some(apart);
        } else {
            notes.push(fault.to_string());
        }
        document
    }

    /// Writes a document, if it or its mod has changed.
    pub fn write(
        &self,
        claim: &Claim,
        document: &Document,
        asides: &mut Asides,
        notes: &mut Vec<String>,
    ) -> Result<(), StoreError> {
        let Document { now, stored, .. } = document;
        let has_changed = !Arc::ptr_eq(now, stored) && now != stored;
        let folder = match self {
            Self::Folder(folder) => folder,
            Self::Shelf(shelf) if has_changed => return shelf.store(claim, [stored, now], notes),
            Self::Shelf(_) => return Ok(()),
        };
        let is_mod_changed = document.flushed_as.as_deref() != claim.identity;
        match &document.apart {
            Some(path) if has_changed => folder.store_apart(claim, path, now),
            None if has_changed => folder.store(claim, [stored, now], asides, notes),
            None if is_mod_changed && folder.has_outdated_owner(claim) => {
                // No data is at stake, so a read-only folder is no error here.
                let _ = folder.store(claim, [stored, now], asides, notes);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
