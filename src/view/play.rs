//! The window's hold on the game: it steps it in real time, and hands it the input.

use bevy::prelude::*;

use crate::input::sources::Change;
use crate::simulation::Playthrough;
use crate::tick::TICK_RATE;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .init_resource::<Inbox>()
        .add_systems(FixedUpdate, step);
}

/// Changes from real devices that the next step will take.
#[derive(Resource, Default)]
pub(super) struct Inbox(pub Vec<Change>);

pub(super) fn step(mut playthrough: NonSendMut<Playthrough>, mut inbox: ResMut<Inbox>) {
    playthrough.step(std::mem::take(&mut inbox.0));
}
