//! Forms as Rapier's shapes.
//!
//! Each is built at its final size, since Rapier's own scaling rounds, and turns an unevenly scaled
//! ball into a coarse polyhedron.

use std::cell::OnceCell;
use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::Vec3;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::shape::{Shape as RapierShape, SharedShape, Triangle};
use rapier3d::parry::transformation::try_convex_hull;

use super::form::Form;
use crate::level::bounds::Bounds;
use crate::level::chunks::CHUNK_SIZE;
use crate::level::hull::{extruded, thickness};
use crate::level::{Shape, TriangleMesh, effort};

/// Extents that differ by less than this share count as equal.
const EVEN: f32 = 1e-4;
/// The corners of each ring of a squashed cylinder or sphere, and the sphere's bands.
const RING_CORNERS: usize = 32;
const SPHERE_BANDS: usize = 12;
/// A flat mesh is made this thick as a prop, since a moving body needs a volume.
const FLAT_PROP_THICKNESS: f32 = 0.01;

/// In one step a surface may come this share of the way to a prop's centre. Past the centre, the
/// prop would be pushed out on the wrong side.
const SAFE_DEPTH: f32 = 0.8;
/// Rapier finds contacts this many metres ahead, so a step of that length is safe for any prop.
const SAFE_STEP: f32 = 0.02;

/// The corners and triangles of a primitive that fills -1 to 1. Stretching keeps them a hull.
type UnitHull = LazyLock<(Vec<Vec3>, Vec<[u32; 3]>)>;

static CYLINDER: UnitHull = LazyLock::new(|| unit_hull(ring(1.0, 1.0).chain(ring(1.0, -1.0))));
static SPHERE: UnitHull = LazyLock::new(|| {
    let latitude = |band| (PI * band as f32 / SPHERE_BANDS as f32).sin_cos();
    let rings = (1..SPHERE_BANDS).map(latitude);
    let points = rings.flat_map(|(radius, y)| ring(radius, y));
    unit_hull(points.chain([Vec3::Y, Vec3::NEG_Y]))
});
static WEDGE: UnitHull = LazyLock::new(|| {
    let profile = [(-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
    let side = |x| profile.map(|(y, z)| Vec3::new(x, y, z));
    unit_hull(side(-1.0).into_iter().chain(side(1.0)))
});

fn unit_hull(points: impl Iterator<Item = Vec3>) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    try_convex_hull(&points.collect::<Vec<_>>()).unwrap_or_default()
}

/// A primitive, or the convex hull of a mesh.
pub(super) fn convex(form: &Form) -> SharedShape {
    let half = form.stretch() / 2.0;
    let stretched = |hull: &UnitHull| {
        let (corners, faces) = &**hull;
        SharedShape::convex_mesh(corners.iter().map(|&at| at * half).collect(), faces)
    };
    let shape = match &form.shape {
        Shape::Box | Shape::None => None,
        Shape::Cylinder if is_round(form) => Some(SharedShape::cylinder(half.y, half.x)),
        Shape::Cylinder => stretched(&CYLINDER),
        Shape::Sphere if is_round(form) => Some(SharedShape::ball(half.x)),
        Shape::Sphere => stretched(&SPHERE),
        Shape::Wedge => stretched(&WEDGE),
        Shape::Mesh(mesh) => mesh_hull(mesh, form.stretch()),
    };
    shape.unwrap_or_else(|| {
        let half = (form.bounds().size().as_vec3() / 2.0).max(Vec3::splat(f32::EPSILON));
        SharedShape::cuboid(half.x, half.y, half.z)
    })
}

/// The metres that a surface may move into a prop of this shape in one step.
pub(super) fn safe_travel(shape: &SharedShape) -> f32 {
    (shape.ccd_thickness() * SAFE_DEPTH).max(SAFE_STEP)
}

/// One part of a platform: a chunk of a mesh, or the whole of a primitive.
pub(super) fn part(form: &Form, part: u32) -> Option<SharedShape> {
    let Shape::Mesh(mesh) = &form.shape else {
        return Some(convex(form));
    };
    let stretch = form.stretch();
    let triangles = mesh.chunks().triangles(part);
    let corners = triangles.iter().flat_map(|&at| mesh.corners(at));
    let firsts = (0..triangles.len() as u32).map(|at| at * 3);
    SharedShape::trimesh(
        corners.map(|corner| corner * stretch).collect(),
        firsts.map(|first| [first, first + 1, first + 2]).collect(),
    )
    .ok()
}

/// Adds the parts that may meet a box, which is in the form's axes and in metres.
pub(super) fn parts_within(form: &Form, bounds: Bounds, parts: &mut Vec<u32>) {
    match &form.shape {
        Shape::Mesh(mesh) => parts.extend(leaves_within(&mesh.chunks().tree, form, bounds)),
        _ => parts.push(0),
    }
}

/// How many of a mesh's triangles may meet such a box, up to `most`. A primitive counts as one.
pub(super) fn count_pieces(form: &Form, bounds: Bounds, most: usize) -> usize {
    match &form.shape {
        Shape::Mesh(mesh) => leaves_within(&mesh.tree, form, bounds).take(most).count(),
        _ => 1,
    }
}

/// A platform as convex pieces: a mesh's triangles, or a whole primitive.
pub(super) struct Pieces<'a> {
    pub form: &'a Form,
    primitive: OnceCell<SharedShape>,
}

impl<'a> Pieces<'a> {
    pub fn of(form: &'a Form) -> Self {
        let primitive = OnceCell::new();
        Self { form, primitive }
    }

    /// Whether any that may meet a box passes a test.
    pub fn any(&self, bounds: Bounds, test: impl Fn(&dyn RapierShape) -> bool) -> bool {
        let mut is_found = false;
        if self.form.bounds().intersects(&bounds) {
            self.visit(bounds, |piece| is_found = is_found || test(piece));
        }
        is_found
    }

    /// Visits those that may meet a box, which is in the form's axes and in metres.
    pub fn visit(&self, bounds: Bounds, mut visit: impl FnMut(&dyn RapierShape)) {
        let Shape::Mesh(mesh) = &self.form.shape else {
            if effort::spend(weight(self.form)) {
                visit(&**self.primitive.get_or_init(|| convex(self.form)));
            }
            return;
        };
        let stretch = self.form.stretch();
        let triangles = leaves_within(&mesh.tree, self.form, bounds);
        for triangle in triangles.take_while(|_| effort::spend(BODY_WEIGHT)) {
            let [a, b, c] = mesh.corners(triangle).map(|corner| corner * stretch);
            visit(&Triangle::new(a, b, c));
        }
    }
}

fn leaves_within(tree: &Bvh, form: &Form, bounds: Bounds) -> impl Iterator<Item = u32> {
    let unstretched = bounds.scaled(form.stretch().as_dvec3().recip());
    tree.leaves(move |node| effort::spend(1) && Bounds::of_node(node).intersects(&unstretched))
}

/// What any body costs to build and keep, in triangles of a mesh.
const BODY_WEIGHT: usize = 100;

/// What a body of this form, or of one chunk of it, costs to build and keep.
pub(super) fn weight(form: &Form) -> usize {
    let corners = match form.shape {
        Shape::Cylinder if !is_round(form) => RING_CORNERS * 2,
        Shape::Sphere if !is_round(form) => RING_CORNERS * SPHERE_BANDS,
        Shape::Mesh(_) => return BODY_WEIGHT + CHUNK_SIZE,
        _ => 0,
    };
    // Each corner of a hull costs about as much as five triangles of a mesh.
    BODY_WEIGHT + corners * 5
}

/// Rapier has exact cylinders and balls only where they are not squashed.
fn is_round(form: &Form) -> bool {
    let stretch = form.stretch();
    let is_even = |across: f32| (stretch.x - across).abs() < stretch.x * EVEN;
    is_even(stretch.z) && (form.shape == Shape::Cylinder || is_even(stretch.y))
}

fn ring(radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    (0..RING_CORNERS)
        .map(|corner| (TAU * corner as f32 / RING_CORNERS as f32).sin_cos())
        .map(move |(x, z)| Vec3::new(x * radius, y, z * radius))
}

fn mesh_hull(mesh: &TriangleMesh, stretch: Vec3) -> Option<SharedShape> {
    let hull = mesh.hull();
    let points: Vec<_> = hull.points.iter().map(|&point| point * stretch).collect();
    let across = (hull.across / stretch).normalize_or(Vec3::Y);
    let lacking = FLAT_PROP_THICKNESS - thickness(&points, across);
    if lacking > FLAT_PROP_THICKNESS / 2.0 {
        hull_of(extruded(&points, across * lacking / 2.0))
    } else {
        hull_of(points)
    }
}

fn hull_of(points: Vec<Vec3>) -> Option<SharedShape> {
    let (corners, faces) = try_convex_hull(&points).ok()?;
    SharedShape::convex_mesh(corners, &faces)
}
