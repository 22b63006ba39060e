//! Exact distance to the convex pieces that every shape is made of.
//!
//! Everything the character and the camera ask is built on one question, "how far is this point, and
//! which way is out?", because it stays exact for any size and any uneven scale.

use bevy::math::{DVec2, DVec3, Vec3Swizzles};

/// Nearer than this is touching.
const TOUCHING: f64 = 1e-7;

/// A convex piece in its solid's axes, in metres. Primitives hold their half extents.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Box(DVec3),
    Cylinder(DVec3),
    Ellipsoid(DVec3),
    Wedge(DVec3),
    Triangle([DVec3; 3]),
}

/// The way from a piece's surface to a point. The distance is negative inside.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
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
            Self::Triangle(corners) => triangle(point, corners),
        }
    }

    /// The nearest approach of a segment, and the share of the way along it. A tie goes to `a`.
    pub fn nearest_to_segment(&self, a: DVec3, b: DVec3) -> (Nearest, f64) {
        const LEVEL: f64 = 1e-4;
        if let Self::Triangle(corners) = *self
            && let Some(pierced) = pierce(a, b, corners)
        {
            return pierced;
        }
        // Distance to a convex piece is convex along a line, so its slope changes sign once.
        let along = (b - a).normalize_or_zero();
        let at_a = self.nearest(a);
        if at_a.normal.dot(along) >= -LEVEL {
            return (at_a, 0.0);
        }
        let mut best = self.nearest(b);
        if best.normal.dot(along) <= 0.0 {
            return (best, 1.0);
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..24 {
            let middle = (low + high) / 2.0;
            let here = self.nearest(a.lerp(b, middle));
            if here.normal.dot(along) < -LEVEL {
                low = middle;
            } else {
                (high, best) = (middle, here);
            }
        }
        (best, high)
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
        for _ in 0..48 {
            let nearest = self.nearest(from + direction * travelled);
            let (gap, closing) = (nearest.distance - radius, -nearest.normal.dot(direction));
            if closing < 1e-6 {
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
    if half.max_element() - least <= least * 1e-12 {
        return Nearest {
            distance: point.length() - least,
            normal: point.normalize_or(DVec3::X),
        };
    }
    // On an axis plane the equation loses a term, so step off it.
    let folded = point.abs().max(half * 1e-9) * axes;
    let (excess, weight) = (half * half - least * least, half * folded);
    let mut root = (weight - excess).max_element();
    for _ in 0..64 {
        let terms = (weight / (excess + root)).powf(2.0);
        let error = terms.element_sum() - 1.0;
        if error < 1e-13 {
            break;
        }
        root += error / (2.0 * (terms / (excess + root)).element_sum());
    }
    let gradient = if root > least * least {
        point.abs()
    } else {
        folded
    } / (excess + root);
    Nearest {
        distance: (root - least * least) * gradient.length(),
        normal: gradient.copysign(point).normalize_or(DVec3::X),
    }
}

/// The wedge seen from the side, in (z, y).
fn wedge_profile(point: DVec2, half: DVec2) -> Nearest {
    let corners = [
        -half,
        DVec2::new(half.x, -half.y),
        DVec2::new(-half.x, half.y),
    ];
    let mut face = (f64::NEG_INFINITY, DVec2::Y);
    let mut rim = DVec2::INFINITY;
    for (a, b) in [0, 1, 2].map(|i| (corners[i], corners[(i + 1) % 3])) {
        let edge = b - a;
        let outward = -edge.perp().normalize_or(DVec2::Y);
        let height = outward.dot(point - a);
        if height > face.0 {
            face = (height, outward);
        }
        let offset =
            point - a - edge * (edge.dot(point - a) / edge.length_squared()).clamp(0.0, 1.0);
        if offset.length_squared() < rim.length_squared() {
            rim = offset;
        }
    }
    let (distance, normal) = if face.0 > TOUCHING && rim.length() > face.0 + 1e-12 {
        (rim.length(), rim.normalize())
    } else {
        face
    };
    Nearest {
        distance,
        normal: DVec3::new(0.0, normal.y, normal.x),
    }
}

fn plane_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or(DVec3::Y)
}

fn edges([a, b, c]: [DVec3; 3]) -> [(DVec3, DVec3); 3] {
    [(a, b - a), (b, c - b), (c, a - c)]
}

fn covers(corners: [DVec3; 3], normal: DVec3, point: DVec3) -> bool {
    edges(corners)
        .iter()
        .all(|&(start, edge)| edge.cross(point - start).dot(normal) >= 0.0)
}

fn triangle(point: DVec3, corners: [DVec3; 3]) -> Nearest {
    let normal = plane_normal(corners);
    let height = normal.dot(point - corners[0]);
    let face = Nearest {
        distance: height.abs(),
        normal: if height < 0.0 { -normal } else { normal },
    };
    if covers(corners, normal, point) {
        return face;
    }
    let offset = edges(corners)
        .map(|(start, edge)| {
            point
                - start
                - edge
                    * (edge.dot(point - start) / edge.length_squared().max(1e-300)).clamp(0.0, 1.0)
        })
        .into_iter()
        .fold(DVec3::INFINITY, |best, offset| {
            if offset.length_squared() < best.length_squared() {
                offset
            } else {
                best
            }
        });
    Nearest {
        distance: offset.length(),
        normal: offset.normalize_or(face.normal),
    }
}

/// A triangle has no inside, so a segment through it is sent out on the side that holds more of it.
fn pierce(a: DVec3, b: DVec3, corners: [DVec3; 3]) -> Option<(Nearest, f64)> {
    let normal = plane_normal(corners);
    let (at_a, at_b) = (normal.dot(a - corners[0]), normal.dot(b - corners[0]));
    if at_a * at_b >= 0.0 || !covers(corners, normal, a.lerp(b, at_a / (at_a - at_b))) {
        return None;
    }
    let (short, long, share) = if at_a.abs() < at_b.abs() {
        (at_a, at_b, 0.0)
    } else {
        (at_b, at_a, 1.0)
    };
    Some((
        Nearest {
            distance: -short.abs(),
            normal: normal * long.signum(),
        },
        share,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_point_is_on_the_surface_and_none_is_nearer() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random =
            |span: f64| DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5) * span;
        for _ in 0..2000 {
            let half = random(8.0).abs() + 0.05;
            let corners = [random(8.0), random(8.0), random(8.0)];
            for piece in [
                Piece::Box(half),
                Piece::Cylinder(half),
                Piece::Ellipsoid(half),
                Piece::Wedge(half),
                Piece::Triangle(corners),
            ] {
                let surface = |point: DVec3| {
                    let nearest = piece.nearest(point);
                    point - nearest.normal * nearest.distance
                };
                let (point, other) = (random(12.0), surface(random(12.0)));
                assert!(
                    piece.nearest(surface(point)).distance.abs() < 1e-6,
                    "{piece:?} from {point}"
                );
                assert!(
                    piece.nearest(point).distance.abs() <= point.distance(other) + 1e-6,
                    "{piece:?} from {point}"
                );
            }
        }
    }
}
