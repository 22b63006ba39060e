//! Reading the chosen mods, and putting each after its dependencies.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use semver::Version;

use super::error::{DependencyError, ModError, Need};
use super::files::Extent;
use super::folder::{self, Found};
use super::manifest::{Dependency, Manifest};
use super::origin::Origin;
use super::package::Package;
use super::request::BASE;
use super::search::Listing;
use super::settings::Setting;
use super::versions::Chosen;
use crate::store::{Data, Identity, Store};

const DEEPEST: usize = 64;

type Packages = BTreeMap<String, Arc<Package>>;

/// A mod in the load order.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub name: String,
    /// Tells the mod from others. For a mod that was asked for, it stays when a link is repointed.
    pub origin: Origin,
    /// The mod and all that its code can reach, by name; or why it cannot load.
    pub packages: Result<Packages, Arc<ModError>>,
    /// Its settings, with the values that the player chose.
    pub settings: Vec<Setting>,
    /// What the [`Store`] knows it by. Unlike the name, it differs between namesakes.
    pub store_key: String,
    /// Its saved data, as the store had it when the mod was resolved.
    pub saved: Arc<Data>,
    /// Where its files were read.
    pub(super) listing: Listing,
}

impl Resolved {
    /// Changes when a reload is due.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        match &self.packages {
            Ok(packages) => {
                for package in packages.values() {
                    package.fingerprint.hash(&mut hasher);
                }
            }
            Err(fault) => fault.to_string().hash(&mut hasher),
        }
        for setting in &self.settings {
            setting.value.to_string().hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The files on the disk that it is loaded from.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        let Some(root) = self.location().path() else {
            return Vec::new();
        };
        let mut paths = vec![root.to_owned()];
        // A zip or a single script is not walked, and a fault is reported when the mod is loaded.
        let _ = folder::walk(root, |inner, path, found| {
            if matches!(found, Found::File(_)) && Extent::Playable.wants(inner) {
                paths.push(path.into());
            }
            Ok(())
        });
        paths
    }

    /// Reads all its files, also those that only travel with it.
    pub fn read_whole(&self) -> Result<Package, ModError> {
        self.location().read_as(self.name.clone(), Extent::Whole)
    }

    /// Where its files are now.
    pub fn location(&self) -> &Origin {
        &self.listing.origin
    }
}

/// A mod that was asked for: what it is known as, and what its path leads to now.
pub(super) struct Given {
    pub origin: Origin,
    pub listing: Listing,
}

/// The first of `given` is `base`, which every mod can reach.
pub(super) fn load_order(given: &[Given], chosen: &Chosen, store: &Store) -> Vec<Resolved> {
    let mut resolver = Resolver {
        given,
        chosen,
        store,
        chain: Vec::new(),
        order: Vec::new(),
    };
    for one in given {
        resolver.visit(&one.listing);
    }
    resolver.order
}

struct Resolver<'a> {
    given: &'a [Given],
    chosen: &'a Chosen,
    store: &'a Store,
    /// The mods whose dependencies are being visited.
    chain: Vec<String>,
    order: Vec<Resolved>,
}

impl Resolver<'_> {
    /// Puts a mod in the order after its dependencies, and says where.
    fn visit(&mut self, listing: &Listing) -> usize {
        let location = &listing.origin;
        if let Some(done) = self.order.iter().position(|it| it.location() == location) {
            return done;
        }
        let given = self.given.iter().find(|it| it.listing.origin == *location);
        let origin = given.map_or(location, |given| &given.origin).clone();
        let package = location.read_as(listing.name.clone(), Extent::Playable);
        let name = package
            .as_ref()
            .map_or(&listing.name, |it| &it.name)
            .clone();
        // Any copy of `base` has the player's settings, and a twin is refused below.
        let has_own_data = name != BASE && self.order.iter().all(|it| it.name != name);
        let store_key = match package.as_ref().ok().filter(|_| has_own_data) {
            Some(package) => self.store.introduce(&name, Identity::of(package, &origin)),
            None => name.clone(),
        };
        // Whose data a mod that cannot be read has is not known yet.
        let saved = package.is_ok().then(|| self.store.saved(&store_key));
        let declared = package.iter().flat_map(|it| &it.manifest.settings);
        let settings = declared.map(|it| self.with_choice(&name, it)).collect();

        self.chain.push(name.clone());
        let packages = package.and_then(|package| self.reachable(package, location));
        self.chain.pop();
        self.order.push(Resolved {
            saved: saved.unwrap_or_default(),
            store_key,
            name,
            origin,
            packages: packages.map_err(Arc::new),
            settings,
            listing: listing.clone(),
        });
        self.order.len() - 1
    }

    fn with_choice(&self, owner: &str, declared: &Setting) -> Setting {
        let mut setting = declared.clone();
        let stored = self.store.setting(owner, &setting.name);
        match stored.map(|stored| setting.restore(&stored)) {
            Some(Ok(value)) => setting.value = value,
            Some(Err(cause)) => self.store.note(format!(
                "the stored setting {owner}.{} {cause}; it is back at its default, {}",
                setting.name, setting.default
            )),
            None => {}
        }
        setting
    }

    /// The package with `base` and all that it depends on.
    fn reachable(&mut self, package: Package, location: &Origin) -> Result<Packages, ModError> {
        let name = package.name.clone();
        if let Some(twin) = self.order.iter().find(|twin| twin.name == name) {
            return Err(ModError::Namesakes {
                name,
                first: twin.location().clone(),
                second: location.clone(),
            });
        }
        let id = package.manifest.id.as_ref();
        let has_id = |other: &&Resolved| {
            other
                .listing
                .manifest
                .as_ref()
                .is_some_and(|it| it.id.as_ref() == id)
        };
        if let Some(first) = id.and_then(|_| self.order.iter().find(has_id)) {
            return Err(ModError::SameId {
                first: first.name.clone(),
                second: name,
            });
        }
        let base = self.order.first();
        let mut packages = base
            .and_then(|base| base.packages.clone().ok())
            .unwrap_or_default();
        for (needed, dependency) in &package.manifest.dependencies {
            let found = self
                .satisfy(needed, dependency)
                .map_err(|cause| ModError::Dependency {
                    name: name.clone(),
                    line: dependency.line,
                    cause,
                })?;
            packages.extend(found);
        }
        packages.insert(name, Arc::new(package));
        Ok(packages)
    }

    fn satisfy(
        &mut self,
        name: &str,
        dependency: &Dependency,
    ) -> Result<Packages, Box<DependencyError>> {
        if let Some(start) = self.chain.iter().position(|link| link == name) {
            let cycle = [&self.chain[start..], &[name.into()]].concat();
            return Err(DependencyError::Cycle(cycle).into());
        }
        if self.chain.len() > DEEPEST {
            return Err(DependencyError::TooDeep(DEEPEST).into());
        }
        let need = Need {
            name: name.into(),
            requirement: dependency.written.clone(),
        };
        let Some(listing) = self.chosen.get(name) else {
            if dependency.optional {
                return Ok(Packages::new());
            }
            return Err(DependencyError::Absent(need).into());
        };
        if let Some(found) = listing.manifest.as_ref().map(Manifest::version_or_zero)
            && !dependency.accepts(&found)
        {
            return Err(Box::new(DependencyError::WrongVersion {
                content: self.content_with(name, &found),
                origin: listing.origin.clone(),
                need,
                found,
            }));
        }
        let place = self.visit(listing);
        let packages = self.order[place].packages.clone();
        packages.map_err(|_| DependencyError::Broken(name.into()).into())
    }

    /// The chosen mods that ask for this one and accept this version, each with what it asks.
    fn content_with(&self, name: &str, version: &Version) -> Vec<Need> {
        let need_of = |asker: &Listing| {
            let dependency = asker.manifest.as_ref()?.dependencies.get(name)?;
            dependency.accepts(version).then(|| Need {
                name: asker.name.clone(),
                requirement: dependency.written.clone(),
            })
        };
        self.chosen.values().filter_map(need_of).collect()
    }
}
