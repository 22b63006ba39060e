//! Spawns the menu's widgets. `draw` fills in their words and colours.

use bevy::ecs::relationship::RelatedSpawnerCommands;
use bevy::picking::events::{Click, Move, Pointer};
use bevy::prelude::*;
use bevy::ui_widgets::{
    Button, ControlOrientation, ScrollArea, Scrollbar, ScrollbarThumb, ValueChange,
};

use super::model::{CellIndex, Gesture, Gestures, Menu, Row, Widget};
use crate::view::style::{self, CORAL, FADED, INK};
use crate::view::{fonts, slider};

pub(super) const SHEET: Color = Color::srgb(1.0, 0.98, 0.95);
pub(super) const SHADE: Color = Color::srgba(0.2, 0.15, 0.35, 0.45);

type Spawner<'w> = RelatedSpawnerCommands<'w, ChildOf>;

/// A text, and what it says.
#[derive(Component, Clone, Copy)]
pub(super) enum Caption {
    Title,
    Label(usize),
    Note(usize),
    Cell(CellIndex),
    Hint,
}

/// A node that is tinted while it is selected.
#[derive(Component, Clone, Copy, PartialEq)]
pub(super) enum Highlight {
    Row(usize),
    Cell(CellIndex),
}

/// A slider, and the cell that it shows.
#[derive(Component)]
pub(super) struct Knob(pub CellIndex);

/// A node that dims the whole screen and centres its child.
pub(super) fn shade() -> impl Bundle {
    let node = Node {
        width: percent(100),
        height: percent(100),
        justify_content: JustifyContent::Center,
        ..style::row(0.0)
    };
    (node, BackgroundColor(SHADE))
}

pub(super) fn sheet(node: Node) -> impl Bundle {
    let node = Node {
        max_width: percent(98),
        padding: px(22).all(),
        border_radius: BorderRadius::all(px(20)),
        ..node
    };
    (node, BackgroundColor(SHEET))
}

fn caption(caption: Caption, size: f32) -> impl Bundle {
    (
        caption,
        Text::default(),
        fonts::words(size, INK),
        TextLayout::no_wrap(),
    )
}

fn rounded(node: Node) -> Node {
    Node {
        padding: UiRect::axes(px(12), px(5)),
        border_radius: BorderRadius::all(px(9)),
        flex_shrink: 0.0,
        ..node
    }
}

/// A box that cuts off a text that is too long for it.
fn clipped(width: Val) -> Node {
    Node {
        width,
        min_width: px(0),
        overflow: Overflow::clip(),
        ..default()
    }
}

pub(super) fn spawn_menu(screen: &mut Spawner, menu: &Menu) {
    let size = Node {
        width: px(780),
        height: percent(94),
        max_height: px(640),
        ..style::column(10.0)
    };
    screen.spawn(sheet(size)).with_children(|sheet| {
        sheet.spawn(style::row(6.0)).with_children(|header| {
            header.spawn((
                Node {
                    flex_grow: 1.0,
                    ..clipped(px(0))
                },
                children![caption(Caption::Title, 32.0)],
            ));
            spawn_buttons(header, menu, 0);
        });
        let body = Node {
            flex_grow: 1.0,
            height: px(0),
            column_gap: px(6),
            ..default()
        };
        sheet
            .spawn(body)
            .with_children(|body| spawn_list(body, menu));
        sheet.spawn(style::row(8.0)).with_children(|footer| {
            spawn_buttons(footer, menu, menu.footer());
            let right = Node {
                flex_grow: 1.0,
                width: px(0),
                ..default()
            };
            footer.spawn((
                right,
                Caption::Hint,
                Text::default(),
                fonts::words(13.0, FADED),
                TextLayout::justify(Justify::Right),
            ));
        });
    });
}

fn spawn_buttons(parent: &mut Spawner, menu: &Menu, row: usize) {
    for column in 0..menu.rows[row].cells.len() {
        spawn_button(parent, CellIndex { row, column }, Val::Auto, 18.0);
    }
}

fn spawn_list(body: &mut Spawner, menu: &Menu) {
    let scrolling = Node {
        flex_grow: 1.0,
        width: px(0),
        overflow: Overflow::scroll_y(),
        ..style::column(2.0)
    };
    let mut list = body.spawn((scrolling, ScrollArea));
    list.with_children(|list| {
        let mut section = "";
        for (index, row) in menu.rows.iter().enumerate().take(menu.footer()).skip(1) {
            if row.section != section {
                section = &row.section;
                let spaced = Node {
                    margin: px(8).top(),
                    flex_shrink: 0.0,
                    ..default()
                };
                list.spawn((
                    Text(style::drawable(section)),
                    fonts::words(14.0, FADED),
                    TextLayout::no_wrap(),
                    spaced,
                ));
            }
            spawn_row(list, row, index);
        }
    });
    let scrollbar = Scrollbar::new(list.id(), ControlOrientation::Vertical, 30.0);
    let thumb = ScrollbarThumb {
        border_radius: BorderRadius::all(px(3)),
        ..default()
    };
    body.spawn((
        scrollbar,
        Node {
            width: px(6),
            ..default()
        },
        children![(thumb, BackgroundColor(FADED.with_alpha(0.2)))],
    ));
}

fn spawn_row(list: &mut Spawner, row: &Row, index: usize) {
    let first = CellIndex {
        row: index,
        column: 0,
    };
    let node = Node {
        height: px(36),
        padding: px(12).horizontal(),
        ..rounded(style::row(8.0))
    };
    let mut line = list.spawn((Highlight::Row(index), node));
    report_hover(&mut line, first);
    if row.cells[0].widget == Widget::Row {
        report_click(&mut line, first, Gesture::Click(first));
    }
    // A label with no note beside it takes the note's room.
    let may_have_note = matches!(row.cells[0].widget, Widget::Row | Widget::Button);
    line.with_children(|line| {
        let rest = Node {
            flex_grow: 1.0,
            ..clipped(px(0))
        };
        let label = caption(Caption::Label(index), 17.0);
        if may_have_note {
            line.spawn((clipped(px(160)), children![label]));
            line.spawn((rest, children![caption(Caption::Note(index), 13.0)]));
        } else {
            line.spawn((rest, children![label]));
        }
        for (column, cell) in row.cells.iter().enumerate() {
            spawn_cell(line, cell.widget, CellIndex { row: index, column });
        }
    });
}

fn spawn_cell(line: &mut Spawner, widget: Widget, spot: CellIndex) {
    match widget {
        Widget::Row => {
            line.spawn(caption(Caption::Cell(spot), 14.0));
        }
        Widget::Button => spawn_button(line, spot, px(150), 14.0),
        Widget::Stepper => {
            spawn_arrow(line, spot, "◀", -1);
            spawn_button(line, spot, px(216), 14.0);
            spawn_arrow(line, spot, "▶", 1);
        }
        Widget::Slider => {
            line.spawn((Knob(spot), slider::slider(px(240)))).observe(
                move |change: On<ValueChange<f32>>, mut gestures: ResMut<Gestures>| {
                    gestures.0.push(Gesture::Slide(spot, change.value));
                },
            );
            let right = Node {
                justify_content: JustifyContent::End,
                ..clipped(px(60))
            };
            line.spawn((right, children![caption(Caption::Cell(spot), 14.0)]));
        }
    }
}

fn spawn_button(parent: &mut Spawner, spot: CellIndex, width: Val, size: f32) {
    let node = rounded(Node {
        justify_content: JustifyContent::Center,
        ..clipped(width)
    });
    let mut button = parent.spawn((
        Highlight::Cell(spot),
        node,
        children![caption(Caption::Cell(spot), size)],
    ));
    report_hover(&mut button, spot);
    report_click(&mut button, spot, Gesture::Click(spot));
}

fn spawn_arrow(line: &mut Spawner, spot: CellIndex, sign: &str, by: isize) {
    let node = Node {
        width: px(38),
        justify_content: JustifyContent::Center,
        ..rounded(default())
    };
    let mut arrow = line.spawn((
        node,
        children![(Text::new(sign), fonts::words(14.0, CORAL))],
    ));
    report_click(&mut arrow, spot, Gesture::Step(spot, by));
}

/// Bevy's button answers to every mouse button alike, so the click itself is listened for.
fn report_click(entity: &mut EntityCommands, spot: CellIndex, left_click: Gesture) {
    let report = move |click: On<Pointer<Click>>, mut gestures: ResMut<Gestures>| match click.button
    {
        PointerButton::Primary => gestures.0.push(left_click.clone()),
        PointerButton::Secondary => gestures.0.push(Gesture::Clear(spot)),
        PointerButton::Middle => {}
    };
    entity.insert(Button).observe(report);
}

/// Only a pointer that moves selects, so rows that scroll under a still one do not fight the keys.
fn report_hover(entity: &mut EntityCommands, spot: CellIndex) {
    entity.observe(
        move |mut moved: On<Pointer<Move>>, mut gestures: ResMut<Gestures>| {
            moved.propagate(false);
            gestures.0.push(Gesture::Hover(spot));
        },
    );
}
