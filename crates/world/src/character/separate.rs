//! Moving apart characters that are inside each other.
//!
//! Walking never makes them so; a spawn, a ride or a solid that sweeps them together does. Each takes
//! half of the way, as far as the solids let it. One that a solid holds is pinned, and so is one that a
//! pinned one has moved. They give way last, so a row in front of a moving wall shifts as a whole.
//! One that this has not freed within a few ticks looks around for room, and is eased toward that.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::controller::Character;
use super::directions::{flatten, upright};
use super::nearby::Nearby;
use super::neighbour::{GroupMember, Neighbour};
use super::stride::{Stride, Terms};
use super::tolerances::SKIN;
use crate::level::Level;

/// Characters are left alone until they overlap by this much, so that a still crowd stays still.
const ALLOWED_OVERLAP: f64 = 0.005;
/// An overlap of this much, half of the most that is promised, calls for stronger means.
const DEEP_OVERLAP: f64 = 0.025;
/// Each of a deep pair takes more than half of the way, or a heap would take many ticks to spread.
const HEAP_SHARE: f64 = 0.8;
/// What is left after this many passes over the pairs waits for the next tick.
const MOST_PASSES: usize = 16;
/// A tick makes no more moves than this, so that a heap of thousands in one place cannot stall the game.
const MOST_MOVES: usize = 20_000;
/// In a tick nobody is moved farther than this many times the deepest overlap, or a jam would fling them.
const MOST_LEVERAGE: f64 = 4.0;
/// Metres a second at which characters are eased apart, at first and once one has run out of patience.
const EASING_APART: f64 = 7.0;
const HURRYING_APART: f64 = 12.0;
/// Seconds of deep overlap after which a character looks around for room.
const PATIENCE: f64 = 0.04;
/// It looks in so many directions, at each of these distances in radii.
const LOOKS: u32 = 8;
const LOOK_RADII: [f64; 3] = [0.5, 1.25, 2.5];
/// All that looking is about as much work as this many moves.
const MOVES_IN_A_LOOK: usize = 100;
/// A place is worth going to if it leaves no more than this share of the overlap.
const WORTH_GOING: f64 = 0.5;
/// One that has just been put among this many others is in a heap, which easing would not spread in time.
const HEAP: usize = 6;
/// It has just been put there until it has had this many seconds with no deep overlap.
pub(super) const HEAP_TIME: f64 = 0.25;
/// A character that makes less than this share of the room asked of it is held by a solid.
const HELD: f64 = 0.5;
/// Radians. Each multiple of the golden angle points a new way, so a heap spreads evenly.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

struct Separation<'a, 'b> {
    members: &'a mut [GroupMember<'b>],
    level: &'a Level,
    terms: Terms,
    pinned: Vec<bool>,
    /// How much farther each may be moved in this tick.
    range: Vec<f64>,
    moves: usize,
}

/// `nearby` has, for each member, the places of the others that it may overlap.
/// `sweeps` has where each has gone in this tick.
pub(super) fn separate(
    members: &mut [GroupMember],
    nearby: &[Nearby],
    sweeps: &[Neighbour],
    level: &Level,
    terms: Terms,
) {
    let mut deepest = 0.0f64;
    let mut farthest_travel = 0.0f64;
    let mut is_a_heap = false;
    for ((member, others), sweep) in members.iter_mut().zip(nearby).zip(sweeps) {
        let overlap = |&other: &usize| -sweep.end.approach(&sweeps[other].end).gap;
        let depth = others.iter().map(overlap).fold(0.0, f64::max);
        let body = &mut member.character.body;
        if depth > DEEP_OVERLAP {
            body.overlap_time += terms.dt;
            is_a_heap |= body.heap_time > 0.0 && others.len() >= HEAP;
        } else {
            body.overlap_time = 0.0;
            body.heap_time = (body.heap_time - terms.dt).max(0.0);
        }
        if depth > ALLOWED_OVERLAP {
            deepest = deepest.max(depth);
            farthest_travel = farthest_travel.max(sweep.start.low.distance(sweep.end.low));
        }
    }
    if deepest == 0.0 {
        return;
    }
    let is_overdue = |member: &GroupMember| member.character.body.overlap_time > PATIENCE;
    let speed = if members.iter().any(is_overdue) {
        HURRYING_APART
    } else {
        EASING_APART
    };
    // Those in front of a fast wall must keep ahead of it.
    let least = EASING_APART * terms.dt / 2.0;
    let eased = (speed * terms.dt).max(farthest_travel + least);
    let most = deepest * MOST_LEVERAGE;
    let range = |sweep: &Neighbour| {
        let left = (eased - sweep.start.low.distance(sweep.end.low)).max(least);
        if is_a_heap { most } else { most.min(left) }
    };
    let mut separation = Separation {
        range: sweeps.iter().map(range).collect(),
        pinned: vec![false; members.len()],
        members,
        level,
        terms,
        moves: 0,
    };
    for (index, others) in nearby.iter().enumerate().rev().filter(|_| !is_a_heap) {
        if separation.character(index).body.overlap_time > PATIENCE {
            separation.make_for_room(index, others);
        }
    }
    for _ in 0..MOST_PASSES {
        let moves_before = separation.moves;
        for (index, others) in nearby.iter().enumerate() {
            for &other in others {
                separation.part(index, other);
            }
        }
        if separation.moves == moves_before {
            break;
        }
    }
}

impl Separation<'_, '_> {
    fn character(&self, index: usize) -> &Character {
        self.members[index].character
    }

    /// How deep the first is in the second, and the way out, if they overlap too much.
    fn overlap(&self, first: usize, second: usize) -> Option<(f64, DVec3)> {
        let approach = self
            .character(first)
            .capsule()
            .approach(&self.character(second).capsule());
        (approach.gap < -ALLOWED_OVERLAP).then(|| {
            let way = approach.normal.unwrap_or_else(|| self.any_way(first));
            (SKIN - approach.gap, way)
        })
    }

    /// A level direction that differs from one member, and one move, to the next.
    fn any_way(&self, index: usize) -> DVec3 {
        let character = self.character(index);
        let angle = (index + self.moves) as f64 * GOLDEN_ANGLE;
        DQuat::from_axis_angle(character.up(), angle) * character.forward()
    }

    /// Moves a member toward the nearest place that it can slide to and have much more room.
    fn make_for_room(&mut self, index: usize, others: &[usize]) {
        let character = self.character(index);
        let crowding = |character: &Character| -> f64 {
            let gaps = others.iter().map(|&other| {
                character
                    .capsule()
                    .approach(&self.character(other).capsule())
                    .gap
            });
            gaps.map(|gap| (-gap).max(0.0)).sum()
        };
        let now = crowding(character);
        if now <= DEEP_OVERLAP || self.moves >= MOST_MOVES {
            return;
        }
        let best_at = |radii: f64| {
            let shifts = (0..LOOKS).map(|look| {
                let turn = DQuat::from_axis_angle(
                    character.up(),
                    f64::from(look) * TAU / f64::from(LOOKS),
                );
                turn * upright(character.up()) * DVec3::X * radii * character.radius()
            });
            let tries = shifts.filter_map(|shift| {
                let mut trial = character.clone();
                nudge(&mut trial, shift, self.level, self.terms);
                let keeps_its_footing = trial.ground().is_some() || character.ground().is_none();
                keeps_its_footing.then(|| (crowding(&trial), shift))
            });
            tries
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|(left, _)| *left < now * WORTH_GOING)
        };
        let best = LOOK_RADII.into_iter().find_map(best_at);
        self.moves += MOVES_IN_A_LOOK;
        if let Some((_, shift)) = best {
            self.shift(index, shift);
        }
    }

    fn part(&mut self, a: usize, b: usize) {
        if self.moves >= MOST_MOVES {
            return;
        }
        let [first, second] = if self.pinned[a] && !self.pinned[b] {
            [b, a]
        } else {
            [a, b]
        };
        let Some((depth, way)) = self.overlap(first, second) else {
            return;
        };
        if self.pinned[first] == self.pinned[second] {
            let share = if depth > DEEP_OVERLAP {
                HEAP_SHARE
            } else {
                0.5
            };
            self.shift(first, way * depth * share);
            self.shift(second, -way * depth * share);
        } else {
            self.shift(first, way * depth);
        }
        self.pinned[first] |= self.pinned[second];
        // The second takes what is left, and the first what the second could not take.
        for [mover, other] in [[second, first], [first, second]] {
            if let Some((depth, way)) = self.overlap(mover, other) {
                self.shift(mover, way * depth);
                self.pinned[mover] |= self.pinned[other];
            }
        }
        // Held in a line between solids, or one on top of the other, they can only slip aside.
        if let Some((left, way)) = self
            .overlap(first, second)
            .filter(|(left, _)| *left > (depth * HELD).max(DEEP_OVERLAP))
        {
            let aside = flatten(self.any_way(first), way).unwrap_or_default() * left;
            self.shift(first, aside);
            self.shift(second, -aside);
        }
    }

    /// Moves a member as far as the solids, and its range, allow.
    fn shift(&mut self, index: usize, shift: DVec3) {
        self.moves += 1;
        let shift = shift.clamp_length_max(self.range[index]);
        let character = &mut *self.members[index].character;
        let before = character.body.centre;
        nudge(character, shift, self.level, self.terms);
        self.range[index] = (self.range[index] - character.body.centre.distance(before)).max(0.0);
        let made = (character.body.centre - before).dot(shift);
        self.pinned[index] |= made < shift.length_squared() * HELD;
    }
}

/// One that stands moves along the ground.
fn nudge(character: &mut Character, shift: DVec3, level: &Level, terms: Terms) {
    let allowed = match character.ground_normal(level) {
        Some(normal) => shift.reject_from_normalized(normal),
        None => shift,
    };
    Stride::new(level, character, &mut [], terms).nudge(allowed);
}
