//! Finding in the source the calls that made a thing, of which a load gives only the lines.

use std::rc::Rc;

use teacup_sim::script::layout::Placed;

use super::names::own_name;
use super::syntax::{Form, Node, Script};

const MAKERS: [&str; 7] = [
    "platform",
    "prop",
    "character",
    "option",
    "joint",
    "panel",
    "copy",
];

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub arguments: Node<'a>,
    pub statement: Node<'a>,
    /// The index of its line among the thing's places.
    pub depth: usize,
    /// The function that it calls, if that is in the scripts.
    pub function: Option<Node<'a>>,
}

impl Call<'_> {
    /// Whether it is `platform(...)` or the like, and not a helper's.
    pub fn is_maker(self) -> bool {
        self.depth == 0 && is_maker(self.arguments)
    }

    /// Whether it is a call of `base:scene`, which makes a thing of each object in a file.
    pub fn is_scene(self) -> bool {
        let Some(path) = self.arguments.parent().filter(|_| self.depth == 0) else {
            return false;
        };
        let source = path.child(0).and_then(Node::local_value).unwrap_or(path);
        let required = source.child(1).and_then(|arguments| arguments.child(0));
        required.and_then(Node::text) == Some("base:scene")
    }
}

fn is_maker(arguments: Node) -> bool {
    arguments.callee().is_some_and(|it| MAKERS.contains(&it))
}

/// Those in these scripts, the innermost first. A line with several that might be meant gives them all.
pub fn calls_of<'a>(scripts: &'a [Rc<Script>], thing: &Placed) -> Vec<Call<'a>> {
    let mut calls: Vec<Call> = Vec::new();
    let mut function = None;
    for (depth, place) in thing.places.iter().enumerate() {
        let Some(script) = scripts.iter().find(|script| script.file == place.file) else {
            function = None;
            continue;
        };
        let mut found = on_line(script, place.line);
        let called = function.and_then(Node::function_name);
        narrow(&mut found, |it| match depth {
            0 => is_maker(it),
            _ => called.is_some() && it.callee() == called,
        });
        let own = Some(own_name(&thing.name));
        narrow(&mut found, |it| it.children().any(|it| it.text() == own));
        if !found.iter().any(|&it| is_maker(it)) {
            let is_header = |it: Node| matches!(it.form(), Form::Count | Form::Each);
            narrow(&mut found, |it| !it.statement().is_some_and(is_header));
            narrow(&mut found, |it| it.callee() != Some("vec3"));
        }
        calls.extend(found.iter().filter_map(|&arguments| {
            Some(Call {
                arguments,
                statement: arguments.statement()?,
                depth,
                function,
            })
        }));
        function = found.iter().find_map(|it| it.functions().next());
        // What required this file has no say in what its top level does.
        if function.is_none() && !found.is_empty() {
            break;
        }
    }
    calls
}

/// Luau puts a call on the line where what it calls ends.
fn on_line(script: &Script, line: u32) -> Vec<Node<'_>> {
    let is_there = |node: &Node| {
        let callee = node.previous().filter(|_| node.form() == Form::Arguments);
        callee.is_some_and(|callee| script.place(callee.span().end - 1).line == line)
    };
    let calls = script.nodes().filter(|node| node.form() == Form::Arguments);
    calls.filter(is_there).collect()
}

/// Keeps those that fit, unless none does.
fn narrow<'a>(found: &mut Vec<Node<'a>>, fits: impl Fn(Node<'a>) -> bool) {
    if found.iter().any(|&node| fits(node)) {
        found.retain(|&node| fits(node));
    }
}
