//! The inside of a closed mesh. Only a zone has a use for one: a solid mesh is a shell.

use glam::{DVec3, Vec3};

use super::bounds::{Beam, Bounds};
use super::effort;
use super::shape::TriangleMesh;

/// Vertices that are nearer than about this share of the mesh's size count as one.
const WELD: f64 = 1e-5;
/// No modeller lines an edge up with this direction, so a ray along it meets one triangle at a time.
const RAY: DVec3 = DVec3::new(0.381_966_011, 0.771_503_629, 0.487_083_217);

/// How a mesh's triangles join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Closure {
    /// Some edge is a rim.
    Open,
    /// Every edge has triangles in pairs, which face any way.
    Closed,
    /// The two of each pair face the same way as well, so solids that overlap can be told from a hollow.
    Oriented,
}

impl Closure {
    pub fn of(vertices: &[Vec3], triangles: &[[u32; 3]], size: f64) -> Self {
        let cell = |vertex: &Vec3| (vertex.as_dvec3() / (size * WELD)).round().as_i64vec3();
        let mut by_place: Vec<_> = vertices
            .iter()
            .map(|at| cell(at).to_array())
            .zip(0..)
            .collect();
        by_place.sort_unstable();
        let mut welded = vec![0; vertices.len()];
        for same in by_place.chunk_by(|a, b| a.0 == b.0) {
            for &(_, vertex) in same {
                welded[vertex as usize] = same[0].1;
            }
        }

        let mut edges: Vec<([u32; 2], i32)> = Vec::with_capacity(triangles.len() * 3);
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| welded[corner as usize]);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from != to {
                    edges.push(([from.min(to), from.max(to)], if from < to { 1 } else { -1 }));
                }
            }
        }
        edges.sort_unstable();
        let mut closure = Self::Oriented;
        for same in edges.chunk_by(|a, b| a.0 == b.0) {
            if same.len() % 2 == 1 {
                return Self::Open;
            }
            if same.iter().map(|(_, way)| way).sum::<i32>() != 0 {
                closure = Self::Closed;
            }
        }
        closure
    }
}

impl TriangleMesh {
    /// Whether it is closed around a point, which is in the space of its vertices.
    pub(super) fn encloses(&self, point: DVec3) -> bool {
        if self.bounds.distance(point) > 0.0 || self.closure() == Closure::Open {
            return false;
        }
        // The ray is stretched with the mesh, so that it leaves a flat one as surely as a round one.
        let way = RAY * self.bounds.size() / RAY.min_element() * 1.01;
        let beam = Beam::new(point, point + way, DVec3::ZERO);
        let near = self
            .tree
            .leaves(|node| effort::spend(1) && beam.entry(&Bounds::of_node(node)).is_some());
        let corners = |triangle| self.corners(triangle).map(|at| at.as_dvec3() - point);
        let winding: i32 = near.map(|triangle| crossing(corners(triangle), way)).sum();
        match self.closure() {
            Closure::Oriented => winding != 0,
            _ => winding % 2 != 0,
        }
    }
}

/// 1 or -1 if a ray from the origin goes through a triangle, by the side that it meets. Otherwise 0.
fn crossing([a, b, c]: [DVec3; 3], way: DVec3) -> i32 {
    let volume = a.cross(b).dot(c);
    let sides = [a.cross(b), b.cross(c), c.cross(a)];
    let is_through = sides.iter().all(|side| side.dot(way) * volume > 0.0);
    i32::from(is_through) * volume.signum() as i32
}
