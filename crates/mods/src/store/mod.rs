//! What outlasts the program: mods' settings, their saved data, and the player's preferences.
//!
//! A [`Store`] answers from memory, and a thread of its own writes what has changed. It holds
//! plain JSON, and leaves what that means to its users.

mod folder;
mod merge;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::folder::{Data, escape};
use self::folder::{FileKey, Folder, StoreError};
pub use self::merge::TAG;
use teacup_text::tell;

/// Leaves most of the promised second for the write itself.
const WRITE_INTERVAL: Duration = Duration::from_millis(250);

/// What a run began with, by mod. A recording carries it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Beginning {
    pub settings: BTreeMap<String, Data>,
    pub saved: BTreeMap<String, Data>,
}

#[derive(Debug, thiserror::Error)]
#[error("the latest changes are not saved: {0}")]
pub struct NotSaved(StoreError);

/// A handle, whose clones share one store. The default store is empty and keeps nothing.
#[derive(Clone, Debug, Default)]
pub struct Store(Arc<SharedStore>);

#[derive(Debug, Default)]
struct SharedStore {
    /// None if nothing is read or written.
    folder: Option<Folder>,
    state: Mutex<State>,
    /// Held for a whole flush, so that the last one waits for the thread's.
    flushing: Mutex<()>,
}

#[derive(Debug, Default)]
struct State {
    documents: BTreeMap<FileKey, Document>,
    /// Settings for this run alone, by mod. They come before the stored ones.
    overrides: BTreeMap<String, Data>,
    /// Settings that come after the stored ones, in place of the manifest's defaults.
    defaults: BTreeMap<String, Data>,
    told: BTreeSet<String>,
    unseen: Vec<String>,
}

/// One file's data.
#[derive(Clone, Debug)]
struct Document {
    now: Arc<Data>,
    /// The data as this copy last read or wrote it.
    stored: Arc<Data>,
}

impl Document {
    fn new(data: Data) -> Self {
        let data = Arc::new(data);
        Self {
            now: data.clone(),
            stored: data,
        }
    }
}

impl State {
    fn note(&mut self, note: String) {
        if self.told.insert(note.clone()) {
            tell(format!("note: {note}"));
            self.unseen.push(note);
        }
    }
}

impl Store {
    /// A store in this folder, which is made when there is something to keep.
    pub fn open(folder: &Path) -> Self {
        let store = Self(Arc::new(SharedStore {
            folder: Some(Folder(folder.into())),
            ..SharedStore::default()
        }));
        let shared = Arc::downgrade(&store.0);
        let thread = std::thread::Builder::new().name("store".into());
        if let Err(error) = thread.spawn(move || write_until_dropped(&shared)) {
            store.note(format!("nothing is saved until the game ends: {error}"));
        }
        store
    }

    /// A store that starts as a recording did, and keeps nothing. It has this one's preferences,
    /// and its settings for this run.
    pub fn replaying(&self, beginning: &Beginning) -> Self {
        let folder = self.0.folder.as_ref();
        let preferences = folder.and_then(|folder| folder.peek(&FileKey::Preferences));
        let preferences = preferences.unwrap_or_default();
        let mut documents = BTreeMap::from([(FileKey::Preferences, Document::new(preferences))]);
        for (name, data) in &beginning.settings {
            documents.insert(FileKey::Settings(name.clone()), Document::new(data.clone()));
        }
        for (name, data) in &beginning.saved {
            documents.insert(FileKey::Saved(name.clone()), Document::new(data.clone()));
        }
        let own = self.state();
        Self(Arc::new(SharedStore {
            state: Mutex::new(State {
                documents,
                overrides: own.overrides.clone(),
                defaults: own.defaults.clone(),
                ..State::default()
            }),
            ..SharedStore::default()
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Works on one file's data, which is read on its first use.
    fn with<T>(&self, key: FileKey, job: impl FnOnce(&mut Arc<Data>) -> T) -> T {
        let mut state = self.state();
        let mut notes = Vec::new();
        let document = state.documents.entry(key).or_insert_with_key(|key| {
            let folder = self.0.folder.as_ref();
            Document::new(folder.map_or_else(Data::new, |folder| folder.load(key, &mut notes)))
        });
        let result = job(&mut document.now);
        for note in notes {
            state.note(note);
        }
        result
    }

    /// The value that was chosen for a mod's setting, if one was.
    pub fn setting(&self, owner: &str, name: &str) -> Option<Value> {
        let find = |layer: &BTreeMap<String, Data>| layer.get(owner)?.get(name).cloned();
        let stored = self.with(FileKey::Settings(owner.into()), |data| {
            data.get(name).cloned()
        });
        let state = self.state();
        find(&state.overrides).or(stored).or(find(&state.defaults))
    }

    /// Keeps the player's choice. It takes effect when the mods are next resolved.
    pub fn set_setting(&self, owner: &str, name: &str, value: Value) {
        if let Some(overrides) = self.state().overrides.get_mut(owner) {
            overrides.remove(name);
        }
        self.with(FileKey::Settings(owner.into()), |data| {
            Arc::make_mut(data).insert(name.into(), value)
        });
    }

    /// Sets a setting for this run alone.
    pub fn override_setting(&self, owner: &str, name: &str, value: Value) {
        let mut state = self.state();
        let overrides = state.overrides.entry(owner.into()).or_default();
        overrides.insert(name.into(), value);
    }

    /// Gives a setting another default than its manifest's.
    pub fn set_default(&self, owner: &str, name: &str, value: Value) {
        let mut state = self.state();
        let defaults = state.defaults.entry(owner.into()).or_default();
        defaults.insert(name.into(), value);
    }

    pub fn saved(&self, owner: &str) -> Arc<Data> {
        self.with(FileKey::Saved(owner.into()), |data| data.clone())
    }

    pub fn set_saved(&self, owner: &str, saved: Arc<Data>) {
        self.with(FileKey::Saved(owner.into()), |data| *data = saved);
    }

    /// One section of the player's preferences, or the default if none that fits is stored.
    pub fn preferences<T: DeserializeOwned + Default>(&self, section: &str) -> T {
        let stored = self.with(FileKey::Preferences, |data| data.get(section).cloned());
        let Some(stored) = stored else {
            return T::default();
        };
        serde_json::from_value(stored).unwrap_or_else(|error| {
            self.note(format!(
                "the stored {section} preferences do not fit ({error}), so the defaults are used"
            ));
            T::default()
        })
    }

    pub fn set_preferences(&self, section: &str, preferences: &impl Serialize) {
        match serde_json::to_value(preferences) {
            Ok(value) => self.with(FileKey::Preferences, |data| {
                Arc::make_mut(data).insert(section.into(), value);
            }),
            Err(error) => self.note(format!("the {section} preferences are not kept: {error}")),
        }
    }

    /// Tells the player something about what is stored, once.
    pub fn note(&self, note: String) {
        self.state().note(note);
    }

    /// The notes that have been told on the terminal since the last call, for the screen.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.state().unseen)
    }

    /// Writes all that has changed. What could not be written is tried again next time.
    pub fn flush(&self) -> Result<(), NotSaved> {
        let Some(folder) = &self.0.folder else {
            return Ok(());
        };
        let _flushing = self.0.flushing.lock();
        // The game must not wait for the disk, so the state is not held during a write.
        let documents = self.state().documents.clone();
        let mut outcome = Ok(());
        for (key, Document { now, stored }) in documents {
            if Arc::ptr_eq(&now, &stored) {
                continue;
            }
            let mut notes = Vec::new();
            let written = if now == stored {
                Ok(())
            } else {
                folder.store(&key, &stored, &now, &mut notes)
            };
            let mut state = self.state();
            for note in notes {
                state.note(note);
            }
            match written {
                Ok(()) => drop(state.documents.entry(key).and_modify(|it| it.stored = now)),
                Err(fault) => outcome = Err(NotSaved(fault)),
            }
        }
        outcome
    }
}

fn write_until_dropped(shared: &Weak<SharedStore>) {
    loop {
        std::thread::sleep(WRITE_INTERVAL);
        let Some(store) = shared.upgrade().map(Store) else {
            return;
        };
        if let Err(fault) = store.flush() {
            store.note(fault.to_string());
        }
    }
}
