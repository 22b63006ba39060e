//! Removing a thing, by deleting the statement or list item that makes it.

use teacup_sim::script::layout::{Layout, Place};

use super::compare::Difference;
use super::editor::Editor;
use super::makers::{Maker, makers_of};
use super::proposal::Proposal;
use super::refusal::{Reason, Refusal};
use super::selection::{Deadline, Selection};
use super::splice::deletion;
use super::syntax::{Form, Node};

struct Removal<'a> {
    maker: Maker<'a>,
    layout: Layout,
    /// Without the thing itself.
    difference: Difference,
    twins: usize,
}

impl Editor {
    pub fn remove(&self, selection: &Selection) -> Result<Proposal, Refusal> {
        self.check_fresh(selection)?;
        let proposal = self.remove_best(selection);
        proposal.map_err(|reason| reason.at(selection.place()))
    }

    fn remove_best(&self, selection: &Selection) -> Result<Proposal, Reason> {
        selection.check_has_maker()?;
        let still_used = |user: Node| Reason::StillUsed(selection.name.clone(), user.place());
        if let Some(user) = look_up_of(selection) {
            return Err(still_used(user));
        }
        let deadline = Deadline::start();
        let mut removals = Vec::new();
        let mut obstacle = None;
        let mut item_fault = None;
        for maker in makers_of(self, selection) {
            deadline.check()?;
            let tried = match user_of(selection, maker.node()) {
                Some(user) => Err(still_used(user)),
                None => self.try_removal(selection, maker),
            };
            match (tried, maker) {
                (Ok(removal), _) => removals.extend(removal),
                (Err(reason), Maker::Statement(..)) => obstacle = Some(reason),
                (Err(reason), Maker::Item(_)) => item_fault = item_fault.or(Some(reason)),
            }
        }
        // Where the thing's own statement must stay, the call of a function that builds much else is no way round.
        removals.retain(|removal| match removal.maker {
            Maker::Item(_) => true,
            Maker::Statement(..) if obstacle.is_some() => {
                self.takes_only_family(selection, removal)
            }
            Maker::Statement(_, twins) => twins == 1 || item_fault.is_none(),
        });
        let best = removals
            .into_iter()
            .min_by_key(|it| (it.twins, it.difference.count()));
        let no_statement = || Reason::NoStatement("deleted", selection.name.clone());
        let best = best.ok_or_else(|| obstacle.or(item_fault).unwrap_or_else(no_statement))?;

        let node = best.maker.node();
        let splice = deletion(node);
        let mods = self.with_splices(std::slice::from_ref(&splice));
        let renumber = |place: &Place| splice.moved(node.script, place);
        let mut others = best.difference.others(&self.layout, &best.layout);
        others.extend(self.others_elsewhere(
            &mods,
            std::slice::from_ref(&splice.file),
            &renumber,
        )?);
        Ok(Proposal::new(self, mods, others))
    }

    /// None if deleting it does not remove the thing.
    fn try_removal<'a>(
        &self,
        selection: &Selection,
        maker: Maker<'a>,
    ) -> Result<Option<Removal<'a>>, Reason> {
        let splice = deletion(maker.node());
        let layout = self.try_out(std::slice::from_ref(&splice))?;
        let renumber = |place: &Place| splice.moved(maker.node().script, place);
        let mut difference = Difference::between(&self.layout, &layout, &renumber);
        let removed = || difference.removed.iter().map(|&it| &self.layout.things[it]);
        let twins = maker.twins(&selection.places, removed());
        // Where a list's things are placed by their index, the next takes its place and the last goes.
        let is_replaced = difference.changed.contains(&selection.index)
            && removed().any(|thing| thing.places == selection.places);
        let is_gone = is_replaced || difference.removed.contains(&selection.index);
        difference.removed.retain(|&index| index != selection.index);
        difference.changed.retain(|&index| index != selection.index);
        Ok((is_gone && difference.added.is_empty()).then_some(Removal {
            maker,
            layout,
            difference,
            twins,
        }))
    }

    fn takes_only_family(&self, selection: &Selection, removal: &Removal) -> bool {
        removal.difference.removed.iter().all(|&index| {
            let mut lineage =
                std::iter::successors(Some(index), |&it| self.layout.things[it].parent);
            lineage.any(|ancestor| ancestor == selection.index)
        })
    }
}

/// A `world.get` of the thing's name. It may be in a callback, where no load would find that it fails.
fn look_up_of(selection: &Selection) -> Option<Node<'_>> {
    let names = [Some(selection.name.own()), Some(&*selection.name.id)];
    let calls = selection.scripts.iter().flat_map(|it| it.mentions("get"));
    let mut first_arguments = calls.filter_map(|get| get.next()?.child(0));
    first_arguments.find(|argument| names.contains(&argument.text()))
}

/// A use of what a statement or an entry gives a name to. With that gone it would be nil, which often loads.
fn user_of<'a>(selection: &'a Selection, node: Node<'a>) -> Option<Node<'a>> {
    let uses_of = |word: &'a str| {
        let all = selection
            .scripts
            .iter()
            .flat_map(move |it| it.mentions(word));
        all.filter(move |&it| !node.holds(it) && it.assigned().is_none())
    };
    match node.form() {
        Form::Local => {
            let mut mentions = node.words().iter().flat_map(|it| node.script.mentions(it));
            mentions.find(|it| it.binding() == Some(node))
        }
        Form::Assignment(targets) => node.children().take(targets).find_map(|target| {
            let last = target.children().next_back().unwrap_or(target);
            let is_same = |it: &Node| it.form() == last.form() && it.binding() == last.binding();
            uses_of(last.word()?).find(is_same)
        }),
        Form::Entry => uses_of(node.word()?).find(|it| it.form() == Form::Key),
        _ => None,
    }
}
