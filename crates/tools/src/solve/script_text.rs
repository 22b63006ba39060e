//! Guesses from the text of the mods' scripts, about what has not happened in play yet.

use teacup_mods::{BASE, Resolved};

/// Whether the text is in a script that the mods can run, apart from `base`'s. With an `owner`, only
/// that mod counts.
pub(super) fn scripts_contain(mods: &[Resolved], owner: Option<&str>, text: &str) -> bool {
    let mods = mods
        .iter()
        .filter(|one| owner.is_none_or(|owner| one.name == owner));
    let packages = mods
        .flat_map(|one| &one.packages)
        .flat_map(|reachable| reachable.values());
    let mut scripts = packages
        .filter(|package| package.name != BASE)
        .flat_map(|package| &package.files)
        .filter(|(path, _)| path.ends_with(".lua"));
    scripts.any(|(_, script)| memchr::memmem::find(script, text.as_bytes()).is_some())
}
