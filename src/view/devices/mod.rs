//! Real keys, the mouse and gamepads, as input for the simulation or presses for the menu.

pub(super) mod caps;
mod events;
mod lock;
mod pads;
pub(super) mod physical;
mod sender;
#[cfg(test)]
mod tests;
mod widgets;

use bevy::input::InputSystems;
use bevy::prelude::*;

pub(super) use self::events::PIXELS_PER_CLICK;
pub(super) use self::lock::PointerLock;
use self::sender::SentInput;
pub(super) use self::sender::{MenuPress, MenuPresses, Sender};
pub(super) use self::widgets::Widgets;
use super::capture::Ending;
use super::frame::ReadLog;
use super::mode::{Inspector, Mode, upcoming};
use super::panels::Focus;
use super::play;
use teacup_sim::log::Entry;
use teacup_sim::simulation::Playthrough;

pub(super) fn plugin(app: &mut App) {
    let read = (
        events::read,
        pads::read,
        pads::repeat,
        lock::update,
        events::read_motion,
    );
    app.init_resource::<SentInput>()
        .init_resource::<MenuPresses>()
        .init_resource::<PointerLock>()
        .init_resource::<Focus>()
        .add_systems(PreUpdate, read.chain().after(InputSystems))
        .add_systems(
            FixedUpdate,
            (follow_actions, follow_scripts)
                .after(play::step)
                .before(ReadLog),
        );
}

/// Does the actions that are the window's own.
fn follow_actions(
    mut sender: Sender,
    playthrough: NonSend<Playthrough>,
    ending: Res<Ending>,
    mut lock: ResMut<PointerLock>,
    inspector: Res<State<Inspector>>,
    mut next_inspector: ResMut<NextState<Inspector>>,
) {
    let actions = &playthrough.game().actions;
    let is_pressed =
        |action| actions.get(action).pressed || playthrough.viewer_actions().get(action).pressed;
    if is_pressed("cursor") {
        lock.toggle();
    }
    if is_pressed("inspect") {
        let toggled = match upcoming(&inspector, &next_inspector) {
            Inspector::Closed => Inspector::Open,
            Inspector::Open => Inspector::Closed,
        };
        next_inspector.set(toggled);
    }
    // A menu would stall a replay, so a replay opens one only for a picture.
    let may_open = playthrough.playback.is_over() || ending.hurries;
    for (action, mode) in Mode::ACTIONS {
        if may_open && actions.get(action).pressed {
            sender.open(mode);
        }
    }
}

/// Does what `world.menu` and `world.quit` ask. Neither cuts a replay short.
fn follow_scripts(
    mut sender: Sender,
    playthrough: NonSend<Playthrough>,
    mut exit: MessageWriter<AppExit>,
) {
    let is_exported = playthrough.request().search.game.is_some();
    for entry in playthrough
        .game()
        .log
        .entries
        .iter()
        .filter(|_| playthrough.playback.is_over())
    {
        match entry {
            Entry::Quit if is_exported && super::CAN_QUIT => _ = exit.write(AppExit::Success),
            Entry::Quit | Entry::Menu => sender.open(Mode::Menu),
            _ => {}
        }
    }
}
