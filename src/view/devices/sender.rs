//! Sends each change of a button or an axis to whatever has the keyboard.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

use crate::view::mode::{Mode, upcoming};
use crate::view::panels::Focus;
use crate::view::play::Inbox;
use crate::view::status::ModStatus;
use teacup_sim::input::control::{Axis, Button, Control};
use teacup_sim::input::devices::{Change, HALF_WAY};

/// The buttons that are held, and where the simulation has been told that the axes are.
#[derive(Resource, Default)]
pub(in crate::view) struct SentInput {
    buttons: Vec<(Button, f64)>,
    axes: [DVec2; Axis::COUNT],
}

/// What has been pressed while the menu is open, in order.
#[derive(Resource, Default)]
pub(in crate::view) struct MenuPresses(pub Vec<MenuPress>);

#[derive(Clone, Copy)]
pub(in crate::view) struct MenuPress {
    pub button: Button,
    /// It comes of holding a button or tilting a stick, and not of a new press.
    pub is_repeat: bool,
}

#[derive(SystemParam)]
pub(in crate::view) struct Sender<'w> {
    inbox: ResMut<'w, Inbox>,
    sent: ResMut<'w, SentInput>,
    menu: ResMut<'w, MenuPresses>,
    mode: Res<'w, State<Mode>>,
    next_mode: ResMut<'w, NextState<Mode>>,
    status: Res<'w, ModStatus>,
    focus: ResMut<'w, Focus>,
}

impl Sender<'_> {
    pub fn mode(&self) -> Mode {
        upcoming(&self.mode, &self.next_mode)
    }

    pub fn button(&mut self, button: Button, value: f64) {
        let held = &mut self.sent.buttons;
        let before = held
            .iter()
            .find(|(other, _)| *other == button)
            .map_or(0.0, |&(_, value)| value);
        if before == value {
            return;
        }
        held.retain(|&(other, _)| other != button);
        if value > 0.0 {
            held.push((button, value));
        }

        // A mode opens at once and not in a tick, so that what is typed next never moves the player.
        let opened = Mode::ACTIONS
            .into_iter()
            .find(|(action, _)| self.status.works(Control::Button(button), action))
            .map(|(_, mode)| mode);
        // Alt and Tab together are meant for the desktop.
        let has_alt = held.iter().any(|(button, _)| button.name() == "alt");
        let edits = self.status.opens_editor(Control::Button(button)) && !has_alt;
        let opened = opened.or(edits.then_some(Mode::Editor));
        let is_press = before < HALF_WAY && value >= HALF_WAY;
        let closes_console = button.name() == "escape" || opened == Some(Mode::Console);
        match (self.mode(), opened) {
            (Mode::Playing, None) => {
                let chosen = is_press.then(|| self.focus.press(button)).flatten();
                let change = chosen.map_or(Change::Button(button, value), Change::Choose);
                self.inbox.0.push(change);
            }
            (Mode::Playing, Some(mode)) if is_press => self.open(mode),
            (Mode::Editor, Some(Mode::Editor)) if is_press => self.open(Mode::Playing),
            (Mode::Menu, _) if is_press => self.menu.0.push(MenuPress {
                button,
                is_repeat: false,
            }),
            (Mode::Console, _) if is_press && closes_console => self.open(Mode::Playing),
            _ => {}
        }
    }

    pub fn repeat(&mut self, button: Button) {
        match self.mode() {
            Mode::Menu => {
                self.menu.0.push(MenuPress {
                    button,
                    is_repeat: true,
                });
            }
            Mode::Playing => self.focus.repeat(button),
            Mode::Console | Mode::Editor => {}
        }
    }

    /// Gives the focus to the panel's button at a point, in the window's own pixels.
    pub fn hover(&mut self, point: Vec2) {
        self.focus.point_at(point);
    }

    /// Chooses that button, and says whether there is one.
    pub fn choose_at(&mut self, point: Vec2) -> bool {
        let is_playing = self.mode() == Mode::Playing;
        let chosen = self.focus.point_at(point).filter(|_| is_playing);
        chosen
            .map(|id| self.inbox.0.push(Change::Choose(id)))
            .is_some()
    }

    /// Sets an axis that keeps its value: a stick or the pointer.
    pub fn place(&mut self, axis: Axis, position: DVec2) {
        if self.sent.axes[axis as usize] == position {
            return;
        }
        self.sent.axes[axis as usize] = position;
        // Of several moves in a row only the last is seen, so only that is recorded.
        self.inbox
            .0
            .pop_if(|last| matches!(last, Change::Axis(moved, _) if *moved == axis));
        self.inbox.0.push(Change::Axis(axis, position));
    }

    /// Adds to an axis that is movement: the mouse or the wheel.
    pub fn shift(&mut self, axis: Axis, by: Vec2) {
        if by != Vec2::ZERO && by.is_finite() {
            self.inbox.0.push(Change::Axis(axis, by.as_dvec2()));
        }
    }

    pub fn open(&mut self, mode: Mode) {
        if self.mode() == Mode::Playing {
            self.release_all();
        }
        NextState::set_if_neq(&mut self.next_mode, mode);
    }

    /// The releases will go to another window, so all that is held is let go now.
    pub fn lose_focus(&mut self) {
        self.release_all();
        self.sent.buttons.clear();
    }

    fn release_all(&mut self) {
        for &(button, _) in &self.sent.buttons {
            self.inbox.0.push(Change::Button(button, 0.0));
        }
        self.place(Axis::LeftStick, DVec2::ZERO);
        self.place(Axis::RightStick, DVec2::ZERO);
    }
}
