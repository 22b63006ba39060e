//! What was asked for: the mods, where to look for what they need, and the player's choices.

use std::path::PathBuf;

use super::error::ModError;
use super::levels::{UnknownLevel, check_level, levels_of};
use super::origin::Origin;
use super::resolve::{self, Given, Resolved};
use super::search::{self, Listing, SearchPath};
use super::versions;
use crate::store::{Beginning, Data, Store};

pub const BASE: &str = "base";
/// What is played when no mod is named.
pub const DEFAULT_LEVEL: &str = "playground";
/// The setting of `base` that binds the keys of the editing tools.
pub const TOOLS: &str = "tools";

#[derive(Clone, Debug)]
pub struct Request {
    pub search: SearchPath,
    pub store: Store,
    base: Origin,
    pub mods: Vec<Origin>,
    /// Where to start, in place of the game's first level.
    pub level: Option<String>,
    /// The paths that mods were asked for by. A link in one may come to lead elsewhere.
    paths: Vec<(Origin, PathBuf)>,
}

impl Request {
    /// A request with the default settings, which stores nothing.
    pub fn new(search: SearchPath, given: &[PathBuf]) -> Result<Self, ModError> {
        // Only a copy that says it is `base` replaces it, not any folder that has the name.
        let declares_name = |it: &Listing| it.manifest.as_ref().is_some_and(|it| it.name.is_some());
        let base = search.named(BASE).find(declares_name);
        let mut mods = Vec::new();
        let mut paths = Vec::new();
        for given in given {
            let listing = search.find(given)?;
            paths.extend(listing.found_at.map(|path| (listing.origin.clone(), path)));
            mods.push(listing.origin);
        }
        Ok(Self {
            base: base.map_or(Origin::BuiltIn(BASE.into()), |base| base.origin),
            store: Store::default(),
            search,
            mods,
            level: None,
            paths,
        })
    }

    /// The mods that must load, in order, as their files are now.
    pub fn resolve(&self) -> Vec<Resolved> {
        let origins = std::iter::once(&self.base).chain(&self.mods);
        let given: Vec<_> = origins.map(|origin| self.look_up(origin)).collect();
        let listings: Vec<_> = given.iter().map(|given| given.listing.clone()).collect();
        let chosen = versions::choose(&self.search, &listings);
        resolve::load_order(&given, &chosen, &self.store)
    }

    fn look_up(&self, origin: &Origin) -> Given {
        let path = self.paths.iter().find(|(asked, _)| asked == origin);
        let path = path.map(|(_, path)| path.clone());
        let location = path.as_deref().and_then(search::follow);
        let mut listing = Listing::new(location.unwrap_or_else(|| origin.clone()), path);
        // Ids and saves go by the name, so it must not change with the target of a link.
        if listing.manifest.as_ref().is_none_or(|it| it.name.is_none()) {
            listing.name = origin.name();
        }
        Given {
            origin: origin.clone(),
            listing,
        }
    }

    /// Starts in this level. A mod that cannot be read may have the level, and its own error says more.
    pub fn start_in(&mut self, level: String) -> Result<(), UnknownLevel> {
        levels_of(&self.resolve()).map_or(Ok(()), |levels| check_level(&level, levels))?;
        self.level = Some(level);
        Ok(())
    }

    /// What a run of these mods would begin with now, for a recording to carry.
    pub fn beginning(&self) -> Beginning {
        let mut beginning = Beginning {
            level: self.level.clone(),
            ..Beginning::default()
        };
        for one in self.resolve() {
            let settings: Data = (one.settings.iter())
                .map(|setting| (setting.name.clone(), setting.value.to_json()))
                .collect();
            if !settings.is_empty() {
                beginning.settings.insert(one.name.clone(), settings);
            }
            if !one.saved.is_empty() {
                beginning.saved.insert(one.name, Data::clone(&one.saved));
            }
        }
        beginning
    }

    /// Whether the editing tools are on. In an exported game they are off unless asked for.
    pub fn has_tools(&self) -> bool {
        self.store.setting(BASE, TOOLS) != Some(false.into())
    }
}
