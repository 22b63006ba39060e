//! Keeping the store's files where there is no folder: as texts by name, such as a browser keeps for a page.
//!
//! A shelf belongs to one game, so a mod's name is enough to tell whose a file is.

use std::io;
use std::path::PathBuf;

use super::file::{self, Data, StoreError, StoredFile};
use super::folder::Claim;
use super::merge;
use crate::disk;

#[derive(Clone, Copy, Debug)]
pub struct Shelf {
    pub read: fn(name: &str) -> Option<String>,
    pub write: fn(name: &str, text: &str) -> io::Result<()>,
}

impl Shelf {
    /// What is stored, with no change to the shelf.
    pub(super) fn peek(self, claim: &Claim) -> Result<Data, StoreError> {
        let name = claim.file_name();
        let Some(text) = (self.read)(&name) else {
            return Ok(Data::new());
        };
        Ok(StoredFile::parse(name.as_ref(), text.as_bytes())?.data)
    }

    /// What is stored. A damaged file is set aside.
    pub(super) fn load(self, claim: &Claim, notes: &mut Vec<String>) -> Result<Data, StoreError> {
        match self.peek(claim) {
            Err(damaged @ StoreError::Damaged { .. }) => {
                let aside = self.set_aside(claim, "unreadable")?;
                self.put(&claim.file_name(), &file::text(None, &Data::new()))?;
                notes.push(format!("{damaged}; it is set aside as {aside}"));
                Ok(Data::new())
            }
            found => found,
        }
    }

    /// Stores the changes from `before` to `now`, and keeps those that the game has made in another tab.
    pub(super) fn store(
        self,
        claim: &Claim,
        [before, now]: [&Data; 2],
        notes: &mut Vec<String>,
    ) -> Result<(), StoreError> {
        let name = claim.file_name();
        let mut merged = self.load(claim, notes)?;
        if merged.is_empty() {
            merged = now.clone();
        } else if !merge::apply(before, now, &mut merged).is_empty() {
            let aside = self.set_aside(claim, "other")?;
            notes.push(format!(
                "another copy of the game changed the same values in {name}; its own are kept in {aside}"
            ));
        }
        self.put(&name, &file::text(None, &merged))
    }

    /// Copies a file over the last one that was set aside for the same reason, since a shelf is small.
    fn set_aside(self, claim: &Claim, reason: &str) -> Result<String, StoreError> {
        let name = claim.file_name();
        let aside = PathBuf::from(&name).with_extension(format!("{reason}.json"));
        let aside = aside.display().to_string();
        self.put(&aside, &(self.read)(&name).unwrap_or_default())?;
        Ok(aside)
    }

    fn put(self, name: &str, text: &str) -> Result<(), StoreError> {
        Ok((self.write)(name, text).map_err(|cause| disk::cannot_write(name.as_ref(), cause))?)
    }
}
