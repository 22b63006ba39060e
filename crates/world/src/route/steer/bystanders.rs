//! Every character in the world, by place.

use bevy_platform::collections::HashMap;
use glam::{DVec3, I64Vec3};
use smallvec::SmallVec;

use super::traffic::Claim;
use crate::route::ground::Stance;
use crate::route::walker::Walker;

/// Seconds of walking within which another character is in the way.
const FORESIGHT: f64 = 0.3;
/// The room left in passing, as a share of the two radii together.
pub(super) const PASSING_ROOM: f64 = 1.1;
/// A character that is farther off than this many metres is not seen yet.
const SIGHT: f64 = 2.5;
/// Characters are sorted into cubes this wide. In a heap, only so many in a cube are looked at.
const CELL: f64 = 4.0;
const MOST_IN_A_CELL: usize = 48;

pub(in crate::route) struct Bystanders<'a> {
    walkers: &'a [Walker],
    cells: HashMap<I64Vec3, SmallVec<[u32; 4]>>,
    /// Those who have a lane.
    pub(super) claimants: Vec<&'a Walker>,
    /// The claims that someone gives way to, in order.
    pub(super) honoured: Vec<Claim>,
}

/// The offset keeps a floor at a round height from lying on a border between cubes.
fn cell_of(point: DVec3) -> I64Vec3 {
    (point / CELL + 0.4).floor().as_i64vec3()
}

impl<'a> Bystanders<'a> {
    pub fn new(walkers: &'a [Walker]) -> Self {
        let mut cells = HashMap::<_, SmallVec<_>>::with_capacity(walkers.len());
        for (walker, index) in walkers.iter().zip(0..).filter(|_| walkers.len() > 1) {
            let cell = cells.entry(cell_of(walker.centre)).or_default();
            if cell.len() < MOST_IN_A_CELL {
                cell.push(index);
            }
        }
        let giving_way = walkers.iter().filter_map(|one| one.traffic.giving_way);
        let mut honoured: Vec<_> = giving_way.map(|giving| giving.to).collect();
        honoured.sort_unstable();
        let claimants = walkers.iter().filter(|one| one.lane.is_some()).collect();
        Self {
            walkers,
            cells,
            claimants,
            honoured,
        }
    }

    /// Those who may be within `range` of a segment.
    pub(super) fn around(
        &self,
        from: DVec3,
        to: DVec3,
        range: f64,
    ) -> impl Iterator<Item = &'a Walker> {
        let low = cell_of(from.min(to) - range.min(SIGHT));
        let high = cell_of(from.max(to) + range.min(SIGHT));
        let cells = (low.x..=high.x).flat_map(move |x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z)))
        });
        let indices = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        indices.map(|&index| &self.walkers[index as usize])
    }

    /// The nearest character that a walker will soon run into, within `distance` along a heading.
    pub fn in_the_way(
        &self,
        walker: &Walker,
        stance: &Stance,
        heading: DVec3,
        distance: f64,
    ) -> Option<&'a Walker> {
        let range = (walker.speed * FORESIGHT).min(distance).min(SIGHT);
        let width = walker.agent.radius * 2.0 * PASSING_ROOM;
        let near = self.around(stance.centre, stance.centre + heading * range, width);
        let gaps =
            near.filter_map(|other| Some((gap_ahead(walker, stance, heading, other)?, other)));
        let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest
            .filter(|(gap, _)| *gap < range)
            .map(|(_, other)| other)
    }
}

/// How far a walker can go along a heading before it is too near another, if it would come too near.
fn gap_ahead(walker: &Walker, stance: &Stance, heading: DVec3, other: &Walker) -> Option<f64> {
    let offset = other.centre - stance.centre;
    let ahead = offset.dot(heading);
    let room = (walker.agent.radius + other.agent.radius) * PASSING_ROOM;
    let aside = offset.dot(stance.up.cross(heading));
    if other.id == walker.id || ahead <= 0.0 || aside.abs() >= room {
        return None;
    }
    let height = offset.dot(stance.up);
    let is_level = height < walker.agent.spine + room && -height < other.agent.spine + room;
    let is_leaving = other.velocity.dot(heading) > walker.speed * 0.9;
    (is_level && !is_leaving).then(|| ahead - (room * room - aside * aside).sqrt())
}
