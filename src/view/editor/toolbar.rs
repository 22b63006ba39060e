//! The editor's buttons, and the strip that says what the keys and the pointer do.

use super::cards::{Look, Rows, button, words};
use super::handles::{Grip, Tool};
use super::orders::{GRIDS, Order, Placing};
use super::session::Session;
use crate::view::status::ModStatus;
use teacup_sim::simulation::{EDIT, Playthrough};

/// The way in for a finger, and for a level that has taken the key.
pub(super) fn opener(playthrough: &Playthrough, is_touch: bool) -> Rows {
    let is_wanted = is_touch || playthrough.timeline().is_paused();
    let is_shown = is_wanted && playthrough.request().has_tools();
    Vec::from_iter(is_shown.then(|| vec![button("", "Edit", Look::Plain, Order::Close)]))
}

pub(super) fn buttons(session: &Session, status: &ModStatus) -> Rows {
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
    pub fn shown_key<'a>(&self, key: &'a str) -> &'a str {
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
