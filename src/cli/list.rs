//! `teacup list`.

use super::show;
use crate::mods::{Reading, Search};
use crate::text::{clip, tell};

/// Lists every mod in the order of the search, so the first of a name is the one that the name gives.
pub(super) fn run(search: &Search) -> bool {
    let one_line =
        |text: &str| clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), 200).into_owned();
    let mut rows = vec![["NAME", "VERSION", "DESCRIPTION", "FOUND"].map(String::from)];
    for origin in search.all() {
        let (name, version, description) = match origin.read(Reading::Manifest) {
            Ok(package) => (
                package.name,
                package
                    .manifest
                    .version
                    .map_or("-".into(), |version| version.to_string()),
                package.manifest.description,
            ),
            Err(fault) => {
                tell(format!("warning: {fault}"));
                (origin.name(), "?".into(), "(cannot be read)".into())
            }
        };
        let hidden = if rows[1..].iter().any(|row| row[0] == name) {
            " (hidden by the one above)"
        } else {
            ""
        };
        rows.push([
            name,
            one_line(&version),
            one_line(&description),
            format!("{origin}{hidden}"),
        ]);
    }
    let [name_width, version_width, width] = [0, 1, 2].map(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
            .min(80)
    });
    for [name, version, description, found] in rows {
        show(&format!(
            "{name:name_width$}  {version:version_width$}  {description:width$}  {found}"
        ));
    }
    true
}
