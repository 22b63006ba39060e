//! What outlasts the program: mods' settings, their saved data, and the player's preferences.
//!
//! A [`Store`] answers from memory, and a thread of its own writes what has changed. It holds
//! plain JSON, and leaves what that means to its users.

mod file;
mod folder;
mod identity;
mod keeper;
mod merge;
mod names;
mod shelf;
mod state;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::file::Data;
use self::file::StoreError;
use self::folder::{Asides, Folder};
pub(crate) use self::identity::Identity;
use self::keeper::Keeper;
pub use self::merge::TAG;
use self::names::Kind;
pub(crate) use self::names::escape;
pub use self::shelf::Shelf;
use self::state::{Document, Key, State, Unencoded};

/// Leaves most of the promised second for the write itself.
pub const WRITE_INTERVAL: Duration = Duration::from_millis(250);

/// What a run began with, by mod. A recording carries it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Beginning {
    pub settings: BTreeMap<String, Data>,
    pub saved: BTreeMap<String, Data>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the latest changes are not saved: {0}")]
pub struct NotSaved(StoreError);

/// A handle, whose clones share one store. The default store is empty and keeps nothing.
///
/// Dropping any handle [flushes](Self::flush). On macOS, Quit drops what the window holds and then
/// ends the program, so no code after the event loop runs.
#[derive(Clone, Debug, Default)]
pub struct Store(Arc<SharedStore>);

#[derive(Debug, Default)]
struct SharedStore {
    /// None if nothing is read or written.
    keeper: Option<Keeper>,
    state: Mutex<State>,
    /// Held for a whole flush, so that the last one waits for the thread's.
    flushing: Mutex<Asides>,
    /// Held while saved data is encoded, so that a reader waits for the result.
    encoding: Mutex<()>,
}

impl Store {
    /// A store in this folder, which is made when there is something to keep.
    pub fn open(folder: &Path) -> Self {
        let store = Self::kept_by(Keeper::Folder(Folder(folder.into())));
        let shared = Arc::downgrade(&store.0);
        let thread = std::thread::Builder::new().name("store".into());
        if let Err(error) = thread.spawn(move || write_until_dropped(&shared)) {
            store.note(format!("nothing is saved until the game ends: {error}"));
        }
        store
    }

    /// A store with no thread. Its owner [flushes](Self::flush_or_note) it every [`WRITE_INTERVAL`].
    pub fn on_shelf(shelf: Shelf) -> Self {
        Self::kept_by(Keeper::Shelf(shelf))
    }

    fn kept_by(keeper: Keeper) -> Self {
        Self(Arc::new(SharedStore {
            keeper: Some(keeper),
            ..SharedStore::default()
        }))
    }

    /// A store that starts as a recording did, and keeps nothing. It has this one's preferences,
    /// and its settings for this run.
    pub fn replaying(&self, beginning: &Beginning) -> Self {
        let mut state = State::default();
        let key = Key::first(Kind::Preferences, "");
        let preferences = self
            .0
            .keeper
            .as_ref()
            .and_then(|it| it.peek(&key.claim(None)));
        state
            .documents
            .insert(key, Document::new(preferences.unwrap_or_default()));
        for (kind, mods) in [
            (Kind::Settings, &beginning.settings),
            (Kind::Saved, &beginning.saved),
        ] {
            for (name, data) in mods {
                state
                    .documents
                    .insert(Key::first(kind, name), Document::new(data.clone()));
            }
        }
        let own = self.state();
        state.overrides = own.overrides.clone();
        state.defaults = own.defaults.clone();
        Self(Arc::new(SharedStore {
            state: Mutex::new(state),
            ..SharedStore::default()
        }))
    }

    /// Takes in what a recording says that more mods began with. A store that keeps its data is left alone.
    pub fn go_on_from(&self, beginning: &Beginning) {
        if self.0.keeper.is_some() {
            return;
        }
        for (name, data) in &beginning.settings {
            self.0
                .with(Kind::Settings, name, |own| *own = data.clone().into());
        }
        for (name, data) in &beginning.saved {
            let data = data.clone();
            self.set_saved(name, || data);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state()
    }

    /// Says which mod a name now means, and gives the key that means it for the rest of the run.
    pub(crate) fn introduce(&self, name: &str, identity: Identity) -> String {
        self.state().introduce(name, identity)
    }

    /// The value that was chosen for a mod's setting, if one was.
    pub fn setting(&self, owner: &str, name: &str) -> Option<Value> {
        let find = |layer: &BTreeMap<String, Data>| layer.get(owner)?.get(name).cloned();
        let stored = self
            .0
            .with(Kind::Settings, owner, |data| data.get(name).cloned());
        let state = self.state();
        find(&state.overrides).or(stored).or(find(&state.defaults))
    }

    /// Keeps the player's choice. It takes effect when the mods are next resolved.
    pub fn set_setting(&self, owner: &str, name: &str, value: Value) {
        if let Some(overrides) = self.state().overrides.get_mut(owner) {
            overrides.remove(name);
        }
        self.0.with(Kind::Settings, owner, |data| {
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

    /// `owner` is a mod's [`store_key`](crate::Resolved::store_key), or the name of the mod that was resolved last.
    pub fn saved(&self, owner: &str) -> Arc<Data> {
        self.0.encode_saved();
        self.0.with(Kind::Saved, owner, |data| data.clone())
    }

    /// `owner` is as for [`Self::saved`]. The data is encoded when it is next written or asked for,
    /// because that can take longer than a tick.
    pub fn set_saved(&self, owner: &str, encode: impl FnOnce() -> Data + Send + 'static) {
        let mut state = self.state();
        let owner = state.store_key(owner);
        state.unencoded.insert(owner, Unencoded(Box::new(encode)));
    }

    /// One section of the player's preferences, or the default if none that fits is stored.
    pub fn preferences<T: DeserializeOwned + Default>(&self, section: &str) -> T {
        let stored = self
            .0
            .with(Kind::Preferences, "", |data| data.get(section).cloned());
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
            Ok(value) => self.0.with(Kind::Preferences, "", |data| {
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
        self.0.flush()
    }

    /// The same, with a failure told to the player.
    pub fn flush_or_note(&self) {
        self.0.flush_or_note();
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.0.flush_or_note();
    }
}

impl SharedStore {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Works on one file's data, which is read on its first use.
    fn with<T>(&self, kind: Kind, owner: &str, job: impl FnOnce(&mut Arc<Data>) -> T) -> T {
        let mut state = self.state();
        let key = state.key(kind, owner);
        let identity = state.identity(&key);
        let mut notes = Vec::new();
        let document = state
            .documents
            .entry(key)
            .or_insert_with_key(|key| match &self.keeper {
                Some(keeper) => keeper.load(&key.claim(identity.as_deref()), &mut notes),
                None => Document::new(Data::new()),
            });
        let result = job(&mut document.now);
        for note in notes {
            state.note(note);
        }
        result
    }

    fn encode_saved(&self) {
        let _encoding = self.encoding.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = std::mem::take(&mut self.state().unencoded);
        for (owner, Unencoded(encode)) in waiting {
            let saved = encode().into();
            self.with(Kind::Saved, &owner, |data| *data = saved);
        }
    }

    fn flush_or_note(&self) {
        if let Err(fault) = self.flush() {
            self.state().note(fault.to_string());
        }
    }

    fn flush(&self) -> Result<(), NotSaved> {
        let Some(keeper) = &self.keeper else {
            return Ok(());
        };
        let mut asides = self.flushing.lock().unwrap_or_else(PoisonError::into_inner);
        self.encode_saved();
        // The game must not wait for the disk, so the state is not held during a write.
        let documents = self.state().documents.clone();
        let mut outcome = Ok(());
        for (key, document) in documents {
            let identity = self.state().identity(&key);
            let claim = key.claim(identity.as_deref());
            let mut notes = Vec::new();
            let written = keeper.write(&claim, &document, &mut asides, &mut notes);
            let mut state = self.state();
            for note in notes {
                state.note(note);
            }
            match written {
                Ok(()) => drop(state.documents.entry(key).and_modify(|kept| {
                    kept.stored = document.now;
                    kept.flushed_as = identity;
                })),
                Err(fault) => outcome = Err(NotSaved(fault)),
            }
        }
        outcome
    }
}

fn write_until_dropped(shared: &Weak<SharedStore>) {
    loop {
        std::thread::sleep(WRITE_INTERVAL);
        let Some(store) = shared.upgrade() else {
            return;
        };
        store.flush_or_note();
    }
}
