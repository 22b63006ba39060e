//! Clearance as Parry measures it, so that the character's own distance code is not its own judge.

use glam::{DVec3, Vec3};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query::details::distance_support_map_support_map;
use rapier3d::parry::shape::{Ball, Cuboid, Cylinder, Segment, SupportMap};

use crate::character::Character;
use crate::level::bounds::Bounds;
use crate::level::solid::Solid;
use crate::level::{Kind, Level, Shape};

/// No gap wider than this is measured.
const RANGE: f64 = 0.5;
/// A cylinder wider than this is measured as a box, which is exact away from its rim.
const WIDEST_CYLINDER: f64 = 1000.0;

/// One of Parry's shapes, scaled along its axes.
struct Stretched<S>(S, Vec3);

impl<S: SupportMap> SupportMap for Stretched<S> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.local_support_point(direction * self.1) * self.1
    }
}

/// The convex hull of some points.
struct Hull<const N: usize>([DVec3; N]);

impl<const N: usize> SupportMap for Hull<N> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let points = self.0.iter().map(|point| point.as_vec3());
        points
            .max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
            .unwrap()
    }
}

/// The gap between a character and the nearest solid platform, up to half a metre. Overlap is negative.
pub fn clearance(level: &Level, character: &Character) -> f64 {
    let around = character.capsule().bounds().grown(RANGE);
    level
        .ids()
        .filter_map(|id| level.solid(id))
        .filter(|solid| solid.thing.solid && solid.thing.kind == Kind::Platform)
        .filter(|solid| level.bounds_at(solid.id, &solid.pose).intersects(&around))
        .map(|solid| distance(&solid, character) - character.radius())
        .fold(RANGE, f64::min)
}

/// The gap between two characters. Overlap is negative.
pub fn gap_between(a: &Character, b: &Character) -> f64 {
    let spine = |character: &Character| Hull(character.spine().map(|end| end - a.position()));
    f64::from(distance_support_map_support_map(
        &Pose::IDENTITY,
        &spine(a),
        &spine(b),
    )) - a.radius()
        - b.radius()
}

/// From the character's spine to a solid.
fn distance(solid: &Solid, character: &Character) -> f64 {
    let pose = solid.pose;
    let [low, high] = character
        .spine()
        .map(|end| pose.rotation.inverse() * (end - pose.position));
    let around = Bounds::between(low, high).grown(character.radius() + RANGE);
    let stretch = solid.thing.shape.stretch(solid.thing.size) * pose.scale;
    let half = stretch / 2.0;
    let to = |shape: &dyn SupportMap, origin: DVec3| {
        let spine = Segment::new((low - origin).as_vec3(), (high - origin).as_vec3());
        f64::from(distance_support_map_support_map(
            &Pose::IDENTITY,
            shape,
            &spine,
        ))
    };
    // Parry works in single precision, so it is given only the part of a box that is near.
    let to_box = || {
        let min = around.min.clamp(-half, half);
        let max = around.max.clamp(-half, half);
        to(&Cuboid::new((max - min).as_vec3() / 2.0), min.midpoint(max))
    };
    match &solid.thing.shape {
        Shape::Box => to_box(),
        Shape::Cylinder if stretch.x > WIDEST_CYLINDER => to_box(),
        Shape::Cylinder => to(
            &Stretched(Cylinder::new(1.0, 1.0), half.as_vec3()),
            DVec3::ZERO,
        ),
        Shape::Sphere => to(&Stretched(Ball::new(1.0), half.as_vec3()), DVec3::ZERO),
        Shape::Wedge => {
            let side = |x: f64| [[x, -1.0, 1.0], [x, -1.0, -1.0], [x, 1.0, -1.0]];
            let [[a, b, c], [d, e, f]] = [side(-1.0), side(1.0)];
            to(
                &Hull([a, b, c, d, e, f].map(|corner| DVec3::from(corner) * half)),
                DVec3::ZERO,
            )
        }
        Shape::Mesh(mesh) => {
            let corner = |index: u32| mesh.vertices[index as usize].as_dvec3() * stretch;
            let is_near = |[a, b, c]: &[DVec3; 3]| {
                Bounds::between(*a, *b)
                    .union(Bounds::between(*b, *c))
                    .intersects(&around)
            };
            let triangles = mesh.triangles.iter().map(|triangle| triangle.map(corner));
            let distances = triangles
                .filter(is_near)
                .map(|corners| to(&Hull(corners), DVec3::ZERO));
            distances.fold(f64::MAX, f64::min)
        }
        Shape::None => f64::MAX,
    }
}
