//! `teacup list`.

use super::outcome::show;
use teacup_mods::{Extent, Origin, SearchPath};
use teacup_text::{clip, tell};

const LONGEST_CELL: usize = 200;
/// One long cell does not push every row's later columns off the screen.
const WIDEST_COLUMN: usize = 80;

/// Lists every mod in the order of the search, so the first of a name is the one that the name gives.
pub(super) fn run(search: &SearchPath) -> bool {
    let mut rows = vec![["NAME", "VERSION", "DESCRIPTION", "FOUND"].map(String::from)];
    for origin in search.all() {
        let [name, version, description] = describe(&origin);
        let mut found = origin.to_string();
        if rows[1..].iter().any(|row| row[0] == name) {
            found += " (hidden by the one above)";
        }
        rows.push([name, one_line(&version), one_line(&description), found]);
    }
    let [name_width, version_width, width] = [0, 1, 2].map(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.max().unwrap_or(0).min(WIDEST_COLUMN)
    });
    for [name, version, description, found] in rows {
        show(&format!(
            "{name:name_width$}  {version:version_width$}  {description:width$}  {found}"
        ));
    }
    true
}

/// The name, the version and the description.
fn describe(origin: &Origin) -> [String; 3] {
    match origin.read(Extent::Manifest) {
        Ok(package) => {
            let version = package.manifest.version;
            let version = version.map_or("-".into(), |version| version.to_string());
            [package.name, version, package.manifest.description]
        }
        Err(fault) => {
            tell(format!("warning: {fault}"));
            [origin.name(), "?".into(), "(cannot be read)".into()]
        }
    }
}

fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    clip(&words.join(" "), LONGEST_CELL).into_owned()
}
