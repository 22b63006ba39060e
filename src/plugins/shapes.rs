//! A Rapier shape as the level's shapes.

use std::sync::Arc;

use bevy::math::{Isometry3d, Quat, Vec3};
use bevy_rapier3d::parry::shape::{Capsule, Cylinder, Triangle, TypedShape};

use teacup_world::level::{Shape, TriangleMesh};

/// The sides of the mesh that stands for a cone or a capsule.
const SIDES: u32 = 48;
/// A half-space is a box this wide, which is farther than Rapier's single precision is of use.
const HALF_SPACE_WIDTH: f32 = 2e5;
/// And this deep, which single precision still places to a hundredth of a millimetre.
const HALF_SPACE_DEPTH: f32 = 128.0;

/// One shape of the level, in its collider's space.
pub(super) struct ColliderShape {
    pub shape: Shape,
    pub size: Vec3,
    pub place: Isometry3d,
}

impl ColliderShape {
    fn new(shape: Shape, size: Vec3) -> Self {
        Self {
            shape,
            size,
            place: Isometry3d::IDENTITY,
        }
    }

    fn placed(mut self, place: Isometry3d) -> Self {
        self.place = place * self.place;
        self
    }
}

/// The parts that a shape is made of. A rounded box or cylinder gets sharp edges, and other rounded
/// shapes lose their border. Lines and custom shapes have no parts.
pub(super) fn parts(shape: TypedShape) -> Vec<ColliderShape> {
    match shape {
        TypedShape::Ball(ball) => vec![sphere(ball.radius)],
        TypedShape::Cuboid(cuboid) => {
            vec![ColliderShape::new(Shape::Box, cuboid.half_extents * 2.0)]
        }
        TypedShape::RoundCuboid(round) => {
            let half = round.inner_shape.half_extents + round.border_radius;
            vec![ColliderShape::new(Shape::Box, half * 2.0)]
        }
        TypedShape::Cylinder(inner) => vec![cylinder(inner, 0.0)],
        TypedShape::RoundCylinder(round) => vec![cylinder(&round.inner_shape, round.border_radius)],
        TypedShape::Capsule(inner) => capsule(inner),
        TypedShape::HalfSpace(half_space) => vec![below(half_space.normal)],
        TypedShape::Triangle(inner) => triangle(inner),
        TypedShape::RoundTriangle(round) => triangle(&round.inner_shape),
        TypedShape::Cone(cone) => mesh(cone.to_trimesh(SIDES)),
        TypedShape::RoundCone(round) => mesh(round.inner_shape.to_trimesh(SIDES)),
        TypedShape::ConvexPolyhedron(hull) => mesh(hull.to_trimesh()),
        TypedShape::RoundConvexPolyhedron(round) => mesh(round.inner_shape.to_trimesh()),
        TypedShape::HeightField(field) => mesh(field.to_trimesh()),
        TypedShape::Voxels(voxels) => mesh(voxels.to_trimesh()),
        TypedShape::TriMesh(inner) => mesh((inner.vertices().to_vec(), inner.indices().to_vec())),
        TypedShape::Compound(compound) => {
            let mut all = Vec::new();
            for (pose, shape) in compound.shapes() {
                let place = Isometry3d::new(pose.translation, pose.rotation);
                all.extend(
                    parts(shape.as_typed_shape())
                        .into_iter()
                        .map(|part| part.placed(place)),
                );
            }
            all
        }
        TypedShape::Segment(_) | TypedShape::Polyline(_) | TypedShape::Custom(_) => Vec::new(),
    }
}

/// The shape as one of the level's, if it is one solid about its origin.
pub(super) fn whole(shape: TypedShape) -> Option<ColliderShape> {
    let parts = match shape {
        TypedShape::Capsule(capsule) => mesh(capsule.to_trimesh(SIDES, SIDES / 2)),
        _ => parts(shape),
    };
    let [part] = <[_; 1]>::try_from(parts).ok()?;
    (part.place == Isometry3d::IDENTITY).then_some(part)
}

fn sphere(radius: f32) -> ColliderShape {
    ColliderShape::new(Shape::Sphere, Vec3::splat(radius * 2.0))
}

fn cylinder(cylinder: &Cylinder, border: f32) -> ColliderShape {
    let half = Vec3::new(cylinder.radius, cylinder.half_height, cylinder.radius) + border;
    ColliderShape::new(Shape::Cylinder, half * 2.0)
}

fn capsule(capsule: &Capsule) -> Vec<ColliderShape> {
    let axis = (capsule.segment.b - capsule.segment.a).normalize_or(Vec3::Y);
    let middle = Isometry3d::new(capsule.center(), Quat::from_rotation_arc(Vec3::Y, axis));
    let end = |centre: Vec3| sphere(capsule.radius).placed(Isometry3d::from_translation(centre));
    let tube = cylinder(&Cylinder::new(capsule.half_height(), capsule.radius), 0.0);
    vec![
        tube.placed(middle),
        end(capsule.segment.a),
        end(capsule.segment.b),
    ]
}

/// All that is behind the plane through the origin.
fn below(normal: Vec3) -> ColliderShape {
    let size = Vec3::new(HALF_SPACE_WIDTH, HALF_SPACE_DEPTH, HALF_SPACE_WIDTH);
    let rotation = Quat::from_rotation_arc(Vec3::Y, normal);
    ColliderShape::new(Shape::Box, size)
        .placed(Isometry3d::new(normal * -HALF_SPACE_DEPTH / 2.0, rotation))
}

fn triangle(triangle: &Triangle) -> Vec<ColliderShape> {
    mesh((triangle.vertices().to_vec(), vec![[0, 1, 2]]))
}

fn mesh((vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Vec<ColliderShape> {
    match TriangleMesh::new(vertices, triangles) {
        Ok(mesh) => {
            let shape = Shape::Mesh(Arc::new(mesh));
            let size = shape.own_size();
            vec![ColliderShape::new(shape, size)]
        }
        Err(fault) => {
            bevy::log::warn!("characters will pass through a collider, since it {fault}");
            Vec::new()
        }
    }
}
