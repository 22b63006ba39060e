//! Keeps the widgets true to the menu. They are spawned afresh only when other rows are listed, so that a
//! drag and the scroll outlast a change of value.

use bevy::prelude::*;
use bevy::ui_widgets::{ScrollIntoView, SliderValue};

use super::model::{Choice, Menu, Page, Widget};
use super::widgets::{self, Caption, Highlight, Knob};
use crate::view::frame::FrameSet;
use crate::view::mode::Mode;
use crate::view::style::{self, CORAL, FADED, INK, Layer, TEAL};
use teacup_text::clip;

const LONGEST_CAPTION: usize = 160;

pub(super) fn plugin(app: &mut App) {
    let draw = (spawn, (write, tint, place_knobs))
        .chain()
        .run_if(resource_exists_and_changed::<Menu>);
    app.add_systems(Update, draw.in_set(FrameSet::Draw))
        // New rows have their places only after the frame's layout.
        .add_systems(Last, scroll.run_if(resource_exists_and_changed::<Menu>));
}

/// The root of the widgets, with the page and the cells that they were made for.
#[derive(Component, PartialEq)]
struct Spawned(Page, Vec<(Choice, Widget)>);

fn spawn(mut commands: Commands, menu: Res<Menu>, spawned: Option<Single<(Entity, &Spawned)>>) {
    let cells = menu.rows.iter().flat_map(|row| &row.cells);
    let wanted = Spawned(
        menu.page,
        cells
            .map(|cell| (cell.choice.clone(), cell.widget))
            .collect(),
    );
    match spawned.as_deref() {
        Some(&(_, spawned)) if *spawned == wanted => return,
        Some(&(root, _)) => commands.entity(root).despawn(),
        None => {}
    }
    commands
        .spawn((
            wanted,
            widgets::shade(),
            Layer::Menu.index(),
            DespawnOnExit(Mode::Menu),
        ))
        .with_children(|screen| widgets::spawn_menu(screen, &menu));
}

fn hint(menu: &Menu) -> &'static str {
    const TURNING: &str = "Tab or a shoulder button turns the page";
    match menu.page {
        Page::Settings if menu.is_exported && menu.footer() == 1 => "This game has no settings",
        Page::Play | Page::Settings if menu.is_exported => TURNING,
        Page::Play => "Drop a mod on the window to play it",
        Page::Settings if menu.footer() == 1 => "The mods that are on have no settings",
        Page::Settings => "A change reloads the mod, and play goes on",
        Page::Controls => "Delete, right click or pad west clears a binding",
        Page::Options => TURNING,
    }
}

fn write(menu: Res<Menu>, mut captions: Query<(&Caption, &mut Text, &mut TextColor)>) {
    let accent = |is_lit: bool, usual: Color| if is_lit { CORAL.darker(0.08) } else { usual };
    for (&caption, mut text, mut color) in &mut captions {
        let (words, ink) = match caption {
            Caption::Title => (&*menu.title, CORAL),
            Caption::Label(row) => (&*menu.rows[row].label, INK),
            Caption::Note(row) => (&*menu.rows[row].note, accent(menu.rows[row].warns, FADED)),
            Caption::Cell(spot) => {
                // The accent cannot be read on a selected button.
                let cell = &menu.rows[spot.row].cells[spot.column];
                (
                    &*cell.text,
                    accent(
                        cell.is_lit && (spot != menu.selected || cell.widget == Widget::Row),
                        INK,
                    ),
                )
            }
            Caption::Hint => (
                menu.notice.as_deref().unwrap_or(hint(&menu)),
                accent(menu.notice.is_some(), FADED),
            ),
        };
        let line = words.lines().next().unwrap_or_default();
        style::write(&mut text, &clip(line, LONGEST_CAPTION));
        color.set_if_neq(TextColor(ink));
    }
}

fn tint(menu: Res<Menu>, mut nodes: Query<(&Highlight, &mut BackgroundColor)>) {
    for (&highlight, mut background) in &mut nodes {
        let color = match highlight {
            Highlight::Row(row) if row == menu.selected.row => TEAL.with_alpha(0.25),
            Highlight::Row(_) => Color::NONE,
            Highlight::Cell(spot) if spot == menu.selected => TEAL.with_alpha(0.55),
            Highlight::Cell(_) => FADED.with_alpha(0.12),
        };
        background.set_if_neq(BackgroundColor(color));
    }
}

fn place_knobs(mut commands: Commands, menu: Res<Menu>, knobs: Query<(Entity, &Knob)>) {
    for (slider, &Knob(spot)) in &knobs {
        let share = menu.rows[spot.row].cells[spot.column].share;
        commands.entity(slider).insert(SliderValue(share));
    }
}

fn scroll(mut commands: Commands, menu: Res<Menu>, nodes: Query<(Entity, &Highlight)>) {
    let selected = Highlight::Row(menu.selected.row);
    let row = nodes.iter().find(|(_, highlight)| **highlight == selected);
    if let Some((entity, _)) = row.filter(|_| menu.follows_selection) {
        commands.trigger(ScrollIntoView { entity });
    }
}
