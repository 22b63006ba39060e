//! The editor definitions, written from the tables that the API itself runs on.

#[cfg(test)]
mod reference;

use std::fmt::Write;

use super::api::handles::OBJECTS;
use super::api::{FUNCTIONS, Function};
use super::fields::{Access, Class, Field, class_of};
use super::value::Type;
use crate::input::sources::Control;
use crate::level::Kind;
use crate::mods::{BASE, Origin, Reading};

const KINDS: [Kind; 3] = [Kind::Platform, Kind::Prop, Kind::Satellite];
const LIBRARIES: [&str; 4] = ["motion", "sequence", "controls", "orbit"];
const PRELUDE: &str = include_str!("prelude.lua");

/// The LuaLS definition files, by path. The editor's settings make `base:motion` mean `base/motion.lua`.
pub(crate) fn definitions() -> Vec<(String, String)> {
    let library = |name: &str| {
        let stubs = library_items(name)
            .into_iter()
            .map(|item| format!("{}\n{}\n", item.comment.join("\n"), item.stub));
        (
            format!("base/{name}.lua"),
            format!(
                "---@meta\n\n{}\nreturn {name}\n",
                stubs.collect::<Vec<_>>().join("\n")
            ),
        )
    };
    [("teacup.lua".into(), api_definitions())]
        .into_iter()
        .chain(LIBRARIES.map(library))
        .collect()
}

fn annotation(types: &[Type]) -> String {
    types
        .iter()
        .map(|one| one.annotation())
        .collect::<Vec<_>>()
        .join("|")
}

fn stub(function: &Function) -> String {
    let (parameters, result) = function.signature[1..].rsplit_once("): ").map_or(
        (
            function.signature[1..]
                .strip_suffix(')')
                .unwrap_or_default(),
            None,
        ),
        |(list, result)| (list, Some(result)),
    );
    let parameters: Vec<_> = parameters
        .split(", ")
        .filter_map(|parameter| parameter.split_once(": "))
        .collect();
    let mut text = format!("---{}\n", function.doc);
    parameters
        .iter()
        .for_each(|(name, kind)| _ = writeln!(text, "---@param {name} {kind}"));
    result
        .iter()
        .for_each(|result| _ = writeln!(text, "---@return {result}"));
    if let (Some(result), [_, ("fields?", fields)]) = (result, &parameters[..]) {
        let _ = writeln!(text, "---@overload fun(fields: {fields}): {result}");
    }
    let names: Vec<_> = parameters
        .iter()
        .map(|(name, _)| name.trim_end_matches('?'))
        .collect();
    format!(
        "{text}function {}({}) end\n\n",
        function.name(),
        names.join(", ")
    )
}

fn class_definition<Whose>(
    text: &mut String,
    class: &Class<Whose>,
    type_name: &str,
    is_global: bool,
) {
    let _ = writeln!(text, "---{}\n---@class {type_name}", class.doc);
    for field in class.fields {
        let _ = writeln!(
            text,
            "---@field {} {} {}{}",
            field.name,
            annotation(field.types),
            read_only_note(field),
            field.doc
        );
    }
    let _ = writeln!(
        text,
        "{}{} = {{}}\n",
        if is_global { "" } else { "local " },
        class.name
    );
    text.extend(
        FUNCTIONS
            .iter()
            .filter(|function| function.member_of(class.name).is_some())
            .map(stub),
    );
}

fn read_only_note<Whose>(field: &Field<Whose>) -> &'static str {
    if field.access == Access::ReadOnly {
        "Read only. "
    } else {
        ""
    }
}

fn api_definitions() -> String {
    let controls: Vec<_> = Control::all()
        .map(|control| format!("\"{}\"", control.name()))
        .collect();
    let mut text = format!("{PRELUDE}\n---@alias Control {}\n\n", controls.join("|"));
    for class in KINDS.map(class_of) {
        let _ = writeln!(text, "---@class (exact) {}Fields", class.name);
        for field in class
            .fields
            .iter()
            .filter(|field| field.access != Access::ReadOnly)
        {
            let _ = writeln!(
                text,
                "---@field {}? {} {}",
                field.name,
                annotation(field.types),
                field.doc
            );
        }
        text.push('\n');
        class_definition(&mut text, class, class.name, false);
    }
    for class in OBJECTS {
        class_definition(&mut text, class, &format!("teacup.{}", class.name), true);
    }
    // The editor's own `require` and `print` are better than stubs of ours.
    text.extend(
        FUNCTIONS
            .iter()
            .filter(|function| {
                !function.name().contains(['.', ':'])
                    && !matches!(function.name(), "require" | "print")
            })
            .map(stub),
    );
    text.trim_end().to_owned() + "\n"
}

/// A public function of a base library, or the library's table, with the comment above it.
struct Item {
    comment: Vec<String>,
    stub: String,
}

fn library_items(name: &str) -> Vec<Item> {
    let package = Origin::BuiltIn(BASE.into()).read(Reading::Playable).ok();
    let source = package
        .and_then(|mut package| package.files.remove(&format!("{name}.lua")))
        .unwrap_or_default();
    let (mut items, mut comment) = (Vec::new(), Vec::new());
    for line in String::from_utf8_lossy(&source).lines() {
        if line.starts_with("---") {
            comment.push(line.to_owned());
        } else if line.starts_with(&format!("function {name}.")) {
            items.push(Item {
                comment: std::mem::take(&mut comment),
                stub: format!("{line} end"),
            });
        } else if line == format!("local {name} = {{}}") {
            comment.insert(comment.len().min(1), format!("---@class base.{name}"));
            items.push(Item {
                comment: std::mem::take(&mut comment),
                stub: line.into(),
            });
        } else {
            comment.clear();
        }
    }
    items
}
