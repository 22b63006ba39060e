//! Which levels a set of mods has.

use teacup_text::{quoted, suggest};

use super::files::MANIFEST;
use super::resolve::Resolved;

/// The levels of the game, which is the last mod to list any that is not an add-on. It gives `None` if
/// that cannot be told, because a mod cannot be read.
pub fn levels_of(mods: &[Resolved]) -> Option<&[String]> {
    let mut of_addon = &[][..];
    for one in mods.iter().rev() {
        let manifest = &one.packages.as_ref().ok()?.get(&one.name)?.manifest;
        match (&manifest.levels[..], manifest.addon) {
            ([], _) => {}
            (levels, true) => of_addon = levels,
            (levels, false) => return Some(levels),
        }
    }
    Some(of_addon)
}

#[derive(Debug, thiserror::Error)]
#[error("there is no level {}{hint}", quoted(name))]
pub struct UnknownLevel {
    name: String,
    hint: String,
}

pub fn check_level(name: &str, levels: &[String]) -> Result<(), UnknownLevel> {
    if levels.iter().any(|level| level == name) {
        return Ok(());
    }
    let hint = match levels {
        [] => format!("; list them in {MANIFEST}, as levels = [\"title\", \"cave\"]"),
        _ => suggest(name, levels.iter().map(String::as_str)),
    };
    let name = name.into();
    Err(UnknownLevel { name, hint })
}
