//! A mod's mistake: its place, its cause, and what has become of the mod.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::excerpt::Excerpt;
use super::hints;
use crate::log::Entry;
use teacup_luau::{Error, Local, Place, check_syntax, tokens};
use teacup_mods::{BASE, MAIN, Package};
use teacup_text as text;

const MOST_CALLERS: usize = 3;
const MOST_LOCALS: usize = 12;
const LONGEST_NAME: usize = 40;
/// A bad field may be this many lines into the call that is blamed.
const LONGEST_CALL: usize = 30;

#[derive(Clone, Debug)]
pub struct Fault {
    pub error: Error,
    /// What the host did about it.
    pub outcome: Option<String>,
}

/// The files that a mod's code can reach, and the globals that it is given.
pub struct Sources {
    pub packages: BTreeMap<String, Arc<Package>>,
    pub globals: Vec<&'static str>,
}

impl Sources {
    /// The first line of a mod's main script, for a fault that has no line of its own.
    pub fn first_line(sources: Option<&Self>, name: &str) -> Place {
        let package = sources.and_then(|sources| sources.packages.get(name));
        let main = package.and_then(|package| package.main.as_deref());
        Place {
            file: format!("{name}/{}", main.unwrap_or(MAIN)).into(),
            line: 1,
        }
    }

    /// A line of source with its number, and no mark under it.
    pub fn excerpt(&self, place: &Place) -> Option<String> {
        let drawn = Excerpt::whole_line(&self.text(&place.file)?, place.line).draw()?;
        drawn.lines().next().map(String::from)
    }

    /// The text of a file such as `mod/main.lua`.
    pub fn text(&self, file: &str) -> Option<Vec<u8>> {
        let (name, path) = file.split_once('/')?;
        text::normalize(self.packages.get(name)?.files.get(path)?).ok()
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self {
            error,
            outcome: None,
        }
    }
}

impl Fault {
    pub fn new(place: Option<Place>, cause: impl Into<String>) -> Self {
        Error::new(place, cause).into()
    }

    pub fn is_in_base(place: &Place) -> bool {
        place
            .file
            .split_once('/')
            .is_some_and(|(name, _)| name == BASE)
    }

    /// Whether showing both would only say the same thing twice.
    pub fn repeats(&self, other: &Self) -> bool {
        self.error.place == other.error.place
            && self.error.cause.lines().next() == other.error.cause.lines().next()
    }

    /// The log's entry, with a suggestion and the source line where there are any.
    pub fn explain(&self, mod_name: &str, sources: Option<&Sources>) -> Entry {
        let place = self.error.place.as_ref();
        let source = place.and_then(|place| sources?.text(&place.file));
        let globals = sources.map_or(&[][..], |sources| &sources.globals);
        self.explain_in(mod_name, source.as_deref(), globals)
    }

    fn explain_in(&self, mod_name: &str, source: Option<&[u8]>, globals: &[&str]) -> Entry {
        let Error { place, cause, .. } = &self.error;
        let (headline, details) = cause.split_at(cause.find('\n').unwrap_or(cause.len()));
        let mut place = place.clone();
        let mut advice = String::new();
        let mut excerpt = None;
        let mut line = &[][..];
        if let Some((place, source)) = place.as_mut().zip(source) {
            let hint = hints::find(cause, Excerpt::whole_line(source, place.line).line, globals);
            let is_exact = cause.starts_with("attempt") || hint.is_some();
            let culprit = (hint.as_ref().map(|hint| &*hint.word))
                .or(self.error.culprit.as_deref())
                .unwrap_or_else(|| hints::quoted_word(headline));
            let found = Excerpt::find(
                source,
                place.line,
                if is_exact { 1 } else { LONGEST_CALL },
                culprit,
            );
            place.line = found.number;
            excerpt = found.draw();
            line = found.line;
            advice = hint
                .map(|hint| format!("; {}", hint.advice))
                .unwrap_or_default();
        }
        let mut text = format!("{}{advice}{details}", Error::new(place, headline));
        if let Some(locals) = self.locals(line) {
            text += &format!("\n  with {locals}");
        }
        for caller in self.callers() {
            text += &format!("\n  called from {caller}");
        }
        if let Some(outcome) = &self.outcome {
            text += &format!("\n  {outcome}");
        }
        Entry::Error {
            r#mod: mod_name.into(),
            text,
            excerpt,
        }
    }

    /// Of more locals than can be read, it gives those that the failing line names, and then the newest.
    fn locals(&self, line: &[u8]) -> Option<String> {
        let is_named = |local: &Local| tokens(line).any(|(.., word)| word == local.name.as_bytes());
        let all = self.error.locals.iter().filter(|local| local.name != "_");
        let mut locals: Vec<_> = all.enumerate().collect();
        let is_cut = locals.len() > MOST_LOCALS;
        locals.sort_by_cached_key(|&(order, local)| std::cmp::Reverse((is_named(local), order)));
        locals.truncate(MOST_LOCALS);
        locals.sort_by_key(|&(order, _)| order);
        let show = |(_, Local { name, value }): (_, &Local)| {
            format!("{} = {value}", text::clip(name, LONGEST_NAME))
        };
        let mut shown: Vec<_> = locals.into_iter().map(show).collect();
        shown.extend(is_cut.then(|| "...".into()));
        (!shown.is_empty()).then(|| shown.join(", "))
    }

    /// The mod's own lines that led to the fault.
    fn callers(&self) -> Vec<&Place> {
        let is_news = |caller: &&Place| {
            !Self::is_in_base(caller) && self.error.place.as_ref() != Some(caller)
        };
        let mut callers: Vec<_> = self.error.callers.iter().filter(is_news).collect();
        callers.dedup();
        callers.truncate(MOST_CALLERS);
        callers
    }
}

/// The syntax errors in all of a mod's scripts, required or not.
pub fn syntax_errors(package: &Package) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (path, bytes) in package
        .files
        .iter()
        .filter(|(path, _)| path.ends_with(".lua"))
    {
        if let Err(error) = check_syntax(&format!("{}/{path}", package.name), bytes) {
            let source = text::normalize(bytes).ok();
            entries.push(Fault::from(error).explain_in(&package.name, source.as_deref(), &[]));
        }
    }
    entries
}
