//! A mod whose files are kept in memory, as they are in a browser.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::archive;
use crate::contents::Contents;
use crate::error::ReadError;
use crate::files::Files;

/// Its clones share the files, so a change is seen by the next reading of any.
#[derive(Clone, Debug)]
pub struct Held {
    /// The name of the zip that it came in, which tells it from others.
    pub file_name: Arc<str>,
    state: Arc<Mutex<State>>,
}

#[derive(Debug, Default)]
struct State {
    files: BTreeMap<String, Contents>,
    /// The paths that have been written since that was last asked.
    written: BTreeSet<String>,
}

impl Held {
    pub(super) fn new(file_name: &str) -> Self {
        Self {
            file_name: file_name.into(),
            state: Arc::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the files of a zip in place of its own.
    pub fn unpack(&self, zip: &[u8]) -> Result<(), ReadError> {
        let mut files = archive::read_bytes(zip)?;
        files.enter_wrapper();
        self.state().files = files.contents;
        Ok(())
    }

    pub(super) fn read(&self) -> Files {
        let mut files = Files::default();
        files.contents = self.state().files.clone();
        files
    }

    pub fn file(&self, path: &str) -> Option<Contents> {
        self.state().files.get(path).cloned()
    }

    pub fn write(&self, path: &str, contents: Contents) {
        let mut state = self.state();
        state.files.insert(path.into(), contents);
        state.written.insert(path.into());
    }

    /// The paths that [`Self::write`] has been given since the last call.
    pub fn take_written(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.state().written)
    }
}

impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        self.file_name == other.file_name
    }
}

impl Eq for Held {}

#[cfg(test)]
mod tests {
    use crate::{Origin, Request, SearchPath, pack};

    fn held(name: &str, files: &[(&str, &str)]) -> Origin {
        let files = files.iter();
        let files = files.map(|(path, text)| (path.to_string(), text.as_bytes().to_vec().into()));
        let origin = Origin::empty_held(&format!("{name}.zip"));
        let zip = pack(name, &files.collect()).unwrap();
        origin.held().unwrap().unpack(&zip).unwrap();
        origin
    }

    #[test]
    fn held_mods_find_their_dependencies_and_show_writes() {
        let manifest = "[dependencies]\nkit = \"*\"";
        let game = held("game", &[("main.lua", "a = 1"), ("mod.toml", manifest)]);
        let kit = held("2-kit", &[("mod.toml", "name = \"kit\"")]);
        let search = SearchPath {
            held: vec![game.clone(), kit],
            ..SearchPath::default()
        };
        let mut request = Request::new(search, &[]).unwrap();
        request.mods.push(game.clone());
        let before = request.resolve();
        let names: Vec<_> = before.iter().map(|one| &*one.name).collect();
        assert_eq!(names, ["base", "kit", "game"]);

        let files = game.held().unwrap();
        files.write("main.lua", b"a = 2".to_vec().into());
        let after = request.resolve();
        let package = &after[2].packages.as_ref().unwrap()["game"];
        assert_eq!(&*package.files["main.lua"], b"a = 2");
        assert_eq!(Vec::from_iter(files.take_written()), ["main.lua"]);

        assert!(files.unpack(b"no zip").is_err());
        assert_eq!(&*files.file("main.lua").unwrap(), b"a = 2");
    }
}
