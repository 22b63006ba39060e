//! Dropping the contacts that a prop makes with a seam in a smooth surface.
//!
//! Rapier measures each box or triangle alone. A crate that rests a hair's breadth deep in one box
//! therefore meets the side of the next, and trips. Such a contact lies on the edge of a face, the
//! prop lies on top of that face's plane, and the surface goes on beyond the edge, level or rising.

use std::sync::OnceLock;

use bevy::math::Vec3;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::Bvh;
use bevy_rapier3d::parry::query::{PointQuery, Ray};
use bevy_rapier3d::parry::shape::{Shape, TypedShape};
use bevy_rapier3d::rapier::prelude::{
    ActiveHooks, Collider, ColliderSet, ContactModificationContext,
};
use smallvec::SmallVec;

use crate::level::bounds::build_tree;
use crate::tick::DT;

/// A step of this many metres is no step: props rest about half as deep in the ground.
const LIP: f32 = 0.002;
/// How far beyond an edge, in metres, the surface is looked for. A narrower gap is no gap.
const PROBE: f32 = 0.02;
/// The sine of the steepest fall, half a degree, that still counts as level.
const LEVEL: f32 = 0.009;
/// The cosine of twice that angle. A contact nearer to a face's normal is that face's own. So a ball
/// on the very top of a ridge keeps its contact, whether or not the ridge counts as level.
const SAME_NORMAL: f32 = 0.999_84;
/// The share of the way to its centre that a prop may have sunk into a plane that it lies on.
const SINKING: f32 = 0.25;

/// The hook that a platform's collider asks for, and by which it is known here.
pub(super) const HOOK: ActiveHooks = ActiveHooks::MODIFY_SOLVER_CONTACTS;

/// It serves one step, during which no platform moves.
#[derive(Default)]
pub(super) struct Seams {
    /// The platforms by place. Few steps have a contact on an edge, so it is built on demand.
    platforms: OnceLock<Bvh>,
}

/// A face through a point, in its shape's axes.
struct Face {
    normal: Vec3,
    /// A triangle's corners. A face of a convex shape needs none, since all its edges are ridges.
    corners: Option<[Vec3; 3]>,
}

impl Seams {
    pub fn is_on_seam(&self, context: &ContactModificationContext) -> bool {
        let first = &context.colliders[context.collider1];
        let second = &context.colliders[context.collider2];
        let is_first = first.active_hooks().contains(HOOK);
        let platform = if is_first { first } else { second };
        let prop = if is_first { second } else { first };
        let pose = platform.position();
        let outward = *context.normal * if is_first { 1.0 } else { -1.0 };
        let normal = pose.rotation.inverse() * outward;
        let contacts = context.solver_contacts.iter();
        let points = contacts.map(|one| if is_first { one.anchor1 } else { one.anchor2 });
        let points: SmallVec<[Vec3; 4]> = points
            .map(|point| pose.inverse_transform_point(point))
            .collect();
        let centre = pose.inverse_transform_point(prop.translation());

        let is_seam_of = |faces: &[Face], top: Vec3, point: Vec3| {
            let height = |other: &Vec3| (*other - point).dot(top);
            let rises = |face: &Face| face.corners.iter().flatten().any(|at| height(at) > LIP);
            // In a hollow corner, the face that makes the contact stands above the other one.
            let is_hollow =
                |face: &Face| face.normal.dot(normal).abs() > SAME_NORMAL && rises(face);
            let beyond = normal.reject_from_normalized(top).normalize_or_zero() * PROBE;
            let goes_on = |at: &Vec3| {
                let at = pose.transform_point(*at);
                self.goes_on(
                    context.colliders,
                    at,
                    pose.rotation * beyond,
                    pose.rotation * top,
                )
            };
            top.dot(normal).abs() < SAME_NORMAL
                && points.iter().all(|at| height(at) < LIP)
                && !faces.iter().any(is_hollow)
                && lies_on(
                    context,
                    prop,
                    pose.transform_point(point),
                    pose.rotation * top,
                )
                && points.iter().filter(|at| height(at) > -LIP).all(goes_on)
        };
        points.iter().any(|&point| {
            let faces = faces_at(platform.shape(), point, centre);
            faces
                .iter()
                .any(|face| is_seam_of(&faces, face.normal, point))
        })
    }

    /// Whether some platform carries the plane with normal `top` on, from `edge` to `beyond` it.
    fn goes_on(&self, colliders: &ColliderSet, edge: Vec3, beyond: Vec3, top: Vec3) -> bool {
        let tree = self.platforms.get_or_init(|| {
            let platforms = colliders
                .iter()
                .filter(|(_, one)| one.active_hooks().contains(HOOK));
            let boxes = platforms.map(|(handle, one)| {
                (
                    handle.into_raw_parts().0 as usize,
                    one.compute_collision_aabb(LIP),
                )
            });
            build_tree(boxes.collect())
        });
        let ray = Ray::new(edge + beyond + top * PROBE, -top);
        let around = Aabb::from_half_extents(edge + beyond, Vec3::splat(PROBE));
        let is_level_or_rising = |(other, _): (&Collider, _)| {
            let hit =
                other
                    .shape()
                    .cast_ray_and_get_normal(other.position(), &ray, PROBE + LIP, true);
            hit.is_some_and(|hit| {
                let upward = hit.normal * hit.normal.dot(top).signum();
                hit.time_of_impact == 0.0 || upward.dot(beyond) < LEVEL * PROBE
            })
        };
        let mut near = tree
            .intersect_aabb(&around)
            .filter_map(|at| colliders.get_unknown_gen(at));
        near.any(is_level_or_rising)
    }
}

/// Whether the prop is above the plane through `point`, but for what it has sunk or just fallen.
fn lies_on(context: &ContactModificationContext, prop: &Collider, point: Vec3, top: Vec3) -> bool {
    let (Some(shape), Some(body)) = (prop.shape().as_support_map(), prop.parent()) else {
        return false;
    };
    let depth = (point - shape.support_point(prop.position(), -top)).dot(top);
    let fallen = (-context.bodies[body].linvel().dot(top) * DT as f32).max(0.0);
    let thickness = prop.shape().ccd_thickness();
    depth < (thickness * SINKING + fallen).min(thickness) + LIP
}

/// The flat faces that pass through a point. A triangle's normal is turned toward `side`.
fn faces_at(shape: &dyn Shape, point: Vec3, side: Vec3) -> SmallVec<[Face; 4]> {
    let convex = |normal: Vec3, offset: f32| {
        let corners = None;
        ((normal.dot(point) - offset).abs() < LIP).then_some(Face { normal, corners })
    };
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            let face = |axis: Vec3| convex(axis * point.signum(), cuboid.half_extents.dot(axis));
            Vec3::AXES.into_iter().filter_map(face).collect()
        }
        TypedShape::Cylinder(cylinder) => convex(Vec3::Y * point.signum(), cylinder.half_height)
            .into_iter()
            .collect(),
        TypedShape::ConvexPolyhedron(hull) => {
            let faces = hull.faces().iter().filter_map(|face| {
                let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
                convex(face.normal, face.normal.dot(hull.points()[corner as usize]))
            });
            faces.collect()
        }
        TypedShape::TriMesh(mesh) => {
            let around = Aabb::from_half_extents(point, Vec3::splat(LIP));
            let near = mesh
                .bvh()
                .intersect_aabb(&around)
                .map(|at| mesh.triangle(at));
            let faces = near
                .filter(|one| one.distance_to_local_point(point, true) < LIP)
                .filter_map(|one| {
                    let normal = one.normal()?;
                    Some(Face {
                        normal: normal * normal.dot(side - point).signum(),
                        corners: Some(*one.vertices()),
                    })
                });
            faces.collect()
        }
        _ => SmallVec::new(),
    }
}
