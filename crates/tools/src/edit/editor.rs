//! One version of the mods' scripts, and loads of it with changes made.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use teacup_mods::{Contents, Origin, Package, Resolved};
use teacup_sim::script::layout::{Layout, Place, Placed, Trials};
use teacup_text::suggest;

use super::names::Name;
use super::refusal::{Reason, Refusal};
use super::splice::{Splice, spliced};
use super::storage;
use super::syntax::Script;

type Parsed = Result<Rc<Script>, (Place, Reason)>;

/// What outlasts a version.
#[derive(Default)]
struct Kept {
    trials: RefCell<Trials>,
    /// By the script's name, with the fingerprint of the bytes that were parsed.
    scripts: RefCell<HashMap<Arc<str>, (u64, Parsed)>>,
    versions: Cell<u64>,
}

/// The mods as they are loaded, in one level. It proposes edits, and writes those that are committed.
pub struct Editor {
    mods: Vec<Resolved>,
    given: Vec<Origin>,
    level: Option<String>,
    pub(super) layout: Layout,
    other_levels: OnceCell<Vec<Layout>>,
    pub(super) version: u64,
    kept: Rc<Kept>,
}

impl Editor {
    /// Only the `given` mods can be changed. The rest are their dependencies.
    pub fn new(mods: Vec<Resolved>, given: &[Origin], level: Option<&str>) -> Self {
        Self::with(mods, given, level, Rc::default())
    }

    fn with(mods: Vec<Resolved>, given: &[Origin], level: Option<&str>, kept: Rc<Kept>) -> Self {
        let layout = kept.trials.borrow_mut().load(mods.clone(), level);
        kept.versions.update(|count| count + 1);
        Self {
            mods,
            given: given.into(),
            level: level.map(String::from),
            layout,
            other_levels: OnceCell::new(),
            version: kept.versions.get(),
            kept,
        }
    }

    /// Takes up newer files or another level, and says whether they differ. If so, selections are stale.
    pub fn follow(&mut self, mods: Vec<Resolved>, level: Option<&str>) -> bool {
        let version = |one: &Resolved| (one.origin.clone(), one.fingerprint());
        let is_same = self.mods.iter().map(version).eq(mods.iter().map(version));
        let has_changed = !is_same || self.level.as_deref() != level;
        if has_changed {
            *self = Self::with(mods, &self.given, level, self.kept.clone());
        }
        has_changed
    }

    /// An editor of the version that these splices make.
    pub(super) fn after(&self, splices: &[Splice]) -> Self {
        let (level, kept) = (self.level.as_deref(), self.kept.clone());
        Self::with(self.with_splices(splices), &self.given, level, kept)
    }

    pub fn mods(&self) -> &[Resolved] {
        &self.mods
    }

    /// The player, and the things that the top levels make.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.layout.things.iter().map(Name::of_placed)
    }

    /// The thing that a person means by a name such as `ledge`, `mod:ledge`, `prop #2` or `player`.
    pub fn find(&self, typed: &str) -> Result<Name, Refusal> {
        let mut names: Vec<_> = self.names().collect();
        let is_given = |name: &Name| name.owner().is_none_or(|owner| self.is_given(owner));
        names.sort_by_key(|name| !is_given(name));
        let shown: Vec<_> = names.iter().map(Name::to_string).collect();
        let found = shown.iter().position(|shown| shown == typed);
        let found = found.or_else(|| names.iter().position(|it| *it.id == *typed));
        let found = found.or_else(|| names.iter().position(|it| it.own() == typed));
        if let Some(found) = found {
            return Ok(names.swap_remove(found));
        }
        self.check_loaded()?;
        let is_there = |level: &&Layout| {
            let mut names = level.things.iter().map(Name::of_placed);
            names.any(|name| name.own() == typed)
        };
        let elsewhere = self.other_levels().iter().find(is_there);
        let hint = match elsewhere.and_then(|layout| layout.level.as_ref()) {
            Some(level) => format!("; there is one in the level {level}, so give --level {level}"),
            None => suggest(typed, shown.iter().map(String::as_str)),
        };
        let typed = typed.into();
        Err(Refusal::Unknown { typed, hint })
    }

    pub(super) fn check_loaded(&self) -> Result<(), Refusal> {
        let first = self.layout.errors.first();
        first.map_or(Ok(()), |error| Err(Refusal::Broken(error.clone())))
    }

    /// The file on the disk that a place is in.
    pub fn path_of(&self, place: &Place) -> Option<PathBuf> {
        let (owner, path) = place.file.split_once('/')?;
        storage::path_of(self.mod_named(owner)?.location(), path)
    }

    pub(super) fn mod_named(&self, name: &str) -> Option<&Resolved> {
        self.mods.iter().find(|one| one.name == name)
    }

    pub(super) fn is_given(&self, name: &str) -> bool {
        let one = self.mod_named(name);
        one.is_some_and(|one| self.given.contains(&one.origin))
    }

    /// The given mod that new statements go in: one that can be written, and that makes the most things.
    pub(super) fn home(&self) -> Result<&Resolved, Refusal> {
        let fitness = |one: &&Resolved| {
            let is_own = |id: &str| id.split_once(':').is_some_and(|it| it.0 == one.name);
            let things = self.layout.things.iter().filter(|it| is_own(&it.name));
            (storage::why_unwritable(one).is_none(), things.count())
        };
        let given = self.mods.iter().filter(|one| self.is_given(&one.name));
        given.max_by_key(fitness).ok_or(Refusal::NoMod)
    }

    /// The loaded scripts that an edit of this mod's things may change. `needed` ones must parse.
    pub(super) fn scripts(
        &self,
        owner: &str,
        needed: &[Place],
    ) -> Result<Vec<Rc<Script>>, Refusal> {
        let is_open = |one: &&Resolved| {
            self.is_given(&one.name)
                && (one.name == owner || storage::why_unwritable(one).is_none())
        };
        let open: Vec<_> = self.mods.iter().filter(is_open).collect();
        let mut scripts = Vec::new();
        for file in &self.layout.scripts {
            let Some(bytes) = open.iter().find_map(|one| contents(one, file)) else {
                continue;
            };
            match self.parse(file, bytes) {
                Ok(script) => scripts.push(script),
                // The fewest others cannot be found in a script that is not read.
                Err((place, reason)) if needed.iter().any(|it| it.file == *file) => {
                    return Err(reason.at(Some(&place)));
                }
                Err(_) => {}
            }
        }
        Ok(scripts)
    }

    fn parse(&self, file: &Arc<str>, bytes: &Contents) -> Parsed {
        let mut scripts = self.kept.scripts.borrow_mut();
        let known = scripts.get(file).filter(|it| it.0 == bytes.fingerprint());
        if let Some((_, parsed)) = known {
            return parsed.clone();
        }
        let parsed = Script::parse(file.clone(), bytes.clone()).map(Rc::new);
        scripts.insert(file.clone(), (bytes.fingerprint(), parsed.clone()));
        parsed
    }

    pub(super) fn with_splices(&self, splices: &[Splice]) -> Vec<Resolved> {
        let files: BTreeSet<_> = splices.iter().map(|splice| &splice.file).collect();
        let mut edited: HashMap<&str, Arc<Package>> = HashMap::new();
        for file in files {
            let Some((owner, path)) = file.split_once('/') else {
                continue;
            };
            let Some(package) = self.mod_named(owner).and_then(package_of) else {
                continue;
            };
            let bytes = &package.files[path];
            let own = splices.iter().filter(|splice| splice.file == *file);
            let bytes = spliced(bytes, 0..bytes.len(), own);
            let package = edited.entry(owner).or_insert_with(|| package.clone());
            Arc::make_mut(package).replace_script(path, bytes.into());
        }
        let mut mods = self.mods.clone();
        for (name, package) in mods.iter_mut().flat_map(|one| &mut one.packages).flatten() {
            if let Some(edited) = edited.get(name.as_str()) {
                *package = edited.clone();
            }
        }
        mods
    }

    /// Loads this level with the splices made.
    pub(super) fn try_out(&self, splices: &[Splice]) -> Result<Layout, Reason> {
        let mods = self.with_splices(splices);
        self.load(mods, self.level.as_deref(), &self.layout)
    }

    /// Fails if there is an error that `before` did not have.
    pub(super) fn load(
        &self,
        mods: Vec<Resolved>,
        level: Option<&str>,
        before: &Layout,
    ) -> Result<Layout, Reason> {
        let after = self.kept.trials.borrow_mut().load(mods, level);
        new_error(before, &after).map_or(Ok(after), Err)
    }

    /// Those of every level.
    pub(super) fn all_things(&self) -> impl Iterator<Item = &Placed> {
        let layouts = std::iter::once(&self.layout).chain(self.other_levels());
        layouts.flat_map(|layout| &layout.things)
    }

    /// The game's other levels, as they are.
    pub(super) fn other_levels(&self) -> &[Layout] {
        self.other_levels.get_or_init(|| {
            let names = self.layout.levels.iter().map(String::as_str);
            let others = names.filter(|&name| Some(name) != self.layout.level.as_deref());
            let mut trials = self.kept.trials.borrow_mut();
            let load = |name| trials.load(self.mods.clone(), Some(name));
            others.map(load).collect()
        })
    }
}

/// An edit may move an old error to another line, so only the causes are compared.
pub(super) fn new_error(before: &Layout, after: &Layout) -> Option<Reason> {
    fn cause(error: &str) -> &str {
        error.split_once(": ").map_or(error, |(_, cause)| cause)
    }
    let is_old = |error: &str| before.errors.iter().any(|old| cause(old) == cause(error));
    let error = after.errors.iter().find(|error| !is_old(error))?;
    Some(Reason::WouldBreak(error.clone()))
}

pub(super) fn package_of(one: &Resolved) -> Option<&Arc<Package>> {
    one.packages.as_ref().ok()?.get(&one.name)
}

/// A script such as `mod/file.lua`, if it is this mod's.
fn contents<'a>(one: &'a Resolved, file: &str) -> Option<&'a Contents> {
    let path = file.strip_prefix(&one.name)?.strip_prefix('/')?;
    package_of(one)?.files.get(path)
}
