//! Changes to a script's bytes, and where new text goes so that it looks like the old.

use std::ops::Range;
use std::sync::Arc;

use teacup_sim::script::layout::Place;

use super::syntax::{Form, Node, Script, line_end_length, line_starts};

/// Text that takes the place of some bytes of a script.
#[derive(Clone, Debug)]
pub struct Splice {
    pub file: Arc<str>,
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

impl Splice {
    pub fn new(script: &Script, range: Range<usize>, text: impl Into<Vec<u8>>) -> Self {
        Self {
            file: script.file.clone(),
            range,
            text: text.into(),
        }
    }

    /// The line that an old one has become.
    pub fn moved(&self, script: &Script, place: &Place) -> Place {
        let line_ends = |bytes: &[u8]| line_starts(bytes).len() as u32 - 1;
        let mut place = place.clone();
        if place.file == self.file && place.line > script.place(self.range.start).line {
            let lost = line_ends(&script.bytes[self.range.clone()]);
            place.line = (place.line + line_ends(&self.text)).saturating_sub(lost);
        }
        place
    }
}

/// A range of `bytes`, with those splices made. They must lie within it, and apart.
pub fn spliced<'a>(
    bytes: &[u8],
    range: Range<usize>,
    splices: impl IntoIterator<Item = &'a Splice>,
) -> Vec<u8> {
    let mut splices: Vec<_> = splices.into_iter().collect();
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut result = Vec::with_capacity(range.len());
    let mut at = range.start;
    for splice in splices {
        result.extend_from_slice(&bytes[at..splice.range.start.max(at)]);
        result.extend_from_slice(&splice.text);
        at = splice.range.end.max(at);
    }
    result.extend_from_slice(&bytes[at..range.end]);
    result
}

/// A place for new statements or items, with what must go around and between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub file: Arc<str>,
    pub range: Range<usize>,
    pub before: String,
    pub between: String,
    pub after: String,
}

impl Slot {
    fn new(script: &Script, at: usize, [before, between, after]: [&str; 3]) -> Self {
        Self {
            file: script.file.clone(),
            range: at..at,
            before: before.into(),
            between: between.into(),
            after: after.into(),
        }
    }

    pub fn fill(&self, texts: &[impl AsRef<[u8]>]) -> Splice {
        let texts: Vec<_> = texts.iter().map(AsRef::as_ref).collect();
        let texts = texts.join(self.between.as_bytes());
        Splice {
            file: self.file.clone(),
            range: self.range.clone(),
            text: [self.before.as_bytes(), &texts, self.after.as_bytes()].concat(),
        }
    }

    /// On a line of its own, if the statement ends its line.
    pub fn after_statement(statement: Node) -> Self {
        let script = statement.script;
        let end = past(script, statement.span().end, b";");
        let new_line = new_line_like(statement);
        match end_of_line(script, end) {
            Some(end) => Self::new(script, end, [&new_line, &new_line, ""]),
            None => Self::new(script, end, [" ", " ", ""]),
        }
    }

    /// After all that a script's top level does.
    pub fn at_end(script: &Script) -> Self {
        let new_line = line_end_of(script);
        match script.root().children().next_back() {
            Some(last) if last.form() == Form::Return => {
                Self::new(script, last.span().start, ["", &new_line, &new_line])
            }
            Some(last) => Self::after_statement(last),
            None => {
                let bytes = script.bytes.strip_suffix(b"\x1a").unwrap_or(&script.bytes);
                let is_ended = bytes.last().is_none_or(|last| b"\r\n".contains(last));
                let before = if is_ended { "" } else { &new_line };
                Self::new(script, bytes.len(), [before, &new_line, &new_line])
            }
        }
    }

    /// After the last item, and on a line of its own if that one is.
    pub fn in_table(table: Node) -> Self {
        let script = table.script;
        let Some(last) = table.children().next_back() else {
            let is_tight = table.bytes().len() == 2;
            let after = if is_tight { " " } else { "" };
            return Self::new(script, table.span().start + 1, [" ", ", ", after]);
        };
        let end = past(script, last.span().end, b",;");
        let is_listed_down = end > last.span().end && begins_line(last);
        match end_of_line(script, end).filter(|_| is_listed_down) {
            Some(end) => {
                let new_line = new_line_like(last);
                Self::new(script, end, [&new_line, &format!(",{new_line}"), ","])
            }
            None => Self::new(script, last.span().end, [", ", ", ", ""]),
        }
    }

    /// A table that is added to a call's arguments.
    pub fn as_new_table(arguments: Node) -> Self {
        let (script, span) = (arguments.script, arguments.span());
        match arguments.children().next_back() {
            None => Self::new(script, span.start + 1, ["{ ", ", ", " }"]),
            Some(last) if last.span() == span => Self {
                range: span,
                before: format!("({}, {{ ", String::from_utf8_lossy(last.bytes())),
                ..Self::new(script, 0, ["", ", ", " })"])
            },
            Some(last) => Self::new(script, last.span().end, [", { ", ", ", " }"]),
        }
    }
}

/// Takes out a statement or an item, with its separator, and its lines if nothing else is on them.
pub fn deletion(node: Node) -> Splice {
    let (script, span) = (node.script, node.span());
    let separators: &[u8] = if node.is_statement() { b";" } else { b",;" };
    let end = past(script, span.end, separators);
    let mut start = span.start;
    if end == span.end && !node.is_statement() {
        if let Some(comma) = node.comma() {
            // Its comma is further on, and a comment or a line end before that stays.
            let between = &script.bytes[past_blanks(script, end)..comma];
            return Splice::new(script, start..comma + 1, between);
        }
        // The last item takes the comma before it.
        if let Some(previous) = node.previous() {
            let comma = past(script, previous.span().end, separators);
            if past_blanks(script, comma) == start {
                start = previous.span().end;
            }
        }
    }
    let after = past_blanks(script, end);
    let line_end = line_end_length(&script.bytes[after..]);
    let ends_line = line_end > 0 || after == script.bytes.len();
    let range = if ends_line && begins_line(node) {
        script.line_around(start).start..after + line_end
    } else if ends_line {
        let blanks = script.bytes[..start].iter().rev().take_while(is_blank);
        start - blanks.count()..end
    } else if start < span.start {
        start..end
    } else {
        start..after
    };
    Splice::new(script, range, "")
}

/// Text as a Lua string.
pub fn string(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_ascii_control() => format!("\\{:03}", u32::from(character)),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn is_blank(byte: &&u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn past_blanks(script: &Script, at: usize) -> usize {
    at + script.bytes[at..].iter().take_while(is_blank).count()
}

/// Past one of the separators, if that comes next on the line.
fn past(script: &Script, at: usize, separators: &[u8]) -> usize {
    let next = past_blanks(script, at);
    match script.bytes.get(next) {
        Some(byte) if separators.contains(byte) => next + 1,
        _ => at,
    }
}

/// Where the line ends, if the rest of it is blank or a comment that ends with it.
fn end_of_line(script: &Script, at: usize) -> Option<usize> {
    let rest = &script.bytes[at..];
    let rest = rest.strip_suffix(b"\x1a").unwrap_or(rest);
    let length = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
    match rest[..length].trim_ascii_start() {
        [b'-', b'-', b'[', b'[' | b'=', ..] => None,
        [] | [b'-', b'-', ..] => Some(at + length),
        _ => None,
    }
}

fn begins_line(node: Node) -> bool {
    let start = node.span().start;
    past_blanks(node.script, node.script.line_around(start).start) == start
}

/// The script's first line end.
fn line_end_of(script: &Script) -> String {
    let bytes = &script.bytes;
    match memchr::memchr2(b'\r', b'\n', bytes) {
        Some(at) => String::from_utf8_lossy(&bytes[at..][..line_end_length(&bytes[at..])]).into(),
        None => "\n".into(),
    }
}

/// A line end, and the indent of the line on which the node begins.
fn new_line_like(node: Node) -> String {
    let script = node.script;
    let start = script.line_around(node.span().start).start;
    line_end_of(script) + &String::from_utf8_lossy(&script.bytes[start..past_blanks(script, start)])
}
