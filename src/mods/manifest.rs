//! `mod.toml`.

use std::collections::BTreeMap;

use semver::{Version, VersionReq};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::{self, quoted, suggest};

pub(crate) const MANIFEST: &str = "mod.toml";
/// The newest API that this build has.
pub(crate) const API: i64 = 1;
const LONGEST_NAME: usize = 100;
const KEYS: [&str; 10] = [
    "name",
    "version",
    "api",
    "description",
    "authors",
    "addon",
    "license",
    "homepage",
    "dependencies",
    "optional_dependencies",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Manifest {
    pub name: Option<String>,
    pub version: Option<Version>,
    pub description: String,
    /// It adds to a level and is not one, so the menu gives it a switch.
    pub addon: bool,
    pub dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone, Debug)]
pub(crate) struct Dependency {
    pub requirement: VersionReq,
    /// The requirement as its author wrote it.
    pub written: String,
    pub optional: bool,
    pub line: usize,
}

/// A name goes in ids, file names and messages, so it cannot hold what separates their parts.
pub(super) fn is_allowed_in_name(character: char) -> bool {
    !(character.is_control() || text::is_unsafe(character) || matches!(character, ':' | '/' | '\\'))
}

/// A fault, and the offset of the byte where it is.
type Fault = (usize, String);

impl Manifest {
    /// An error begins with the line's number.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let bytes = text::normalize(bytes).map_err(|cause| format!("1: {cause}"))?;
        let source = String::from_utf8_lossy(&bytes);
        Self::from_source(&source).map_err(|(offset, cause)| {
            format!("{}: {cause}", text::line_at(source.as_bytes(), offset))
        })
    }

    fn from_source(source: &str) -> Result<Self, Fault> {
        let table = DeTable::parse(source).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = source
                .lines()
                .nth(text::line_at(source.as_bytes(), at) - 1)
                .unwrap_or_default();
            let hint = text::stray(line).map_or(String::new(), |hint| format!("; {hint}"));
            (at, format!("{}{hint}", error.message()))
        })?;
        let table = table.get_ref();
        // A newer API may have keys that this one lacks, so it is named first.
        if let Some(api) = table.get("api") {
            let number = api
                .get_ref()
                .as_integer()
                .and_then(|api| i64::from_str_radix(api.as_str(), api.radix()).ok());
            match number {
                Some(1..=API) => {}
                Some(number) => {
                    return Err((
                        api.span().start,
                        format!("the mod needs api {number}, and this Teacup has api {API}"),
                    ));
                }
                None => {
                    return Err((
                        api.span().start,
                        format!("api must be a whole number without quotes, such as {API}"),
                    ));
                }
            }
        }
        let mut manifest = Self::default();
        for (key, value) in table {
            let (at, key) = (key.span().start, key.get_ref().as_ref());
            match key {
                "name" => manifest.name = Some(checked_name(string(key, value)?.trim(), at)?),
                "version" => {
                    manifest.version =
                        Some(version(string(key, value)?.trim()).map_err(|cause| (at, cause))?)
                }
                "description" => manifest.description = string(key, value)?.into(),
                "addon" => {
                    manifest.addon = value
                        .get_ref()
                        .as_bool()
                        .ok_or((at, "addon must be true or false".into()))?
                }
                "license" | "homepage" => drop(string(key, value)?),
                "authors" => {
                    let authors = value
                        .get_ref()
                        .as_array()
                        .map_or(std::slice::from_ref(value), |authors| authors);
                    authors
                        .iter()
                        .try_for_each(|author| string("an author", author).map(drop))?;
                }
                "dependencies" | "optional_dependencies" => {
                    manifest.add_dependencies(source, key, value)?
                }
                "api" => {}
                _ => {
                    return Err((
                        at,
                        format!("there is no key {}{}", quoted(key), suggest(key, KEYS)),
                    ));
                }
            }
        }
        Ok(manifest)
    }

    fn add_dependencies(
        &mut self,
        source: &str,
        section: &str,
        list: &Spanned<DeValue>,
    ) -> Result<(), Fault> {
        const MOST: usize = 256;
        let table = list
            .get_ref()
            .as_table()
            .filter(|table| table.len() <= MOST);
        let table = table.ok_or_else(|| {
            (list.span().start, format!("[{section}] must be a section of at most {MOST} lines such as ride_kit = \"1.0\""))
        })?;
        for (name, value) in table {
            let (at, written) = (name.span().start, string(name.get_ref(), value)?);
            let name = checked_name(name.get_ref(), at)?;
            let requirement = VersionReq::parse(written).map_err(|error| {
                (
                    at,
                    format!(
                        "{} is no version requirement for {name}: {error}",
                        quoted(written)
                    ),
                )
            })?;
            let line = text::line_at(source.as_bytes(), at);
            let dependency = Dependency {
                requirement,
                written: written.into(),
                optional: section != "dependencies",
                line,
            };
            if self.dependencies.insert(name.clone(), dependency).is_some() {
                return Err((
                    at,
                    format!("{name} is both a dependency and an optional one"),
                ));
            }
        }
        Ok(())
    }
}

fn string<'a>(key: &str, value: &'a Spanned<DeValue>) -> Result<&'a str, Fault> {
    match value.get_ref().as_str() {
        Some(string) if string.contains(char::REPLACEMENT_CHARACTER) => {
            Err((value.span().start, text::NOT_UTF8.into()))
        }
        Some(string) => Ok(string),
        None => Err((
            value.span().start,
            format!(
                "{key} must be text in quotes, not {}",
                value.get_ref().type_str()
            ),
        )),
    }
}

fn checked_name(name: &str, at: usize) -> Result<String, Fault> {
    if name.is_empty()
        || name.len() > LONGEST_NAME
        || name.starts_with('.')
        || !name.chars().all(is_allowed_in_name)
    {
        let rule = format!(
            "a name has 1 to {LONGEST_NAME} bytes, no leading dot, and no ':', slash or control character"
        );
        return Err((at, format!("{} is no mod name: {rule}", quoted(name))));
    }
    Ok(name.into())
}

/// "1.2" can only mean 1.2.0.
fn version(written: &str) -> Result<Version, String> {
    let parsed = ["", ".0", ".0.0"]
        .iter()
        .find_map(|padding| Version::parse(&format!("{written}{padding}")).ok());
    parsed.ok_or_else(|| {
        format!(
            "{} is no version; write one such as \"1.2.0\"",
            quoted(written)
        )
    })
}
