//! What the editor's cards say.

use bevy::prelude::*;

use super::cards::{Cell, Look, Rows, Widget};
use super::chosen::Chosen;
use super::fields::{COLOR_PARTS, Field, Start, parts_of, written};
use super::handles::{Grip, Tool};
use super::orders::{GRIDS, Order, Placing};
use super::session::Session;
use crate::view::status::ModStatus;
use crate::view::style::{CHALK, first_lines};
use teacup_sim::game::Game;
use teacup_sim::simulation::{EDIT, Playthrough};
use teacup_text::clip;
use teacup_tools::edit::{Line, Spelled, Value, Wish, describe};

/// For the mouse, and for a finger, whose rows are taller.
const ROWS_A_PAGE: [usize; 2] = [9, 3];
const MOST_LINES: usize = 4;
const LONGEST_NAME: usize = 28;
/// How many characters of a line are shown on each side of what changes in it.
const CONTEXT: usize = 28;
const LONGEST_CHANGE: usize = 120;
const GONE: Color = Color::srgb(1.0, 0.55, 0.5);
const COME: Color = Color::srgb(0.5, 0.95, 0.7);
/// The other things that an edit changes are named and outlined in this.
pub(super) const OTHERS: Color = Color::srgb(1.0, 0.82, 0.3);

fn words(key: &str, words: &str, look: Look) -> Cell {
    let key = if key.is_empty() {
        String::new()
    } else {
        format!("{key} ")
    };
    Cell {
        parts: [key, words.into(), String::new()],
        look,
        widget: None,
    }
}

fn button(key: &str, title: &str, look: Look, order: Order) -> Cell {
    Cell {
        widget: Some(Widget::Button(order)),
        ..words(key, title, look)
    }
}

/// The way in for a finger, and for a level that has taken the key.
pub(super) fn opener(playthrough: &Playthrough, is_touch: bool) -> Rows {
    let is_wanted = is_touch || playthrough.timeline().is_paused();
    let is_shown = is_wanted && playthrough.request().has_tools();
    Vec::from_iter(is_shown.then(|| vec![button("", "Edit", Look::Plain, Order::Close)]))
}

pub(super) fn toolbar(session: &Session, status: &ModStatus) -> Rows {
    let lit = |is_on| if is_on { Look::Lit } else { Look::Plain };
    let live = |is_live| if is_live { Look::Plain } else { Look::Faded };
    let tool = |key, title, tool| (key, title, lit(session.tool == tool), Order::Use(tool));
    let grid = GRIDS[session.grid].map_or("No grid".into(), |metres| format!("Grid {metres} m"));
    let is_adding =
        !session.shapes.is_empty() || matches!(session.placing, Some(Placing::Shape(_)));
    let is_starting = session.placing == Some(Placing::Start);
    let (history, has_choice) = (&session.work.history, session.work.chosen.is_some());
    let closing_key = status.key_for(EDIT).filter(|_| status.is_edit_a_tool);
    let buttons = [
        tool("W", "Move", Tool::Move),
        tool("E", "Turn", Tool::Turn),
        tool("R", "Size", Tool::Size),
        ("Y", &grid, Look::Plain, Order::NextGrid),
        (
            "U",
            "Surfaces",
            lit(session.seeks_surfaces),
            Order::SeekSurfaces,
        ),
        ("A", "Add", lit(is_adding), Order::ListShapes),
        ("Ctrl+D", "Duplicate", live(has_choice), Order::Duplicate),
        ("Del", "Delete", live(has_choice), Order::Delete),
        (
            "H",
            "Start here",
            lit(is_starting),
            Order::Offer(Placing::Start),
        ),
        ("Ctrl+Z", "Undo", live(history.can_undo()), Order::Undo),
        ("Ctrl+Y", "Redo", live(history.can_redo()), Order::Redo),
        (
            closing_key.as_deref().unwrap_or_default(),
            "Play",
            Look::Plain,
            Order::Close,
        ),
    ];
    let cell = |(key, title, look, order)| button(session.shown_key(key), title, look, order);
    vec![buttons.map(cell).into()]
}

impl Session {
    fn shown_key<'a>(&self, key: &'a str) -> &'a str {
        if self.is_touch { "" } else { key }
    }
}

pub(super) fn hints(session: &Session) -> Rows {
    let grip = session.drag().map(|(drag, _)| drag.grip);
    let hints: &[_] = match grip {
        _ if session.is_touch => &[
            ("Tap", "select"),
            ("Drag", "orbit"),
            ("Two fingers", "pan and zoom"),
        ],
        _ if session.typing.is_some() => &[("Enter", "save"), ("Esc", "cancel")],
        Some(Grip::Body | Grip::Point(_)) => {
            &[("Shift", "surfaces"), ("Ctrl", "grid"), ("Esc", "cancel")]
        }
        Some(Grip::Face(..)) => &[("Alt", "both sides"), ("Ctrl", "grid"), ("Esc", "cancel")],
        Some(_) => &[("Ctrl", "grid"), ("Esc", "cancel")],
        None => &[
            ("Click", "select"),
            ("Drag", "orbit"),
            ("Shift+drag", "pan"),
            ("Wheel", "zoom"),
            ("Right mouse+WASDQE", "fly"),
            ("1 3 7", "front, side, top"),
            ("5", "flat"),
        ],
    };
    vec![
        hints
            .iter()
            .map(|(key, meaning)| words(key, meaning, Look::Faded))
            .collect(),
    ]
}

pub(super) fn report(session: &Session) -> Rows {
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

/// The shapes to add, or else what is selected.
pub(super) fn panel(session: &Session, game: &Game) -> Rows {
    if !session.shapes.is_empty() {
        let offer = |shape: &String| {
            let order = Order::Offer(Placing::Shape(shape.clone()));
            vec![button("", &clip(shape, LONGEST_NAME), Look::Plain, order)]
        };
        return page(session.shapes.iter().map(offer).collect(), session);
    }
    let Some(chosen) = &session.work.chosen else {
        return Rows::new();
    };
    let mut title = clip(&chosen.selection.name.to_string(), LONGEST_NAME).into_owned();
    title.extend(chosen.point.map(|point| format!(", point {}", point + 1)));
    let mut heading = words("", &title, Look::Plain);
    if let Some(place) = chosen.selection.place() {
        let file = place.file.rsplit('/').next().unwrap_or_default();
        heading.parts[2] = format!("   {}:{}", clip(file, LONGEST_NAME), place.line);
    }
    let buttons = [
        ("F", "Frame", Order::Frame),
        ("PgDn", "Drop", Order::Drop),
        ("O", "Open", Order::OpenLine),
    ];
    let buttons = buttons
        .map(|(key, title, order)| button(session.shown_key(key), title, Look::Plain, order));
    let values = page(value_rows(session, chosen, game), session);
    [vec![vec![heading], buttons.into()], values].concat()
}

fn page(rows: Rows, session: &Session) -> Rows {
    let (number, length) = (session.page, ROWS_A_PAGE[usize::from(session.is_touch)]);
    let count = rows.len().div_ceil(length);
    if count <= 1 {
        return rows;
    }
    let more = format!("More ({} of {count})", number % count + 1);
    let shown = rows.into_iter().skip(number % count * length).take(length);
    // The button comes first, so that it stays under the pointer.
    [vec![button("", &more, Look::Plain, Order::NextPage)]]
        .into_iter()
        .chain(shown)
        .collect()
}

/// A vector's numbers share a row.
fn value_rows(session: &Session, chosen: &Chosen, game: &Game) -> Rows {
    fn parts(value: &Value) -> (&str, &str) {
        let split = value.label.rsplit_once('.');
        split
            .filter(|(_, axis)| ["x", "y", "z"].contains(axis))
            .unwrap_or((&value.label, ""))
    }
    let values: Vec<_> = chosen.selection.values.iter().enumerate().collect();
    let share_a_row = |a: &(usize, &Value), b: &(usize, &Value)| {
        let ((name, axis), (next_name, next_axis)) = (parts(a.1), parts(b.1));
        name == next_name && !axis.is_empty() && axis < next_axis
    };
    let own_color = chosen
        .id(game)
        .and_then(|id| game.level.get(id))
        .map(|thing| thing.color);
    let row = |values: &[(usize, &Value)]| {
        let mut cells = vec![words(
            "",
            &clip(parts(values[0].1).0, LONGEST_NAME),
            Look::Label,
        )];
        for &(index, value) in values {
            let now = match &session.work.wish {
                Some(Wish::Value(wished, now)) if *wished == index => now,
                _ => &value.value,
            };
            let field = |key, text: &str, look, start| Cell {
                widget: Some(Widget::Field(Field { index, start })),
                ..words(
                    key,
                    text,
                    if session.typing == Some(index) {
                        Look::Lit
                    } else {
                        look
                    },
                )
            };
            match *now {
                Spelled::Number(number) => {
                    let key = if values.len() < 3 { parts(value).1 } else { "" };
                    cells.push(field(
                        key,
                        &written(now),
                        Look::Plain,
                        Start::of_number(&value.label, number),
                    ));
                }
                // A colour that is given by its name is taken from the thing itself.
                Spelled::Color(ref text) => {
                    let named = own_color.filter(|_| value.label.ends_with("color"));
                    let color =
                        Hsla::from(Srgba::hex(text).ok().or(named).unwrap_or(Srgba::gray(0.5)));
                    for (part, amount) in parts_of(color).into_iter().enumerate() {
                        let text = format!("{} {amount:.0}", COLOR_PARTS[part].0);
                        let look = Look::Swatch(color.with_alpha(1.0).into());
                        cells.push(field("", &text, look, Start::Color(color, part)));
                    }
                }
            }
        }
        cells
    };
    values.chunk_by(share_a_row).map(row).collect()
}
