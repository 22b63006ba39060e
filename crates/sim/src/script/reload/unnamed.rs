//! Matching a reload's unnamed things to the old ones by what they declare, as a diff matches lines.
//!
//! A thing needs its id at once, before the rest of the file has run. So the top level first runs with
//! unnamed things matched by their numbers. If that turns out wrong, it runs again with a [`plan`].

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use bevy_platform::collections::HashMap;
use bevy_platform::hash::FixedHasher;
use similar::{Algorithm, DiffOp};

use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::loading::Plan;
use crate::script::model::names::is_unnamed;
use crate::script::model::signature::Signature;
use crate::script::report::{Sources, brackets_opened};
use teacup_luau::{Place, Token, tokens};
use teacup_world::level::{Id, Kind};

/// The diff takes the square of its length, so a longer stretch of changes is taken as one hunk.
const LONGEST_DIFF: usize = 4096;
/// Lines of a call that are compared.
const LONGEST_CALL: usize = 12;
/// How far ahead an edited thing's new self is looked for.
const LOOK_AHEAD: usize = 32;
/// A thing that was removed in play passes that fate only to one that shares this much with it.
const LEAST_LIKENESS: f64 = 0.4;

/// The unnamed things of one kind that a top level declared, in order.
#[derive(Default)]
struct Unnamed {
    ids: Vec<Id>,
    signatures: Vec<Signature>,
}

/// The source of the calls that made things. It tells apart those that differ only in their functions.
struct Calls<'a> {
    sources: Option<&'a Sources>,
    /// For each line of each file that has been asked for: a hash of its code, and how many brackets it leaves open.
    lines: HashMap<Arc<str>, Vec<(u64, i32)>>,
}

impl Calls<'_> {
    /// A hash of the code from a line to where its brackets close.
    fn text_at(&mut self, place: Option<&Place>) -> Option<u64> {
        let place = place?;
        let read = || {
            let text = self
                .sources
                .and_then(|sources| sources.text(&place.file))
                .unwrap_or_default();
            text.split(|&byte| byte == b'\n').map(summarise).collect()
        };
        let lines = self.lines.entry(place.file.clone()).or_insert_with(read);
        let mut hasher = FixedHasher.build_hasher();
        let mut open = 0;
        for (code, opened) in lines
            .get(place.line.saturating_sub(1) as usize..)?
            .iter()
            .take(LONGEST_CALL)
        {
            code.hash(&mut hasher);
            open += opened;
            if open <= 0 {
                break;
            }
        }
        Some(hasher.finish())
    }
}

fn summarise(line: &[u8]) -> (u64, i32) {
    let mut hasher = FixedHasher.build_hasher();

    for (_, _, word) in tokens(line).filter(|&(token, ..)| token != Token::Comment) {
        word.hash(&mut hasher);
    }
    (hasher.finish(), brackets_opened(line))
}

fn unnamed(model: &Model, mod_id: ModId) -> HashMap<Kind, Unnamed> {
    let mut kinds = HashMap::<_, Unnamed>::new();
    let level = &model.game.level;
    let mut calls = Calls {
        sources: model.mods[mod_id].sources.as_deref(),
        lines: HashMap::new(),
    };
    for &id in model.mods[mod_id].names.declarations.iter() {
        if level.knows(id) && is_unnamed(level.thing(id)) {
            let list = kinds.entry(level.thing(id).kind).or_default();
            list.ids.push(id);
            let record = model.things.record(id);
            let mut signature = record.signature.clone();
            signature.add(calls.text_at(record.place.as_ref()));
            list.signatures.push(signature);
        }
    }
    kinds
}

/// Which old thing each of the new unnamed ones is, unless the load has them all right already.
pub fn plan(model: &Model, mod_id: ModId, old: &Model) -> Option<Plan> {
    if old.mods[mod_id].names.unnamed.is_empty() {
        return None;
    }
    let before = unnamed(old, mod_id);
    let mut plan = Plan::new();
    let mut is_needed = false;
    for (kind, now) in unnamed(model, mod_id) {
        let Some(before) = before.get(&kind) else {
            continue;
        };
        let was_removed = |at: usize| old.things.record(before.ids[at]).removed_in_play;
        let matches = pair(&before.signatures, &now.signatures, was_removed);
        let formers: Vec<_> = matches
            .into_iter()
            .map(|at| Some(before.ids[at?]))
            .collect();
        let taken = now
            .ids
            .iter()
            .map(|&id| Some(id).filter(|&id| old.game.level.knows(id)));
        is_needed |= !taken.eq(formers.iter().copied());
        plan.insert(kind, formers.into());
    }
    is_needed.then_some(plan)
}

/// The stretches of the two lists, each with whether it is the same in both.
fn diff(old: &[Signature], new: &[Signature]) -> Vec<(bool, Range<usize>, Range<usize>)> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let (gone, come) = (head..old.len() - tail, head..new.len() - tail);
    if gone.len() + come.len() > LONGEST_DIFF {
        let end = (true, gone.end..old.len(), come.end..new.len());
        return vec![(true, 0..head, 0..head), (false, gone, come), end];
    }
    let stretch = |change: DiffOp| {
        (
            matches!(change, DiffOp::Equal { .. }),
            change.old_range(),
            change.new_range(),
        )
    };
    let changes = similar::capture_diff_slices(Algorithm::Myers, old, new);
    changes.into_iter().map(stretch).collect()
}

/// For each new signature, the place of the old one that it is.
fn pair(
    old: &[Signature],
    new: &[Signature],
    was_removed: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let mut formers = vec![None; new.len()];
    let mut hunks = Vec::new();
    for (is_equal, gone, come) in diff(old, new) {
        if is_equal {
            gone.zip(come)
                .for_each(|(from, to)| formers[to] = Some(from));
        } else {
            hunks.push((gone, come));
        }
    }

    // A declaration that has only moved is the same thing.
    let mut left = HashMap::<_, Vec<usize>>::new();
    for at in hunks.iter().flat_map(|(gone, _)| gone.clone()).rev() {
        left.entry(&old[at]).or_default().push(at);
    }
    let mut has_moved = vec![false; old.len()];
    for at in hunks.iter().flat_map(|(_, come)| come.clone()) {
        formers[at] = left.get_mut(&new[at]).and_then(Vec::pop);
        formers[at]
            .into_iter()
            .for_each(|former| has_moved[former] = true);
    }

    for (gone, come) in hunks {
        let gone: Vec<_> = gone.filter(|&at| !has_moved[at]).collect();
        let come: Vec<_> = come.filter(|&at| formers[at].is_none()).collect();
        for (from, to) in pair_edited(&gone, &come, |from, to| old[from].likeness(&new[to])) {
            if !was_removed(from) || old[from].likeness(&new[to]) >= LEAST_LIKENESS {
                formers[to] = Some(from);
            }
        }
    }
    formers
}

/// Pairs each of the shorter list with the most alike of the longer, keeping their order.
fn pair_edited(
    mut gone: &[usize],
    mut come: &[usize],
    likeness: impl Fn(usize, usize) -> f64,
) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    while !gone.is_empty() && !come.is_empty() {
        let spare = gone.len().abs_diff(come.len()).min(LOOK_AHEAD);
        let skipping = |skipped| {
            if gone.len() > come.len() {
                (skipped, 0)
            } else {
                (0, skipped)
            }
        };
        let score = |&(from, to): &(usize, usize)| likeness(gone[from], come[to]);
        // Of equals, the last is taken, which here is the one that skips least.
        let choices = (0..=spare).rev().map(skipping);
        let (from, to) = choices
            .max_by(|a, b| score(a).total_cmp(&score(b)))
            .unwrap_or_default();
        pairs.push((gone[from], come[to]));
        gone = &gone[from + 1..];
        come = &come[to + 1..];
    }
    pairs
}
