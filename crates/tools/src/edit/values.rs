//! The numbers and colours that a thing's declaration spells out, each of which can be set by itself.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use teacup_sim::script::layout::{Place, is_color};

use super::calls::Call;
use super::editor::Editor;
use super::knob::Site;
use super::names::Other;
use super::number::{Literal, shortest};
use super::proposal::Proposal;
use super::refusal::Reason;
use super::selection::Selection;
use super::splice::Splice;
use super::syntax::{Form, Node};

/// A mesh written out as a table has thousands, which no panel could show.
const MOST_VALUES: usize = 256;
/// A word such as "gold" is taken for a colour only under a key with one of these in it.
const COLOR_KEYS: [&str; 4] = ["color", "colour", "tint", "background"];

#[derive(Clone, Debug, PartialEq)]
pub enum Spelled {
    Number(f64),
    Color(String),
}

pub struct Value {
    /// Such as `size.x`, `position.period` or, in a helper's call, `island.width`.
    pub label: String,
    pub value: Spelled,
    pub place: Place,
    written: Written,
    /// What it changes in the game's other levels.
    elsewhere: OnceCell<Vec<Other>>,
}

enum Written {
    Number(Literal),
    /// The splice that puts its own text between its quotes.
    Color(Splice),
}

/// Those of the outermost call come first.
pub(super) fn spelled_out(calls: &[Call]) -> Vec<Value> {
    let mut seen = HashSet::new();
    let mut uses = HashMap::<String, usize>::new();
    let nodes = calls.iter().rev().flat_map(|call| {
        let nodes = call.arguments.descendants();
        nodes.map(move |node| (call, node))
    });
    let value = |(call, node): (&Call, Node)| {
        matches!(node.form(), Form::Number | Form::Text).then_some(())?;
        let mut label = label(call, node);
        let (value, written) = read(node, &label)?;
        let count = uses.entry(label.clone()).or_default();
        *count += 1;
        if *count > 1 {
            label = format!("{label} ({count})");
        }
        Some(Value {
            label,
            value,
            place: node.place(),
            written,
            elsewhere: OnceCell::new(),
        })
    };
    let nodes = nodes.filter(|&(_, node)| seen.insert(node));
    nodes.filter_map(value).take(MOST_VALUES).collect()
}

fn read(node: Node, label: &str) -> Option<(Spelled, Written)> {
    let Some(text) = node.text() else {
        let literal = Literal::read(node)?;
        return Some((Spelled::Number(literal.value), Written::Number(literal)));
    };
    let is_meant = text.starts_with('#') || COLOR_KEYS.iter().any(|key| label.contains(key));
    let splice = Splice::new(node.script, node.quoted()?, text);
    (is_meant && is_color(text)).then(|| (Spelled::Color(text.into()), Written::Color(splice)))
}

fn label(call: &Call, node: Node) -> String {
    let part = |node: Node| {
        let parent = node.parent()?;
        match (node.form(), parent.form()) {
            (Form::Entry, _) => node.word().map(String::from),
            (Form::Item, _) => Some((node.position() + 1).to_string()),
            _ if parent == call.arguments => argument_label(call, node.position()),
            (_, Form::Arguments) if parent.children().len() == 3 => {
                Some(["x", "y", "z"][node.position()].into())
            }
            _ => None,
        }
    };
    let inside = node.ancestors().take_while(|&it| it != call.arguments);
    let mut parts: Vec<_> = inside.filter_map(part).collect();
    parts.reverse();
    if parts.is_empty() {
        return "name".into();
    }
    parts.join(".")
}

/// A helper's argument goes by the name of its parameter.
fn argument_label(call: &Call, position: usize) -> Option<String> {
    let helper = call.arguments.callee().filter(|_| !call.is_maker())?;
    let parameter = call.function.and_then(|it| it.words().get(position));
    Some(match parameter {
        Some(parameter) => format!("{helper}.{parameter}"),
        None => format!("{helper}.{}", position + 1),
    })
}

impl Editor {
    pub(super) fn set_value(
        &self,
        selection: &Selection,
        index: usize,
        wanted: &Spelled,
        slack: f64,
    ) -> Result<Proposal, Reason> {
        let value = selection.values.get(index);
        let value = value.ok_or(Reason::BadValue("it has no such value"))?;
        let splices = match (&value.written, wanted) {
            _ if *wanted == value.value => Vec::new(),
            (Written::Number(literal), &Spelled::Number(number)) if number.abs() < 1e18 => {
                literal.write(shortest(number, slack))
            }
            (Written::Color(old), Spelled::Color(text)) if is_color(text) => vec![Splice {
                text: text.as_str().into(),
                ..old.clone()
            }],
            (Written::Number(_), _) => return Err(Reason::BadValue("it takes a finite number")),
            (Written::Color(_), _) => {
                return Err(Reason::BadValue(
                    "it takes \"#rrggbb\" or a CSS colour name",
                ));
            }
        };
        let layout = self.try_out(&splices)?;
        let mods = self.with_splices(&splices);
        let mut others = self.others_here(&layout, selection.index);
        if !splices.is_empty() {
            let elsewhere = value.elsewhere.get_or_init(|| match &value.written {
                Written::Number(literal) => self.nudged_elsewhere(&Site::Written(literal.clone())),
                Written::Color(old) => {
                    let others = self.others_elsewhere(
                        &mods,
                        std::slice::from_ref(&old.file),
                        &Place::clone,
                    );
                    others.unwrap_or_default()
                }
            });
            others.extend_from_slice(elsewhere);
        }
        Ok(Proposal::new(self, mods, others))
    }
}
