//! `mod.toml`.

use std::collections::{BTreeMap, BTreeSet};

use semver::{Version, VersionReq};
use toml::Spanned;
use toml::de::DeTable;

use super::files::composed;
use super::mistake::{ManifestError, Mistake, TomlFault};
use super::settings::{self, Setting};
use super::toml_values::{self, TomlValue, string};
use teacup_text::{self as text, suggest};

/// The newest API that this build has.
pub const API: i64 = 3;
pub(super) const LONGEST_NAME: usize = 100;
pub(super) const MOST_LEVELS: usize = 1000;
pub(super) const MOST_DEPENDENCIES: usize = 256;
const KEYS: [&str; 13] = [
    "name",
    "id",
    "version",
    "api",
    "description",
    "authors",
    "addon",
    "levels",
    "license",
    "homepage",
    "dependencies",
    "optional_dependencies",
    "settings",
];

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub name: Option<String>,
    /// Tells the mod from its namesakes for good. Saves go by it.
    pub id: Option<String>,
    pub version: Option<Version>,
    pub description: String,
    pub authors: Vec<String>,
    pub license: Option<String>,
    /// It adds to a level and is not one, so the menu gives it a switch.
    pub addon: bool,
    /// The names of a game's levels. It starts in the first.
    pub levels: Vec<String>,
    pub dependencies: BTreeMap<String, Dependency>,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    requirement: VersionReq,
    /// The requirement as its author wrote it.
    pub written: String,
    pub optional: bool,
    pub line: usize,
}

impl Dependency {
    /// Unlike Cargo's, a `*` here takes pre-releases too.
    pub fn accepts(&self, version: &Version) -> bool {
        self.requirement == VersionReq::STAR || self.requirement.matches(version)
    }
}

/// A name goes in ids, file names and messages, so it cannot hold what separates their parts.
pub(super) fn is_allowed_in_name(character: char) -> bool {
    !(character.is_control() || text::is_unsafe(character) || matches!(character, ':' | '/' | '\\'))
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self, ManifestError> {
        let bytes = text::normalize(bytes).map_err(|cause| ManifestError {
            line: 1,
            mistake: Mistake::Encoding(cause).into(),
        })?;
        let source = String::from_utf8_lossy(&bytes);
        Self::from_source(&source).map_err(|fault| ManifestError {
            line: text::line_at(source.as_bytes(), fault.offset),
            mistake: fault.mistake.into(),
        })
    }

    /// The version, which is 0.0.0 if none is written.
    pub fn version_or_zero(&self) -> Version {
        self.version.clone().unwrap_or(Version::new(0, 0, 0))
    }

    /// Whether both name authors, and have none in common.
    pub fn has_other_authors(&self, other: &Self) -> bool {
        share_an_author(&self.authors, &other.authors) == Some(false)
    }

    fn from_source(source: &str) -> Result<Self, TomlFault> {
        let table = DeTable::parse(source).map_err(|error| syntax_fault(source, &error))?;
        let table = table.get_ref();
        // A newer API may have keys that this one lacks, so it is named first.
        if let Some(api) = table.get("api") {
            check_api(api)?;
        }
        let mut manifest = Self::default();
        for (written, value) in table {
            let key: &str = written.get_ref();
            match key {
                "name" => manifest.name = Some(name(string(key, value)?.trim(), written)?),
                "id" => manifest.id = Some(id(value)?),
                "version" => manifest.version = Some(version(value)?),
                "description" => manifest.description = string(key, value)?.into(),
                "authors" => manifest.authors = authors(value)?,
                "license" => manifest.license = Some(string(key, value)?.into()),
                "homepage" => drop(string(key, value)?),
                "addon" => {
                    let addon = value.get_ref().as_bool();
                    manifest.addon = addon.ok_or_else(|| Mistake::Addon.at(value))?;
                }
                "levels" => manifest.levels = levels(value)?,
                "dependencies" | "optional_dependencies" => {
                    manifest.add_dependencies(source, key, value)?;
                }
                "settings" => manifest.settings = settings::parse_section(value)?,
                "api" => {}
                _ => {
                    let hint = suggest(key, KEYS);
                    let key = key.into();
                    return Err(Mistake::UnknownKey { key, hint }.at(written));
                }
            }
        }
        Ok(manifest)
    }

    fn add_dependencies(
        &mut self,
        source: &str,
        section: &str,
        list: &TomlValue,
    ) -> Result<(), TomlFault> {
        let table = list.get_ref().as_table();
        let Some(table) = table.filter(|table| table.len() <= MOST_DEPENDENCIES) else {
            return Err(Mistake::Dependencies(section.into()).at(list));
        };
        for (key, value) in table {
            let written = string(key.get_ref(), value)?;
            let name = name(key.get_ref(), key)?;
            let requirement = VersionReq::parse(written).map_err(|cause| {
                let name = name.clone();
                let written = written.into();
                Mistake::Requirement {
                    name,
                    written,
                    cause,
                }
                .at(key)
            })?;
            let dependency = Dependency {
                requirement,
                written: written.into(),
                optional: section != "dependencies",
                line: text::line_at(source.as_bytes(), key.span().start),
            };
            if self.dependencies.insert(name.clone(), dependency).is_some() {
                return Err(Mistake::AlsoOptional(name).at(key));
            }
        }
        Ok(())
    }
}

/// A manifest's text with this value for a key, and the rest as it was written.
pub fn with_key(manifest: &[u8], key: &str, value: &str) -> Vec<u8> {
    let normalized = text::normalize(manifest).unwrap_or_default();
    let mut source = String::from_utf8_lossy(&normalized).into_owned();
    let value = toml::Value::from(value).to_string();
    let old_value = DeTable::parse(&source)
        .ok()
        .and_then(|table| Some(table.get_ref().get(key)?.span()));
    match old_value {
        Some(span) => source.replace_range(span, &value),
        None => source.insert_str(0, &format!("{key} = {value}\n")),
    }
    source.into_bytes()
}

/// Whether two lists have an author in common, or none if one is empty. Letter case and an
/// `<address>` play no part.
pub(super) fn share_an_author(one: &[String], other: &[String]) -> Option<bool> {
    let [one, other] = [one, other].map(|authors| {
        let names = authors.iter().filter_map(|it| it.split('<').next());
        let names = names.map(|name| name.trim().to_lowercase());
        names
            .filter(|name| !name.is_empty())
            .collect::<BTreeSet<_>>()
    });
    (!one.is_empty() && !other.is_empty()).then(|| !one.is_disjoint(&other))
}

/// An id that no other mod has.
pub fn new_id() -> String {
    format!("{:016x}", fastrand::u64(..))
}

fn syntax_fault(source: &str, error: &toml::de::Error) -> TomlFault {
    let offset = error.span().map_or(0, |span| span.start);
    let line = text::line_at(source.as_bytes(), offset);
    let mistake = Mistake::Syntax {
        message: error.message().into(),
        hint: text::stray_hint(source, line),
    };
    TomlFault { offset, mistake }
}

fn check_api(api: &TomlValue) -> Result<(), TomlFault> {
    match toml_values::integer(api) {
        Some(1..=API) => Ok(()),
        Some(number) => Err(Mistake::OtherApi(number).at(api)),
        None => Err(Mistake::Api.at(api)),
    }
}

fn name<T>(name: &str, place: &Spanned<T>) -> Result<String, TomlFault> {
    let name = composed(name);
    let has_length = (1..=LONGEST_NAME).contains(&name.len());
    if has_length && !name.starts_with('.') && name.chars().all(is_allowed_in_name) {
        return Ok(name);
    }
    Err(Mistake::Name(name).at(place))
}

fn id(value: &TomlValue) -> Result<String, TomlFault> {
    let id = string("id", value)?.trim();
    if (1..=LONGEST_NAME).contains(&id.len()) {
        Ok(composed(id))
    } else {
        Err(Mistake::Id(id.into()).at(value))
    }
}

/// "1.2" can only mean 1.2.0.
fn version(value: &TomlValue) -> Result<Version, TomlFault> {
    let written = string("version", value)?.trim();
    let parsed = ["", ".0", ".0.0"]
        .iter()
        .find_map(|padding| Version::parse(&format!("{written}{padding}")).ok());
    parsed.ok_or_else(|| Mistake::Version(written.into()).at(value))
}

/// A level's name is also that of its walkthrough's file, so it has the limits of a mod's name.
fn levels(value: &TomlValue) -> Result<Vec<String>, TomlFault> {
    let list = value.get_ref().as_array();
    let list = list.filter(|list| list.len() <= MOST_LEVELS);
    let mut levels = Vec::new();
    for item in list.ok_or_else(|| Mistake::Levels.at(value))? {
        let written = string("a level", item)?;
        let level = name(written, item).map_err(|_| Mistake::LevelName(written.into()).at(item))?;
        if levels.contains(&level) {
            return Err(Mistake::LevelTwice(level).at(item));
        }
        levels.push(level);
    }
    Ok(levels)
}

/// One author needs no list.
fn authors(value: &TomlValue) -> Result<Vec<String>, TomlFault> {
    let list = value.get_ref().as_array();
    list.map_or(std::slice::from_ref(value), |list| list)
        .iter()
        .map(|author| string("an author", author).map(String::from))
        .collect()
}
