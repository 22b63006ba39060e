//! The few vertices of a mesh that make nearly all of its convex hull.
//!
//! A contact costs time for each vertex of a hull, so a dense one is thinned. It starts from the
//! outermost vertices in fixed directions. Each round then adds the vertices that stick out farthest
//! beyond its faces, until none sticks out or there is no more room.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::transformation::try_convex_hull;

/// With this many, the hull of a finely divided ball lies within 0.3% of its diameter.
const MOST_POINTS: usize = 512;
const MOST_ROUNDS: usize = 12;
/// A vertex that sticks out by less than this share of the mesh's size is left out.
const TOLERANCE: f32 = 2e-4;
/// A dense mesh is first viewed along each axis through a grid this many cells wide.
const GRID: usize = 48;

pub(super) struct Hull {
    pub points: Vec<Vec3>,
    /// If the mesh is flat, this is the normal of its plane.
    pub across: Vec3,
}

impl Hull {
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let mut is_used = vec![false; vertices.len()];
        for &corner in triangles.as_flattened() {
            is_used[corner as usize] = true;
        }
        let used = vertices.iter().zip(is_used);
        let used: Vec<_> = used.filter_map(|(&at, used)| used.then_some(at)).collect();
        let low = used.iter().copied().fold(Vec3::INFINITY, Vec3::min);
        let high = used.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
        let size = Vec3::select(high.cmpgt(low), high - low, Vec3::ONE);
        // In a unit cube, one tolerance suits every size that the mesh is later given.
        let unit: Vec<_> = used.iter().map(|&point| (point - low) / size).collect();
        let across = largest_normal(vertices, triangles);
        let points = refine(unit, (across * size).normalize_or(Vec3::Y));
        Self {
            points: points.iter().map(|&point| low + point * size).collect(),
            across,
        }
    }
}

/// The distance between the two planes with this unit normal that hold the points between them.
pub(super) fn thickness(points: &[Vec3], across: Vec3) -> f32 {
    let heights = points.iter().map(|point| point.dot(across));
    heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min)
}

/// Two copies of the points, one to each side.
pub(super) fn extruded(points: &[Vec3], offset: Vec3) -> Vec<Vec3> {
    let sides = |&point: &Vec3| [point + offset, point - offset];
    points.iter().flat_map(sides).collect()
}

fn largest_normal(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec3 {
    let doubled_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].as_dvec3());
        (b - a).cross(c - a)
    };
    let areas = triangles.iter().map(doubled_area);
    let largest = areas.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    largest.map_or(Vec3::Y, |area| area.normalize().as_vec3())
}

fn outermost(points: &[Vec3], way: Vec3) -> Option<Vec3> {
    let farther = |a: &Vec3, b: &Vec3| a.dot(way).total_cmp(&b.dot(way));
    points.iter().copied().max_by(farther)
}

fn refine(mut outside: Vec<Vec3>, across: Vec3) -> Vec<Vec3> {
    let is_flat = thickness(&outside, across) < TOLERANCE;
    let steps = [-1.0, 0.0, 1.0];
    let ways = steps.map(|x| steps.map(|y| steps.map(|z| Vec3::new(x, y, z))));
    let mut chosen = Vec::new();
    for &way in ways.as_flattened().as_flattened() {
        add_new(&mut chosen, outermost(&outside, way));
    }
    if outside.len() > GRID * GRID * 6 {
        outside = seen_along_axes(&outside);
    }
    for _ in 0..MOST_ROUNDS {
        let planes = if is_flat {
            face_planes(&extruded(&chosen, across))
        } else {
            face_planes(&chosen)
        };
        outside.retain(|point| planes.iter().any(|plane| plane.height(*point) > TOLERANCE));
        let farthest = |plane: &FacePlane| {
            let point = outermost(&outside, plane.normal)?;
            Some((plane.height(point), point))
        };
        let mut found: Vec<_> = planes.iter().filter_map(farthest).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(&(worst, _)) = found.first().filter(|_| chosen.len() < MOST_POINTS) else {
            break;
        };
        // Lesser bulges wait, so that the room goes to the worst ones.
        for &(_, point) in found.iter().filter(|(height, _)| *height > worst / 4.0) {
            if chosen.len() < MOST_POINTS {
                add_new(&mut chosen, Some(point));
            }
        }
    }
    chosen
}

fn add_new(chosen: &mut Vec<Vec3>, point: Option<Vec3>) {
    chosen.extend(point.filter(|point| !chosen.contains(point)));
}

/// The nearest and the farthest point in each cell of the grid, along each axis.
fn seen_along_axes(points: &[Vec3]) -> Vec<Vec3> {
    let mut seen = Vec::new();
    for view in [Vec3::xyz, Vec3::yzx, Vec3::zxy] {
        let mut cells: Vec<Option<[Vec3; 2]>> = vec![None; GRID * GRID];
        for &point in points {
            let cell = (view(point).xy() * GRID as f32).min(Vec2::splat(GRID as f32 - 1.0));
            let cell = &mut cells[cell.x as usize * GRID + cell.y as usize];
            let [near, far] = cell.get_or_insert([point; 2]);
            if view(point).z < view(*near).z {
                *near = point;
            } else if view(point).z > view(*far).z {
                *far = point;
            }
        }
        seen.extend(cells.into_iter().flatten().flatten());
    }
    seen
}

struct FacePlane {
    normal: Vec3,
    offset: f32,
}

impl FacePlane {
    fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

fn face_planes(points: &[Vec3]) -> Vec<FacePlane> {
    let (corners, faces) = try_convex_hull(points).unwrap_or_default();
    let plane = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|corner| corners[corner as usize]);
        let normal = (b - a).cross(c - a).try_normalize()?;
        let offset = normal.dot(a);
        Some(FacePlane { normal, offset })
    };
    faces.iter().filter_map(plane).collect()
}

#[cfg(test)]
mod tests;
