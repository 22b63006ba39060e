//! Duplicating a thing, by repeating the statement or list item that makes it.

use std::ops::Range;

use glam::DVec3;
use teacup_sim::script::layout::Place;

use super::compare::Difference;
use super::editor::{Editor, new_error};
use super::makers::{Maker, makers_of};
use super::names::{Name, is_unnamed};
use super::proposal::Proposal;
use super::refusal::{Reason, Refusal};
use super::selection::{Deadline, Selection};
use super::splice::{Slot, Splice, spliced};
use super::syntax::{Form, Node, Operator};
use super::wish::{EXACT, Wish};

/// Added to a copy's position, if that has no numbers of its own.
const OFFSET: &str = " + vec3(0, 0, 0)";

/// One way to write the copy.
#[derive(Clone)]
struct Draft<'a> {
    maker: Maker<'a>,
    /// What is repeated.
    original: Node<'a>,
    slot: Slot,
    /// How the copy differs from that.
    changes: Vec<Splice>,
}

/// A draft that has been loaded.
struct Tried<'a> {
    draft: Draft<'a>,
    editor: Editor,
    splice: Splice,
    /// The copy's index among the new things.
    made: usize,
    cost: (usize, usize),
}

impl Tried<'_> {
    /// The copy's bytes in the new script.
    fn span(&self) -> Range<usize> {
        let start = self.splice.range.start;
        start..start + self.splice.text.len()
    }
}

impl Editor {
    /// With no position, the copy is where its script puts it, which is mostly on the original.
    pub fn duplicate(
        &self,
        selection: &Selection,
        position: Option<DVec3>,
    ) -> Result<Proposal, Refusal> {
        self.duplicate_as(selection, position.map(Wish::position).as_ref())
    }

    /// Makes a copy that has a wish granted. Only the copy's own numbers are changed for that.
    pub fn duplicate_as(
        &self,
        selection: &Selection,
        wish: Option<&Wish>,
    ) -> Result<Proposal, Refusal> {
        self.check_fresh(selection)?;
        let proposal = self.duplicate_best(selection, wish);
        proposal.map_err(|reason| reason.at(selection.place()))
    }

    fn duplicate_best(
        &self,
        selection: &Selection,
        wish: Option<&Wish>,
    ) -> Result<Proposal, Reason> {
        selection.check_has_maker()?;
        let deadline = Deadline::start();
        let mut copies = Vec::new();
        let mut fault = Reason::NoStatement("repeated", selection.name.clone());
        for drafts in self.drafts(selection) {
            for draft in drafts {
                deadline.check()?;
                match self.try_copy(selection, draft) {
                    Ok(copy) => {
                        copies.extend(copy);
                        break;
                    }
                    Err(reason) => fault = reason,
                }
            }
        }
        copies.sort_by_key(|copy| copy.cost);
        let fewest_twins = copies.first().ok_or(fault)?.cost.0;

        let mut fault = Reason::Inseparable(selection.name.clone());
        for copy in copies.into_iter().filter(|it| it.cost.0 == fewest_twins) {
            let loosened = loosened(&copy.draft).into_iter();
            let loosened = loosened.filter_map(|it| self.try_copy(selection, it).ok()?);
            for copy in std::iter::once(copy).chain(loosened) {
                deadline.check()?;
                match self.finish_copy(&copy, wish) {
                    Ok(proposal) => return Ok(proposal),
                    Err(Refusal::At { reason, .. })
                        if !matches!(reason, Reason::NoNumber { .. }) =>
                    {
                        fault = reason;
                    }
                    Err(_) => {}
                }
            }
        }
        Err(fault)
    }

    /// For each maker and each place for its copy, the ways to name the copy, the plainest first.
    fn drafts<'a>(&self, selection: &'a Selection) -> Vec<Vec<Draft<'a>>> {
        let mut drafts = Vec::new();
        for maker in makers_of(self, selection) {
            let original = repeated_part(maker);
            let namings = self.namings(selection, maker, original);
            drafts.extend(slots(maker).into_iter().map(|slot| {
                let draft = |changes: &Vec<Splice>| Draft {
                    maker,
                    original,
                    slot: slot.clone(),
                    changes: changes.clone(),
                };
                namings.iter().map(draft).collect()
            }));
        }
        drafts
    }

    fn namings(&self, selection: &Selection, maker: Maker, original: Node) -> Vec<Vec<Splice>> {
        let (script, own) = (original.script, selection.name.own());
        let mut namings = Vec::new();
        // With the same key, the copy would only take the original's place.
        let key = original.word().filter(|_| original.form() == Form::Entry);
        if let Some(key) = key.filter(|key| original.bytes().starts_with(key.as_bytes())) {
            let start = original.span().start;
            let fresh = self.fresh_name(key, "");
            return vec![vec![Splice::new(script, start..start + key.len(), fresh)]];
        }
        namings.push(Vec::new());
        if is_unnamed(own) {
            return namings;
        }
        let is_whole = |text: &Node| {
            let parent = text.parent().map(Node::form);
            !matches!(parent, Some(Form::Binary(Operator::Join, _)))
        };
        for node in original.descendants().filter(is_whole) {
            let text = node
                .text()
                .filter(|text| !text.is_empty() && own.contains(text));
            if let Some((text, range)) = text.zip(node.quoted()) {
                namings.push(vec![Splice::new(script, range, self.fresh_name(text, " "))]);
            }
        }
        if let Maker::Statement(call, _) = maker
            && let Some(name) = call
                .arguments
                .child(0)
                .filter(|it| it.form() != Form::Table)
        {
            let end = name.span().end;
            let is_taken = |number: &usize| self.is_taken(&format!("{own} {number}"));
            let number = (2..).find(|number| !is_taken(number)).unwrap_or_default();
            namings.push(vec![Splice::new(
                script,
                end..end,
                format!(" .. \" {number}\""),
            )]);
        }
        namings
    }

    /// None if it loads and makes nothing like the thing.
    fn try_copy<'a>(
        &self,
        selection: &Selection,
        draft: Draft<'a>,
    ) -> Result<Option<Tried<'a>>, Reason> {
        let script = draft.original.script;
        let text = spliced(&script.bytes, draft.original.span(), &draft.changes);
        let splice = draft.slot.fill(&[text]);
        let editor = self.after(std::slice::from_ref(&splice));
        new_error(&self.layout, &editor.layout).map_or(Ok(()), Err)?;
        let renumber = |place: &Place| splice.moved(script, place);
        let difference = Difference::between(&self.layout, &editor.layout, &renumber);

        let (old, things) = (&self.layout.things[selection.index], &editor.layout.things);
        let places: Vec<_> = old.places.iter().map(renumber).collect();
        let unlikeness = |&index: &usize| {
            let new = &things[index];
            let distance = new.pose.position.distance(old.pose.position);
            let is_other = new.places.first() != places.first();
            (is_other, new.size != old.size, distance.to_bits())
        };
        let added = difference.added.iter().copied();
        let made = added.clone().filter(|&it| things[it].kind == old.kind);
        let made = made
            .min_by_key(unlikeness)
            .filter(|_| difference.removed.is_empty());
        let twins = draft
            .maker
            .twins(&places, added.map(|index| &things[index]));
        Ok(made.map(|made| Tried {
            cost: (twins, difference.count()),
            draft,
            editor,
            splice,
            made,
        }))
    }

    fn finish_copy(&self, copy: &Tried, wish: Option<&Wish>) -> Result<Proposal, Refusal> {
        let editor = &copy.editor;
        let name = Name::of_placed(&editor.layout.things[copy.made]);
        let mut mods = editor.mods().to_vec();
        if let Some(wish) = wish {
            let span = copy.span();
            let selection =
                editor.select_among(&name, &|it| it.lies_in(&copy.splice.file, &span))?;
            mods = editor.propose(&selection, wish, EXACT)?.mods;
        }
        // Placing the copy changes only what the copy makes, so the others are known already.
        let renumber = |place: &Place| copy.splice.moved(copy.draft.original.script, place);
        let mut difference = Difference::between(&self.layout, &editor.layout, &renumber);
        difference.added.retain(|&index| index != copy.made);
        let mut others = difference.others(&self.layout, &editor.layout);
        let files = std::slice::from_ref(&copy.splice.file);
        let elsewhere = self.others_elsewhere(&mods, files, &renumber);
        others.extend(elsewhere.map_err(|reason| reason.at(None))?);
        Ok(Proposal {
            made: Some(name),
            ..Proposal::new(self, mods, others)
        })
    }
}

/// Of `local a = platform(...)` only the call is repeated, so that `a` goes on meaning the original.
fn repeated_part(maker: Maker) -> Node {
    let Maker::Statement(call, _) = maker else {
        return maker.node();
    };
    let statement = call.statement;
    let is_value = |node: &Node| node.parent() == Some(statement);
    let value = call.arguments.ancestors().find(is_value);
    let value = value.filter(|value| {
        let last = value.children().next_back();
        value.form() == Form::Path && last.is_some_and(|it| it.form() == Form::Arguments)
    });
    // `all[#all + 1] = platform(...)` is repeated whole, so that the copy joins the list.
    let is_appended = statement.form() == Form::Assignment(1)
        && statement
            .child(0)
            .is_some_and(|it| it.bytes().contains(&b'#'));
    value.filter(|_| !is_appended).unwrap_or(statement)
}

/// An item goes last, and a statement may, so that names which are counted up stay with their things.
fn slots(maker: Maker) -> Vec<Slot> {
    let node = maker.node();
    let Some(parent) = node.parent() else {
        return Vec::new();
    };
    if let Maker::Item(_) = maker {
        return vec![Slot::in_table(parent)];
    }
    let last = parent.children().rfind(|it| it.form() != Form::Return);
    let places = std::iter::once(node).chain(last.filter(|&last| last != node));
    places.map(Slot::after_statement).collect()
}

/// The draft with an offset added to each value that might be its position.
fn loosened<'a>(draft: &Draft<'a>) -> Vec<Draft<'a>> {
    let is_position = |node: &Node| {
        let Some(parent) = node.parent() else {
            return false;
        };
        let is_argument =
            matches!(draft.maker, Maker::Statement(call, _) if call.arguments == parent);
        let is_field = parent.form() == Form::Entry && node.next().is_none();
        let is_sum = matches!(node.form(), Form::Name | Form::Path | Form::Binary(..));
        is_sum && (is_argument || is_field || parent == draft.original)
    };
    let with_offset = |node: Node| {
        let end = node.span().end;
        let mut draft = draft.clone();
        draft
            .changes
            .push(Splice::new(node.script, end..end, OFFSET));
        draft
    };
    let mut values: Vec<_> = draft.original.descendants().filter(is_position).collect();
    values.retain(|it| it.functions().next() == draft.original.functions().next());
    let key = |node: &Node<'a>| node.parent().and_then(Node::word);
    values.sort_by_key(|node| !matches!(key(node), Some("position" | "spawn" | "center")));
    values.into_iter().map(with_offset).collect()
}
