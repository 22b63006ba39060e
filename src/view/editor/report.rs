//! The card that shows the lines that an edit changes, or why it is refused.

use bevy::prelude::*;

use super::cards::{Cell, Look, Rows, words};
use super::orders::Placing;
use super::session::Session;
use crate::view::style::{CHALK, first_lines};
use teacup_text::clip;
use teacup_tools::edit::{Line, describe};

const MOST_LINES: usize = 4;
/// How many characters of a line are shown on each side of what changes in it.
const CONTEXT: usize = 28;
const LONGEST_CHANGE: usize = 120;
const GONE: Color = Color::srgb(1.0, 0.55, 0.5);
const COME: Color = Color::srgb(0.5, 0.95, 0.7);
/// The other things that an edit changes are named and outlined in this.
pub(super) const OTHERS: Color = Color::srgb(1.0, 0.82, 0.3);

pub(super) fn rows(session: &Session) -> Rows {
    let prose = |text: &str, color| vec![words("", &first_lines(text, 6), Look::Prose(color))];
    let report = &session.work.report;
    match &session.placing {
        Some(Placing::Shape(shape)) => {
            return vec![prose(&format!("Choose a place for the {shape}"), CHALK)];
        }
        Some(Placing::Start) => return vec![prose("Choose where the player starts", CHALK)],
        None if report.title.is_empty() => return Rows::new(),
        None => {}
    }
    let file = report
        .lines
        .first()
        .map_or(String::new(), |line| format!("    {}", line.place.file));
    let color = if report.is_refusal { GONE } else { CHALK };
    let mut rows = vec![prose(&format!("{}{file}", report.title), color)];
    rows.extend(report.lines.iter().take(MOST_LINES).flat_map(changed_line));
    if report.lines.len() > MOST_LINES {
        rows.push(prose(
            &format!("and {} more lines", report.lines.len() - MOST_LINES),
            CHALK,
        ));
    }
    rows.extend((!report.others.is_empty()).then(|| prose(&describe(&report.others), OTHERS)));
    rows
}

fn changed_line(line: &Line) -> Rows {
    let row = |text: &Option<String>, other: &Option<String>, sign, color| {
        let mut parts = split_at_change(
            text.as_ref()?.trim(),
            other.as_deref().unwrap_or_default().trim(),
        );
        parts[0] = format!("{} {sign} {}", line.place.line, parts[0]);
        Some(vec![Cell {
            parts,
            look: Look::Source(color),
            widget: None,
        }])
    };
    let rows = [
        row(&line.old, &line.new, '-', GONE),
        row(&line.new, &line.old, '+', COME),
    ];
    rows.into_iter().flatten().collect()
}

/// A line as the part that differs from another, in whole words and numbers, with a little of each side.
pub(super) fn split_at_change(line: &str, other: &str) -> [String; 3] {
    let is_break = |character: char| !character.is_alphanumeric() && !".-#_".contains(character);
    let tokens = |text: &'_ str| -> Vec<String> {
        let characters: Vec<_> = text.chars().collect();
        let runs = characters.chunk_by(|&a, &b| !is_break(a) && !is_break(b));
        runs.map(String::from_iter).collect()
    };
    let (own, others) = (tokens(line), tokens(other));
    let start = own.iter().zip(&others).take_while(|(a, b)| a == b).count();
    let ends = own[start..].iter().rev().zip(others[start..].iter().rev());
    let end = own.len() - ends.take_while(|(a, b)| a == b).count();
    let before = own[..start].concat();
    let cut = before.floor_char_boundary(before.len().saturating_sub(CONTEXT));
    [
        format!("{}{}", if cut > 0 { "…" } else { "" }, &before[cut..]),
        clip(&own[start..end].concat(), LONGEST_CHANGE).into(),
        clip(&own[end..].concat(), CONTEXT).into(),
    ]
}
