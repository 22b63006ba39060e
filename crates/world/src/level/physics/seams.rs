//! Dropping the contacts that a prop makes with a seam in a smooth surface.
//!
//! Rapier measures each box or triangle alone. A crate that rests a hair's breadth deep in one box
//! therefore meets the side of the next, and trips. Such a contact lies on the edge of a face, the
//! prop lies on top of that face's plane, and the surface goes on beyond the edge, level or rising.

use std::sync::OnceLock;

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::{PointQuery, Ray};
use rapier3d::parry::shape::{Shape, Triangle, TypedShape};
use rapier3d::prelude::{ActiveHooks, Collider, ColliderSet, ContactModificationContext};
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
/// Rapier merges a mesh's contacts whose normals agree to this cosine, under the first one's normal.
/// Such a group may hold the prop's true support, so it is straightened and not dropped.
const MERGED_NORMAL: f32 = 0.995;
/// Heights that differ by less than this, in metres, are equal but for rounding.
const ROUNDING: f32 = 2e-5;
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

/// A flat face, in its shape's axes.
struct Face {
    normal: Vec3,
    /// A point of it, near the contact.
    point: Vec3,
    /// A triangle's corners. A face of a convex shape needs none, since all its edges are ridges.
    corners: Option<[Vec3; 3]>,
}

impl Face {
    fn height_of(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal)
    }

    fn rises_above(&self, other: &Face) -> bool {
        let rises = |&corner: &Vec3| {
            other.height_of(corner) > LEVEL * corner.distance(other.point) + ROUNDING
        };
        self.corners.iter().flatten().any(rises)
    }
}

impl Seams {
    /// Drops the contacts of a prop and a platform if they are on a seam.
    pub fn smooth(&self, context: &mut ContactModificationContext) {
        let Some(top) = self.surface_over_seam(context) else {
            return;
        };
        let agreement = top.dot(*context.normal);
        if agreement.abs() > MERGED_NORMAL {
            *context.normal = top * agreement.signum();
        } else {
            context.solver_contacts.clear();
        }
    }

    /// If the contacts are on a seam, the world normal of the surface that it is in.
    fn surface_over_seam(&self, context: &ContactModificationContext) -> Option<Vec3> {
        let (platform, prop, is_first) = sides(context);
        let pose = platform.position();
        let outward = *context.normal * if is_first { 1.0 } else { -1.0 };
        let normal = pose.rotation.inverse() * outward;
        let contacts = context.solver_contacts.iter();
        let points = contacts.map(|one| if is_first { one.anchor1 } else { one.anchor2 });
        let points: SmallVec<[Vec3; 4]> = points
            .map(|point| pose.inverse_transform_point(point))
            .collect();
        let centre = pose.inverse_transform_point(prop.translation());

        let is_seam_of = |top: &Face, faces: &[Face]| {
            let is_struck = |face: &Face| face.normal.dot(normal).abs() > SAME_NORMAL;
            let highest = points
                .iter()
                .map(|&at| top.height_of(at))
                .fold(f32::MIN, f32::max);
            // In a hollow corner, the face that is struck stands above the other one.
            if is_struck(top)
                || highest > LIP
                || faces
                    .iter()
                    .any(|face| is_struck(face) && face.rises_above(top))
            {
                return false;
            }
            let up = pose.rotation * top.normal;
            let Some(depth) = depth_on(context, prop, pose.transform_point(top.point), up) else {
                return false;
            };
            let beyond = outward.reject_from_normalized(up).normalize_or_zero() * PROBE;
            let goes_on = |&at: &Vec3| {
                let edge = pose.transform_point(at - top.normal * top.height_of(at));
                self.goes_on(context.colliders, edge, beyond, up)
            };
            let mut on_edge = points
                .iter()
                .filter(|&&at| top.height_of(at) > highest - LIP);
            // A prop that has sunk deeper may be against a real step at one end of the edge.
            if depth < LIP {
                on_edge.any(goes_on)
            } else {
                on_edge.all(goes_on)
            }
        };
        points.iter().find_map(|&point| {
            let faces = faces_near(platform.shape(), point, centre);
            let top = faces.iter().find(|top| is_seam_of(top, &faces))?;
            Some(pose.rotation * top.normal)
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
        // One ray could slip down a second seam that runs straight on from the edge.
        let aside = top.cross(beyond) / PROBE * LIP;
        let rays = [aside, -aside].map(|aside| Ray::new(edge + beyond + aside + top * PROBE, -top));
        let is_level_or_rising = |other: &Collider, ray| {
            let hit =
                other
                    .shape()
                    .cast_ray_and_get_normal(other.position(), ray, PROBE + LIP, true);
            hit.is_some_and(|hit| {
                let upward = hit.normal * hit.normal.dot(top).signum();
                hit.time_of_impact == 0.0 || upward.dot(beyond) < LEVEL * PROBE
            })
        };
        let around = Aabb::from_half_extents(edge + beyond, Vec3::splat(PROBE));
        let mut near = tree
            .intersect_aabb(&around)
            .filter_map(|at| colliders.get_unknown_gen(at));
        near.any(|(other, _)| rays.iter().any(|ray| is_level_or_rising(other, ray)))
    }
}

/// The platform, the prop, and whether the platform is the first of the two.
pub(super) fn sides<'a>(
    context: &ContactModificationContext<'a>,
) -> (&'a Collider, &'a Collider, bool) {
    let first = &context.colliders[context.collider1];
    let second = &context.colliders[context.collider2];
    if first.active_hooks().contains(HOOK) {
        (first, second, true)
    } else {
        (second, first, false)
    }
}

/// Whether a platform has a flat face with the normal `up` at a point of the world, on the side of `prop`.
pub(super) fn is_flat_at(platform: &Collider, prop: &Collider, point: Vec3, up: Vec3) -> bool {
    let pose = platform.position();
    let [point, side] = [point, prop.translation()].map(|at| pose.inverse_transform_point(at));
    let faces = faces_near(platform.shape(), point, side);
    faces
        .iter()
        .any(|face| (pose.rotation * face.normal).dot(up) > SAME_NORMAL)
}

/// How deep the prop is in the plane through `point`, if it lies on it: it has only sunk or just fallen in.
fn depth_on(
    context: &ContactModificationContext,
    prop: &Collider,
    point: Vec3,
    top: Vec3,
) -> Option<f32> {
    let shape = prop.shape().as_support_map()?;
    let body = prop.parent()?;
    let depth = (point - shape.support_point(prop.position(), -top)).dot(top);
    let fallen = (-context.bodies[body].linvel().dot(top) * DT as f32).max(0.0);
    let thickness = prop.shape().ccd_thickness();
    (depth < (thickness * SINKING + fallen).min(thickness) + LIP).then_some(depth)
}

/// The flat faces at a point. A triangle's normal is turned toward `side`.
fn faces_near(shape: &dyn Shape, point: Vec3, side: Vec3) -> SmallVec<[Face; 4]> {
    let convex = |normal: Vec3, offset: f32| {
        let height = normal.dot(point) - offset;
        (height.abs() < LIP).then_some(Face {
            normal,
            point: point - normal * height,
            corners: None,
        })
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
        // A contact may be a little way down an edge of a triangle that the surface hides.
        TypedShape::TriMesh(mesh) => {
            let around = Aabb::from_half_extents(point, Vec3::splat(PROBE));
            let face = |triangle: Triangle| {
                let nearest = triangle.project_local_point(point, true).point;
                let normal = triangle
                    .normal()
                    .filter(|_| nearest.distance(point) < PROBE)?;
                Some(Face {
                    normal: normal * normal.dot(side - nearest).signum(),
                    point: nearest,
                    corners: Some(*triangle.vertices()),
                })
            };
            let near = mesh.bvh().intersect_aabb(&around);
            near.filter_map(|at| face(mesh.triangle(at))).collect()
        }
        _ => SmallVec::new(),
    }
}
