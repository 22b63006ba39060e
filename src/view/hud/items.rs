//! Each mod's `world.hud`.

use bevy::prelude::*;

use super::layout::HudLayout;
use crate::view::fonts;
use crate::view::frame::FrameSet;
use crate::view::scene::Textures;
use crate::view::status::ModStatus;
use crate::view::style::{self, INK, PAPER, card, first_lines};
use teacup_sim::script::{HudContent, HudItem};

const TEXT_SIZE: f32 = 20.0;
const IMAGE_SIZE: f32 = 48.0;
const LARGEST_TEXT: f32 = 160.0;
const MOST_LINES: usize = 12;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(FrameSet::Draw));
}

/// The items that are on the screen, and the entities at the top of their trees.
#[derive(Default)]
struct OnScreen {
    items: Vec<HudItem>,
    roots: Vec<Entity>,
}

fn draw(
    mut commands: Commands,
    status: Res<ModStatus>,
    layout: Res<HudLayout>,
    textures: Res<Textures>,
    mut on_screen: Local<OnScreen>,
) {
    if on_screen.items == status.huds && !textures.is_changed() {
        return;
    }
    for root in on_screen.roots.drain(..) {
        commands.entity(root).despawn();
    }
    on_screen.items.clone_from(&status.huds);

    let mut items: Vec<_> = status.huds.iter().collect();
    items.sort_by_key(|item| item.anchor.index());
    let is_image = |item: &HudItem| matches!(item.content, HudContent::Image(..));
    let lines = items.chunk_by(|a, b| a.anchor == b.anchor && is_image(a) && is_image(b));
    // Each line goes in first in its column, ahead of the messages there, so the last is spawned first.
    for line in lines.rev() {
        let root = match &line[0].content {
            HudContent::Text(text) => spawn_text(&mut commands, line[0], text),
            HudContent::Image(..) => spawn_images(&mut commands, line, &textures),
        };
        commands
            .entity(layout.at(line[0].anchor))
            .insert_child(0, root);
        on_screen.roots.push(root);
    }
}

fn spawn_images(commands: &mut Commands, items: &[&HudItem], textures: &Textures) -> Entity {
    let row = Node {
        flex_wrap: FlexWrap::Wrap,
        flex_shrink: 0.0,
        ..style::row(4.0)
    };
    let row = commands.spawn(row).id();
    for item in items {
        let HudContent::Image(file, pixels) = &item.content else {
            continue;
        };
        let Some(texture) = textures.get(file) else {
            continue;
        };
        let height = item.size.unwrap_or(IMAGE_SIZE);
        let node = Node {
            width: px(height * pixels.x / pixels.y),
            height: px(height),
            flex_shrink: 0.0,
            ..default()
        };
        let image = ImageNode::new(texture)
            .with_mode(NodeImageMode::Stretch)
            .with_color(item.color.map_or(Color::WHITE, Color::from));
        commands.spawn((node, image, ChildOf(row)));
    }
    row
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
