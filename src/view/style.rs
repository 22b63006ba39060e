//! The colours, cards and layers that everything on the screen is made of.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use teacup_mods::Request;
use teacup_text::{clip, printable};

pub(super) const INK: Color = Color::srgb(0.24, 0.20, 0.33);
pub(super) const FADED: Color = Color::srgb(0.44, 0.40, 0.53);
pub(super) const PAPER: Color = Color::srgba(1.0, 0.985, 0.96, 0.9);
pub(super) const SLATE: Color = Color::srgba(0.035, 0.03, 0.07, 0.94);
pub(super) const CHALK: Color = Color::srgb(0.96, 0.94, 0.99);
pub(super) const CORAL: Color = Color::srgb(0.93, 0.42, 0.36);
pub(super) const TEAL: Color = Color::srgb(0.20, 0.58, 0.62);

/// The space between the window's edge and what is drawn there.
pub(super) const MARGIN: Val = Val::Px(12.0);
/// Sizes are written for a window of this size, and scaled to the real one.
const DESIGN_SIZE: Vec2 = Vec2::new(1100.0, 720.0);
/// Text cannot be read below the first of these scales.
const SCALE_RANGE: [f32; 2] = [0.625, 3.0];
/// Each size of a font is rasterised anew, so the scale goes in steps.
const SCALE_STEP: f32 = 0.125;
const LONGEST_LINE: usize = 300;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, scale);
}

/// What is drawn over what, from the back.
#[derive(Clone, Copy)]
pub(super) enum Layer {
    Labels,
    Hud,
    Panels,
    Messages,
    Tools,
    Console,
    Menu,
    Prompt,
}

impl Layer {
    pub fn index(self) -> GlobalZIndex {
        GlobalZIndex(self as i32)
    }
}

/// A click on this node is not a click on the level.
#[derive(Component)]
pub(super) struct TakesClicks;

/// A rounded card, with the layout given.
pub(super) fn card(color: Color, node: Node) -> impl Bundle {
    let node = Node {
        padding: UiRect::axes(px(12), px(7)),
        border_radius: BorderRadius::all(px(10)),
        ..node
    };
    (node, BackgroundColor(color))
}

/// Out of the flow, to be placed by its sides.
pub(super) fn pinned() -> Node {
    Node {
        position_type: PositionType::Absolute,
        ..default()
    }
}

pub(super) fn column(gap: f32) -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(gap),
        ..default()
    }
}

pub(super) fn row(gap: f32) -> Node {
    Node {
        align_items: AlignItems::Center,
        column_gap: px(gap),
        ..default()
    }
}

/// What the window and the menu are headed with.
pub(super) fn title(request: &Request) -> String {
    let game = request.search.game.as_ref();
    drawable(&first_lines(game.map_or("Teacup", |game| &game.title), 1))
}

/// A user's text as it may be drawn.
pub(super) fn drawable(words: &str) -> String {
    printable(words).replace('\t', "  ")
}

/// Sets a text, without disturbing the layout if it is the same.
pub(super) fn write(text: &mut Mut<Text>, words: &str) {
    let words = drawable(words);
    if text.0 != words {
        text.0 = words;
    }
}

pub(super) fn show(node: &mut Mut<Node>, is_shown: bool) {
    let display = if is_shown {
        Display::Flex
    } else {
        Display::None
    };
    if node.display != display {
        node.display = display;
    }
}

/// The first lines of a text, so that no mod can fill the screen.
pub(super) fn first_lines(text: &str, most: usize) -> String {
    let lines = text.lines().take(most).map(|line| clip(line, LONGEST_LINE));
    lines.collect::<Vec<_>>().join("\n")
}

fn scale(mut scale: ResMut<UiScale>, window: Single<&Window, With<PrimaryWindow>>) {
    let fit = (window.size() / DESIGN_SIZE).min_element();
    let [least, most] = SCALE_RANGE;
    let wanted = ((fit / SCALE_STEP).round() * SCALE_STEP).clamp(least, most);
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
