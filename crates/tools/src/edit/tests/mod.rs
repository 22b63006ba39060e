mod files;
mod moving;
mod properties;
mod scripts;
mod shipped;
mod statements;

use std::path::PathBuf;

use glam::DVec3;
use teacup_mods::{Request, SearchPath};

use super::*;

const STEP: DVec3 = DVec3::new(1.5, 0.25, -2.0);

/// A mod called `m` on the disk, and an editor of it.
struct Workshop {
    folder: tempfile::TempDir,
    request: Request,
    editor: Editor,
    history: History,
}

impl Workshop {
    fn new(main: impl AsRef<[u8]>) -> Self {
        Self::with(&[("m/main.lua", main)])
    }

    fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, bytes) in files {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let search = SearchPath::new(&[folder.path().into()], None);
        let request = Request::new(search, &[folder.path().join("m")]).unwrap();
        Self {
            editor: Editor::new(request.resolve(), &request.mods, None),
            folder,
            request,
            history: History::default(),
        }
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("m").join(file)
    }

    fn bytes(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path(file)).unwrap()
    }

    fn main(&self) -> String {
        String::from_utf8(self.bytes("main.lua")).unwrap()
    }

    fn select(&self, name: &str) -> Selection {
        let name = self.editor.find(name).unwrap();
        self.editor.select(&name).unwrap()
    }

    fn read_again(&mut self) {
        self.editor.follow(self.request.resolve(), None);
    }

    /// Writes it, and tells of the others.
    fn commit(&mut self, proposal: Result<Proposal, Refusal>) -> Result<String, String> {
        let proposal = proposal.map_err(|refusal| refusal.to_string())?;
        let written = self.editor.commit(&proposal, &mut self.history);
        written.map_err(|refusal| refusal.to_string())?;
        self.read_again();
        assert!(
            !self.editor.follow(proposal.mods, None),
            "the files are not what was proposed"
        );
        Ok(describe(&proposal.others))
    }

    fn grant(&mut self, name: &str, wish: Wish) -> Result<String, String> {
        self.commit(self.editor.propose(&self.select(name), &wish, EXACT))
    }

    fn put(&mut self, name: &str, to: [f64; 3]) -> Result<String, String> {
        self.grant(name, Wish::position(to.into()))
    }

    fn remove(&mut self, name: &str) -> Result<String, String> {
        self.commit(self.editor.remove(&self.select(name)))
    }

    fn duplicate(&mut self, name: &str, to: [f64; 3]) -> Result<String, String> {
        self.commit(self.editor.duplicate(&self.select(name), Some(to.into())))
    }
}

/// Each row is a script, what an edit makes of it, and what is said of the others.
fn check_rows(rows: &[[&str; 3]], edit: impl Fn(&mut Workshop) -> Result<String, String>) {
    let fault = |[before, after, others]: &[&str; 3]| {
        let mut shop = Workshop::new(before);
        let said = edit(&mut shop).unwrap_or_else(|refusal| refusal);
        let is_right = shop.main() == *after && said == *others;
        (!is_right).then(|| format!("{before}\nbecame\n{}\nand said {said:?}", shop.main()))
    };
    let faults: Vec<_> = rows.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}
