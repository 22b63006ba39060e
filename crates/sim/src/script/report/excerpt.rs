//! A line of source, with a mark under the word at fault.

use std::ops::Range;

use teacup_luau::tokens;
use teacup_text::printable;

/// Bytes of a long line that are shown.
const WIDTH: usize = 110;

pub struct Excerpt<'a> {
    pub line: &'a [u8],
    pub number: u32,
    marked: Range<usize>,
}

fn lines_from(source: &[u8], first: u32) -> impl Iterator<Item = (&[u8], u32)> {
    let lines = source.split(|&byte| byte == b'\n').zip(1..);
    lines.skip(first.saturating_sub(1) as usize)
}

/// The lines from `first` to where the brackets that it opens are closed, and `reach` of them at most.
fn call(source: &[u8], first: u32, reach: usize) -> impl Iterator<Item = (&[u8], u32)> {
    let mut open = None;
    lines_from(source, first)
        .take(reach)
        .take_while(move |(line, _)| {
            let is_within = open.is_none_or(|open| open > 0);
            *open.get_or_insert(0) += brackets_opened(line);
            is_within
        })
}

/// How many more brackets a line opens than it closes.
pub fn brackets_opened(line: &[u8]) -> i32 {
    let change = |(_, _, word): (_, _, &[u8])| {
        i32::from(matches!(word, b"(" | b"{")) - i32::from(matches!(word, b")" | b"}"))
    };
    tokens(line).map(change).sum()
}

impl<'a> Excerpt<'a> {
    pub fn whole_line(source: &'a [u8], number: u32) -> Self {
        let line = lines_from(source, number)
            .next()
            .map_or(&[][..], |(line, _)| line);
        let start = line.len() - line.trim_ascii_start().len();
        Self {
            line,
            number,
            marked: start..start + line.trim_ascii().len(),
        }
    }

    /// Marks the first `word`, bare or in quotes, within `reach` lines. If there is none, marks the first line.
    pub fn find(source: &'a [u8], first: u32, reach: usize, word: &str) -> Self {
        let is_culprit = |token: &[u8]| {
            let unquoted = token
                .get(1..token.len() - 1)
                .filter(|_| matches!(token[0], b'"' | b'\''));
            !word.is_empty() && unquoted.unwrap_or(token) == word.as_bytes()
        };
        // A word that is being given a value is likelier than the same word anywhere else.
        for (line, number) in call(source, first, reach) {
            let found: Vec<_> = tokens(line).collect();
            if let Some(pair) = found
                .windows(2)
                .find(|pair| is_culprit(pair[0].2) && pair[1].2 == b"=")
            {
                let (_, at, token) = pair[0];
                return Self {
                    line,
                    number,
                    marked: at..at + token.len(),
                };
            }
        }
        for (line, number) in call(source, first, reach) {
            if let Some((_, at, token)) = tokens(line).find(|(.., token)| is_culprit(token)) {
                return Self {
                    line,
                    number,
                    marked: at..at + token.len(),
                };
            }
        }
        Self::whole_line(source, first)
    }

    pub fn draw(&self) -> Option<String> {
        if self.marked.is_empty() {
            return None;
        }
        let start = self.marked.start.saturating_sub(WIDTH / 2);
        let end = self.line.len().min(start + WIDTH);
        let show = |from: usize, to: usize| {
            let text = String::from_utf8_lossy(&self.line[from..to.min(end)]);
            printable(&text).replace('\t', "  ")
        };
        let lead = " ".repeat(show(start, self.marked.start).chars().count());
        let mark = "^".repeat(show(self.marked.start, self.marked.end).chars().count());
        Some(format!(
            "{:>5} | {}\n      | {lead}{mark}",
            self.number,
            show(start, end)
        ))
    }
}
