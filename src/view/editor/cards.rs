//! The editor's cards on the screen. Each is rows of cells, and is made anew when those change.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::ui::UiGlobalTransform;
use bevy::window::PrimaryWindow;

use super::fields::{self, Field};
use super::gestures::Hands;
use super::orders::Order;
use super::session::Session;
use super::{panel, report, toolbar};
use crate::view::fonts;
use crate::view::frame::FrameSet;
use crate::view::hud::HudLayout;
use crate::view::mode::{Inspector, Mode};
use crate::view::status::ModStatus;
use crate::view::style::{self, CHALK, CORAL, FADED, INK, Layer, PAPER, SLATE, TEAL, TakesClicks};
use teacup_sim::panel::Anchor;
use teacup_sim::simulation::Playthrough;

const PANEL_WIDTH: f32 = 300.0;
/// The height of what can be pressed, for the mouse and for a finger.
const PRESSABLE: [f32; 2] = [26.0, 48.0];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (fill, shade).chain().in_set(FrameSet::Draw));
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Widget {
    Button(Order),
    Field(Field),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Look {
    #[default]
    Plain,
    /// It is switched on.
    Lit,
    /// It is beside the point, or can do nothing now.
    Faded,
    /// The name at the start of a row of fields.
    Label,
    Swatch(Color),
    /// Words on a dark card.
    Prose(Color),
    /// A line of source, whose second part of three is what changes.
    Source(Color),
}

#[derive(Component, Clone, Default, PartialEq)]
pub(super) struct Cell {
    /// In all but a line of source, these are a key and the words after it.
    pub parts: [String; 3],
    pub look: Look,
    pub widget: Option<Widget>,
}

pub(super) type Rows = Vec<Vec<Cell>>;

pub(super) fn words(key: &str, words: &str, look: Look) -> Cell {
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

pub(super) fn button(key: &str, title: &str, look: Look, order: Order) -> Cell {
    Cell {
        widget: Some(Widget::Button(order)),
        ..words(key, title, look)
    }
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Card {
    Toolbar,
    Report,
    Panel,
    Hints,
}

/// What a card shows, and whether it is laid out for fingers.
#[derive(Component, Default, PartialEq)]
struct Filled(Rows, bool);

type Placed = (&'static ComputedNode, &'static UiGlobalTransform);

/// Where the cards were laid out in the last frame.
#[derive(SystemParam)]
pub(super) struct Cards<'w, 's> {
    window: Query<'w, 's, &'static Window, With<PrimaryWindow>>,
    covering: Query<'w, 's, Placed, With<TakesClicks>>,
    cells: Query<'w, 's, (Placed, &'static Cell)>,
}

impl Cards<'_, '_> {
    fn holds(&self, (node, place): (&ComputedNode, &UiGlobalTransform), at: DVec2) -> bool {
        let scale = self.window.single().map_or(1.0, Window::scale_factor);
        node.contains_point(*place, at.as_vec2() * scale)
    }

    /// The timeline's bar counts too.
    pub fn cover(&self, at: DVec2) -> bool {
        self.covering.iter().any(|placed| self.holds(placed, at))
    }

    pub fn widget_at(&self, at: DVec2) -> Option<Widget> {
        let mut there = self
            .cells
            .iter()
            .filter(|&(placed, _)| self.holds(placed, at));
        there.find_map(|(_, cell)| cell.widget.clone())
    }
}

fn spawn(mut commands: Commands, layout: Res<HudLayout>) {
    let corner = |name| layout.at(Anchor::named(name).expect("it is one of the nine"));
    let column = || Node {
        display: Display::None,
        max_width: percent(100),
        ..style::column(3.0)
    };
    let cards = [
        (
            Card::Toolbar,
            PAPER,
            layout.header,
            Node {
                margin: px(8).bottom(),
                ..column()
            },
        ),
        (
            Card::Report,
            SLATE,
            corner("top_left"),
            Node {
                max_width: percent(62),
                ..column()
            },
        ),
        (Card::Panel, PAPER, corner("top_right"), column()),
        (Card::Hints, PAPER, layout.footer, column()),
    ];
    for (card, color, parent, node) in cards {
        let looks = (style::card(color, node), Layer::Tools.index());
        let mut entity = commands.spawn((card, Filled::default(), looks, ChildOf(parent)));
        // The report may be wide, and what is behind it can still be dragged.
        entity.insert_if(TakesClicks, || card != Card::Report);
    }
    let typing = fields::typing_card(Node {
        width: px(PANEL_WIDTH),
        ..default()
    });
    commands.spawn((typing, Layer::Tools.index(), ChildOf(corner("top_right"))));
}

fn fill(
    mut commands: Commands,
    mut cards: Query<(Entity, &Card, &mut Filled, &mut Node)>,
    session: Option<NonSend<Session>>,
    playthrough: NonSend<Playthrough>,
    inspector: Res<State<Inspector>>,
    (mode, status, hands): (Res<State<Mode>>, Res<ModStatus>, Res<Hands>),
) {
    let session = session.as_deref().filter(|_| *mode == Mode::Editor);
    for (entity, &card, mut filled, mut node) in &mut cards {
        let rows = match (card, session) {
            (Card::Toolbar, Some(session)) => toolbar::buttons(session, &status),
            (Card::Report, Some(session)) => report::rows(session),
            (Card::Panel, Some(session)) => panel::rows(session, playthrough.game()),
            (Card::Hints, Some(session)) => toolbar::hints(session),
            (Card::Panel, None) if *mode == Mode::Playing && *inspector == Inspector::Closed => {
                toolbar::opener(&playthrough, hands.is_touch)
            }
            _ => Rows::new(),
        };
        if !filled.set_if_neq(Filled(rows, hands.is_touch)) {
            continue;
        }
        style::show(&mut node, !filled.0.is_empty());
        commands.entity(entity).despawn_children();
        for cells in &filled.0 {
            let is_strip = matches!(card, Card::Toolbar | Card::Hints);
            let row = Node {
                flex_wrap: if is_strip {
                    FlexWrap::Wrap
                } else {
                    FlexWrap::NoWrap
                },
                justify_content: if is_strip {
                    JustifyContent::Center
                } else {
                    JustifyContent::Start
                },
                row_gap: px(3),
                ..style::row(if card == Card::Hints { 14.0 } else { 3.0 })
            };
            let row = commands.spawn((row, ChildOf(entity))).id();
            for cell in cells {
                spawn_cell(&mut commands, cell, row, !is_strip, hands.is_touch);
            }
        }
    }
}

fn spawn_cell(commands: &mut Commands, cell: &Cell, row: Entity, fills_row: bool, is_touch: bool) {
    let mut node = Node {
        align_items: AlignItems::Center,
        ..default()
    };
    if cell.widget.is_some() {
        node.min_height = px(PRESSABLE[usize::from(is_touch)]);
        node.padding = px(7).horizontal();
        node.border_radius = BorderRadius::all(px(6));
        node.justify_content = JustifyContent::Center;
        node.flex_grow = f32::from(fills_row);
    }
    if matches!(cell.widget, Some(Widget::Field(_))) {
        node.width = px(54);
        node.overflow = Overflow::clip();
    }
    if cell.look == Look::Label {
        node.min_width = px(84);
    }
    let key = CORAL.darker(0.08);
    let faces = match cell.look {
        Look::Plain => [key, INK, FADED].map(|color| fonts::words(14.0, color)),
        Look::Lit => [CHALK.with_alpha(0.7), CHALK, CHALK].map(|color| fonts::words(14.0, color)),
        Look::Faded if cell.widget.is_some() => {
            [FADED.with_alpha(0.4); 3].map(|color| fonts::words(14.0, color))
        }
        Look::Faded | Look::Label => [key, FADED, FADED].map(|color| fonts::words(13.0, color)),
        Look::Swatch(color) => [if color.luminance() > 0.3 { INK } else { CHALK }; 3]
            .map(|color| fonts::words(14.0, color)),
        Look::Prose(color) => [color; 3].map(|color| fonts::words(15.0, color)),
        Look::Source(color) => [CHALK.with_alpha(0.55), color, CHALK.with_alpha(0.55)]
            .map(|color| fonts::code(14.0, color)),
    };
    let wrapping = match cell.look {
        Look::Prose(_) | Look::Source(_) => LineBreak::WordOrCharacter,
        _ => LineBreak::NoWrap,
    };
    let entity = commands.spawn((cell.clone(), node, ChildOf(row))).id();
    let text = (
        Text::default(),
        faces[1].clone(),
        TextLayout::new(Justify::Left, wrapping),
    );
    let text = commands.spawn((text, ChildOf(entity))).id();
    for (part, face) in cell.parts.iter().zip(faces) {
        commands.spawn((TextSpan(style::drawable(part)), face, ChildOf(text)));
    }
}

fn shade(mut cells: Query<(&Cell, &mut BackgroundColor)>, cards: Cards, hands: Res<Hands>) {
    let hovered = cards.widget_at(hands.cursor).filter(|_| !hands.is_touch);
    for (cell, mut background) in &mut cells {
        let color = match cell.look {
            Look::Lit => TEAL,
            Look::Swatch(color) => color,
            _ if cell.widget.is_none() => Color::NONE,
            Look::Plain if cell.widget == hovered => TEAL.with_alpha(0.3),
            _ => FADED.with_alpha(0.12),
        };
        background.set_if_neq(BackgroundColor(color));
    }
}
