//! The moment between the last two ticks that a frame shows.

use bevy::math::DVec3;
use bevy::prelude::*;

use crate::view::capture::Ending;
use crate::view::frame::FrameSet;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_sim::visuals::Director;
use teacup_world::camera::OrbitCamera;
use teacup_world::character::Character;
use teacup_world::tick::DT;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Previous>()
        .init_resource::<FrameTime>()
        .add_systems(FixedUpdate, remember.before(crate::view::play::step))
        .add_systems(Update, blend.in_set(FrameSet::Blend));
}

/// The player and the camera as the last tick found them.
#[derive(Resource, Default)]
pub(super) struct Previous {
    pub player: Character,
    pub camera: OrbitCamera,
    pub director: Director,
    tick: u64,
}

#[derive(Resource, Default)]
pub(in crate::view) struct FrameTime {
    /// How far from the tick before to the last one.
    pub share: f64,
    /// The same for the player and the camera, which do not glide through a teleport.
    pub player_share: f64,
    /// The lower sphere's centre.
    pub centre: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    /// The middle of the player's capsule, which options are placed from.
    pub middle: DVec3,
    /// The simulation's time, in seconds.
    pub time: f64,
}

fn remember(mut previous: ResMut<Previous>, playthrough: NonSend<Playthrough>) {
    let Game {
        player,
        camera,
        visuals,
        level,
        ..
    } = playthrough.game();
    *previous = Previous {
        player: player.clone(),
        camera: camera.clone(),
        director: visuals.director,
        tick: level.tick,
    };
}

pub(super) fn blend(
    mut moment: ResMut<FrameTime>,
    playthrough: NonSend<Playthrough>,
    previous: Res<Previous>,
    time: Res<Time<Fixed>>,
    ending: Res<Ending>,
) {
    let Game { player, level, .. } = playthrough.game();
    let is_flowing =
        playthrough.timeline().advancing && level.tick == previous.tick + 1 && !ending.is_reached;
    let share = if is_flowing {
        time.overstep_fraction_f64().min(1.0)
    } else {
        1.0
    };
    let before = &previous.player.body;
    let now = &player.body;
    let player_share = if before.warps == now.warps {
        share
    } else {
        1.0
    };
    // A rider is blended in its platform's space, or it would cut the corners of a fast spin.
    let ground = player
        .ground()
        .and_then(|id| level.solid(id))
        .filter(|_| player_share < 1.0);
    let centre =
        match ground.map(|ground| [0.0, share, 1.0].map(|share| level.pose_at(ground.id, share))) {
            Some([start, shown, end]) if start.has_volume() => shown.to_world(
                start
                    .to_local(before.centre)
                    .lerp(end.to_local(now.centre), share),
            ),
            _ => before.centre.lerp(now.centre, player_share),
        };
    let turned = |from: DVec3, to: DVec3| from.lerp(to, player_share).normalize_or(to);
    let up = turned(before.up, now.up);
    *moment = FrameTime {
        share,
        player_share,
        centre,
        up,
        forward: turned(before.forward, now.forward),
        middle: centre + up * (player.height() / 2.0 - player.radius()).max(0.0),
        time: level.time() + (share - 1.0) * DT,
    };
}
