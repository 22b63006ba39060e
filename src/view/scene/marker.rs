//! A blot under the player, and in the air a ring where the jump will land.

use bevy::light::NotShadowCaster;
use bevy::math::DVec3;
use bevy::prelude::*;

use super::blend::Moment;
use super::surface::{Coat, Paint, Pattern, tag};
use crate::character::Character;
use crate::game::Game;
use crate::level::Level;
use crate::level::solid::Contact;
use crate::simulation::Playthrough;
use crate::tick::TICK_RATE;
use crate::view::frame::Frame;

/// A fall is followed in this many straight steps, each of this many seconds.
const STEP: f64 = 0.08;
const STEPS: usize = 40;
/// Off the surface, so that the two never fight for a pixel.
const LIFT: f64 = 0.02;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, place.in_set(Frame::Draw));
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
    let fall = |velocity: DVec3| {
        let at = |step: usize| {
            from + (velocity + player.body.pull * (step as f64 * STEP / 2.0)) * (step as f64 * STEP)
        };
        (0..STEPS).find_map(|step| {
            level.cast(
                at(step),
                at(step + 1),
                player.radius() * 0.9,
                false,
                |thing| thing.solid,
            )
        })
    };
    let on_the_same = |hit: &Contact| below.is_some_and(|below| below.id == hit.id);
    fall(player.velocity() - drift)
        .filter(on_the_same)
        .or_else(|| fall(player.velocity()))
}

fn place(
    mut markers: Query<(&Marker, &mut Transform, &mut Visibility)>,
    playthrough: NonSend<Playthrough>,
    moment: Res<Moment>,
) {
    let Game { level, player, .. } = &*playthrough.game();
    let from = player.body.centre
        + (moment.centre - player.body.centre) * f64::from(player.ground().is_none());
    let below = level.cast(from, from - moment.up * 60.0, 0.01, false, |thing| {
        thing.solid
    });
    for (marker, mut transform, mut visibility) in &mut markers {
        let spot = match marker {
            Marker::Below => below,
            Marker::Landing => player
                .ground()
                .is_none()
                .then(|| landing(level, player, from, below.as_ref()))
                .flatten(),
        };
        let spot = spot.filter(|_| level.scenery.player_is_visible);
        visibility.set_if_neq(if spot.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        if let Some(Contact {
            id, point, normal, ..
        }) = spot
        {
            let shown = match player.ground() {
                Some(_) => moment.centre + point - from,
                None => level
                    .pose_at(id, moment.share)
                    .to_world(level.pose_at(id, 1.0).to_local(point)),
            };
            *transform = Transform::from_translation((shown + normal * LIFT).as_vec3())
                .with_rotation(Quat::from_rotation_arc(
                    Vec3::Z,
                    normal.as_vec3().normalize_or(Vec3::Y),
                ))
                .with_scale(Vec3::splat(player.radius() as f32));
        }
    }
}
