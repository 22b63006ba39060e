//! Sorting the props into regions, each a Rapier world with its origin nearby.
//!
//! Rapier works in single precision. Ten kilometres from its origin a step is a millimetre, which is
//! more than a slow belt moves in a tick. Props that could touch, or that are joined, share a region.

use std::cmp::Reverse;

use bevy_platform::collections::HashMap;
use glam::{DVec3, IVec3};

use super::mirror::RegionOrigin;
use super::props::{PlannedProp, position_of};
use crate::level::Id;

/// Props whose boxes reach into the same cube of this size, in metres, share a region.
const CELL: f64 = 64.0;
/// Room around a prop's path for a blow that it takes in this tick.
const MARGIN: f64 = 2.0;
/// A prop that covers more cells than this could touch any other, and puts all in one region.
const MOST_CELLS: f64 = 512.0;
/// New origins lie on a grid this wide, so that groups near each other tend to share one.
const ORIGIN_GRID: f64 = 32.0;
/// A group keeps its region until all of it is farther than this from the origin on some axis.
/// That is well over half the grid, so that a prop at a border does not go to and fro.
const FARTHEST: f64 = 96.0;

/// Sets of indices that can be merged: a union-find forest.
pub(super) struct Groups(Vec<usize>);

impl Groups {
    /// Each index starts alone.
    pub fn of(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn root(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    pub fn merge(&mut self, a: usize, b: usize) {
        let a = self.root(a);
        let b = self.root(b);
        self.0[a.max(b)] = a.min(b);
    }
}

/// Gives each prop its region. `props` is sorted by id, and `joined` lists pairs of them.
pub(super) fn assign(props: &mut [PlannedProp], joined: impl Iterator<Item = (Id, Id)>) {
    let joined = joined.filter_map(|(a, b)| position_of(props, a).zip(position_of(props, b)));
    let joined: Vec<_> = joined.collect();
    let is_split = |&(a, b): &(usize, usize)| props[a].body().region != props[b].body().region;
    if !props.iter().any(PlannedProp::is_awake) && !joined.iter().any(is_split) {
        return;
    }
    let mut groups = group_by_cell(props);
    for (a, b) in joined {
        groups.merge(a, b);
    }
    let mut members: Vec<_> = (0..props.len()).map(|at| (groups.root(at), at)).collect();
    members.sort_unstable();
    for group in members.chunk_by(|a, b| a.0 == b.0) {
        let region = region_for(group.iter().map(|&(_, at)| &props[at]));
        for &(_, at) in group {
            if props[at].body().region != region {
                props[at].change(|body| body.region = region);
            }
        }
    }
}

fn group_by_cell(props: &[PlannedProp]) -> Groups {
    let mut groups = Groups::of(props.len());
    let mut first_in_cell = HashMap::new();
    let cell_of = |point: DVec3| (point / CELL).round().as_ivec3();
    for (at, prop) in props.iter().enumerate() {
        let reach = prop.swept(1.0).grown(MARGIN);
        let low = cell_of(reach.min);
        let high = cell_of(reach.max);
        // A joint can fling a prop so fast that a count in integers would overflow.
        let cells = (high.as_dvec3() - low.as_dvec3() + 1.0).element_product();
        if cells > MOST_CELLS {
            return Groups(vec![0; props.len()]);
        }
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let first = *first_in_cell.entry(IVec3::new(x, y, z)).or_insert(at);
                    groups.merge(first, at);
                }
            }
        }
    }
    groups
}

/// The region that most of a group is in already, since a prop that changes region is woken.
fn region_for<'a>(group: impl Iterator<Item = &'a PlannedProp<'a>> + Clone) -> RegionOrigin {
    let mut counts: Vec<(RegionOrigin, usize)> = Vec::new();
    for prop in group.clone().filter(|prop| prop.known.is_some()) {
        let body = prop.body();
        if !body
            .motion
            .position
            .abs_diff_eq(body.region.point(), FARTHEST)
        {
            continue;
        }
        match counts.iter_mut().find(|(origin, _)| *origin == body.region) {
            Some((_, count)) => *count += 1,
            None => counts.push((body.region, 1)),
        }
    }
    let commonest = counts.into_iter().min_by_key(|&(_, count)| Reverse(count));
    commonest.map_or_else(
        || {
            let oldest = group.map(|prop| prop.body().motion.position).next();
            let on_grid = (oldest.unwrap_or_default() / ORIGIN_GRID).round() * ORIGIN_GRID;
            RegionOrigin(on_grid.as_ivec3().to_array())
        },
        |(origin, _)| origin,
    )
}
