//! Moving apart characters that are inside each other.
//!
//! Walking never makes them so; a spawn, a ride or a solid that sweeps them together does. Each takes
//! half of the way, as far as the solids let it. One that a solid holds is pinned, and so is one that a
//! pinned one has moved. They give way last, so a row in front of a moving wall shifts as a whole.

use glam::{DQuat, DVec3};

use super::controller::Character;
use super::directions::flatten;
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
/// Metres a second at which a few characters are eased apart, on top of what the fastest has travelled.
const EASING_APART: f64 = 7.0;
/// Seconds of deep overlap, two thirds of the most that is promised, after which easing is given up.
const PATIENCE: f64 = 0.16;
/// A character with this many others around it is in a heap, which easing would not spread in time.
const HEAP: usize = 6;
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
    nearby: &[Vec<usize>],
    sweeps: &[Neighbour],
    level: &Level,
    terms: Terms,
) {
    let mut deepest = 0.0f64;
    let mut farthest_travel = 0.0f64;
    let mut is_urgent = false;
    for ((member, others), sweep) in members.iter_mut().zip(nearby).zip(sweeps) {
        let overlap = |&other: &usize| -sweep.end.approach(&sweeps[other].end).gap;
        let depth = others.iter().map(overlap).fold(0.0, f64::max);
        let time = &mut member.character.body.overlap_time;
        *time = if depth > DEEP_OVERLAP {
            *time + terms.dt
        } else {
            0.0
        };
        if depth > ALLOWED_OVERLAP {
            deepest = deepest.max(depth);
            farthest_travel = farthest_travel.max(sweep.start.low.distance(sweep.end.low));
            is_urgent |= *time > PATIENCE || others.len() >= HEAP;
        }
    }
    if deepest == 0.0 {
        return;
    }
    let mut range = deepest * MOST_LEVERAGE;
    if !is_urgent {
        range = range.min(EASING_APART * terms.dt + farthest_travel);
    }
    let mut separation = Separation {
        range: vec![range; members.len()],
        pinned: vec![false; members.len()],
        members,
        level,
        terms,
        moves: 0,
    };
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

    /// Moves a member as far as the solids allow. One that stands moves along the ground.
    fn shift(&mut self, index: usize, shift: DVec3) {
        self.moves += 1;
        let shift = shift.clamp_length_max(self.range[index]);
        let character = &mut *self.members[index].character;
        let before = character.body.centre;
        let allowed = match character.ground_normal(self.level) {
            Some(normal) => shift.reject_from_normalized(normal),
            None => shift,
        };
        Stride::new(self.level, character, &mut [], self.terms).nudge(allowed);
        self.range[index] = (self.range[index] - character.body.centre.distance(before)).max(0.0);
        let made = (character.body.centre - before).dot(shift);
        self.pinned[index] |= made < shift.length_squared() * HELD;
    }
}
