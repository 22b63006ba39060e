//! The statements and list items that might be said to make a thing.

use indexmap::IndexSet;
use teacup_sim::script::layout::{Layout, Place, Placed};

use super::calls::{Call, calls_of};
use super::editor::Editor;
use super::names::is_unnamed;
use super::selection::Selection;
use super::syntax::{Form, Node};
use super::trail::Trail;

/// Each takes a load or several to try.
const MOST_ITEMS: usize = 16;

#[derive(Clone, Copy)]
pub enum Maker<'a> {
    Item(Node<'a>),
    /// With how many things like this one it makes, which is more than one in a loop.
    Statement(Call<'a>, usize),
}

impl<'a> Maker<'a> {
    pub fn node(self) -> Node<'a> {
        match self {
            Self::Item(item) => item,
            Self::Statement(call, _) => call.statement,
        }
    }

    /// How many things like the selected one an edit of it makes or removes, given those that it did.
    pub fn twins<'b>(self, places: &[Place], things: impl Iterator<Item = &'b Placed>) -> usize {
        match self {
            Self::Item(_) => things.filter(|it| it.places == places).count().max(1),
            Self::Statement(_, twins) => twins,
        }
    }
}

/// In order of preference: items, the innermost first, and then statements, the outermost first.
pub fn makers_of<'a>(editor: &Editor, selection: &'a Selection) -> Vec<Maker<'a>> {
    let layout = &editor.layout;
    let thing = &layout.things[selection.index];
    let calls = calls_of(&selection.scripts, thing);
    let items = items(layout, selection, &calls)
        .into_iter()
        .map(Maker::Item);

    // A statement of a helper that is called often makes the things of every call, in every level.
    let twins = |call: &Call| {
        let chain = &thing.places[..=call.depth];
        let things = editor.all_things();
        things.filter(|it| it.places.starts_with(chain)).count()
    };
    let fewest = calls.iter().map(twins).min().unwrap_or(1);
    let statements = calls.iter().rev().filter(|call| {
        let form = call.statement.form();
        matches!(form, Form::Call | Form::Local | Form::Assignment(_)) && twins(call) == fewest
    });
    let statements = statements.map(|&call| Maker::Statement(call, fewest));
    items.chain(statements).collect()
}

fn is_item(node: &Node) -> bool {
    matches!(node.form(), Form::Item | Form::Entry)
}

fn items<'a>(layout: &Layout, selection: &'a Selection, calls: &[Call<'a>]) -> Vec<Node<'a>> {
    let thing = &layout.things[selection.index];
    let mut found = IndexSet::new();
    for call in calls {
        let around = call.arguments.ancestors();
        found.extend(
            around
                .take_while(|&it| it != call.statement)
                .filter(is_item),
        );
    }

    let is_twin = |it: &&Placed| it.places == thing.places;
    let twins = layout.things.iter().filter(is_twin).count();
    let earlier = layout.things[..selection.index]
        .iter()
        .filter(is_twin)
        .count();
    let is_own = |item: &Node| {
        let mut sites = selection.knobs.iter().map(|knob| &knob.site);
        let mut words = item.descendants().filter_map(Node::text).chain(item.word());
        sites.any(|site| site.lies_in(&item.script.file, &item.span()))
            || !is_unnamed(&thing.name) && words.any(|word| word == selection.name.own())
    };
    let is_fields = |table: &Node| {
        let mut makers = calls.iter().filter(|call| call.is_maker());
        makers.any(|call| call.arguments.holds(*table))
    };
    let tables = Trail::of(&selection.scripts, calls, thing.kind).tables;
    for table in tables.iter().rev().filter(|table| !is_fields(table)) {
        let own: Vec<_> = table.children().filter(is_own).collect();
        // A list of colours or names has no number of the thing's, but has one item for each like it.
        if own.is_empty() && table.children().len() == twins && twins > 1 {
            found.extend(table.child(earlier).filter(|it| it.form() == Form::Item));
        }
        found.extend(own);
    }
    found.into_iter().take(MOST_ITEMS).collect()
}
