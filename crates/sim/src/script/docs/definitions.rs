//! The files that give editors completion and type checks.

use super::library::libraries;
use crate::input::control::Control;
use crate::script::api::catalog;
use crate::script::bridge::types::annotation;
use crate::script::schema::{Access, Class, Function};
use teacup_text::quoted;

const PRELUDE: &str = include_str!("prelude.lua");
/// The editor's own descriptions of these are better than stubs of ours.
const KNOWN_TO_EDITORS: [&str; 2] = ["require", "print"];

/// The LuaLS definition files, by path. The editor's settings make `base:motion` mean `base/motion.lua`.
pub fn definitions() -> Vec<(String, String)> {
    let mut files = vec![("teacup.lua".into(), api())];
    for (name, items) in libraries() {
        let stubs: Vec<_> = items
            .iter()
            .map(|item| format!("{}\n{}\n", item.comment.join("\n"), item.stub))
            .collect();
        files.push((
            format!("base/{name}.lua"),
            format!("---@meta\n\n{}\nreturn {name}\n", stubs.join("\n")),
        ));
    }
    files
}

fn api() -> String {
    let controls: Vec<_> = Control::all()
        .map(|control| quoted(control.name()))
        .collect();
    let mut text = format!("{PRELUDE}\n---@alias Control {}\n\n", controls.join("|"));
    for class in catalog::kinds().map(|kind| &kind.class) {
        text += &format!("---@class (exact) {}Fields\n", class.name);
        for field in class.writable() {
            text += &format!(
                "---@field {}? {} {}\n",
                field.name,
                annotation(field.types),
                field.doc
            );
        }
        text += &format!("\n{}", class_stub(class, class.name, "local "));
    }
    for class in catalog::objects() {
        text += &class_stub(class, &format!("teacup.{}", class.name), "");
    }
    let globals = catalog::global_functions()
        .filter(|function| !KNOWN_TO_EDITORS.contains(&function.own_name()));
    text.extend(globals.map(function_stub));
    text.trim_end().to_owned() + "\n"
}

fn class_stub<W>(class: &Class<W>, type_name: &str, scope: &str) -> String {
    let mut text = format!("---{}\n---@class {type_name}\n", class.doc);
    for field in &class.fields {
        let note = if field.access == Access::ReadOnly {
            "Read only. "
        } else {
            ""
        };
        text += &format!(
            "---@field {} {} {note}{}\n",
            field.name,
            annotation(field.types),
            field.doc
        );
    }
    text += &format!("{scope}{} = {{}}\n\n", class.name);
    text.extend(class.functions.iter().map(function_stub));
    text
}

/// A signature's parameters, each a name and a type, and its result. Only commas outside brackets part them.
fn parse_signature(signature: &str) -> (Vec<(&str, &str)>, Option<&str>) {
    let mut parameters = Vec::new();
    let mut start = 1;
    let mut depth = 0;
    for (at, letter) in signature.char_indices() {
        depth += i32::from("({<".contains(letter)) - i32::from(")}>".contains(letter));
        if depth == 0 || (depth == 1 && letter == ',') {
            parameters.extend(signature[start..at].trim().split_once(": "));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    (parameters, signature[start..].strip_prefix(": "))
}

fn function_stub(function: &Function) -> String {
    let (parameters, result) = parse_signature(function.signature);
    let mut text = format!("---{}\n", function.doc);
    for (name, kind) in &parameters {
        text += &format!("---@param {name} {kind}\n");
    }
    if let Some(result) = result {
        text += &format!("---@return {result}\n");
        // A thing's name may be left out.
        if let [("name", _), (_, fields)] = &parameters[..] {
            text += &format!("---@overload fun(fields: {fields}): {result}\n");
        }
    }
    let names: Vec<_> = parameters
        .iter()
        .map(|(name, _)| name.trim_end_matches('?'))
        .collect();
    format!(
        "{text}function {}({}) end\n\n",
        function.path,
        names.join(", ")
    )
}
