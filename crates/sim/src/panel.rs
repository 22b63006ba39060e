//! A panel as it is to be shown: its fields as plain values, with its functions' results in their place.

use std::sync::Arc;

use bevy_color::Srgba;
use glam::Vec2;
use teacup_world::level::{FileRef, Id};

/// One of nine places on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anchor(usize);

impl Anchor {
    pub const TOP: Self = Self(1);
    pub const BOTTOM_LEFT: Self = Self(6);
    pub const BOTTOM_RIGHT: Self = Self(8);
    /// Row by row, from the top left.
    pub const NAMES: [&str; 9] = [
        "top_left",
        "top",
        "top_right",
        "left",
        "center",
        "right",
        "bottom_left",
        "bottom",
        "bottom_right",
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES
            .iter()
            .position(|anchor| *anchor == name)
            .map(Self)
    }

    /// Its place in [`Self::NAMES`].
    pub fn index(self) -> usize {
        self.0
    }

    pub fn across(self) -> Side {
        Side::ALL[self.0 % 3]
    }

    pub fn down(self) -> Side {
        Side::ALL[self.0 / 3]
    }
}

impl Default for Anchor {
    fn default() -> Self {
        Self::TOP
    }
}

/// A place along one axis. The start is the left, or the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Start,
    Middle,
    End,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Start, Self::Middle, Self::End];
}

/// A width or a height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Extent {
    /// It fits the content.
    #[default]
    Fitted,
    /// Pixels of a window 720 high, as all of a panel's lengths are.
    Units(f32),
    /// Of the parent, or of the view.
    Percent(f32),
}

/// What is `None` has been left to the window's own style.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    /// `"mod:name"`.
    pub id: Arc<str>,
    /// A part of a `world.hud` is no thing.
    pub thing: Option<Id>,
    /// Its parent's place in the same list, which is before its own.
    pub parent: Option<usize>,
    pub text: Option<Arc<str>>,
    /// With its size in pixels.
    pub image: Option<(FileRef, Vec2)>,
    pub anchor: Anchor,
    pub offset: Option<Vec2>,
    pub width: Extent,
    pub height: Extent,
    pub is_row: bool,
    pub gap: Option<f32>,
    pub padding: Option<f32>,
    pub color: Option<Srgba>,
    pub background: Option<Srgba>,
    pub opacity: Option<f32>,
    pub size: Option<f32>,
    pub font: Option<FileRef>,
    pub align: Option<Side>,
    pub is_button: bool,
    /// It is part of a `world.hud`, so it stands in a column with the others at its anchor.
    pub is_stacked: bool,
}
