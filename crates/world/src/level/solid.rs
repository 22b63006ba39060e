//! A shape at a pose, and the questions that can be asked of it in world space.

use glam::DVec3;

use super::bounds::{Beam, Bounds};
use super::convex::{Piece, Triangle};
use super::effort;
use super::id::Id;
use super::pose::Pose;
use super::shape::{Shape, TriangleMesh};
use super::thing::Thing;

/// A mesh so dense that more triangles than this lie around one query is only sampled, so that it
/// cannot stall the game.
const MOST_PIECES: usize = 8192;
/// A ray is a sphere this small, which keeps the side of a triangle that it meets beyond doubt.
pub const RAY: f64 = 1e-5;
/// A solid is at least this thick, so that nothing is divided by a size of zero.
const THINNEST: f64 = 1e-9;
/// A mesh is searched within this gap first, then twice as far each time.
const FIRST_SEARCH: f64 = 0.25;
/// A point is inside once it is this deep, so that one on the surface is not.
const INSIDE: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub id: Id,
    pub thing: &'a Thing,
    pub pose: Pose,
}

/// Where a sphere or capsule is nearest to a solid.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub id: Id,
    /// On the solid's surface.
    pub point: DVec3,
    /// Out of the solid.
    pub normal: DVec3,
    /// Negative for overlap. For a cast, the distance travelled.
    pub gap: f64,
}

/// The triangles that may lie within `range` of a segment in the mesh's axes.
fn triangles(
    mesh: &TriangleMesh,
    stretch: DVec3,
    a: DVec3,
    b: DVec3,
    range: f64,
) -> impl Iterator<Item = u32> {
    let beam = Beam::new(a / stretch, b / stretch, range / stretch);
    let leaves = mesh
        .tree
        .leaves(move |node| effort::spend(1) && beam.entry(&Bounds::of_node(node)).is_some());
    leaves.take_while(|_| effort::spend(effort::PIECE))
}

impl Solid<'_> {
    pub(super) fn stretch(&self) -> DVec3 {
        (self.thing.shape.stretch(self.thing.size) * self.pose.scale).max(DVec3::splat(THINNEST))
    }

    fn unposed(&self, point: DVec3) -> DVec3 {
        self.pose.rotation.inverse() * (point - self.pose.position)
    }

    /// Visits the pieces that may lie within `range` of a segment in the solid's axes.
    fn pieces(&self, a: DVec3, b: DVec3, range: f64, mut visit: impl FnMut(Piece)) {
        let stretch = self.stretch();
        let half = stretch / 2.0;
        effort::spend(effort::PIECE);
        match &self.thing.shape {
            Shape::Box => visit(Piece::Box(half)),
            Shape::Cylinder => visit(Piece::Cylinder(half)),
            Shape::Sphere => visit(Piece::Ellipsoid(half)),
            Shape::Wedge => visit(Piece::Wedge(half)),
            Shape::None => {}
            Shape::Mesh(mesh) => {
                for leaf in effort::at_most(MOST_PIECES, triangles(mesh, stretch, a, b, range)) {
                    let corner = |index: u32| mesh.vertices[index as usize].as_dvec3() * stretch;
                    let [a, b, c] = mesh.triangles[leaf as usize];
                    visit(Piece::Triangle(Triangle::new(
                        corner(a),
                        corner(b),
                        corner(c),
                    )));
                }
            }
        }
    }

    /// Visits each piece's contact with the capsule from `a` to `b` whose gap is less than `range`.
    pub fn contacts(
        &self,
        a: DVec3,
        b: DVec3,
        radius: f64,
        range: f64,
        mut visit: impl FnMut(Contact),
    ) {
        let from = self.unposed(a);
        let to = self.unposed(b);
        let reach = radius + range;
        self.pieces(from, to, reach, |piece| {
            if let Some((nearest, along)) = piece.nearest_to_segment(from, to, reach) {
                let normal = self.pose.rotation * nearest.normal;
                let point = a.lerp(b, along) - normal * nearest.distance;
                visit(Contact {
                    id: self.id,
                    point,
                    normal,
                    gap: nearest.distance - radius,
                });
            }
        });
    }

    pub fn closest(&self, a: DVec3, b: DVec3, radius: f64, range: f64) -> Option<Contact> {
        // A mesh is searched outward, since most of a wide range is rarely needed.
        let mut within = if matches!(self.thing.shape, Shape::Mesh(_)) {
            range.min(FIRST_SEARCH)
        } else {
            range
        };
        loop {
            let mut best: Option<Contact> = None;
            self.contacts(a, b, radius, within, |contact| {
                if best.is_none_or(|best| contact.gap < best.gap) {
                    best = Some(contact);
                }
            });
            if best.is_some() || within >= range {
                return best;
            }
            within = range.min(within * 2.0);
        }
    }

    /// Visits each piece that a sphere meets within `reach` along a unit direction.
    pub fn hits(
        &self,
        from: DVec3,
        direction: DVec3,
        reach: f64,
        radius: f64,
        mut visit: impl FnMut(Contact),
    ) {
        let start = self.unposed(from);
        let way = self.pose.rotation.inverse() * direction;
        self.pieces(start, start + way * reach, radius, |piece| {
            if let Some((gap, nearest)) = piece.cast(start, way, reach, radius) {
                let normal = self.pose.rotation * nearest.normal;
                visit(Contact {
                    id: self.id,
                    point: from + direction * gap - normal * nearest.distance,
                    normal,
                    gap,
                });
            }
        });
    }

    pub fn first_hit(
        &self,
        from: DVec3,
        direction: DVec3,
        reach: f64,
        radius: f64,
    ) -> Option<Contact> {
        let mut first: Option<Contact> = None;
        self.hits(from, direction, reach, radius, |hit| {
            if first.is_none_or(|first| hit.gap < first.gap) {
                first = Some(hit);
            }
        });
        first
    }

    /// Whether it is a zone whose mesh is closed around a point, where no triangle need be near.
    pub fn encloses(&self, point: DVec3) -> bool {
        match &self.thing.shape {
            Shape::Mesh(mesh) if !self.thing.solid => {
                mesh.encloses(self.unposed(point) / self.stretch())
            }
            _ => false,
        }
    }

    /// Whether a point is inside. A mesh has no inside.
    pub fn holds(&self, point: DVec3) -> bool {
        self.closest(point, point, 0.0, -INSIDE).is_some()
    }
}
