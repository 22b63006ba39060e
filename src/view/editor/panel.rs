//! The card that lists the selection's numbers and colours, or what can be added.

use bevy::prelude::*;

use super::cards::{Cell, Look, Rows, Widget, button, words};
use super::chosen::Chosen;
use super::fields::{COLOR_PARTS, Field, Start, parts_of, written};
use super::orders::{Order, Placing};
use super::session::Session;
use teacup_sim::game::Game;
use teacup_text::clip;
use teacup_tools::edit::{Spelled, Value, Wish};

/// For the mouse, and for a finger, whose rows are taller.
const ROWS_A_PAGE: [usize; 2] = [9, 3];
const LONGEST_NAME: usize = 28;

pub(super) fn rows(session: &Session, game: &Game) -> Rows {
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
