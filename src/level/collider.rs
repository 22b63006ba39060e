//! Shapes as Rapier colliders.
//!
//! Each is built at its final size, since Rapier's own scaling rounds, and turns an unevenly scaled
//! ball into a coarse polyhedron.

use std::f32::consts::{PI, TAU};

use bevy::math::Vec3;
use bevy_rapier3d::prelude::{Collider, TriMeshFlags};

use super::{Shape, TriangleMesh};

/// `stretch` is a primitive's full extents, or the factor on a mesh. A moving body needs a volume,
/// so a mesh that is `dynamic` becomes its convex hull.
pub(super) fn build(shape: &Shape, stretch: Vec3, dynamic: bool) -> Collider {
    let half = stretch / 2.0;
    let hull = |points: Vec<Vec3>| {
        Collider::convex_hull(&points.iter().map(|&point| point * half).collect::<Vec<_>>())
    };
    let collider = match shape {
        Shape::Box | Shape::None => None,
        Shape::Cylinder if is_round(shape, stretch) => Some(Collider::cylinder(half.y, half.x)),
        Shape::Cylinder => hull(ring(1.0, 1.0).chain(ring(1.0, -1.0)).collect()),
        Shape::Sphere if is_round(shape, stretch) => Some(Collider::ball(half.x)),
        Shape::Sphere => {
            let latitudes = (1..12).map(|step| (PI * step as f32 / 12.0).sin_cos());
            hull(
                latitudes
                    .flat_map(|(radius, y)| ring(radius, y))
                    .chain([Vec3::Y, Vec3::NEG_Y])
                    .collect(),
            )
        }
        Shape::Wedge => {
            let side = |x: f32| {
                [
                    Vec3::new(x, -1.0, 1.0),
                    Vec3::new(x, -1.0, -1.0),
                    Vec3::new(x, 1.0, -1.0),
                ]
            };
            hull([side(-1.0), side(1.0)].concat())
        }
        Shape::Mesh(mesh) if dynamic => Some(padded_hull(mesh, stretch)),
        Shape::Mesh(mesh) => {
            let points = mesh.vertices.iter().map(|&vertex| vertex * stretch);
            Collider::trimesh_with_flags(
                points.collect(),
                mesh.triangles.clone(),
                TriMeshFlags::empty(),
            )
            .ok()
        }
    };
    collider.unwrap_or_else(|| Collider::cuboid(half.x, half.y, half.z))
}

/// Rapier has exact cylinders and balls only where they are not squashed.
fn is_round(shape: &Shape, stretch: Vec3) -> bool {
    let even = |across: f32| (stretch.x - across).abs() < stretch.x * 1e-4;
    even(stretch.z) && (*shape == Shape::Cylinder || even(stretch.y))
}

/// What a body of this shape costs to build and keep, in triangles of a mesh.
pub(super) fn weight(shape: &Shape, stretch: Vec3, dynamic: bool) -> usize {
    100 + match shape {
        Shape::Cylinder if !is_round(shape, stretch) => 400,
        Shape::Sphere if !is_round(shape, stretch) => 2000,
        Shape::Mesh(_) if dynamic => 400,
        // Vertices that no triangle uses are copied too.
        Shape::Mesh(mesh) => mesh.triangles.len().max(mesh.vertices.len() / 3),
        _ => 0,
    }
}

fn ring(radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    (0..32)
        .map(|step| (TAU * step as f32 / 32.0).sin_cos())
        .map(move |(x, z)| Vec3::new(x * radius, y, z * radius))
}

/// Using only the outline bounds the cost, and a little padding gives a flat mesh a volume.
fn padded_hull(mesh: &TriangleMesh, stretch: Vec3) -> Collider {
    const PADDING: f32 = 0.005;
    let points: Vec<_> = mesh
        .outline()
        .iter()
        .map(|&(way, point)| point * stretch + way * PADDING)
        .collect();
    Collider::convex_hull(&points).unwrap_or_else(|| Collider::ball(PADDING))
}
