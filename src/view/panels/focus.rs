//! Which button has the focus, and what keys, gamepads and the pointer do to it.
//!
//! The game learns only of a choice, so a recording replays alike at any size of window.

use std::sync::Arc;

use bevy::prelude::*;
use teacup_sim::input::control::Button;
use teacup_sim::simulation::Playthrough;

use super::draw::PanelPlaces;

/// How much more a step to the side counts than one in the direction that is asked for.
const SIDEWAYS_COST: f32 = 3.0;

#[derive(Resource, Default)]
pub(in crate::view) struct Focus {
    /// Each that shows, from the back to the front, with its place in the window's own pixels.
    buttons: Vec<(Arc<str>, Rect)>,
    focused: Option<Arc<str>>,
    /// The player has walked since the focus last moved, so `jump` is a jump again and not a choice.
    is_set_aside: bool,
    /// Whether the keys that walk have that use now.
    steers_player: bool,
}

pub(super) fn follow(
    mut focus: ResMut<Focus>,
    playthrough: NonSend<Playthrough>,
    places: PanelPlaces,
) {
    let buttons = places.all().filter(|(panel, _)| panel.is_button);
    let buttons = buttons.map(|(panel, place)| (panel.id.clone(), place));
    let steers_player = playthrough.scripts().steers_player();
    let is_walking = steers_player && playthrough.game().actions.get("move").down;
    focus.update(buttons.collect(), steers_player, is_walking);
}

impl Focus {
    /// The first of any buttons that have just appeared takes the focus.
    pub(super) fn update(
        &mut self,
        buttons: Vec<(Arc<str>, Rect)>,
        steers_player: bool,
        is_walking: bool,
    ) {
        let ids = || buttons.iter().map(|(id, _)| id);
        let new = ids().find(|&id| self.buttons.iter().all(|(known, _)| known != id));
        let kept = ids().find(|&id| Some(id) == self.focused.as_ref());
        self.is_set_aside = is_walking || (self.is_set_aside && steers_player && new.is_none());
        self.focused = new.or(kept).or(ids().next()).cloned();
        self.steers_player = steers_player;
        self.buttons = buttons;
    }

    pub fn has_buttons(&self) -> bool {
        !self.buttons.is_empty()
    }

    /// The id of the button that is drawn as having the focus.
    pub fn shown(&self) -> Option<&str> {
        self.focused.as_deref().filter(|_| !self.is_set_aside)
    }

    /// Gives the focus to the button at a point, in the window's own pixels, and gives its id.
    pub fn point_at(&mut self, point: Vec2) -> Option<Arc<str>> {
        let (id, _) = self
            .buttons
            .iter()
            .rfind(|(_, place)| place.contains(point))?;
        self.is_set_aside = false;
        self.focused = Some(id.clone());
        self.focused.clone()
    }

    /// Takes a press of a key or of a gamepad's button. Gives the id of what that chooses.
    pub fn press(&mut self, button: Button) -> Option<Arc<str>> {
        let chooses = match button.name() {
            "enter" | "numpad_enter" => true,
            "space" | "pad_south" => !self.is_set_aside,
            _ => false,
        };
        if let Some(way) = self.direction_of(button) {
            let next = self.next(way).filter(|_| !self.is_set_aside);
            self.focused = next.or(self.focused.take());
            self.is_set_aside = false;
        }
        self.focused.clone().filter(|_| chooses)
    }

    /// Takes a key that is held, or a stick that is tilted, which only moves a focus that shows.
    pub fn repeat(&mut self, button: Button) {
        if !self.is_set_aside && self.direction_of(button).is_some() {
            self.press(button);
        }
    }

    fn direction_of(&self, button: Button) -> Option<Vec2> {
        match button.name() {
            "w" | "a" | "s" | "d" if self.steers_player => None,
            "up" | "w" | "pad_up" => Some(Vec2::NEG_Y),
            "down" | "s" | "pad_down" => Some(Vec2::Y),
            "left" | "a" | "pad_left" => Some(Vec2::NEG_X),
            "right" | "d" | "pad_right" => Some(Vec2::X),
            _ => None,
        }
    }

    /// The nearest button that way. With none there, the buttons are gone through in their order.
    fn next(&self, way: Vec2) -> Option<Arc<str>> {
        let at = self
            .buttons
            .iter()
            .position(|(id, _)| Some(id) == self.focused.as_ref())?;
        let here = self.buttons[at].1;
        let cost = |(id, place): &(Arc<str>, Rect)| {
            let step = place.center() - here.center();
            let is_beyond = step.dot(way) > here.half_size().dot(way.abs());
            is_beyond.then(|| {
                (
                    step.dot(way) + SIDEWAYS_COST * step.perp_dot(way).abs(),
                    id.clone(),
                )
            })
        };
        let nearest = self
            .buttons
            .iter()
            .filter_map(cost)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let count = self.buttons.len();
        let in_order = if way.element_sum() > 0.0 {
            at + 1
        } else {
            at + count - 1
        };
        Some(nearest.map_or_else(|| self.buttons[in_order % count].0.clone(), |(_, id)| id))
    }
}
