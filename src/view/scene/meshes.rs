//! Shapes as meshes. Things of a shape share one, and are sized by their transform.

use std::f64::consts::PI;
use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::math::DVec3;
use bevy::mesh::PrimitiveTopology;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::lens::Viewpoint;
use super::surface::Pattern;
use teacup_world::level::{Shape, TriangleMesh};

/// Faces that meet at less than this cosine's angle are shaded as one curve.
const CREASE: f32 = 0.82;
/// The cosine for a shape that has no curves.
const NO_CURVES: f32 = 0.999;
/// A round outline may be off by this share of the view's height: a pixel, in a large window.
const OUTLINE_ERROR: f64 = 1e-3;
/// Metres. No outline need be truer than the gap that feet keep from the ground.
const LEAST_ERROR: f64 = 0.003;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MeshCache>()
        .add_systems(Last, forget_unused);
}

fn forget_unused(mut meshes: ResMut<MeshCache>) {
    let made = &mut meshes.made;
    made.retain(|_, (source, _)| source.strong_count() > 0);
}

/// How many flat sides stand for a circle. It is a power of two, so that few meshes are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Detail(pub u32);

impl Default for Detail {
    fn default() -> Self {
        Self(Self::FEWEST)
    }
}

impl Detail {
    const FEWEST: u32 = 8;
    const MOST: u32 = 512;

    /// Enough that it looks round from here: a planet gets many sides, and a distant ball few.
    pub fn needed(centre: DVec3, radius: f64, viewpoint: &Viewpoint) -> Self {
        let gap = centre.distance(viewpoint.eye) - radius;
        let view_height = viewpoint.height.unwrap_or(gap.abs() * viewpoint.fov);
        let error = (view_height * OUTLINE_ERROR).max(LEAST_ERROR);
        // The middle of a side lies about radius * (PI / sides)^2 / 2 inside the circle.
        let sides = (PI * (radius / (2.0 * error)).sqrt()) as u32;
        Self(sides.clamp(Self::FEWEST, Self::MOST).next_power_of_two())
    }
}

#[derive(Resource, Default)]
pub(super) struct MeshCache {
    primitives: HashMap<(Pattern, Detail), Handle<Mesh>>,
    /// By address. The weak pointer keeps that from being used again.
    made: HashMap<usize, (Weak<TriangleMesh>, Handle<Mesh>)>,
}

impl MeshCache {
    pub fn of(
        &mut self,
        shape: &Shape,
        detail: Detail,
        assets: &mut Assets<Mesh>,
    ) -> Option<(Handle<Mesh>, Pattern)> {
        let pattern = match shape {
            Shape::Box => Pattern::Box,
            Shape::Cylinder => Pattern::Cylinder,
            Shape::Sphere => Pattern::Sphere,
            Shape::Wedge => Pattern::Wedge,
            Shape::None => return None,
            Shape::Mesh(mesh) => {
                let entry = self.made.entry(Arc::as_ptr(mesh) as usize);
                let (_, handle) = entry.or_insert_with(|| {
                    let made = shaded(&mesh.vertices, &mesh.triangles, CREASE);
                    (Arc::downgrade(mesh), assets.add(made))
                });
                return Some((handle.clone(), Pattern::Mesh));
            }
        };
        let entry = self.primitives.entry((pattern, detail));
        let handle = entry.or_insert_with(|| assets.add(primitive(pattern, detail)));
        Some((handle.clone(), pattern))
    }
}

/// One metre on each side.
fn primitive(pattern: Pattern, Detail(sides): Detail) -> Mesh {
    match pattern {
        Pattern::Cylinder => Cylinder::new(0.5, 1.0).mesh().resolution(sides).build(),
        Pattern::Sphere => upright_sphere(sides),
        Pattern::Wedge => wedge(),
        _ => Cuboid::from_length(1.0).into(),
    }
}

/// Bevy's has its poles on Z. On Y they meet the chequer's, and the top of a planet is a true vertex.
pub(super) fn upright_sphere(sides: u32) -> Mesh {
    let turn = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    Sphere::new(0.5)
        .mesh()
        .uv(sides, sides / 2)
        .rotated_by(turn)
}

fn wedge() -> Mesh {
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
    shaded(corners.as_flattened(), &faces, NO_CURVES)
}

/// Normals are averaged whichever way the triangles wind, so a Möbius strip has no seam.
fn shaded(vertices: &[Vec3], triangles: &[[u32; 3]], crease: f32) -> Mesh {
    /// A corner that more triangles share than this is smoothed with only these, to bound the work.
    const MOST_NEIGHBOURS: usize = 64;
    /// Corners in the same cell of a grid this fine, per metre, count as one.
    const GRID: f32 = 4096.0;
    let corners = |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]);
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or(Vec3::Y);
    let place = |corner: Vec3| (corner * GRID).round().as_i64vec3();
    let mut around = HashMap::<_, Vec<Vec3>>::new();
    for triangle in triangles.iter().map(corners) {
        for corner in triangle {
            let normals = around.entry(place(corner)).or_default();
            normals.push(normal(triangle));
        }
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
