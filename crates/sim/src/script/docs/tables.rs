//! The reference's tables. A row that several classes have is listed once, and not in each.

use super::library::{Item, libraries};
use crate::input::control::{ButtonDevice, Control};
use crate::script::api::catalog;
use crate::script::bridge::types::annotation;
use crate::script::model::Model;
use crate::script::model::lifecycle::{self, Draft};
use crate::script::model::mods::Mod;
use crate::script::model::value::Value;
use crate::script::schema::{Access, Class, Field, Function, ThingKind};

const FIELD_COLUMNS: &str = "Field | Type | Default | Meaning";
const FUNCTION_COLUMNS: &str = "Function | Does";
/// A field that this many classes have is one of the common fields.
const COMMON_OWNERS: usize = 3;
/// What these two both have is listed under bodies.
const BODIES: [&str; 2] = ["Character", "player"];

/// Each table, by the name that the template calls it.
pub fn tables() -> Vec<(String, String)> {
    let objects = catalog::objects().map(|class| ClassRows::of(class, catalog::default_setting));
    let classes: Vec<_> = catalog::kinds().map(kind_rows).chain(objects).collect();
    let functions = catalog::global_functions().map(|it| function_row(&it.path, it));
    let mut tables = vec![
        ("functions".into(), table(FUNCTION_COLUMNS, functions)),
        ("common".into(), common_table(&classes)),
        ("bodies".into(), bodies_tables(&classes)),
        ("controls_by_name".into(), controls_table()),
    ];
    for class in &classes {
        tables.push((class.name.into(), own_tables(class, &classes)));
    }
    for (name, items) in libraries() {
        let rows = items.iter().filter_map(|item| library_row(&name, item));
        tables.push((format!("base:{name}"), table("Function | Gives", rows)));
    }
    tables
}

struct ClassRows {
    name: &'static str,
    fields: Vec<String>,
    functions: &'static [Function],
}

impl ClassRows {
    fn of<W>(class: &'static Class<W>, default: impl Fn(&'static Field<W>) -> Value) -> Self {
        let row = |field: &'static Field<W>| {
            let default = match field.shown_default {
                Some(shown) => shown.into(),
                None if field.access == Access::ReadOnly => "read only".into(),
                None => format!("`{}`", default(field)),
            };
            let types = escape(&annotation(field.types));
            format!("`{}` | `{types}` | {default} | {}", field.name, field.doc)
        };
        Self {
            name: class.name,
            fields: class.fields.iter().map(row).collect(),
            functions: &class.functions,
        }
    }
}

/// The defaults are read from a thing with no field given.
fn kind_rows(kind: &'static ThingKind) -> ClassRows {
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
    ClassRows::of(&kind.class, |field| (field.get)(&model, id))
}

/// The names of the classes that have this field, word for word.
fn field_owners(row: &String, classes: &[ClassRows]) -> Vec<&'static str> {
    let owners = classes.iter().filter(|class| class.fields.contains(row));
    owners.map(|class| class.name).collect()
}

fn function_owners(function: &Function, classes: &[ClassRows]) -> Vec<&'static str> {
    let is_same = |other: &Function| other.name == function.name && other.doc == function.doc;
    let owners = classes
        .iter()
        .filter(|class| class.functions.iter().any(is_same));
    owners.map(|class| class.name).collect()
}

fn common_table(classes: &[ClassRows]) -> String {
    let mut rows = Vec::new();
    for field in classes.iter().flat_map(|class| &class.fields) {
        let owners = field_owners(field, classes);
        let row = format!("{field} | {}", owners.join(", ").to_lowercase());
        if owners.len() >= COMMON_OWNERS && !rows.contains(&row) {
            rows.push(row);
        }
    }
    table(&format!("{FIELD_COLUMNS} | On"), rows)
}

fn bodies_tables(classes: &[ClassRows]) -> String {
    let body = classes.iter().find(|it| it.name == BODIES[0]).unwrap();
    let fields = body
        .fields
        .iter()
        .filter(|row| field_owners(row, classes) == BODIES);
    let functions = body
        .functions
        .iter()
        .filter(|function| function_owners(function, classes) == BODIES)
        .map(|function| function_row(&format!("who:{}", function.own_name()), function));
    table(FIELD_COLUMNS, fields.cloned()) + &table(FUNCTION_COLUMNS, functions)
}

/// What a class has that is in neither of the shared sections.
fn own_tables(class: &ClassRows, classes: &[ClassRows]) -> String {
    let fields = class.fields.iter().filter(|row| {
        let owners = field_owners(row, classes);
        owners.len() < COMMON_OWNERS && owners != BODIES
    });
    let functions = class
        .functions
        .iter()
        .filter(|function| function_owners(function, classes) != BODIES)
        .map(|function| function_row(&function.path, function));
    table(FIELD_COLUMNS, fields.cloned()) + &table(FUNCTION_COLUMNS, functions)
}

fn controls_table() -> String {
    let group_of = |control: Control| match control {
        Control::Axis(_) => "Axes",
        Control::Button(button) => match button.device() {
            ButtonDevice::Keyboard => "Keys",
            ButtonDevice::Mouse => "Mouse buttons",
            ButtonDevice::Pad => "Gamepad buttons",
        },
    };
    let all: Vec<_> = Control::all().collect();
    let groups = all.chunk_by(|&one, &other| group_of(one) == group_of(other));
    let rows = groups.map(|group| {
        let names: Vec<_> = group.iter().map(|control| control.name()).collect();
        format!("{} | `{}`", group_of(group[0]), names.join("` `"))
    });
    table("Sources | Names", rows)
}

fn function_row(path: &str, function: &Function) -> String {
    format!("`{path}{}` | {}", escape(function.signature), function.doc)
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
    (!doc.is_empty()).then(|| format!("`{}` | {}", escape(&call), doc.join(" ")))
}

/// A Markdown table and a blank line, or nothing if there are no rows.
fn table(columns: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("| {row} |\n")).collect();
    if rows.is_empty() {
        return rows;
    }
    let rule = "|---".repeat(columns.split('|').count());
    format!("| {columns} |\n{rule}|\n{rows}\n")
}

fn escape(cell: &str) -> String {
    cell.replace('|', "\\|")
}
