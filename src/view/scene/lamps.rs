//! The lamps that light what is in view.

use std::f32::consts::PI;

use bevy::light::cluster::{ClusterConfig, ClusterFarZMode, ClusterZConfig};
use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;

use super::blend::FrameTime;
use super::lens::Viewpoint;
use super::sight::InSight;
use crate::view::frame::FrameSet;
use crate::view::quality::Quality;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::Kind;
use teacup_world::level::looks::Lamp;

/// Up to this many, trying every lamp at every pixel is cheaper than sorting them by place.
const MOST_UNSORTED: usize = 4;
/// Bevy's `ClusterConfig::Single` has one slice of depth, and with that a GPU finds only the lamps
/// that reach the camera. So this has two.
const UNSORTED: ClusterConfig = ClusterConfig::XYZ {
    dimensions: UVec3::new(1, 1, 2),
    z_config: ClusterZConfig {
        first_slice_depth: 1.0,
        far_z_mode: ClusterFarZMode::Constant(1e6),
    },
    dynamic_resizing: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, place.in_set(FrameSet::Draw));
}

fn most_lamps(quality: Quality) -> usize {
    match quality {
        Quality::High => 128,
        Quality::Low => 32,
    }
}

/// The lamps nearest the camera's target, with their places.
fn nearest(
    playthrough: &Playthrough,
    drawn: &InSight,
    moment: &FrameTime,
    target: DVec3,
) -> Vec<(Lamp, DVec3)> {
    let game = playthrough.game();
    let level = &game.level;
    let carried = |lamp: Option<Lamp>, position: DVec3, rotation: DQuat| {
        lamp.map(|lamp| (lamp, position + rotation * lamp.offset.as_dvec3()))
    };
    let players = level.presentation.player.lamp;
    let mut lamps = Vec::from_iter(carried(players, moment.middle, game.player.rotation()));
    for &id in drawn.lamps.iter().filter(|&&id| level.is_enabled(id)) {
        let thing = level.thing(id);
        let pose = level.pose_at(id, moment.share);
        let position = match (thing.kind, game.crowd.get(id)) {
            (Kind::Option, _) => moment.middle + pose.position,
            (_, Some(character)) => pose.to_world(DVec3::Y * character.height() / 2.0),
            _ => pose.position,
        };
        if pose.has_volume() {
            lamps.extend(carried(thing.looks().lamp, position, pose.rotation));
        }
    }
    let gap = |(lamp, at): &(Lamp, DVec3)| at.distance(target) - f64::from(lamp.range);
    lamps.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    lamps
}

#[expect(clippy::too_many_arguments, reason = "a system names what it touches")]
fn place(
    mut commands: Commands,
    mut lights: Query<(Entity, &mut PointLight, &mut Transform)>,
    mut clusters: Single<&mut ClusterConfig>,
    playthrough: NonSend<Playthrough>,
    drawn: Res<InSight>,
    moment: Res<FrameTime>,
    viewpoint: Res<Viewpoint>,
    quality: Res<Quality>,
) {
    let mut lamps = nearest(&playthrough, &drawn, &moment, viewpoint.target);
    lamps.truncate(most_lamps(*quality));
    **clusters = if lamps.len() <= MOST_UNSORTED {
        UNSORTED
    } else {
        ClusterConfig::default()
    };
    let mut wanted = lamps.into_iter().map(|(lamp, position)| {
        let light = PointLight {
            color: lamp.color.into(),
            // Bevy divides by this on the way to the shader.
            intensity: lamp.intensity * 4.0 * PI,
            range: lamp.range,
            ..default()
        };
        (light, Transform::from_translation(position.as_vec3()))
    });
    for (entity, mut light, mut transform) in &mut lights {
        match wanted.next() {
            Some((new_light, new_transform)) => {
                *light = new_light;
                *transform = new_transform;
            }
            None => commands.entity(entity).despawn(),
        }
    }
    for bundle in wanted {
        commands.spawn(bundle);
    }
}
