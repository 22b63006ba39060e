//! Turns presses and clicks into moves of the selection, and into choices.

use std::sync::Arc;

use bevy::prelude::*;

use super::model::{CellIndex, Choice, Gesture, Gestures, Menu, Page, Prompt, Widget};
use super::offers::{self, Offer};
use super::pages;
use super::session::{Session, SessionState};
use crate::view::devices::{MenuPress, MenuPresses};
use crate::view::frame::FrameSet;
use crate::view::mode::Mode;
use crate::view::style;
use teacup_sim::input::control::{Axis, Button, Control, ControlUse};
use teacup_sim::input::preferences::{Device, Slot};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Gestures>()
        .init_resource::<Offers>()
        .init_resource::<SessionState>()
        .add_systems(OnEnter(Mode::Menu), open)
        .add_systems(OnExit(Mode::Menu), close)
        .add_systems(
            Update,
            operate.in_set(FrameSet::Ask).run_if(in_state(Mode::Menu)),
        );
}

/// Finding these reads the disk, so it is done only as the menu opens or the mods change.
#[derive(Resource, Default)]
pub(super) struct Offers(Vec<Offer>);

fn open(mut commands: Commands, mut session: Session, mut offers: ResMut<Offers>) {
    offers.0 = offers::find(&session.playthrough);
    session.read_settings();
    // An exported game may have no levels or mods to choose from.
    let has_choices = !pages::play(&session, &offers.0).is_empty();
    let page = if has_choices {
        Page::Play
    } else {
        Page::Options
    };
    let mut menu = Menu {
        page,
        title: style::title(session.playthrough.request()),
        is_exported: session.playthrough.request().search.game.is_some(),
        rows: pages::rows(page, &session, &offers.0),
        ..default()
    };
    menu.select(menu.footer(), 0);
    commands.insert_resource(menu);
}

fn close(mut commands: Commands, mut gestures: ResMut<Gestures>) {
    commands.remove_resource::<Menu>();
    gestures.0.clear();
}

pub(super) fn operate(
    mut menu: ResMut<Menu>,
    mut session: Session,
    mut offers: ResMut<Offers>,
    mut presses: ResMut<MenuPresses>,
    mut gestures: ResMut<Gestures>,
    mut drops: MessageReader<FileDragAndDrop>,
) {
    // A mod that is dropped on the window has to be listed.
    let is_stale = drops.read().count() > 0;
    if presses.0.is_empty() && gestures.0.is_empty() && !is_stale {
        return;
    }
    if is_stale {
        offers.0 = offers::find(&session.playthrough);
    }
    let mut operator = Operator {
        menu: &mut menu,
        session: &mut session,
        offers: &offers.0,
    };
    if is_stale {
        operator.refresh();
    }
    // A click is the release that follows a press, so presses come first.
    for press in presses.0.drain(..) {
        operator.press(press);
    }
    for gesture in gestures.0.drain(..) {
        operator.gesture(gesture);
    }
}

/// What a button does in the menu.
#[derive(Clone, Copy)]
enum Meaning {
    Down(isize),
    Right(isize),
    Turn(isize),
    Choose,
    Clear,
    Back,
}

fn meaning(button: Button) -> Option<Meaning> {
    Some(match button.name() {
        "up" | "w" | "pad_up" => Meaning::Down(-1),
        "down" | "s" | "pad_down" => Meaning::Down(1),
        "left" | "a" | "pad_left" => Meaning::Right(-1),
        "right" | "d" | "pad_right" => Meaning::Right(1),
        "page_up" | "pad_left_shoulder" => Meaning::Turn(-1),
        "tab" | "page_down" | "pad_right_shoulder" => Meaning::Turn(1),
        "enter" | "numpad_enter" | "space" | "pad_south" => Meaning::Choose,
        "delete" | "backspace" | "pad_west" => Meaning::Clear,
        "escape" | "pad_east" => Meaning::Back,
        _ => return None,
    })
}

struct Operator<'a, 'w> {
    menu: &'a mut Menu,
    session: &'a mut Session<'w>,
    offers: &'a [Offer],
}

impl Operator<'_, '_> {
    fn press(&mut self, MenuPress { button, is_repeat }: MenuPress) {
        let meaning = meaning(button);
        let moves = matches!(meaning, Some(Meaning::Down(_) | Meaning::Right(_)));
        if self.session.is_leaving() || (is_repeat && (!moves || self.menu.prompt.is_some())) {
            return;
        }
        if self.menu.prompt.is_some() {
            self.answer(button);
        } else if let Some(meaning) = meaning {
            self.menu.notice = None;
            self.menu.follows_selection = true;
            self.obey(meaning);
        } else if self.session.opens_menu(button) {
            self.session.choose(&Choice::Resume);
        }
        self.refresh();
    }

    fn obey(&mut self, meaning: Meaning) {
        let CellIndex { row, column } = self.menu.selected;
        let cell = self.menu.selected_cell().clone();
        let is_adjustable = matches!(cell.widget, Widget::Stepper | Widget::Slider);
        match meaning {
            Meaning::Down(by) => self.menu.move_down(by),
            Meaning::Right(by) if is_adjustable => self.session.step(&cell.choice, by),
            Meaning::Right(by) if row == 0 => self.turn_to(self.menu.page.turned(by)),
            Meaning::Right(by) => self.menu.select(row, column.saturating_add_signed(by)),
            Meaning::Turn(by) => self.turn_to(self.menu.page.turned(by)),
            Meaning::Choose => self.choose(),
            Meaning::Clear => {
                if let Choice::Binding(action, slot) = &cell.choice {
                    self.session.bind(action, *slot, None);
                }
            }
            Meaning::Back => self.session.choose(&Choice::Resume),
        }
    }

    fn gesture(&mut self, gesture: Gesture) {
        let spot = match gesture {
            Gesture::Typed(text) => {
                if let Some(Prompt::Text { setting, .. }) = self.menu.prompt.take() {
                    self.session.set_from_text(&setting, &text);
                }
                return self.refresh();
            }
            Gesture::Clear(spot)
            | Gesture::Hover(spot)
            | Gesture::Click(spot)
            | Gesture::Step(spot, _)
            | Gesture::Slide(spot, _) => spot,
        };
        if self.session.is_leaving() || self.menu.prompt.is_some() || self.menu.cell(spot).is_none()
        {
            return;
        }
        self.menu.selected = spot;
        self.menu.follows_selection = false;
        let choice = self.menu.selected_cell().choice.clone();
        match gesture {
            Gesture::Click(_) => self.choose(),
            Gesture::Clear(_) => self.obey(Meaning::Clear),
            Gesture::Step(_, by) => self.session.step(&choice, by),
            Gesture::Slide(_, share) => self.session.slide(&choice, share),
            Gesture::Hover(_) | Gesture::Typed(_) => return,
        }
        self.menu.notice = None;
        self.refresh();
    }

    fn turn_to(&mut self, page: Page) {
        self.menu.page = page;
        self.menu.select(0, page as usize);
    }

    fn choose(&mut self) {
        match self.menu.selected_cell().choice.clone() {
            Choice::Page(page) => self.turn_to(page),
            Choice::Binding(action, slot) if slot.part == ControlUse::Axis => {
                self.next_axis(&action, slot)
            }
            Choice::Binding(action, slot) => {
                self.menu.prompt = Some(Prompt::Button { action, slot })
            }
            Choice::Setting(setting) if self.session.is_typed(&setting) => {
                self.menu.prompt = Some(Prompt::Text {
                    setting,
                    is_entered: false,
                });
            }
            choice => self.session.choose(&choice),
        }
    }

    /// An axis cannot be told by a press, since the mouse always moves a little. So they are gone through in turn.
    fn next_axis(&mut self, action: &Arc<str>, slot: Slot) {
        let axes: &[Axis] = match slot.device {
            Device::Keyboard => &[Axis::Mouse, Axis::Wheel, Axis::Pointer],
            Device::Pad => &[Axis::LeftStick, Axis::RightStick],
        };
        let bound = slot.controls(&self.session.sources(action));
        let place = axes
            .iter()
            .position(|&axis| bound.contains(&Control::Axis(axis)));
        let next = axes.get(place.map_or(0, |place| place + 1));
        self.session
            .bind(action, slot, next.copied().map(Control::Axis));
    }

    fn answer(&mut self, button: Button) {
        match self.menu.prompt.take() {
            Some(Prompt::Button { action, slot }) => {
                let control = Control::Button(button);
                // Escape can be given back to the menu, and cancels for every other action.
                let cancels = button.name() == "escape" && *action != *"menu";
                if Device::of(control) == slot.device && !cancels {
                    self.session.bind(&action, slot, Some(control));
                }
            }
            Some(Prompt::Text {
                setting,
                is_entered,
            }) if !matches!(meaning(button), Some(Meaning::Back)) => {
                let is_entered =
                    is_entered || matches!(button.name(), "enter" | "numpad_enter" | "pad_south");
                self.menu.prompt = Some(Prompt::Text {
                    setting,
                    is_entered,
                });
            }
            _ => {}
        }
    }

    /// Lists the rows again, with the values as they now are.
    fn refresh(&mut self) {
        let CellIndex { row, column } = self.menu.selected;
        self.menu.rows = pages::rows(self.menu.page, self.session, self.offers);
        self.menu.select(row, column);
        if let Some(notice) = self.session.take_notice() {
            self.menu.notice = Some(notice);
        }
    }
}
