//! `teacup new`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Outcome;
use crate::mods::{API, BASE, MAIN, MANIFEST, Origin, Reading, Search};
use crate::script::docs;
use crate::text::tell;

const LEVEL: &str = include_str!("../../assets/new/main.lua");
const EDITOR_SETTINGS: &str = include_str!("../../assets/new/luarc.json");
/// A dot folder, which `pack` and the watcher leave alone. The editor's settings name it.
const DEFINITIONS: &str = ".teacup";

#[derive(clap::Args)]
pub(super) struct New {
    /// The folder to make, which names the mod
    dir: PathBuf,
    /// Start from a copy of this mod
    #[arg(long, value_name = "MOD")]
    from: Option<PathBuf>,
}

impl New {
    pub fn run(self, search: &Search) -> Outcome {
        let shown = self.dir.display();
        let is_free = self.dir.symlink_metadata().is_err()
            || self.dir.read_dir().is_ok_and(|mut entries| {
                entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
            });
        if !is_free {
            return Err(format!(
                "{shown} is already there; choose a new or empty folder"
            ));
        }
        let source = self
            .from
            .as_deref()
            .map(|from| search.locate(from)?.read(Reading::Whole))
            .transpose()?;
        let unwritable = |error: std::io::Error| format!("cannot write {shown}: {error}");
        std::fs::create_dir_all(&self.dir).map_err(unwritable)?;
        let name = Origin::Disk(self.dir.canonicalize().map_err(unwritable)?)
            .name()
            .trim_start_matches('.')
            .trim()
            .to_owned();
        if name.is_empty()
            || (name == BASE && source.as_ref().is_none_or(|source| source.name != BASE))
        {
            let _ = std::fs::remove_dir(&self.dir);
            return Err(format!(
                "a mod cannot be called \"{name}\"; choose another folder"
            ));
        }

        let mut files =
            source.map_or_else(|| starter(&name), |source| source.portable_files(&name));
        files.insert(".luarc.json".into(), EDITOR_SETTINGS.into());
        files.extend(
            docs::definitions()
                .into_iter()
                .map(|(file, text)| (format!("{DEFINITIONS}/{file}"), text.into_bytes())),
        );
        files
            .iter()
            .try_for_each(|(path, content)| write_new(&self.dir, path, content))
            .map_err(unwritable)?;
        tell(format!(
            "Made {name}. Play it with:\n\n  teacup play \"{shown}\"\n\nThen edit {} and save. The game keeps your place.",
            self.dir.join(MAIN).display()
        ));
        Ok(true)
    }
}

fn starter(name: &str) -> BTreeMap<String, Vec<u8>> {
    let manifest = format!(
        "name = {}\nversion = \"0.1.0\"\napi = {API}\ndescription = \"My first level\"\nauthors = []\n",
        toml::Value::from(name)
    );
    [
        (MANIFEST.into(), manifest.into_bytes()),
        (MAIN.into(), LEVEL.into()),
    ]
    .into()
}

fn write_new(root: &Path, inner: &str, content: &[u8]) -> std::io::Result<()> {
    // On Windows a part of a zip's path such as `C:x` would leave the folder.
    if !inner.split('/').all(|part| {
        matches!(
            Path::new(part).components().next(),
            Some(std::path::Component::Normal(_))
        )
    }) {
        return Err(std::io::Error::other(format!(
            "{inner} is not a path within a mod"
        )));
    }
    let path = root.join(inner);
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::io::Write::write_all(&mut std::fs::File::create_new(path)?, content)
}
