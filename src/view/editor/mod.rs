//! Editing by hand. Time stands still, the camera is free, and what is dragged is written to the mod's Lua.
//!
//! `gestures` reads the devices, and `session` and `orders` decide what they mean. `work` takes that to
//! the source. `marks` draws in the level, and `cards` over it.

mod camera;
mod cards;
mod chosen;
mod drag;
mod fields;
mod gestures;
mod handles;
mod marks;
mod orders;
mod panel;
mod picking;
mod report;
mod session;
mod source;
#[cfg(test)]
mod tests;
mod toolbar;
mod work;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use self::camera::FreeCamera;
use self::cards::Cards;
use self::gestures::{Gesture, Hands};
use self::session::Session;
use super::devices::Sender;
use super::frame::FrameSet;
use super::ghost::LastDraft;
use super::mode::{Inspector, Mode};
use super::quality::Quality;
use super::scene::{SteerLens, Viewpoint};
use teacup_sim::simulation::Playthrough;

pub(super) fn plugin(app: &mut App) {
    let is_open = || in_state(Mode::Editor);
    let ask = (
        gestures::read,
        operate.run_if(is_open()),
        open_by_button.run_if(in_state(Mode::Playing)),
    );
    app.init_resource::<Hands>()
        .add_systems(OnEnter(Mode::Editor), open)
        .add_systems(OnExit(Mode::Editor), close)
        .add_systems(Update, ask.chain().in_set(FrameSet::Ask))
        .add_systems(Update, steer.in_set(SteerLens).run_if(is_open()))
        .add_plugins((cards::plugin, fields::plugin, marks::plugin));
}

/// The session is kept from one time to the next, for its undo history and its choices.
fn open(world: &mut World) {
    world
        .resource_mut::<NextState<Inspector>>()
        .set(Inspector::Closed);
    let mut windows = world.query_filtered::<&Window, With<PrimaryWindow>>();
    let size = windows.single(world).map_or(Vec2::ONE, Window::size);
    let earlier = world.remove_non_send::<Session>();
    world.non_send_mut::<Playthrough>().set_editing(true);
    let playthrough = world.non_send::<Playthrough>();
    let horizon = playthrough.game().camera.rig.horizon;
    let camera = FreeCamera::taking_over(world.resource(), horizon, size.as_dvec2());
    let session = match earlier.filter(|earlier| earlier.work.is_of(playthrough)) {
        Some(mut earlier) => {
            earlier.camera = camera;
            earlier
        }
        None => Session::new(camera, playthrough),
    };
    world.insert_non_send(session);
}

fn close(mut session: NonSendMut<Session>, mut playthrough: NonSendMut<Playthrough>) {
    while session.back_out(&mut playthrough) {}
    playthrough.set_editing(false);
}

fn open_by_button(hands: Res<Hands>, cards: Cards, mut sender: Sender) {
    for (gesture, _) in &hands.gestures {
        if matches!(*gesture, Gesture::Down(at) if cards.widget_at(at).is_some()) {
            sender.open(Mode::Editor);
        }
    }
}

fn operate(
    mut session: NonSendMut<Session>,
    mut playthrough: NonSendMut<Playthrough>,
    (hands, cards): (Res<Hands>, Cards),
    (mode, mut next_mode): (Res<State<Mode>>, ResMut<NextState<Mode>>),
    mut last_draft: ResMut<LastDraft>,
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
) {
    session.camera.size = window.size().max(Vec2::ONE).as_dvec2();
    session.is_touch = hands.is_touch;
    session.work.follow(&playthrough);
    // What was pressed in the frame that opened the editor was meant for the game.
    if mode.is_changed() {
        session.pointer = hands.cursor;
        return;
    }
    for (gesture, modifiers) in &hands.gestures {
        match *gesture {
            Gesture::Down(at) if cards.cover(at) => {
                session.press_card(cards.widget_at(at), at, &mut playthrough);
            }
            _ => session.follow(gesture, *modifiers, &mut playthrough),
        }
    }
    session
        .camera
        .fly(hands.flight(), time.delta_secs_f64().min(0.25));
    if session.work.show(&mut playthrough) {
        last_draft.0 = time.elapsed();
    }
    if std::mem::take(&mut session.wants_to_close) {
        next_mode.set(Mode::Playing);
    }
}

fn steer(
    mut view: ResMut<Viewpoint>,
    session: NonSend<Session>,
    playthrough: NonSend<Playthrough>,
    quality: Res<Quality>,
) {
    let player = &playthrough.game().player;
    session.camera.put(&mut view);
    view.fit_shadows(*quality);
    view.is_first_person = view.eye.distance(player.middle()) < player.height() / 2.0;
}
