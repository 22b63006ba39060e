//! An edit that has been loaded and not yet written, and how it is shown.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use similar::{Algorithm, DiffOp, DiffTag};
use teacup_mods::{Contents, Origin, Resolved};
use teacup_sim::script::layout::Place;

use super::editor::{Editor, package_of};
use super::names::{Name, Other};
use super::syntax::line_starts;

const CONTEXT_LINES: usize = 3;

#[derive(Clone)]
pub struct Proposal {
    /// With the changed scripts, as they will be read after the write.
    pub mods: Vec<Resolved>,
    pub others: Vec<Other>,
    /// The thing that was duplicated or added.
    pub made: Option<Name>,
    pub(super) changes: Vec<Change>,
}

/// A line that is changed, or that is added or deleted and so has only one side.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub place: Place,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// One script, before and after.
#[derive(Clone)]
pub struct Change {
    /// As `mod/file.lua`.
    pub file: Arc<str>,
    pub origin: Origin,
    /// Within the mod.
    pub path: String,
    pub old: Contents,
    pub new: Contents,
}

impl Change {
    pub fn owner(&self) -> &str {
        self.file.split('/').next().unwrap_or_default()
    }

    pub fn reversed(&self) -> Self {
        Self {
            old: self.new.clone(),
            new: self.old.clone(),
            ..self.clone()
        }
    }

    /// The old lines, the new lines, and the steps from those to these.
    fn compare(&self) -> (Vec<&[u8]>, Vec<&[u8]>, Vec<DiffOp>) {
        let (old, new) = (lines_of(&self.old), lines_of(&self.new));
        let steps = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
        (old, new, steps)
    }
}

fn lines_of(bytes: &[u8]) -> Vec<&[u8]> {
    let mut starts = line_starts(bytes);
    starts.push(bytes.len());
    starts.dedup();
    starts.windows(2).map(|it| &bytes[it[0]..it[1]]).collect()
}

/// A line without its line end.
fn shown(line: &[u8]) -> Cow<'_, str> {
    let is_line_end = |byte: &&u8| b"\r\n".contains(byte);
    let end = line.iter().rev().take_while(is_line_end).count();
    String::from_utf8_lossy(&line[..line.len() - end])
}

impl Proposal {
    pub(super) fn new(editor: &Editor, mods: Vec<Resolved>, others: Vec<Other>) -> Self {
        let mut changes = Vec::new();
        for (before, after) in editor.mods().iter().zip(&mods) {
            let Some((old, new)) = package_of(before).zip(package_of(after)) else {
                continue;
            };
            let files = old.files.iter().zip(new.files.values());
            let changed = files.filter(|((_, old), new)| old.fingerprint() != new.fingerprint());
            changes.extend(changed.map(|((path, old), new)| Change {
                file: format!("{}/{path}", before.name).into(),
                origin: before.location().clone(),
                path: path.clone(),
                old: old.clone(),
                new: new.clone(),
            }));
        }
        Self {
            mods,
            others,
            made: None,
            changes,
        }
    }

    /// Whether it changes no byte.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for change in &self.changes {
            let (old, new, steps) = change.compare();
            for step in steps.iter().filter(|step| step.tag() != DiffTag::Equal) {
                let (old, new) = (&old[step.old_range()], &new[step.new_range()]);
                lines.extend((0..old.len().max(new.len())).map(|row| Line {
                    place: Place {
                        file: change.file.clone(),
                        line: (step.new_range().start + row + 1) as u32,
                    },
                    old: old.get(row).map(|line| shown(line).into()),
                    new: new.get(row).map(|line| shown(line).into()),
                }));
            }
        }
        lines
    }

    /// As a unified diff, with plain line ends.
    pub fn diff(&self) -> String {
        let mut diff = String::new();
        for change in &self.changes {
            let _ = writeln!(diff, "--- {0}\n+++ {0}", change.file);
            let (old, new, steps) = change.compare();
            for hunk in similar::group_diff_ops(steps, CONTEXT_LINES) {
                let extent = |range: fn(&DiffOp) -> Range<usize>| {
                    let count: usize = hunk.iter().map(|step| range(step).len()).sum();
                    format!("{},{count}", range(&hunk[0]).start + count.min(1))
                };
                let (before, after) = (extent(DiffOp::old_range), extent(DiffOp::new_range));
                let _ = writeln!(diff, "@@ -{before} +{after} @@");
                let mut show = |mark: char, lines: &[&[u8]]| {
                    for line in lines {
                        let _ = writeln!(diff, "{mark}{}", shown(line));
                    }
                };
                for step in &hunk {
                    if step.tag() == DiffTag::Equal {
                        show(' ', &old[step.old_range()]);
                    } else {
                        show('-', &old[step.old_range()]);
                        show('+', &new[step.new_range()]);
                    }
                }
            }
        }
        diff
    }
}
