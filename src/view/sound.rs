//! Sends what should be heard to the sound device.

use bevy::prelude::*;

use super::frame::{FrameSet, ReadLog};
use super::play;
use crate::sound::{SoundScene, Speaker, Volumes};
use teacup_sim::simulation::Playthrough;

/// Each step has its scene. So has each frame, since the menu holds the steps and sets the volumes.
pub(super) fn plugin(app: &mut App) {
    app.init_non_send::<Speaker>()
        .add_systems(FixedUpdate, send.after(play::step).before(ReadLog))
        .add_systems(Update, send.in_set(FrameSet::Blend).before(ReadLog));
}

fn send(
    mut speaker: NonSendMut<Speaker>,
    playthrough: NonSend<Playthrough>,
    volumes: Res<Volumes>,
    time: Res<Time<Virtual>>,
) {
    let mut scene = SoundScene::of(&playthrough, &playthrough.game().log.entries);
    scene.volumes = *volumes;
    scene.is_paused |= time.is_paused();
    speaker.play(scene);
}
