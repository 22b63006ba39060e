//! The API reference, and the test that keeps it and the definitions in docs/ true.

use super::definitions::definitions;
use super::tables::tables;

/// docs/api.md: `template`, with a table in place of each `{{name}}`.
fn reference(template: &str) -> String {
    let mut page = template.to_owned();
    for (name, table) in tables() {
        let marker = format!("{{{{{name}}}}}");
        assert!(
            page.contains(&marker),
            "the template has no place for {marker}"
        );
        page = page.replace(&marker, table.trim_end());
    }
    page
}

#[test]
fn generated_files_are_up_to_date() {
    let page = reference(include_str!("template.md"));
    assert!(
        !page.contains("{{"),
        "the template names a table that there is not"
    );
    let definitions = definitions()
        .into_iter()
        .map(|(name, text)| (format!("docs/definitions/{name}"), text));
    for (path, wanted) in definitions.chain([("docs/api.md".into(), page)]) {
        let path = format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("TEACUP_WRITE_DOCS").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        let found = std::fs::read_to_string(&path)
            .unwrap_or_default()
            .replace("\r\n", "\n");
        assert!(
            found == wanted,
            "{path} is stale; run `TEACUP_WRITE_DOCS=1 cargo test generated_files`"
        );
    }
}

#[test]
fn every_type_in_the_reference_closes_its_brackets() {
    for line in reference(include_str!("template.md"))
        .lines()
        .filter(|line| line.starts_with("| `"))
    {
        assert_eq!(
            line.matches('(').count(),
            line.matches(')').count(),
            "{line}"
        );
    }
}
