//! A blot under the player, and in the air a ring where the jump will land.

use bevy::light::NotShadowCaster;
use bevy::math::DVec3;
use bevy::prelude::*;

use super::blend::FrameTime;
use super::surface::{Coat, Paint, Pattern, tag};
use crate::view::frame::FrameSet;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_world::character::Character;
use teacup_world::level::solid::Contact;
use teacup_world::level::{Level, Thing};
use teacup_world::tick::TICK_RATE;

/// A fall is followed in this many straight steps, each of this many seconds.
const STEP: f64 = 0.08;
const STEPS: usize = 40;
/// Off the surface, so that the two never fight for a pixel.
const LIFT: f64 = 0.02;
/// The blot is drawn on ground up to this many metres below.
const DEEPEST: f64 = 60.0;
/// The blot's line is this thick, so that it does not fall through the seam between two tiles.
const BLOT_CAST_RADIUS: f64 = 0.01;
/// The fall is followed with this share of the player's radius, so that a wall beside it is no landing.
const FALL_CAST_SHARE: f64 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, place.in_set(FrameSet::Draw));
}

#[derive(Component, PartialEq)]
enum Marker {
    Below,
    Landing,
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut paint: Paint) {
    let blot = meshes.add(Circle::new(0.95));
    let ring = meshes.add(Annulus::new(0.95, 1.25));
    let plum = tag(Srgba::rgb(0.25, 0.2, 0.4), Vec3::ONE);
    commands.spawn((
        Marker::Below,
        Mesh3d(blot),
        paint.material(Coat::new(Pattern::Unlit, 0.2)),
        plum,
        NotShadowCaster,
    ));
    commands.spawn((
        Marker::Landing,
        Mesh3d(ring),
        paint.material(Coat::new(Pattern::Unlit, 0.9)),
        tag(Srgba::rgb(0.95, 0.42, 0.36), Vec3::ONE),
        NotShadowCaster,
    ));
}

/// Follows the fall, as seen from the thing below: on a moving deck, the ring stays where the deck will be.
fn landing(
    level: &Level,
    player: &Character,
    from: DVec3,
    below: Option<&Contact>,
) -> Option<Contact> {
    let drift = below.map_or(DVec3::ZERO, |below| {
        let before = level.pose_at(below.id, 0.0);
        let now = level.pose_at(below.id, 1.0);
        (below.point - before.to_world(now.to_local(below.point))) * TICK_RATE
    });
    let radius = player.radius() * FALL_CAST_SHARE;
    let fall = |velocity: DVec3| {
        let at = |step: usize| {
            let seconds = step as f64 * STEP;
            from + (velocity + player.body.pull * (seconds / 2.0)) * seconds
        };
        (0..STEPS).find_map(|step| level.cast(at(step), at(step + 1), radius, false, is_solid))
    };
    let on_the_same = |hit: &Contact| below.is_some_and(|below| below.id == hit.id);
    fall(player.velocity() - drift)
        .filter(on_the_same)
        .or_else(|| fall(player.velocity()))
}

fn place(
    mut markers: Query<(&Marker, &mut Transform, &mut Visibility)>,
    playthrough: NonSend<Playthrough>,
    moment: Res<FrameTime>,
) {
    let Game { level, player, .. } = playthrough.game();
    let is_standing = player.ground().is_some();
    // The casts see the last tick, so for a rider they start from where it stood in that tick.
    let from = if is_standing {
        player.body.centre
    } else {
        moment.centre
    };
    let deepest = from - moment.up * DEEPEST;
    let below = level.cast(from, deepest, BLOT_CAST_RADIUS, false, is_solid);
    for (marker, mut transform, mut visibility) in &mut markers {
        let spot = match marker {
            _ if !level.presentation.player_is_visible => None,
            Marker::Below => below,
            Marker::Landing if is_standing => None,
            Marker::Landing => landing(level, player, from, below.as_ref()),
        };
        let Some(spot) = spot else {
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        };
        visibility.set_if_neq(Visibility::Inherited);
        let shown = if is_standing {
            moment.centre + spot.point - from
        } else {
            let on_thing = level.pose_at(spot.id, 1.0).to_local(spot.point);
            level.pose_at(spot.id, moment.share).to_world(on_thing)
        };
        let normal = spot.normal.as_vec3().normalize_or(Vec3::Y);
        *transform = Transform {
            translation: (shown + spot.normal * LIFT).as_vec3(),
            rotation: Quat::from_rotation_arc(Vec3::Z, normal),
            scale: Vec3::splat(player.radius() as f32),
        };
    }
}

fn is_solid(thing: &Thing) -> bool {
    thing.solid
}
