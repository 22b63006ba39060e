//! The fonts, colours and cards that everything on the screen is made of.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::text::printable;

pub(super) const INK: Color = Color::srgb(0.24, 0.20, 0.33);
pub(super) const FADED: Color = Color::srgb(0.44, 0.40, 0.53);
pub(super) const PAPER: Color = Color::srgba(1.0, 0.985, 0.96, 0.9);
pub(super) const SLATE: Color = Color::srgba(0.035, 0.03, 0.07, 0.94);
pub(super) const CHALK: Color = Color::srgb(0.96, 0.94, 0.99);
pub(super) const CORAL: Color = Color::srgb(0.93, 0.42, 0.36);
pub(super) const TEAL: Color = Color::srgb(0.20, 0.58, 0.62);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Fonts>().add_systems(Update, scale);
}

#[derive(Resource)]
pub(super) struct Fonts {
    words: Handle<Font>,
    code: Handle<Font>,
}

impl FromWorld for Fonts {
    fn from_world(world: &mut World) -> Self {
        let mut load = |bytes: &[u8]| world.add_asset(Font::from_bytes(bytes.into()));
        Self {
            words: load(include_bytes!("../../assets/fonts/Mplus2-SemiBold.otf")),
            code: load(include_bytes!("../../assets/fonts/Mplus1Code-Medium.otf")),
        }
    }
}

fn face(font: &Handle<Font>, size: f32, color: Color) -> (TextFont, TextColor) {
    (
        TextFont {
            font: font.clone().into(),
            font_size: FontSize::Px(size),
            ..default()
        },
        TextColor(color),
    )
}

impl Fonts {
    pub fn words(&self, size: f32, color: Color) -> (TextFont, TextColor) {
        face(&self.words, size, color)
    }

    pub fn code(&self, size: f32, color: Color) -> (TextFont, TextColor) {
        face(&self.code, size, color)
    }
}

/// A rounded card, with the layout given.
pub(super) fn card(color: Color, node: Node) -> impl Bundle {
    (
        Node {
            padding: UiRect::axes(px(12), px(7)),
            border_radius: BorderRadius::all(px(10)),
            ..node
        },
        BackgroundColor(color),
    )
}

/// Out of the flow, at these distances from the left, top, right and bottom of the screen.
pub(super) fn pinned([left, top, right, bottom]: [Option<f32>; 4]) -> Node {
    let side = |distance: Option<f32>| distance.map_or(Val::Auto, Val::Px);
    Node {
        position_type: PositionType::Absolute,
        left: side(left),
        top: side(top),
        right: side(right),
        bottom: side(bottom),
        ..default()
    }
}

/// Sets a text, without disturbing the layout if it is the same.
pub(super) fn write(text: &mut Mut<Text>, words: &str) {
    let words = printable(words).replace('\t', "  ");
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
    let lines: Vec<_> = text
        .lines()
        .take(most)
        .map(|line| crate::text::clip(line, 300))
        .collect();
    lines.join("\n")
}

fn scale(mut scale: ResMut<UiScale>, window: Single<&Window, With<PrimaryWindow>>) {
    // In steps, since each size of a font is rasterised anew.
    let wanted = ((window.height() / 720.0).min(window.width() / 1100.0) * 8.0)
        .round()
        .clamp(5.0, 24.0)
        / 8.0;
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
