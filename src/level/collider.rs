//! Shapes as Rapier colliders.
//!
//! Each is built at its final size, since Rapier's own scaling rounds, and turns an unevenly scaled
//! ball into a coarse polyhedron.

use std::f32::consts::{PI, TAU};

use bevy::math::Vec3;
use bevy_rapier3d::prelude::{Collider, TriMeshFlags};

use super::Shape;

/// `stretch` is a primitive's full extents, or the factor on a mesh. A moving body needs a volume,
/// so a mesh that is `dynamic` becomes its convex hull.
pub(super) fn build(shape: &Shape, stretch: Vec3, dynamic: bool) -> Collider {
    let half = stretch / 2.0;
    let even = |a: f32, b: f32| (a - b).abs() < a * 1e-4;
    let hull = |points: Vec<Vec3>| Collider::convex_hull(&points.iter().map(|&point| point * half).collect::<Vec<_>>());
    let collider = match shape {
        Shape::Box | Shape::None => None,
        Shape::Cylinder if even(half.x, half.z) => Some(Collider::cylinder(half.y, half.x)),
        Shape::Cylinder => hull(ring(1.0, 1.0).chain(ring(1.0, -1.0)).collect()),
        Shape::Sphere if even(half.x, half.y) && even(half.x, half.z) => Some(Collider::ball(half.x)),
        Shape::Sphere => {
            let latitudes = (1..12).map(|step| (PI * step as f32 / 12.0).sin_cos());
            hull(latitudes.flat_map(|(radius, y)| ring(radius, y)).chain([Vec3::Y, Vec3::NEG_Y]).collect())
        }
        Shape::Wedge => {
            let side = |x: f32| [Vec3::new(x, -1.0, 1.0), Vec3::new(x, -1.0, -1.0), Vec3::new(x, 1.0, -1.0)];
            hull([side(-1.0), side(1.0)].concat())
        }
        Shape::Mesh(mesh) => {
            let points = mesh.vertices.iter().map(|&vertex| vertex * stretch);
            if dynamic {
                Some(padded_hull(&points.collect::<Vec<_>>()))
            } else {
                Collider::trimesh_with_flags(points.collect(), mesh.triangles.clone(), TriMeshFlags::empty()).ok()
            }
        }
    };
    collider.unwrap_or_else(|| Collider::cuboid(half.x, half.y, half.z))
}

fn ring(radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    (0..32).map(|step| (TAU * step as f32 / 32.0).sin_cos()).map(move |(x, z)| Vec3::new(x * radius, y, z * radius))
}

/// The hull of a mesh's outermost points in a fixed set of directions. That bounds its cost, and a
/// little padding gives a flat mesh a volume.
fn padded_hull(points: &[Vec3]) -> Collider {
    const PADDING: f32 = 0.005;
    let steps = || (-2..=2).map(|step| step as f32);
    let directions =
        steps().flat_map(|x| steps().flat_map(move |y| steps().filter_map(move |z| Vec3::new(x, y, z).try_normalize())));
    let outermost =
        |way: Vec3| points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).map(|&point| point + way * PADDING);
    Collider::convex_hull(&directions.filter_map(outermost).collect::<Vec<_>>()).unwrap_or_else(|| Collider::ball(PADDING))
}
