//! Exact distance to the convex pieces that every shape is made of.
//!
//! Everything the character and the camera ask is built on one question, "how far is this point, and
//! which way is out?", because it stays exact for any size and any uneven scale.

use glam::{DVec2, DVec3, Vec3Swizzles};

/// Nearer than this is touching.
const TOUCHING: f64 = 1e-7;
/// A segment whose distance falls by less than this for each metre along it is level with the surface.
const LEVEL: f64 = 1e-4;
/// This many halvings place the nearest point of a segment to a ten-millionth of its length.
const HALVINGS: usize = 24;
/// A sphere that closes on a surface more slowly than this, for each metre, goes past it.
const GRAZING: f64 = 1e-6;
/// A cast that has not arrived after this many advances only grazes a curve.
const MOST_ADVANCES: usize = 48;
/// An ellipsoid whose axes differ by less than this share is a ball.
const ROUND: f64 = 1e-12;
/// On an axis plane the ellipsoid's equation loses a term, so points keep this share of its size off it.
const OFF_AXIS: f64 = 1e-9;
/// Newton's method has converged once its error is under this, which is near the precision of `f64`.
const CONVERGED: f64 = 1e-13;
/// The thinnest ellipsoids need about half as many of its steps.
const MOST_NEWTON_STEPS: usize = 64;
/// A corner is nearer than a face's line only by more than this. Otherwise the face's normal is kept.
const CORNER_MARGIN: f64 = 1e-12;

/// A convex piece in its solid's axes, in metres. Primitives hold their half extents.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Box(DVec3),
    Cylinder(DVec3),
    Ellipsoid(DVec3),
    Wedge(DVec3),
    Triangle(Triangle),
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    corners: [DVec3; 3],
    normal: DVec3,
}

/// The way from a piece's surface to a point. The distance is negative inside.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    pub distance: f64,
    pub normal: DVec3,
}

impl Piece {
    pub fn nearest(&self, point: DVec3) -> Nearest {
        match *self {
            Self::Box(half) => {
                let side = |axis: DVec3| slab(point, half, axis);
                extrude(extrude(side(DVec3::X), side(DVec3::Z)), side(DVec3::Y))
            }
            Self::Cylinder(half) => extrude(
                ellipsoid(point, half.xxz(), DVec3::new(1.0, 0.0, 1.0)),
                slab(point, half, DVec3::Y),
            ),
            Self::Ellipsoid(half) => ellipsoid(point, half, DVec3::ONE),
            Self::Wedge(half) => extrude(
                wedge_profile(point.zy(), half.zy()),
                slab(point, half, DVec3::X),
            ),
            Self::Triangle(ref triangle) => triangle.nearest(point),
        }
    }

    /// The nearest approach of a segment, and the share of the way along it, if that is within `reach`.
    /// A tie goes to `a`.
    pub fn nearest_to_segment(&self, a: DVec3, b: DVec3, reach: f64) -> Option<(Nearest, f64)> {
        let pierced = match self {
            Self::Triangle(triangle) => triangle.pierce(a, b),
            _ => None,
        };
        let found = pierced.or_else(|| self.search_segment(a, b, reach));
        found.filter(|(nearest, _)| nearest.distance < reach)
    }

    /// Distance to a convex piece is convex along a line. So its slope changes sign once, and it is
    /// never less than any of its tangents, which ends most searches early.
    fn search_segment(&self, a: DVec3, b: DVec3, reach: f64) -> Option<(Nearest, f64)> {
        let along = (b - a).normalize_or_zero();
        let length = a.distance(b);
        let slope = |nearest: &Nearest| nearest.normal.dot(along);
        let at_a = self.nearest(a);
        if slope(&at_a) >= -LEVEL {
            return Some((at_a, 0.0));
        }
        if at_a.distance + slope(&at_a) * length > reach + TOUCHING {
            return None;
        }
        let mut best = self.nearest(b);
        if slope(&best) <= 0.0 {
            return Some((best, 1.0));
        }
        let mut low = 0.0;
        let mut high = 1.0;
        for _ in 0..HALVINGS {
            let middle = (low + high) / 2.0;
            let here = self.nearest(a.lerp(b, middle));
            if here.distance - slope(&here).abs() * (high - middle) * length
                > reach + LEVEL * length
            {
                return None;
            }
            if slope(&here) < -LEVEL {
                low = middle;
            } else {
                high = middle;
                best = here;
            }
        }
        Some((best, high))
    }

    /// How far a sphere travels before it touches. Advancing by gap ÷ closing rate never overshoots
    /// a convex piece. A sphere that overlaps already, and is not leaving, hits at once.
    pub fn cast(
        &self,
        from: DVec3,
        direction: DVec3,
        reach: f64,
        radius: f64,
    ) -> Option<(f64, Nearest)> {
        let mut travelled = 0.0;
        for _ in 0..MOST_ADVANCES {
            let nearest = self.nearest(from + direction * travelled);
            let gap = nearest.distance - radius;
            let closing = -nearest.normal.dot(direction);
            if closing < GRAZING {
                return None;
            }
            if gap < TOUCHING {
                return Some((travelled, nearest));
            }
            travelled += gap / closing;
            if travelled > reach {
                return None;
            }
        }
        None
    }
}

fn slab(point: DVec3, half: DVec3, axis: DVec3) -> Nearest {
    let along = point.dot(axis);
    Nearest {
        distance: along.abs() - half.dot(axis),
        normal: if along < 0.0 { -axis } else { axis },
    }
}

/// The intersection of two shapes whose normals are always at right angles.
fn extrude(a: Nearest, b: Nearest) -> Nearest {
    if a.distance > TOUCHING && b.distance > TOUCHING {
        let distance = (a.distance * a.distance + b.distance * b.distance).sqrt();
        Nearest {
            distance,
            normal: (a.normal * a.distance + b.normal * b.distance) / distance,
        }
    } else if a.distance > b.distance {
        a
    } else {
        b
    }
}

/// An ellipsoid, or an ellipse where `axes` has a zero. Newton's method finds the Lagrange multiplier.
fn ellipsoid(point: DVec3, half: DVec3, axes: DVec3) -> Nearest {
    let point = point * axes;
    let least = half.min_element();
    if half.max_element() - least <= least * ROUND {
        return Nearest {
            distance: point.length() - least,
            normal: point.normalize_or(DVec3::X),
        };
    }
    let folded = point.abs().max(half * OFF_AXIS) * axes;
    let excess = half * half - least * least;
    let weight = half * folded;
    let mut root = (weight - excess).max_element();
    for _ in 0..MOST_NEWTON_STEPS {
        let ratios = weight / (excess + root);
        let terms = ratios * ratios;
        let error = terms.element_sum() - 1.0;
        if error < CONVERGED {
            break;
        }
        root += error / (2.0 * (terms / (excess + root)).element_sum());
    }
    let is_outside = root > least * least;
    let offset = if is_outside { point.abs() } else { folded };
    let gradient = offset / (excess + root);
    Nearest {
        distance: (root - least * least) * gradient.length(),
        normal: gradient.copysign(point).normalize_or(DVec3::X),
    }
}

/// The wedge seen from the side, in (z, y).
fn wedge_profile(point: DVec2, half: DVec2) -> Nearest {
    let heel = -half;
    let toe = DVec2::new(half.x, -half.y);
    let top = DVec2::new(-half.x, half.y);
    let mut distance = f64::NEG_INFINITY;
    let mut normal = DVec2::Y;
    let mut from_rim = DVec2::INFINITY;
    for [start, end] in [[heel, toe], [toe, top], [top, heel]] {
        let edge = end - start;
        let outward = -edge.perp().normalize_or(DVec2::Y);
        let height = outward.dot(point - start);
        if height > distance {
            distance = height;
            normal = outward;
        }
        let share = edge.dot(point - start) / edge.length_squared();
        let offset = point - start - edge * share.clamp(0.0, 1.0);
        if offset.length_squared() < from_rim.length_squared() {
            from_rim = offset;
        }
    }
    if distance > TOUCHING && from_rim.length() > distance + CORNER_MARGIN {
        distance = from_rim.length();
        normal = from_rim.normalize();
    }
    Nearest {
        distance,
        normal: DVec3::new(0.0, normal.y, normal.x),
    }
}

impl Triangle {
    pub fn new(a: DVec3, b: DVec3, c: DVec3) -> Self {
        Self {
            corners: [a, b, c],
            normal: (b - a).cross(c - a).normalize_or(DVec3::Y),
        }
    }

    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Whether a point is straight above or below the triangle.
    fn covers(&self, point: DVec3) -> bool {
        let [a, b, c] = self.corners;
        let is_inside =
            |start: DVec3, end: DVec3| (end - start).cross(point - start).dot(self.normal) >= 0.0;
        is_inside(a, b) && is_inside(b, c) && is_inside(c, a)
    }

    fn nearest(&self, point: DVec3) -> Nearest {
        let height = self.height(point);
        let normal = if height < 0.0 {
            -self.normal
        } else {
            self.normal
        };
        if self.covers(point) {
            return Nearest {
                distance: height.abs(),
                normal,
            };
        }
        let [a, b, c] = self.corners;
        let from_edge = |start: DVec3, end: DVec3| {
            let edge = end - start;
            let share = edge.dot(point - start) / edge.length_squared().max(f64::MIN_POSITIVE);
            point - start - edge * share.clamp(0.0, 1.0)
        };
        let mut offset = from_edge(a, b);
        for other in [from_edge(b, c), from_edge(c, a)] {
            if other.length_squared() < offset.length_squared() {
                offset = other;
            }
        }
        Nearest {
            distance: offset.length(),
            normal: offset.normalize_or(normal),
        }
    }

    /// A triangle has no inside, so a segment through it is sent out on the side that holds more of it.
    fn pierce(&self, a: DVec3, b: DVec3) -> Option<(Nearest, f64)> {
        let at_a = self.height(a);
        let at_b = self.height(b);
        if at_a * at_b >= 0.0 || !self.covers(a.lerp(b, at_a / (at_a - at_b))) {
            return None;
        }
        let is_mostly_at_b = at_a.abs() < at_b.abs();
        let longer = if is_mostly_at_b { at_b } else { at_a };
        let nearest = Nearest {
            distance: -at_a.abs().min(at_b.abs()),
            normal: self.normal * longer.signum(),
        };
        Some((nearest, if is_mostly_at_b { 0.0 } else { 1.0 }))
    }
}

#[cfg(test)]
mod tests;
