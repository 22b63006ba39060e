//! The edges of each shape, as strips of points in its own space.

use std::f32::consts::TAU;

use bevy::prelude::*;

use teacup_world::level::Shape;

const RING_STEPS: u8 = 32;
const MOST_TRIANGLES: usize = 3000;

pub(in crate::view) fn edges(shape: &Shape) -> Vec<Vec<Vec3>> {
    match shape {
        Shape::Box => prism(&[(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]),
        Shape::Wedge => prism(&[(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5)]),
        Shape::Cylinder => vec![
            ring(|a, b| Vec3::new(a, 0.5, b)),
            ring(|a, b| Vec3::new(a, -0.5, b)),
        ],
        Shape::Sphere => vec![
            ring(|a, b| Vec3::new(a, 0.0, b)),
            ring(|a, b| Vec3::new(a, b, 0.0)),
            ring(|a, b| Vec3::new(0.0, a, b)),
        ],
        Shape::Mesh(mesh) => {
            let outline = |&[a, b, c]: &[u32; 3]| {
                [a, b, c, a]
                    .map(|index| mesh.vertices[index as usize])
                    .into()
            };
            mesh.triangles
                .iter()
                .take(MOST_TRIANGLES)
                .map(outline)
                .collect()
        }
        Shape::None => Vec::new(),
    }
}

/// A circle of diameter 1, whose two coordinates `place` puts in space.
fn ring(place: impl Fn(f32, f32) -> Vec3) -> Vec<Vec3> {
    (0..=RING_STEPS)
        .map(|step| (f32::from(step) / f32::from(RING_STEPS) * TAU).sin_cos())
        .map(|(sine, cosine)| place(sine / 2.0, cosine / 2.0))
        .collect()
}

/// A profile in Y and Z, drawn out along X.
fn prism(profile: &[(f32, f32)]) -> Vec<Vec<Vec3>> {
    let end = |x: f32| {
        let closed = profile.iter().chain(&profile[..1]);
        closed.map(|&(y, z)| Vec3::new(x, y, z)).collect()
    };
    let along = |&(y, z): &(f32, f32)| vec![Vec3::new(-0.5, y, z), Vec3::new(0.5, y, z)];
    profile
        .iter()
        .map(along)
        .chain([end(-0.5), end(0.5)])
        .collect()
}
