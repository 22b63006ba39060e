//! Choosing which copy of each dependency to load.
//!
//! 1. Of the names that the mods chosen so far need, take the first in alphabetical order, so that
//!    the order of the command line plays no part.
//! 2. List its copies: those beside the mods that ask for it, then those in each folder of the
//!    search, then the built-in one. Within each of those places the newest comes first.
//! 3. Choose the first that clashes with no chosen mod, and go on. If a later name then has no
//!    copy left, come back and try the next.
//! 4. If no choice suits everyone, take for each name the copy that suits the most. The load order
//!    then reports the mismatch for those that it does not suit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::manifest::Dependency;
use super::search::{self, Listing, SearchPath};

/// Coming back can take exponential time on a set of mods that has no answer.
const MOST_RETRIES: usize = 200;
/// Bounds the recursion, which goes one call deeper for each dependency.
const MOST_MODS: usize = 500;

pub(super) type Chosen = BTreeMap<String, Listing>;

/// The given mods and every dependency that can be found, by name.
pub(super) fn choose(search: &SearchPath, given: &[Listing]) -> Chosen {
    let mut chooser = Chooser {
        search,
        folders: BTreeMap::new(),
        chosen: Chosen::new(),
        retries: 0,
    };
    for listing in given.iter().rev() {
        chooser.chosen.insert(listing.name.clone(), listing.clone());
    }
    if !chooser.suit_everyone() {
        chooser.suit_most();
    }
    chooser.chosen
}

struct Chooser<'a> {
    search: &'a SearchPath,
    /// The folders that have been listed, so that each is read once.
    folders: BTreeMap<PathBuf, Vec<Listing>>,
    chosen: Chosen,
    retries: usize,
}

impl Chooser<'_> {
    /// Completes the choice, or leaves it as it was and says that it cannot.
    fn suit_everyone(&mut self) -> bool {
        let Some((name, copies)) = self.next_needed() else {
            return true;
        };
        for copy in copies {
            if self.retries > MOST_RETRIES || self.clashes(&copy) > 0 {
                continue;
            }
            self.chosen.insert(name.clone(), copy);
            if self.suit_everyone() {
                return true;
            }
            self.chosen.remove(&name);
            self.retries += 1;
        }
        false
    }

    fn suit_most(&mut self) {
        while let Some((name, copies)) = self.next_needed() {
            let best = copies.into_iter().min_by_key(|copy| self.clashes(copy));
            self.chosen.extend(best.map(|best| (name, best)));
        }
    }

    /// How many requirements between this copy and the chosen mods are not met.
    fn clashes(&self, copy: &Listing) -> usize {
        let refuses = |asker: &Listing, other: &Listing| {
            let version = other.manifest.as_ref().map(|it| it.version_or_zero());
            let needed = requirement(asker, &other.name);
            needed
                .zip(version)
                .is_some_and(|(needed, version)| !needed.accepts(&version))
        };
        let chosen = self.chosen.values();
        chosen
            .filter(|other| refuses(other, copy) || refuses(copy, other))
            .count()
    }

    /// The first name that is needed, not yet chosen and can be found, with its copies.
    fn next_needed(&mut self) -> Option<(String, Vec<Listing>)> {
        if self.chosen.len() >= MOST_MODS {
            return None;
        }
        let needed: BTreeSet<String> = (self.chosen.values())
            .flat_map(|listing| &listing.manifest)
            .flat_map(|manifest| manifest.dependencies.keys())
            .filter(|name| !self.chosen.contains_key(*name))
            .cloned()
            .collect();
        needed.into_iter().find_map(|name| {
            let copies = self.copies(&name);
            (!copies.is_empty()).then_some((name, copies))
        })
    }

    fn copies(&mut self, name: &str) -> Vec<Listing> {
        let beside: BTreeSet<PathBuf> = (self.chosen.values())
            .filter(|asker| requirement(asker, name).is_some())
            .flat_map(folders_around)
            .collect();
        let mut copies = Vec::new();
        for folder in &beside {
            copies.extend(self.copies_in(folder, name));
        }
        search::sort_by_preference(&mut copies);
        for folder in &self.search.folders {
            copies.extend(self.copies_in(folder, name));
        }
        copies.extend(self.search.list_held().filter(|it| it.name == name));
        let is_built_in = super::built_in::names().any(|built_in| built_in == name);
        if is_built_in {
            copies.extend(search::list_built_in().filter(|listing| listing.name == name));
        }
        copies
    }

    fn copies_in(&mut self, folder: &Path, name: &str) -> Vec<Listing> {
        let listings = self.folders.entry(folder.into());
        let listings = listings.or_insert_with(|| search::list(folder)).iter();
        listings.filter(|it| it.name == name).cloned().collect()
    }
}

fn requirement<'a>(asker: &'a Listing, name: &str) -> Option<&'a Dependency> {
    asker.manifest.as_ref()?.dependencies.get(name)
}

/// The folder that holds a mod, and the one that holds the link that it was reached by.
pub(super) fn folders_around(listing: &Listing) -> Vec<PathBuf> {
    let link = listing.found_at.as_deref().filter(|path| path.is_symlink());
    let paths = listing.origin.path().into_iter().chain(link);
    paths.filter_map(Path::parent).map(Path::to_owned).collect()
}
