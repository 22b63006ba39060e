//! The shortest vector that satisfies a few planes, for places and for velocities alike.

use glam::{DMat3, DVec3};
use smallvec::SmallVec;

use super::tolerances::ROUNDING;

/// A search that needs more planes than this gives up.
pub(super) const MOST_PLANES: usize = 10;
/// A vector that misses a plane by less than this satisfies it.
const SATISFIED: f64 = 1e-9;

/// A shift must go at least `depth` along `normal`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub depth: f64,
}

pub(super) type Planes = SmallVec<[Plane; 4]>;

/// The point that lies on three planes, unless two of them are parallel.
fn intersection(a: Plane, b: Plane, c: Plane) -> Option<DVec3> {
    let normals = DMat3::from_cols(a.normal, b.normal, c.normal).transpose();
    let depths = DVec3::new(a.depth, b.depth, c.depth);
    (normals.determinant().abs() > ROUNDING).then(|| normals.inverse() * depths)
}

/// The shortest vector that lies on two planes.
fn on_both(a: Plane, b: Plane) -> Option<DVec3> {
    let through_origin = Plane {
        normal: a.normal.cross(b.normal).try_normalize()?,
        depth: 0.0,
    };
    intersection(a, b, through_origin)
}

/// The shortest shift that satisfies every plane, given that the last is among those it rests on.
pub(super) fn shortest_shift(planes: &[Plane]) -> Option<DVec3> {
    let (&last, others) = planes.split_last()?;
    let on_one = std::iter::once(last.normal * last.depth);
    let on_two = others.iter().filter_map(|&other| on_both(last, other));
    let on_three = (0..others.len())
        .flat_map(|i| (0..i).filter_map(move |j| intersection(last, others[i], others[j])));
    let satisfies_all = |shift: &DVec3| {
        let satisfies = |plane: &Plane| shift.dot(plane.normal) >= plane.depth - SATISFIED;
        planes.iter().all(satisfies)
    };
    on_one
        .chain(on_two)
        .chain(on_three)
        .filter(satisfies_all)
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

/// The least change to a velocity that satisfies every plane. If none does, it satisfies the worst ones.
pub(super) fn least_change(wanted: &[Plane]) -> DVec3 {
    let mut planes = Planes::new();
    let mut shift = DVec3::ZERO;
    while planes.len() < MOST_PLANES {
        let shortfall = |plane: &Plane| plane.depth - shift.dot(plane.normal);
        let worst = wanted
            .iter()
            .max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        let Some(&worst) = worst.filter(|plane| shortfall(plane) > SATISFIED) else {
            break;
        };
        planes.push(worst);
        let Some(better) = shortest_shift(&planes) else {
            break;
        };
        shift = better;
    }
    shift
}
