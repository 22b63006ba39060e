//! The ropes of joints: straight when taut, and sagging when slack.

use bevy::math::DVec3;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::blend::FrameTime;
use super::joints::PlacedJoint;
use super::sight::InSight;
use super::surface::{Coat, Paint, Pattern, tag};
use crate::view::frame::FrameSet;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::joint::Freedom;
use teacup_world::level::{Id, Level};

const HEMP: Srgba = Srgba::rgb(0.62, 0.47, 0.30);
/// Metres.
const THICKNESS: f32 = 0.06;
/// A slack rope is this many straight pieces.
const PIECES: usize = 10;
/// A rope that sags by less than this share of its length is one piece. A taut one gives a little.
const LEAST_SAG: f64 = 0.03;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(FrameSet::Draw));
}

#[derive(Component)]
struct RopeSegment;

fn draw(
    mut commands: Commands,
    mut pieces: Query<(Entity, &mut Transform), With<RopeSegment>>,
    (mut meshes, mut paint): (ResMut<Assets<Mesh>>, Paint),
    mut cylinder: Local<Option<(Mesh3d, MeshTag)>>,
    playthrough: NonSend<Playthrough>,
    drawn: Res<InSight>,
    moment: Res<FrameTime>,
) {
    let level = &playthrough.game().level;
    let mut wanted = Vec::new();
    for &id in &drawn.joints {
        let points = points_of(level, id, moment.share).unwrap_or_default();
        wanted.extend(points.windows(2).map(|ends| piece(ends[0], ends[1])));
    }
    for (entity, mut transform) in &mut pieces {
        match wanted.pop() {
            Some(new) => *transform = new,
            None => commands.entity(entity).despawn(),
        }
    }
    for transform in wanted {
        let cylinder = cylinder.get_or_insert_with(|| {
            let mesh = Cylinder::new(0.5, 1.0).mesh().resolution(8);
            (Mesh3d(meshes.add(mesh)), tag(HEMP, Vec3::ONE))
        });
        let material = paint.material(Coat::new(Pattern::Plain, 1.0));
        commands.spawn((RopeSegment, cylinder.clone(), material, transform));
    }
}

fn points_of(level: &Level, id: Id, share: f64) -> Option<Vec<DVec3>> {
    let PlacedJoint {
        joint, on_a, on_b, ..
    } = PlacedJoint::of(level, id, share)?;
    let Freedom::Rope(length) = joint.freedom else {
        return None;
    };
    let gravity = level.thing(joint.a).motion.gravity;
    let down = gravity.map_or(level.gravity, DVec3::from);
    Some(curve(
        on_a.position,
        on_b.position,
        length.into(),
        down.normalize_or_zero(),
    ))
}

/// Points along a parabola that is about `length` long.
pub(super) fn curve(start: DVec3, end: DVec3, length: f64, down: DVec3) -> Vec<DVec3> {
    let span = start.distance(end);
    // The first factor is exact for a rope folded in two, and the second for a shallow sag.
    let factor = 0.5_f64.lerp(0.433, (span / length).min(1.0));
    let sag = factor * (length * length - span * span).max(0.0).sqrt();
    if sag <= LEAST_SAG * length {
        return vec![start, end];
    }
    let point = |index: usize| {
        let share = index as f64 / PIECES as f64;
        start.lerp(end, share) + down * sag * 4.0 * share * (1.0 - share)
    };
    (0..=PIECES).map(point).collect()
}

fn piece(start: DVec3, end: DVec3) -> Transform {
    let along = (end - start).as_vec3();
    Transform {
        translation: start.midpoint(end).as_vec3(),
        rotation: Quat::from_rotation_arc(Vec3::Y, along.normalize_or(Vec3::Y)),
        // Pieces overlap a little, which closes the gap on the outside of a bend.
        scale: Vec3::splat(THICKNESS).with_y(along.length() + THICKNESS / 2.0),
    }
}
