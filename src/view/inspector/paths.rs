//! Where the pose functions of nearby platforms will take them.

use bevy::platform::time::Instant;

use bevy::math::DVec3;
use bevy::prelude::*;

use super::pick;
use crate::view::frame::FrameSet;
use crate::view::mode::Inspector;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::{Id, Kind};

const MOST_PATHS: usize = 32;
/// Four seconds, a point every third tick.
const STRIDE: u64 = 3;
pub(super) const POINTS: usize = 80;
/// A path that stays within this many metres of its start is too small to see.
const SHORTEST: f64 = 0.05;
/// Working out the paths copies the world, so it is given one part in this many of the time.
const REST: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    let refresh = refresh
        .in_set(FrameSet::Ask)
        .run_if(in_state(Inspector::Open));
    app.init_resource::<Paths>().add_systems(Update, refresh);
}

#[derive(Resource, Default)]
pub(super) struct Paths(pub Vec<Vec<DVec3>>);

fn nearest_platforms(Game { level, player, .. }: &Game) -> Vec<Id> {
    let mut solids = pick::near(level, player.position());
    solids.retain(|solid| solid.thing.kind == Kind::Platform);
    solids.sort_by_key(|solid| solid.pose.position.distance(player.position()).to_bits());
    solids.iter().map(|solid| solid.id).collect()
}

fn refresh(
    mut paths: ResMut<Paths>,
    mut playthrough: NonSendMut<Playthrough>,
    mut due: Local<Option<Instant>>,
) {
    let started = Instant::now();
    if due.is_some_and(|due| started < due) {
        return;
    }
    let platforms = nearest_platforms(playthrough.game());
    paths.0 = playthrough.preview(&platforms, STRIDE, POINTS);
    paths
        .0
        .retain(|path| path.iter().any(|point| point.distance(path[0]) > SHORTEST));
    paths.0.truncate(MOST_PATHS);
    *due = Some(started + started.elapsed() * REST);
}
