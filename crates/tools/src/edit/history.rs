//! Writing proposals, and taking them back.

use super::editor::Editor;
use super::proposal::{Change, Proposal};
use super::refusal::Refusal;
use super::selection::Selection;
use super::storage;

/// Past this many bytes of scripts, the oldest edits can no longer be undone.
const MOST_BYTES: usize = 64 << 20;

/// The edits that have been written. It holds whole files, so it outlives any [`Editor`].
#[derive(Default)]
pub struct History {
    done: Vec<Vec<Change>>,
    /// Each is the other way round, as it was last written.
    undone: Vec<Vec<Change>>,
}

impl History {
    /// Writes back the bytes from before the last edit. Says whether there was one.
    pub fn undo(&mut self) -> Result<bool, Refusal> {
        reverse_last(&mut self.done, &mut self.undone)
    }

    pub fn redo(&mut self) -> Result<bool, Refusal> {
        reverse_last(&mut self.undone, &mut self.done)
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    fn record(&mut self, changes: Vec<Change>) {
        self.undone.clear();
        self.done.push(changes);
        let mut bytes = 0;
        let has_room = |edit: &&Vec<Change>| {
            bytes += edit
                .iter()
                .map(|it| it.old.len() + it.new.len())
                .sum::<usize>();
            bytes <= MOST_BYTES
        };
        let kept = self.done.iter().rev().take_while(has_room).count();
        self.done.drain(..self.done.len() - kept.max(1));
    }
}

fn reverse_last(from: &mut Vec<Vec<Change>>, to: &mut Vec<Vec<Change>>) -> Result<bool, Refusal> {
    let Some(last) = from.last() else {
        return Ok(false);
    };
    let reversed: Vec<_> = last.iter().map(Change::reversed).collect();
    storage::write(&reversed)?;
    from.pop();
    to.push(reversed);
    Ok(true)
}

impl Editor {
    /// Writes a proposal, if every level still loads with it.
    pub fn commit(&self, proposal: &Proposal, history: &mut History) -> Result<(), Refusal> {
        if proposal.is_empty() {
            return Ok(());
        }
        let owners = proposal.changes.iter().map(Change::owner);
        let mut owners = owners.filter_map(|name| self.mod_named(name));
        if let Some(refusal) = owners.find_map(storage::why_unwritable) {
            return Err(refusal);
        }
        self.check(proposal)?;
        storage::write(&proposal.changes)?;
        history.record(proposal.changes.clone());
        Ok(())
    }

    /// Loads a proposal in the game's other levels. It was loaded in this one when it was made.
    pub fn check(&self, proposal: &Proposal) -> Result<(), Refusal> {
        let files: Vec<_> = proposal.changes.iter().map(|it| it.file.clone()).collect();
        let others = self.others_elsewhere(&proposal.mods, &files, &|place| place.clone());
        others.map(drop).map_err(|reason| reason.at(None))
    }

    /// Fails if none of the given mods can be written.
    pub fn check_writable(&self) -> Result<(), Refusal> {
        storage::why_unwritable(self.home()?).map_or(Ok(()), Err)
    }

    /// Why no edit of the selected thing could be written, if so.
    pub fn why_unwritable(&self, selection: &Selection) -> Option<Refusal> {
        storage::why_unwritable(self.mod_named(&selection.owner)?)
    }
}
