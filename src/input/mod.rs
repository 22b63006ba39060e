//! Input: devices and files give sources their values, and bindings turn those into actions.

pub(crate) mod actions;
pub(crate) mod recording;
pub(crate) mod sources;

use bevy::prelude::*;

use self::actions::Actions;
use self::recording::{Playback, Recorder};
use self::sources::Change;
use crate::tick::Beat;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Inbox>()
        .init_resource::<Actions>()
        .init_resource::<Beats>()
        .add_systems(FixedUpdate, gather.in_set(Beat::Input).in_set(Gather));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Gather;

/// Changes from real devices that the next tick will take.
#[derive(Resource, Default)]
pub(crate) struct Inbox(pub Vec<Change>);

/// The trace's `tick`, which counts on through pause, rewind and restart.
#[derive(Resource, Default)]
pub(crate) struct Beats(pub u64);

fn gather(
    (mut beats, mut inbox, mut actions): (ResMut<Beats>, ResMut<Inbox>, ResMut<Actions>),
    playback: Option<ResMut<Playback>>,
    recorder: Option<ResMut<Recorder>>,
) {
    beats.0 += 1;
    let mut changes = std::mem::take(&mut inbox.0);
    if let Some(mut playback) = playback {
        // A nudge of the mouse would spoil a replay, so devices wait until it is over.
        if !playback.is_over() {
            changes = playback.take_until(beats.0);
        }
    }
    if let Some(mut recorder) = recorder {
        recorder.write(beats.0, &changes);
    }
    actions.devices.advance(&changes);
}
