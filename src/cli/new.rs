//! `teacup new`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::copy::Copy;
use super::outcome::Outcome;
use super::pack::tell_left_out;
use teacup_mods::disk::{self, FolderDraft};
use teacup_mods::{self as mods, API, BASE, Contents, Extent, MAIN, MANIFEST, SearchPath};
use teacup_sim::script::docs;
use teacup_text::tell;

/// Pairs each path with the text of that file of `assets/new`.
macro_rules! texts {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../assets/new/", $path)))),*] };
}

const SCRIPTS: [(&str, &str); 5] = texts![
    "main.lua",
    "levels/title.lua",
    "levels/meadow.lua",
    "levels/tower.lua",
    "tests/meadow.lua"
];
/// The starter's file that is most worth a first edit.
const FIRST_LEVEL: &str = "levels/meadow.lua";
const EDITOR_SETTINGS: &str = include_str!("../../assets/new/luarc.json");
/// A dot folder, which `pack` and the watcher leave alone. The editor's settings name it.
const DEFINITIONS: &str = ".teacup";

#[derive(Debug, thiserror::Error)]
#[error("a mod cannot be called \"{0}\"; choose another folder")]
struct BadName(String);

#[derive(clap::Args)]
pub(super) struct New {
    /// The folder to make, which names the mod
    dir: PathBuf,
    /// Start from a copy of this mod
    #[arg(long, value_name = "MOD")]
    from: Option<PathBuf>,
}

impl New {
    pub fn run(self, search: &SearchPath) -> Outcome {
        let shown = self.dir.display();
        disk::check_free(&self.dir, &[".git"])?;
        let source = match &self.from {
            Some(from) => Some(search.locate(from)?.read(Extent::Whole)?),
            None => None,
        };
        let name = self.name();
        let copies_base = source.as_ref().is_some_and(|source| source.name == BASE);
        if name.is_empty() || (name == BASE && !copies_base) {
            return Err(BadName(name).into());
        }

        let folder = FolderDraft::new(&self.dir)?;
        let (files, notes) = match &source {
            Some(source) => {
                let copy = Copy::of(source, &name);
                (copy.files, copy.notes)
            }
            None => (starter(&name), Vec::new()),
        };
        for (path, contents) in files {
            folder.add(&path, &contents)?;
        }
        folder.add(".luarc.json", EDITOR_SETTINGS.as_bytes())?;
        for (file, text) in docs::definitions() {
            folder.add(&format!("{DEFINITIONS}/{file}"), text.as_bytes())?;
        }
        folder.commit()?;
        if let Some(source) = &source {
            tell_left_out(&name, &source.left_out);
        }
        for note in notes {
            tell(format!("note: {name}/{note}"));
        }
        let to_edit = if source.is_some() { MAIN } else { FIRST_LEVEL };
        tell(format!(
            "Made {name}. Play it with:\n\n  teacup play \"{shown}\"\n\n\
             Then edit {} and save. The game keeps your place.",
            self.dir.join(to_edit).display()
        ));
        Ok(true)
    }

    fn name(&self) -> String {
        // The real path gives "." a name.
        let real = self.dir.canonicalize();
        let name = mods::name_from(real.as_ref().unwrap_or(&self.dir).file_name());
        name.trim_start_matches('.').trim().into()
    }
}

fn starter(name: &str) -> BTreeMap<String, Contents> {
    let name = toml::Value::from(name);
    let id = mods::new_id();
    let manifest = format!(
        "name = {name}\nid = \"{id}\" # Saves go by this, so keep it.\nversion = \"0.1.0\"\napi = {API}\n\
         description = \"My first game\"\nauthors = []\nlevels = [\"title\", \"meadow\", \"tower\"]\n"
    );
    let texts = SCRIPTS.into_iter().chain([(MANIFEST, &*manifest)]);
    texts
        .map(|(path, text)| (path.into(), text.as_bytes().to_vec().into()))
        .collect()
}
