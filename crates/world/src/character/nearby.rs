//! Which characters may meet which in a tick.

use glam::DVec3;
use smallvec::SmallVec;

use crate::level::bounds::Bounds;

/// In a heap, a character is paired with only this many of those beyond it.
const MOST_EXAMINED: usize = 96;
/// Of all its pairs it meets only this many, the nearest. In a tight crowd it touches six.
const MOST_NEIGHBOURS: usize = 24;

/// The places of one character's neighbours in a list of characters, in order.
pub(super) type Nearby = SmallVec<[usize; 4]>;

/// For each box, the others that it meets. They are sorted along the axis on which they are most spread,
/// and each is compared with those that begin before it ends.
pub(super) fn find_nearby(boxes: &[Bounds]) -> Vec<Nearby> {
    let spread = Bounds::of_points(boxes.iter().map(|one| one.min));
    let axis = spread.map_or(DVec3::ZERO, |all| all.size()).max_position();
    let mut order: Vec<_> = boxes.iter().map(|one| one.min[axis]).zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let sorted: Vec<(Bounds, usize)> = order.iter().map(|&(_, at)| (boxes[at], at)).collect();
    let mut nearby = vec![Nearby::new(); boxes.len()];
    for (rank, (own, index)) in sorted.iter().enumerate() {
        let beyond = sorted[rank + 1..].iter();
        let abreast = beyond.take_while(|(other, _)| other.min[axis] <= own.max[axis]);
        let met = abreast.filter(|(other, _)| other.intersects(own));
        for (_, other) in met.take(MOST_EXAMINED) {
            nearby[*index].push(*other);
            nearby[*other].push(*index);
        }
    }
    for (index, (others, own)) in nearby.iter_mut().zip(boxes).enumerate() {
        if others.len() > MOST_NEIGHBOURS {
            let distance = |other: usize| boxes[other].middle().distance_squared(own.middle());
            // Those at one point must not all choose the same few.
            let rank = |&other: &usize| (distance(other).to_bits(), other.abs_diff(index), other);
            others.select_nth_unstable_by_key(MOST_NEIGHBOURS, rank);
            others.truncate(MOST_NEIGHBOURS);
        }
        others.sort_unstable();
    }
    nearby
}
