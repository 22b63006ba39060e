//! The API reference, and the test that keeps it and the definitions in docs/ true.

use super::*;
use crate::script::api::blank;
use crate::script::host::{Host, Module};
use crate::script::load::default_setting;
use crate::script::value::Value;

/// docs/api.md: `template`, with a table in place of each `{{name}}`.
fn reference(template: &str) -> String {
    fn cell(text: &str) -> String {
        text.replace('|', "\\|")
    }
    fn functions(wanted: impl Fn(&Function) -> bool) -> String {
        let rows: String = FUNCTIONS
            .iter()
            .filter(|function| wanted(function))
            .map(|function| {
                format!(
                    "| `{}{}` | {} |\n",
                    function.name(),
                    cell(function.signature),
                    function.doc
                )
            })
            .collect();
        if rows.is_empty() {
            rows
        } else {
            format!("| Function | Does |\n|---|---|\n{rows}")
        }
    }
    fn class_table<Whose>(
        class: &Class<Whose>,
        default: impl Fn(&'static Field<Whose>) -> Value,
    ) -> String {
        let row = |field: &'static Field<Whose>| {
            let default = match (field.access, field.name) {
                (Access::ReadOnly, _) => "read only".into(),
                (_, "state") => "`{}`".into(),
                (Access::Live, "time" | "velocity") | (_, "control") => String::new(),
                _ => format!("`{}`", default(field)),
            };
            let types = annotation(field.types)
                .replace("(fun", "fun")
                .replace("))", ")")
                .replace("vector)", "vector")
                .replace("vector?)", "vector?");
            format!(
                "| `{}` | `{}` | {default} | {} |\n",
                field.name,
                cell(&types),
                field.doc
            )
        };
        let rows: String = class.fields.iter().map(row).collect();
        let fields = if rows.is_empty() {
            rows
        } else {
            format!("| Field | Type | Default | Meaning |\n|---|---|---|---|\n{rows}\n")
        };
        fields + &functions(|function| function.member_of(class.name).is_some())
    }

    let mut tables = vec![(
        "functions".to_owned(),
        functions(|function| !function.name().contains(['.', ':'])),
    )];
    let mut host = Host {
        mods: vec![Module::default()],
        ..Host::default()
    };
    for kind in KINDS {
        let id = host.create(0, None, blank(kind, None), None, None).unwrap();
        tables.push((
            class_of(kind).name.into(),
            class_table(class_of(kind), |field| (field.get)(&host, id)),
        ));
    }
    tables.extend(OBJECTS.map(|class| (class.name.into(), class_table(class, default_setting))));
    tables.push((
        "controls_by_name".into(),
        Control::all()
            .map(|control| format!("`{}`", control.name()))
            .collect::<Vec<_>>()
            .join(" "),
    ));
    for name in LIBRARIES {
        let row = |item: Item| {
            let tagged = |tag: &'static str| {
                item.comment
                    .iter()
                    .filter_map(move |line| line.strip_prefix(tag))
            };
            let doc: Vec<_> = tagged("---")
                .filter(|line| !line.starts_with('@'))
                .collect();
            let parameters: Vec<_> = tagged("---@param ")
                .map(|parameter| parameter.replacen(' ', ": ", 1))
                .collect();
            let call = item
                .stub
                .strip_prefix("function ")
                .and_then(|stub| stub.split_once('('))
                .map(|(name, _)| format!("{name}({})", parameters.join(", ")));
            if doc.is_empty() {
                String::new()
            } else {
                format!(
                    "| `{}` | {} |\n",
                    cell(&call.unwrap_or(format!("{name}{{ ... }}"))),
                    doc.join(" ")
                )
            }
        };
        tables.push((
            format!("base:{name}"),
            format!(
                "| Function | Gives |\n|---|---|\n{}",
                library_items(name).into_iter().map(row).collect::<String>()
            ),
        ));
    }
    tables
        .iter()
        .fold(template.into(), |text: String, (name, table)| {
            text.replace(&format!("{{{{{name}}}}}"), table.trim_end())
        })
}

#[test]
fn generated_files_are_up_to_date() {
    // Cargo runs tests in the checkout.
    let root = std::path::Path::new(".");
    let page = (
        "docs/api.md".to_owned(),
        reference(include_str!("template.md")),
    );
    assert!(
        !page.1.contains("{{"),
        "the template names a table that there is not"
    );
    for (path, wanted) in definitions()
        .into_iter()
        .map(|(name, text)| (format!("docs/definitions/{name}"), text))
        .chain([page])
    {
        if std::env::var_os("TEACUP_WRITE_DOCS").is_some() {
            std::fs::write(root.join(&path), &wanted).unwrap();
        }
        let found = std::fs::read_to_string(root.join(&path))
            .unwrap_or_default()
            .replace("\r\n", "\n");
        assert!(
            found == wanted,
            "{path} is stale; run `TEACUP_WRITE_DOCS=1 cargo test generated_files`"
        );
    }
}
