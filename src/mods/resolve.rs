//! From the mods that were asked for to all that must load, in order.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use super::manifest::{Dependency, MANIFEST};
use super::package::{Origin, Package, Reading};
use super::search::Search;

pub(crate) const BASE: &str = "base";
const DEEPEST: usize = 64;

/// The mods to play, and where to look for what they need.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub search: Search,
    base: Origin,
    pub mods: Vec<Origin>,
}

/// A mod in the load order.
#[derive(Clone, Debug)]
pub(crate) struct Resolved {
    pub name: String,
    pub origin: Origin,
    /// The mod and all that its code can reach, by name; or why it cannot load.
    pub packages: Result<BTreeMap<String, Arc<Package>>, String>,
}

impl Resolved {
    /// Changes when a reload is due.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        match &self.packages {
            Ok(packages) => packages
                .values()
                .for_each(|package| package.fingerprint.hash(&mut hasher)),
            Err(fault) => fault.hash(&mut hasher),
        }
        hasher.finish()
    }
}

impl Request {
    pub fn new(search: Search, given: &[PathBuf]) -> Result<Self, String> {
        // Only a copy that says it is `base` replaces it, not any folder that happens to have the name.
        let claims = |origin: &Origin| {
            origin
                .read(Reading::Manifest)
                .is_ok_and(|package| package.manifest.name.as_deref() == Some(BASE))
        };
        let base = search
            .named(BASE, None)
            .find(claims)
            .unwrap_or(Origin::BuiltIn(BASE.into()));
        let mods = given
            .iter()
            .map(|given| search.locate(given))
            .collect::<Result<_, _>>()?;
        Ok(Self { search, base, mods })
    }

    /// Reads every file afresh.
    pub fn resolve(&self) -> Vec<Resolved> {
        let mut resolver = Resolver {
            search: &self.search,
            given: Vec::new(),
            chain: Vec::new(),
            order: Vec::new(),
        };
        for origin in std::iter::once(&self.base).chain(&self.mods) {
            if resolver.given.iter().all(|given| given.origin != *origin) {
                resolver.given.push(Candidate::read(origin.clone()));
            }
        }
        for candidate in resolver.given.clone() {
            resolver.visit(&candidate);
        }
        resolver.order
    }
}

#[derive(Clone)]
struct Candidate {
    name: String,
    origin: Origin,
    package: Result<Arc<Package>, String>,
}

impl Candidate {
    fn read(origin: Origin) -> Self {
        let package = origin.read(Reading::Playable).map(Arc::new);
        Self {
            name: package
                .as_ref()
                .map_or_else(|_| origin.name(), |package| package.name.clone()),
            origin,
            package,
        }
    }
}

struct Resolver<'a> {
    search: &'a Search,
    given: Vec<Candidate>,
    /// The mods whose dependencies are being visited.
    chain: Vec<String>,
    order: Vec<Resolved>,
}

impl Resolver<'_> {
    /// Puts a mod in the order after its dependencies, and says where.
    fn visit(&mut self, candidate: &Candidate) -> usize {
        if let Some(done) = self
            .order
            .iter()
            .position(|done| done.origin == candidate.origin)
        {
            return done;
        }
        self.chain.push(candidate.name.clone());
        let packages = candidate
            .package
            .clone()
            .and_then(|package| self.gather(candidate, package));
        self.chain.pop();
        self.order.push(Resolved {
            name: candidate.name.clone(),
            origin: candidate.origin.clone(),
            packages,
        });
        self.order.len() - 1
    }

    fn gather(
        &mut self,
        candidate: &Candidate,
        package: Arc<Package>,
    ) -> Result<BTreeMap<String, Arc<Package>>, String> {
        let name = &candidate.name;
        if let Some(twin) = self.order.iter().find(|twin| twin.name == *name) {
            return Err(format!(
                "two mods are called {name}: {} and {}; rename one in its {MANIFEST}",
                twin.origin, candidate.origin
            ));
        }
        let mut packages = self
            .order
            .first()
            .and_then(|base| base.packages.clone().ok())
            .unwrap_or_default();
        for (needed, dependency) in &package.manifest.dependencies {
            let found = self
                .satisfy(candidate, needed, dependency)
                .map_err(|cause| format!("{name}/{MANIFEST}:{}: {cause}", dependency.line))?;
            packages.extend(found);
        }
        packages.insert(name.clone(), package);
        Ok(packages)
    }

    fn satisfy(
        &mut self,
        user: &Candidate,
        name: &str,
        dependency: &Dependency,
    ) -> Result<BTreeMap<String, Arc<Package>>, String> {
        if let Some(start) = self.chain.iter().position(|link| link == name) {
            return Err(format!(
                "the dependencies form a cycle: {} -> {name}",
                self.chain[start..].join(" -> ")
            ));
        }
        if self.chain.len() > DEEPEST {
            return Err(format!("the dependencies go more than {DEEPEST} deep"));
        }
        let fits = |package: &Package| {
            dependency.requirement == semver::VersionReq::STAR
                || dependency.requirement.matches(&package.version())
        };
        let place = match self.order.iter().position(|done| done.name == name) {
            Some(place) => place,
            None => {
                let given = self.given.iter().find(|given| given.name == name).cloned();
                let found = || self.search.named(name, Some(&user.origin));
                let fitting = || {
                    found().find(|origin| {
                        origin
                            .read(Reading::Manifest)
                            .is_ok_and(|package| fits(&package))
                    })
                };
                match given.or_else(|| fitting().or_else(|| found().next()).map(Candidate::read)) {
                    Some(Candidate {
                        package: Ok(package),
                        origin,
                        ..
                    }) if !fits(&package) => {
                        return Err(mismatch(dependency, &package, &origin));
                    }
                    Some(candidate) => self.visit(&candidate),
                    None if dependency.optional => return Ok(BTreeMap::new()),
                    None => {
                        return Err(format!(
                            "it needs {name} {}, which was not found beside it or in any mods folder",
                            dependency.written
                        ));
                    }
                }
            }
        };
        let Resolved {
            packages, origin, ..
        } = &self.order[place];
        match packages {
            Ok(packages) if fits(&packages[name]) => Ok(packages.clone()),
            Ok(packages) => Err(mismatch(dependency, &packages[name], origin)),
            Err(_) => Err(format!("it needs {name}, which cannot load")),
        }
    }
}

fn mismatch(dependency: &Dependency, found: &Package, origin: &Origin) -> String {
    format!(
        "it needs {} {}, but the one found is {} ({origin})",
        found.name,
        dependency.written,
        found.version()
    )
}
