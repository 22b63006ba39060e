//! Shapes as meshes. All things of a shape share one, and are sized by their transform.

use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::look::Pattern;
use crate::level::{Shape, TriangleMesh};
use crate::view::quality::Quality;

/// Faces that meet at less than this cosine's angle are shaded as one curve.
const CREASE: f32 = 0.82;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Meshes>()
        .add_systems(Last, |mut meshes: ResMut<Meshes>| {
            meshes
                .made
                .retain(|_, (source, _)| source.strong_count() > 0)
        });
}

#[derive(Resource)]
pub(super) struct Meshes {
    pub cube: Handle<Mesh>,
    pub cylinder: Handle<Mesh>,
    pub sphere: Handle<Mesh>,
    wedge: Handle<Mesh>,
    /// By address. The weak pointer keeps that from being used again.
    made: HashMap<usize, (Weak<TriangleMesh>, Handle<Mesh>)>,
}

impl FromWorld for Meshes {
    fn from_world(world: &mut World) -> Self {
        let corners = [-0.5, 0.5].map(|x| {
            [
                Vec3::new(x, -0.5, 0.5),
                Vec3::new(x, -0.5, -0.5),
                Vec3::new(x, 0.5, -0.5),
            ]
        });
        let faces = [
            [0, 2, 1],
            [3, 4, 5],
            [0, 1, 4],
            [0, 4, 3],
            [1, 2, 5],
            [1, 5, 4],
            [0, 3, 5],
            [0, 5, 2],
        ];
        let (sides, rings) = if *world.resource::<Quality>() == Quality::High {
            (64, 28)
        } else {
            (40, 10)
        };
        Self {
            cube: world.add_asset(Cuboid::from_length(1.0)),
            cylinder: world.add_asset(Cylinder::new(0.5, 1.0).mesh().resolution(sides)),
            sphere: world.add_asset(Sphere::new(0.5).mesh().uv(rings * 2, rings)),
            wedge: world.add_asset(shaded(corners.as_flattened(), &faces, 0.999)),
            made: default(),
        }
    }
}

impl Meshes {
    pub fn of(
        &mut self,
        shape: &Shape,
        assets: &mut Assets<Mesh>,
    ) -> Option<(Handle<Mesh>, Pattern)> {
        Some(match shape {
            Shape::Box => (self.cube.clone(), Pattern::Box),
            Shape::Cylinder => (self.cylinder.clone(), Pattern::Cylinder),
            Shape::Sphere => (self.sphere.clone(), Pattern::Sphere),
            Shape::Wedge => (self.wedge.clone(), Pattern::Wedge),
            Shape::None => return None,
            Shape::Mesh(mesh) => {
                let make = || {
                    (
                        Arc::downgrade(mesh),
                        assets.add(shaded(&mesh.vertices, &mesh.triangles, CREASE)),
                    )
                };
                (
                    self.made
                        .entry(Arc::as_ptr(mesh) as usize)
                        .or_insert_with(make)
                        .1
                        .clone(),
                    Pattern::Mesh,
                )
            }
        })
    }
}

/// Normals are averaged whichever way the triangles wind, so a Möbius strip has no seam.
fn shaded(vertices: &[Vec3], triangles: &[[u32; 3]], crease: f32) -> Mesh {
    const MOST_NEIGHBOURS: usize = 64;
    let corners = |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]);
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or(Vec3::Y);
    let place = |corner: Vec3| (corner * 4096.0).round().as_i64vec3();
    let mut around = HashMap::<_, Vec<Vec3>>::new();
    for triangle in triangles.iter().map(corners) {
        triangle.iter().for_each(|&corner| {
            around
                .entry(place(corner))
                .or_default()
                .push(normal(triangle))
        });
    }
    let smoothed = |triangle: [Vec3; 3]| {
        let own = normal(triangle);
        triangle.map(|corner| {
            let alike = around[&place(corner)]
                .iter()
                .take(MOST_NEIGHBOURS)
                .filter(|other| other.dot(own).abs() > crease);
            alike
                .map(|&other| other * other.dot(own).signum())
                .sum::<Vec3>()
                .normalize_or(own)
        })
    };
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(
        Mesh::ATTRIBUTE_POSITION,
        triangles.iter().flat_map(corners).collect::<Vec<_>>(),
    )
    .with_inserted_attribute(
        Mesh::ATTRIBUTE_NORMAL,
        triangles
            .iter()
            .map(corners)
            .flat_map(smoothed)
            .collect::<Vec<_>>(),
    )
}
