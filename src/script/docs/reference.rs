//! The API reference, and the test that keeps it and the definitions in docs/ true.

use super::definitions::definitions;
use super::library::{Item, libraries};
use crate::input::control::Control;
use crate::script::api::catalog;
use crate::script::bridge::types::annotation;
use crate::script::model::Model;
use crate::script::model::lifecycle::{self, Draft};
use crate::script::model::mods::Mod;
use crate::script::model::value::Value;
use crate::script::schema::{Access, Class, Field, Function, ThingKind};

/// docs/api.md: `template`, with a table in place of each `{{name}}`.
fn reference(template: &str) -> String {
    let controls: Vec<_> = Control::all()
        .map(|control| format!("`{}`", control.name()))
        .collect();
    let mut tables = vec![
        (
            "functions".to_owned(),
            function_table(catalog::global_functions()),
        ),
        ("controls_by_name".to_owned(), controls.join(" ")),
    ];
    tables.extend(catalog::kinds().map(|kind| (kind.class.name.into(), kind_table(kind))));
    tables.extend(catalog::objects().map(|class| {
        (
            class.name.into(),
            class_table(class, catalog::default_setting),
        )
    }));
    for (name, items) in libraries() {
        let rows: String = items
            .iter()
            .filter_map(|item| library_row(&name, item))
            .collect();
        tables.push((
            format!("base:{name}"),
            format!("| Function | Gives |\n|---|---|\n{rows}"),
        ));
    }
    let mut page = template.to_owned();
    for (name, table) in tables {
        let marker = format!("{{{{{name}}}}}");
        assert!(
            page.contains(&marker),
            "the template has no place for {marker}"
        );
        page = page.replace(&marker, table.trim_end());
    }
    page
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn function_table<'a>(functions: impl Iterator<Item = &'a Function>) -> String {
    let row = |function: &Function| {
        format!(
            "| `{}{}` | {} |\n",
            function.path,
            cell(function.signature),
            function.doc
        )
    };
    let rows: String = functions.map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("| Function | Does |\n|---|---|\n{rows}")
    }
}

/// The defaults are read from a thing with no field given.
fn kind_table(kind: &'static ThingKind) -> String {
    let mut model = Model::default();
    model.mods.all.push(Mod::default());
    let draft = Draft {
        owner: 0,
        name: None,
        kind_name: kind.name(),
        thing: kind.blank.clone(),
        parent: None,
        place: None,
    };
    let id = lifecycle::create(&mut model, draft).unwrap();
    (kind.add)(&mut model, id);
    class_table(&kind.class, |field| (field.get)(&model, id))
}

fn class_table<W>(
    class: &'static Class<W>,
    default: impl Fn(&'static Field<W>) -> Value,
) -> String {
    let row = |field: &'static Field<W>| {
        let default = match field.shown_default {
            Some(shown) => shown.into(),
            None if field.access == Access::ReadOnly => "read only".into(),
            None => format!("`{}`", default(field)),
        };
        format!(
            "| `{}` | `{}` | {default} | {} |\n",
            field.name,
            cell(&annotation(field.types)),
            field.doc
        )
    };
    let rows: String = class.fields.iter().map(row).collect();
    let functions = function_table(class.functions.iter());
    if rows.is_empty() {
        functions
    } else {
        format!("| Field | Type | Default | Meaning |\n|---|---|---|---|\n{rows}\n{functions}")
    }
}

fn library_row(library: &str, item: &Item) -> Option<String> {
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
    let call = match item
        .stub
        .strip_prefix("function ")
        .and_then(|stub| stub.split_once('('))
    {
        Some((name, _)) => format!("{name}({})", parameters.join(", ")),
        None => format!("{library}(...)"),
    };
    (!doc.is_empty()).then(|| format!("| `{}` | {} |\n", cell(&call), doc.join(" ")))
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
    // Cargo runs tests in the checkout.
    for (path, wanted) in definitions.chain([("docs/api.md".into(), page)]) {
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
