//! How panels look: what their scripts have said, and a style for all that those have left out.

use std::sync::Arc;

use bevy::prelude::*;
use teacup_sim::panel::{Extent, Panel, Side};
use teacup_world::level::FileRef;

use crate::view::style::{CHALK, CORAL, INK, MARGIN, PAPER, TEAL};

const TEXT_SIZE: f32 = 20.0;
const LARGEST_TEXT: f32 = 160.0;
const GAP: f32 = 8.0;
/// Text is light on a background that is darker than this.
const DARK: f32 = 0.35;
/// A fainter background says little of what is behind the text.
const LEAST_COVER: f32 = 0.3;

#[derive(Clone, PartialEq)]
pub(super) struct Look {
    pub node: Node,
    pub background: Color,
    /// The ring around the button that has the focus.
    pub ring: Color,
    pub text: Option<TextLook>,
    pub image: Option<ImageLook>,
}

#[derive(Clone, PartialEq)]
pub(super) struct TextLook {
    pub words: Arc<str>,
    pub font: Option<FileRef>,
    pub size: f32,
    pub color: Color,
    pub justify: Justify,
    /// Text with nothing behind it needs one to be read against any level.
    pub has_shadow: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct ImageLook {
    pub file: FileRef,
    pub node: Node,
    pub color: Color,
}

/// What a panel hands down to its children.
#[derive(Clone)]
struct Inherited {
    color: Option<Color>,
    /// The nearest background that covers the level.
    behind: Option<Color>,
    size: f32,
    font: Option<FileRef>,
    opacity: f32,
    align: Side,
    is_row: bool,
}

/// What is in a panel, itself included.
#[derive(Clone, Copy, Default)]
struct Content {
    has_children: bool,
    has_text: bool,
    /// Text with no background and no colour of its own.
    has_bare_text: bool,
}

/// `focused` is the id of the button that shows the focus.
pub(super) fn looks(panels: &[Panel], focused: Option<&str>) -> Vec<Look> {
    let mut handed_down = Vec::<Inherited>::new();
    let mut looks = Vec::new();
    for (panel, content) in panels.iter().zip(contents(panels)) {
        let is_focused = focused == Some(&panel.id) && panel.is_button;
        let background = background(panel, content, is_focused);
        let above = panel.parent.map(|parent| &handed_down[parent]);
        let own = inherit(panel, above, background);
        let faded = |color: Color| color.with_alpha(color.alpha() * own.opacity);
        let mut node = inside(panel, content, &own, background.is_some());
        match above {
            Some(above) => place_child(&mut node, panel, content, above),
            None => place_root(&mut node, panel),
        }
        looks.push(Look {
            node,
            background: background.map_or(Color::NONE, faded),
            ring: if is_focused {
                faded(Color::WHITE)
            } else {
                Color::NONE
            },
            text: panel.text.clone().map(|words| TextLook {
                words,
                font: own.font.clone(),
                size: font_size(own.size),
                color: faded(own.color.unwrap_or_else(|| legible_on(own.behind))),
                justify: [Justify::Left, Justify::Center, Justify::Right][own.align as usize],
                has_shadow: own.behind.is_none(),
            }),
            image: panel.image.clone().map(|(file, pixels)| ImageLook {
                file,
                node: image_node(panel, pixels, own.align),
                color: faded(panel.color.map_or(Color::WHITE, Color::from)),
            }),
        });
        handed_down.push(own);
    }
    looks
}

fn contents(panels: &[Panel]) -> Vec<Content> {
    let mut contents = vec![Content::default(); panels.len()];
    for (index, panel) in panels.iter().enumerate().rev() {
        let is_styled = panel.is_button || panel.background.is_some() || panel.color.is_some();
        let own = &mut contents[index];
        own.has_text |= panel.text.is_some();
        own.has_bare_text = (own.has_bare_text || panel.text.is_some()) && !is_styled;
        let own = *own;
        if let Some(parent) = panel.parent {
            contents[parent].has_children = true;
            contents[parent].has_text |= own.has_text;
            contents[parent].has_bare_text |= own.has_bare_text;
        }
    }
    contents
}

fn background(panel: &Panel, content: Content, is_focused: bool) -> Option<Color> {
    let usual = match (panel.is_button && content.has_text, is_focused) {
        (true, true) => Some(CORAL.darker(0.06)),
        (true, false) => Some(TEAL.darker(0.06)),
        _ => (panel.parent.is_none() && content.has_bare_text).then_some(PAPER),
    };
    panel.background.map(Color::from).or(usual)
}

fn inherit(panel: &Panel, above: Option<&Inherited>, background: Option<Color>) -> Inherited {
    let usual_align = match above {
        _ if panel.is_button => Side::Middle,
        Some(above) => above.align,
        None => panel.anchor.across(),
    };
    let covering = background.filter(|color| color.alpha() >= LEAST_COVER);
    Inherited {
        color: panel
            .color
            .map(Color::from)
            .or(above.and_then(|it| it.color)),
        behind: covering.or(above.and_then(|it| it.behind)),
        size: panel.size.or(above.map(|it| it.size)).unwrap_or(TEXT_SIZE),
        font: panel.font.clone().or_else(|| above?.font.clone()),
        opacity: panel.opacity.unwrap_or(1.0) * above.map_or(1.0, |it| it.opacity),
        align: panel.align.unwrap_or(usual_align),
        is_row: panel.is_row,
    }
}

fn legible_on(background: Option<Color>) -> Color {
    match background {
        Some(color) if color.luminance() >= DARK => INK,
        _ => CHALK,
    }
}

/// Each size of a font is rasterised and kept, so a size that a script animates must take few values.
fn font_size(wanted: f32) -> f32 {
    let step = match wanted {
        ..=24.0 => 1.0,
        ..=64.0 => 4.0,
        _ => 16.0,
    };
    ((wanted / step).round() * step).clamp(1.0, LARGEST_TEXT)
}

fn length(extent: Extent) -> Val {
    match extent {
        Extent::Fitted => Val::Auto,
        Extent::Units(units) => px(units),
        Extent::Percent(share) => percent(share),
    }
}

pub(super) fn justified(side: Side) -> JustifyContent {
    [
        JustifyContent::Start,
        JustifyContent::Center,
        JustifyContent::End,
    ][side as usize]
}

fn aligned(side: Side) -> AlignSelf {
    [AlignSelf::Start, AlignSelf::Center, AlignSelf::End][side as usize]
}

/// A panel's size, and how it lays out what is in it.
fn inside(panel: &Panel, content: Content, own: &Inherited, has_background: bool) -> Node {
    let usual_padding = match (has_background && content.has_text, content.has_children) {
        (false, _) => UiRect::ZERO,
        (true, true) => UiRect::axes(px(20), px(16)),
        (true, false) if panel.is_button => UiRect::axes(px(own.size), px(own.size * 0.4)),
        (true, false) => UiRect::axes(px(12), px(7)),
    };
    let (flex_direction, justify_content) = if panel.is_row {
        (
            FlexDirection::Row,
            panel.align.map_or(JustifyContent::Start, justified),
        )
    } else if content.has_children {
        (FlexDirection::Column, JustifyContent::Start)
    } else {
        (FlexDirection::Column, JustifyContent::Center)
    };
    let fills_view = panel.parent.is_none() && (spans(panel.width) || spans(panel.height));
    let radius = match (fills_view, content.has_text) {
        (true, _) => 0.0,
        (false, true) => 10.0,
        (false, false) => 4.0,
    };
    let gap = px(panel.gap.unwrap_or(GAP));
    Node {
        width: length(panel.width),
        height: length(panel.height),
        max_width: if panel.width == Extent::Fitted {
            percent(100)
        } else {
            Val::Auto
        },
        flex_direction,
        flex_wrap: if panel.is_stacked && panel.is_row {
            FlexWrap::Wrap
        } else {
            FlexWrap::NoWrap
        },
        justify_content,
        row_gap: gap,
        column_gap: gap,
        padding: panel.padding.map_or(usual_padding, |units| px(units).all()),
        border_radius: BorderRadius::all(px(radius)),
        ..default()
    }
}

fn spans(extent: Extent) -> bool {
    matches!(extent, Extent::Percent(share) if share >= 100.0)
}

fn place_child(node: &mut Node, panel: &Panel, content: Content, above: &Inherited) {
    let is_empty = !content.has_children && panel.text.is_none() && panel.image.is_none();
    let along = if above.is_row {
        panel.width
    } else {
        panel.height
    };
    let fills = is_empty && panel.background.is_some() && along == Extent::Fitted;
    node.flex_grow = if fills { 1.0 } else { 0.0 };
    // Only what holds text gives way when a row is too short.
    node.flex_shrink = if content.has_text && above.is_row {
        1.0
    } else {
        0.0
    };
    node.align_self = match (above.is_row, is_empty) {
        // An empty one is the fill of a bar, which starts from the left wherever the bar is.
        (_, true) => AlignSelf::Stretch,
        (true, false) => AlignSelf::Center,
        (false, false) if panel.width == Extent::Fitted && !panel.is_row => AlignSelf::Stretch,
        (false, false) => aligned(above.align),
    };
    let offset = panel.offset.unwrap_or_default();
    (node.left, node.top) = (px(offset.x), px(offset.y));
}

fn place_root(node: &mut Node, panel: &Panel) {
    node.flex_shrink = 0.0;
    if panel.is_stacked {
        return;
    }
    let (across, down) = (panel.anchor.across(), panel.anchor.down());
    let inward = |side: Side, extent: Extent, given: Option<f32>| {
        let has_margin = side != Side::Middle && !spans(extent);
        let distance = given.map_or(if has_margin { MARGIN } else { px(0) }, px);
        if side == Side::End {
            -distance
        } else {
            distance
        }
    };
    node.left = inward(across, panel.width, panel.offset.map(|offset| offset.x));
    node.top = inward(down, panel.height, panel.offset.map(|offset| offset.y));
    node.align_self = aligned(across);
}

/// An image takes whichever of its panel's sizes are given, and otherwise keeps its proportions.
fn image_node(panel: &Panel, pixels: Vec2, align: Side) -> Node {
    let filling = |extent| {
        if extent == Extent::Fitted {
            Val::Auto
        } else {
            percent(100)
        }
    };
    let (width, height) = match (panel.width, panel.height) {
        (Extent::Fitted, Extent::Fitted) => (px(pixels.x), px(pixels.y)),
        (Extent::Fitted, Extent::Units(height)) => (px(height * pixels.x / pixels.y), percent(100)),
        (Extent::Units(width), Extent::Fitted) => (percent(100), px(width * pixels.y / pixels.x)),
        (width, height) => (filling(width), filling(height)),
    };
    let is_open = width == Val::Auto || height == Val::Auto;
    Node {
        width,
        height,
        aspect_ratio: is_open.then(|| pixels.x / pixels.y),
        align_self: aligned(align),
        ..default()
    }
}
