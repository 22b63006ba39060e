//! A line of source, with a mark under the word at fault.

use std::ops::Range;

use crate::luau::tokens;
use crate::text::printable;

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
        for (line, number) in lines_from(source, first).take(reach) {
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
