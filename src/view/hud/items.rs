//! Each mod's `world.hud`.

use bevy::prelude::*;

use super::layout::Layout;
use crate::script::{HudContent, HudItem};
use crate::view::fonts;
use crate::view::frame::Frame;
use crate::view::status::ModStatus;
use crate::view::style::{self, INK, PAPER, card, first_lines};

const TEXT_SIZE: f32 = 20.0;
const LARGEST_TEXT: f32 = 160.0;
const MOST_LINES: usize = 12;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Frame::Draw));
}

/// The items that are on the screen, and the entities at the top of their trees.
#[derive(Default)]
struct Drawn {
    items: Vec<HudItem>,
    roots: Vec<Entity>,
}

fn draw(
    mut commands: Commands,
    status: Res<ModStatus>,
    layout: Res<Layout>,
    mut drawn: Local<Drawn>,
) {
    if drawn.items == status.huds {
        return;
    }
    for root in drawn.roots.drain(..) {
        commands.entity(root).despawn();
    }
    // Each goes in first in its column, ahead of the messages there, so the last is spawned first.
    for item in status.huds.iter().rev() {
        let root = match &item.content {
            HudContent::Text(text) => spawn_text(&mut commands, item, text),
            HudContent::Image(..) => continue,
        };
        commands
            .entity(layout.at(item.anchor))
            .insert_child(0, root);
        drawn.roots.push(root);
    }
    drawn.items.clone_from(&status.huds);
}

/// Each size of a font is rasterised and kept, so a size that a script animates must take few values.
fn font_size(wanted: f32) -> f32 {
    let step = if wanted <= 24.0 {
        1.0
    } else if wanted <= 64.0 {
        4.0
    } else {
        16.0
    };
    ((wanted / step).round() * step).clamp(1.0, LARGEST_TEXT)
}

fn spawn_text(commands: &mut Commands, item: &HudItem, text: &str) -> Entity {
    let size = font_size(item.size.unwrap_or(TEXT_SIZE));
    let justify = [Justify::Left, Justify::Center, Justify::Right][item.anchor.column()];
    let text = (
        Text(style::drawable(&first_lines(text, MOST_LINES))),
        fonts::words(size, item.color.map_or(INK, Color::from)),
        TextLayout::new(justify, LineBreak::WordOrCharacter),
    );
    let node = Node {
        max_width: percent(100),
        ..default()
    };
    let Some(color) = item.color else {
        return commands.spawn((card(PAPER, node), children![text])).id();
    };
    // A card would hide light colours, so a coloured text has a shadow in its place.
    let shadow = TextShadow {
        offset: Vec2::splat((size / 20.0).ceil()),
        color: Color::BLACK.with_alpha(0.55 * color.alpha),
    };
    commands.spawn((node, text, shadow)).id()
}
