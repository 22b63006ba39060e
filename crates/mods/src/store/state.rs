//! What a store holds in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::file::Data;
use super::folder::Claim;
use super::identity::Identity;
use super::names::Kind;
use teacup_text::tell;

#[derive(Debug, Default)]
pub(super) struct State {
    pub documents: BTreeMap<Key, Document>,
    /// Saved data that is newer than its document, by its mod's store key.
    pub unencoded: BTreeMap<String, Unencoded>,
    /// The mods that have been resolved, by name. The menu may go from one to its namesake.
    namesakes: BTreeMap<String, Namesakes>,
    /// Settings for this run alone, by mod. They come before the stored ones.
    pub overrides: BTreeMap<String, Data>,
    /// Settings that come after the stored ones, in place of the manifest's defaults.
    pub defaults: BTreeMap<String, Data>,
    told: BTreeSet<String>,
    pub unseen: Vec<String>,
}

pub(super) struct Unencoded(pub Box<dyn FnOnce() -> Data + Send>);

impl std::fmt::Debug for Unencoded {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Unencoded")
    }
}

#[derive(Debug, Default)]
struct Namesakes {
    identities: Vec<Arc<Identity>>,
    /// Which of them was resolved last, and so is meant by the bare name.
    latest: usize,
}

/// Names one document.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    kind: Kind,
    name: String,
    /// Which of this run's mods of that name it belongs to.
    namesake: usize,
}

impl Key {
    /// The key of the first mod that has this name.
    pub fn first(kind: Kind, name: &str) -> Self {
        Self {
            kind,
            name: name.into(),
            namesake: 0,
        }
    }

    pub fn claim<'a>(&'a self, identity: Option<&'a Identity>) -> Claim<'a> {
        Claim {
            kind: self.kind,
            name: &self.name,
            identity,
        }
    }
}

/// One file's data.
#[derive(Clone, Debug)]
pub(super) struct Document {
    pub now: Arc<Data>,
    /// The data as this copy last read or wrote it.
    pub stored: Arc<Data>,
    /// What its mod was like at the last flush.
    pub flushed_as: Option<Arc<Identity>>,
    /// Where it is written if its file could not be read. It began empty, so it must not replace that.
    pub apart: Option<PathBuf>,
}

impl Document {
    pub fn new(data: Data) -> Self {
        let data = Arc::new(data);
        Self {
            now: data.clone(),
            stored: data,
            flushed_as: None,
            apart: None,
        }
    }
}

impl State {
    pub fn note(&mut self, note: String) {
        if self.told.insert(note.clone()) {
            tell(format!("note: {note}"));
            self.unseen.push(note);
        }
    }

    /// Takes in a mod as it now is, and gives its [`store_key`](crate::Resolved::store_key).
    pub fn introduce(&mut self, name: &str, identity: Identity) -> String {
        let Namesakes { identities, latest } = self.namesakes.entry(name.into()).or_default();
        let kinships = identities.iter().map(|known| identity.kinship(known));
        match kinships.zip(0..).filter(|(it, _)| it.owns()).max() {
            Some((_, known)) => {
                *latest = known;
                identities[known] = identity.into();
            }
            None => {
                *latest = identities.len();
                identities.push(identity.into());
            }
        }
        format!("{name}:{latest}")
    }

    /// `owner` is a mod's store key or its name, which has no colon.
    pub fn key(&self, kind: Kind, owner: &str) -> Key {
        let (name, number) = owner.split_once(':').unwrap_or((owner, ""));
        let latest = self.namesakes.get(name).map_or(0, |it| it.latest);
        Key {
            namesake: number.parse().unwrap_or(latest),
            ..Key::first(kind, name)
        }
    }

    /// The store key of the mod that `owner` means now.
    pub fn store_key(&self, owner: &str) -> String {
        let Key { name, namesake, .. } = self.key(Kind::Saved, owner);
        format!("{name}:{namesake}")
    }

    pub fn identity(&self, key: &Key) -> Option<Arc<Identity>> {
        let namesakes = self.namesakes.get(&key.name)?;
        namesakes.identities.get(key.namesake).cloned()
    }
}
