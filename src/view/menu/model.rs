//! The menu as plain data: rows of cells, one of which is selected.

use std::sync::Arc;

use bevy::prelude::*;

use crate::view::preferences::{Dial, Toggle};
use teacup_mods::Origin;
use teacup_sim::input::preferences::Slot;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Page {
    #[default]
    Play,
    Settings,
    Controls,
    Options,
}

impl Page {
    pub const ALL: [Self; 4] = [Self::Play, Self::Settings, Self::Controls, Self::Options];

    pub fn title(self) -> &'static str {
        match self {
            Self::Play => "Play",
            Self::Settings => "Settings",
            Self::Controls => "Controls",
            Self::Options => "Options",
        }
    }

    pub fn turned(self, by: isize) -> Self {
        let count = Self::ALL.len() as isize;
        Self::ALL[(self as isize + by).rem_euclid(count) as usize]
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct SettingName {
    pub mod_name: String,
    pub name: String,
}

/// What a cell stands for.
#[derive(Clone, PartialEq)]
pub(super) enum Choice {
    Page(Page),
    /// A mod to play in place of this one.
    Game(Origin),
    /// One of this game's levels.
    Level(String),
    Addon(Origin),
    Setting(SettingName),
    Dial(Dial),
    Switch(Toggle),
    Binding(Arc<str>, Slot),
    ResetBindings,
    Resume,
    Restart,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Widget {
    /// The whole row is a button.
    Row,
    Button,
    /// A value between two arrows.
    Stepper,
    Slider,
}

#[derive(Clone)]
pub(super) struct MenuCell {
    pub choice: Choice,
    pub widget: Widget,
    pub text: String,
    /// It is drawn in the accent colour.
    pub is_lit: bool,
    /// Where a slider's knob is, from 0 to 1.
    pub share: f32,
}

impl MenuCell {
    pub fn new(choice: Choice, widget: Widget, text: impl Into<String>) -> Self {
        Self {
            choice,
            widget,
            text: text.into(),
            is_lit: false,
            share: 0.0,
        }
    }

    pub fn lit(self, is_lit: bool) -> Self {
        Self { is_lit, ..self }
    }
}

#[derive(Clone, Default)]
pub(super) struct Row {
    /// Rows with the same section are drawn under one heading.
    pub section: String,
    pub label: String,
    pub note: String,
    /// The note is a warning.
    pub warns: bool,
    /// Never empty.
    pub cells: Vec<MenuCell>,
}

impl Row {
    pub fn new(section: &str, label: &str, cells: impl Into<Vec<MenuCell>>) -> Self {
        Self {
            section: section.into(),
            label: label.into(),
            cells: cells.into(),
            ..default()
        }
    }
}

/// A cell's place among the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct CellIndex {
    pub row: usize,
    pub column: usize,
}

/// A question that the menu waits on.
#[derive(Clone, PartialEq)]
pub(super) enum Prompt {
    /// The next button that is pressed goes in the slot.
    Button { action: Arc<str>, slot: Slot },
    /// A line of text becomes the setting's value.
    Text {
        setting: SettingName,
        is_entered: bool,
    },
}

/// What the widgets ask for.
#[derive(Clone)]
pub(super) enum Gesture {
    Hover(CellIndex),
    Click(CellIndex),
    Clear(CellIndex),
    Step(CellIndex, isize),
    Slide(CellIndex, f32),
    Typed(String),
}

#[derive(Resource, Default)]
pub(super) struct Gestures(pub Vec<Gesture>);

/// It exists while the menu is open.
#[derive(Resource, Default)]
pub(super) struct Menu {
    pub title: String,
    /// Its players need know nothing of mods.
    pub is_exported: bool,
    pub page: Page,
    /// The first row is the tabs, and the last the buttons at the foot.
    pub rows: Vec<Row>,
    pub selected: CellIndex,
    /// The selection was last moved by the keys or a pad, so the list scrolls to it.
    pub follows_selection: bool,
    pub prompt: Option<Prompt>,
    /// Why the last choice was refused, or what else the player should know of it.
    pub notice: Option<String>,
}

impl Menu {
    pub fn cell(&self, spot: CellIndex) -> Option<&MenuCell> {
        self.rows.get(spot.row)?.cells.get(spot.column)
    }

    pub fn selected_cell(&self) -> &MenuCell {
        &self.rows[self.selected.row].cells[self.selected.column]
    }

    pub fn footer(&self) -> usize {
        self.rows.len() - 1
    }

    /// Selects a cell, or the nearest that there is.
    pub fn select(&mut self, row: usize, column: usize) {
        let row = row.min(self.footer());
        let column = column.min(self.rows[row].cells.len() - 1);
        self.selected = CellIndex { row, column };
    }

    /// Moves down by one, or up. The buttons at the foot count as a row each, and the ends wrap round.
    pub fn move_down(&mut self, by: isize) {
        let CellIndex { row, column } = self.selected;
        let along = column
            .checked_add_signed(by)
            .filter(|&next| next < self.rows[row].cells.len());
        if let Some(column) = along.filter(|_| row == self.footer()) {
            return self.select(row, column);
        }
        let next = (row as isize + by).rem_euclid(self.rows.len() as isize) as usize;
        let column = match next {
            0 => self.page as usize,
            _ if row == 0 && by < 0 => usize::MAX,
            _ if row == 0 || next == self.footer() => 0,
            _ => column,
        };
        self.select(next, column);
    }
}
