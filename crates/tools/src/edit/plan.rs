//! Choosing the knobs that reach a goal and disturb the fewest other things. This is arithmetic alone.

use std::collections::HashMap;

use super::knob::Knob;
use super::names::Other;
use super::reading::largest;
use super::wish::Goal;

/// Every choice among this many groups of knobs is tried. Any further groups, the largest, count as one.
const MOST_GROUPS: usize = 10;
/// Slopes are measured in single precision, so they may be off by this share.
const DOUBT: f64 = 2e-3;

pub struct Plan {
    pub goal: Goal,
    /// The indices of the knobs that may be turned, in order of preference.
    pub allowed: Vec<usize>,
    /// Those of them that it seems to need.
    pub needed: Vec<usize>,
}

/// The best plan that leaves the `banned` knobs alone.
pub fn choose(knobs: &[Knob], banned: &[usize], goals: &[Goal], slack: f64) -> Option<Plan> {
    let open: Vec<_> = (0..knobs.len()).filter(|it| !banned.contains(it)).collect();
    let plan = |goal: &Goal, allowed: Vec<usize>| {
        let columns = allowed.iter().map(|&index| &knobs[index].slopes[..]);
        let turns = solve(columns, goal, slack)?;
        let needed = turns.iter().map(|&(column, _)| allowed[column]).collect();
        Some(Plan {
            goal: goal.clone(),
            allowed,
            needed,
        })
    };
    let is_reachable = |goal: &&Goal| plan(goal, open.clone()).is_some();
    let goals: Vec<_> = goals.iter().filter(is_reachable).collect();

    let groups = Groups::of(knobs, &open);
    let mut choices: Vec<_> = (0..1u32 << groups.count)
        .map(|choice| (groups.disturbed_by(choice), choice))
        .collect();
    choices.sort_unstable();
    let mut ties = choices.chunk_by(|a, b| a.0 == b.0);
    ties.find_map(|tied| {
        goals.iter().find_map(|goal| {
            let plans = tied.iter().filter_map(|&(_, choice)| {
                let is_allowed = |index: &usize| groups.bits[index] & !choice == 0;
                plan(goal, open.iter().copied().filter(is_allowed).collect())
            });
            plans.min_by_key(|plan| plan.needed.iter().rev().copied().collect::<Vec<_>>())
        })
    })
}

/// Knobs that disturb the same things are a group, and a choice of groups is a set of bits.
struct Groups {
    count: usize,
    /// By the knob's index. One that disturbs nothing has no bit.
    bits: HashMap<usize, u32>,
    /// How many things are disturbed by exactly the groups of each set of bits.
    things: HashMap<u32, usize>,
}

impl Groups {
    fn of(knobs: &[Knob], open: &[usize]) -> Self {
        let mut by_size = open.to_vec();
        by_size.sort_by_key(|&index| knobs[index].all_others().count());
        let mut known: Vec<&Knob> = Vec::new();
        let mut bits = HashMap::new();
        let mut disturbers = HashMap::<&Other, u32>::new();
        for index in by_size {
            let knob = &knobs[index];
            if knob.all_others().next().is_none() {
                bits.insert(index, 0);
                continue;
            }
            let same = known
                .iter()
                .position(|it| it.all_others().eq(knob.all_others()));
            let bit = 1 << same.unwrap_or(known.len()).min(MOST_GROUPS - 1);
            bits.insert(index, bit);
            if same.is_none() {
                known.push(knob);
                for other in knob.all_others() {
                    *disturbers.entry(other).or_default() |= bit;
                }
            }
        }
        let mut things = HashMap::new();
        for groups in disturbers.into_values() {
            *things.entry(groups).or_default() += 1;
        }
        Self {
            count: known.len().min(MOST_GROUPS),
            bits,
            things,
        }
    }

    fn disturbed_by(&self, choice: u32) -> usize {
        let disturbed = self.things.iter().filter(|it| it.0 & choice != 0);
        disturbed.map(|(_, count)| count).sum()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn subtract(from: &mut [f64], times: f64, other: &[f64]) {
    if times != 0.0 {
        from.iter_mut()
            .zip(other)
            .for_each(|(it, other)| *it -= times * other);
    }
}

/// How much of each column adds up to the goal, using as few of the later columns as it can.
///
/// This is least squares by Gram-Schmidt, which takes the columns in order and stops when it has enough.
pub fn solve<'a>(
    columns: impl Iterator<Item = &'a [f64]>,
    goal: &Goal,
    slack: f64,
) -> Option<Vec<(usize, f64)>> {
    /// The part of a column that no earlier one could give.
    struct Direction {
        column: usize,
        unit: Vec<f64>,
        length: f64,
        /// How much of each earlier direction the column holds.
        overlaps: Vec<f64>,
        wanted: f64,
        reach: f64,
    }
    let mut left: Vec<f64> = goal.iter().flatten().copied().collect();
    let enough = slack + DOUBT * largest(&left);
    let mut directions: Vec<Direction> = Vec::new();
    for (column, slopes) in columns.enumerate() {
        if largest(&left) <= slack {
            break;
        }
        let rows = slopes.iter().zip(goal).filter(|(_, gain)| gain.is_some());
        let mut unit: Vec<f64> = rows.map(|(slope, _)| *slope).collect();
        let (whole, reach) = (dot(&unit, &unit).sqrt(), largest(&unit));
        let overlap = |earlier: &Direction| {
            let overlap = dot(&unit, &earlier.unit);
            subtract(&mut unit, overlap, &earlier.unit);
            overlap
        };
        let overlaps = directions.iter().map(overlap).collect();
        let length = dot(&unit, &unit).sqrt();
        if length > 5.0 * DOUBT * whole {
            unit.iter_mut().for_each(|it| *it /= length);
            let wanted = dot(&left, &unit);
            subtract(&mut left, wanted, &unit);
            directions.push(Direction {
                column,
                unit,
                length,
                overlaps,
                wanted,
                reach,
            });
        }
    }
    if largest(&left) > enough {
        return None;
    }
    let mut turns = Vec::new();
    while let Some(last) = directions.pop() {
        let amount = last.wanted / last.length;
        for (earlier, overlap) in directions.iter_mut().zip(last.overlaps) {
            earlier.wanted -= amount * overlap;
        }
        if (amount * last.reach).abs() > slack / 4.0 {
            turns.push((last.column, amount));
        }
    }
    turns.reverse();
    Some(turns)
}
