//! One tick of several characters, which block one another.
//!
//! 1. Work out where the ground alone would carry each, and which can come near which.
//! 2. Let each take its stride in turn. It meets those before it where they really went, and those
//!    after it where they are carried. So nobody walks into a place that another needs, nobody
//!    pushes, and a crowd that presses together stands still.
//! 3. Separate those that the solids, a ride or a spawn have put inside each other.
//! 4. Tell both sides of each touch that has begun.

use glam::DVec3;

use super::controller::Character;
use super::events::SensorEvent;
use super::neighbour::{GroupMember, Neighbour, PLAYER};
use super::separate::separate;
use super::stride::Terms;
use super::tolerances::{PARTED, SKIN};
use crate::level::bounds::{Bounds, build_tree};
use crate::level::{Id, Level};

/// Room around a character's expected way, for steps, steering and being pushed.
const SLACK: f64 = 0.25;
/// In a heap, a character looks at only this many others.
const MOST_EXAMINED: usize = 96;
/// Of those it meets only this many, the nearest. In a tight crowd it touches six.
const MOST_NEIGHBOURS: usize = 24;

/// All the characters together may do the work of this many, so that thousands cannot stall the game.
const FULL_SHARES: f64 = 16.0;

/// A touch in this tick: the places of two members, and the normal from the second at the first.
struct MemberTouch {
    first: usize,
    second: usize,
    normal: DVec3,
}

/// Advances every member by `dt` seconds. Says whether any reached a limit on work.
pub fn advance_together(members: &mut [GroupMember], level: &mut Level, dt: f64) -> bool {
    let shared = Terms {
        dt,
        work_share: (FULL_SHARES / members.len() as f64).min(1.0),
    };
    let mut cut_short = false;
    level.refresh_index();
    let mut sweeps: Vec<_> = members
        .iter()
        .map(|member| carried_sweep(member, level, dt))
        .collect();
    let nearby = find_nearby(members, &sweeps, dt);
    let mut touches = Vec::new();
    let mut neighbours = Vec::new();
    for (index, member) in members.iter_mut().enumerate() {
        neighbours.clear();
        neighbours.extend(nearby[index].iter().map(|&other| sweeps[other]));
        let character = &mut *member.character;
        let warps = character.body.warps;
        let terms = if member.id == PLAYER {
            Terms { dt, ..Terms::ALONE }
        } else {
            shared
        };
        let outcome = character.advance_among(level, &mut neighbours, terms);
        cut_short |= outcome.cut_short;
        for (id, normal) in outcome.met {
            let other = nearby[index].iter().find(|&&other| sweeps[other].id == id);
            touches.extend(other.map(|&second| MemberTouch {
                first: index,
                second,
                normal,
            }));
        }
        let end = character.capsule();
        let start = if character.body.warps == warps {
            sweeps[index].start
        } else {
            end
        };
        sweeps[index] = Neighbour::new(member.id, start, end, character.velocity());
    }
    separate(members, &nearby, &sweeps, level, shared);
    report_touches(members, &nearby, &touches);
    cut_short
}

/// A member's way through the tick if it made no move of its own.
fn carried_sweep(member: &GroupMember, level: &Level, dt: f64) -> Neighbour {
    let character = &*member.character;
    let start = character.capsule();
    let carried = match &character.body.ground {
        None => character.body.inherited * dt,
        Some(anchor)
            if level.is_live(anchor.id)
                && level.is_moving(anchor.id)
                && !level.has_teleported(anchor.id) =>
        {
            anchor.centre_at(&level.pose_at(anchor.id, 1.0), start.radius + SKIN) - start.low
        }
        Some(_) => DVec3::ZERO,
    };
    Neighbour::new(
        member.id,
        start,
        start.shifted(carried),
        character.velocity(),
    )
}

/// A box around everywhere that a character is likely to be in this tick.
fn reach(character: &Character, sweep: &Neighbour, dt: f64) -> Bounds {
    let flown = sweep.start.shifted(character.velocity() * dt);
    let ends = [sweep.end, flown].map(|capsule| capsule.bounds());
    ends.into_iter()
        .fold(sweep.start.bounds(), Bounds::union)
        .grown(SLACK)
}

/// For each member, the places of the others that it may meet in this tick.
fn find_nearby(members: &[GroupMember], sweeps: &[Neighbour], dt: f64) -> Vec<Vec<usize>> {
    if members.len() < 2 {
        return vec![Vec::new(); members.len()];
    }
    let boxes: Vec<_> = std::iter::zip(members, sweeps)
        .map(|(member, sweep)| reach(member.character, sweep, dt).narrow())
        .collect();
    let tree = build_tree(boxes.iter().copied().enumerate().collect());
    let near = |index: usize| {
        let found = tree
            .intersect_aabb(&boxes[index])
            .map(|other| other as usize);
        let mut others: Vec<_> = found
            .filter(|&other| other != index)
            .take(MOST_EXAMINED)
            .collect();
        if others.len() > MOST_NEIGHBOURS {
            let distance = |other: usize| {
                sweeps[other]
                    .start
                    .low
                    .distance_squared(sweeps[index].start.low)
            };
            others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            others.truncate(MOST_NEIGHBOURS);
        }
        others
    };
    (0..members.len()).map(near).collect()
}

fn report_touches(members: &mut [GroupMember], nearby: &[Vec<usize>], touches: &[MemberTouch]) {
    let mut touched: Vec<(usize, Id)> = Vec::new();
    for &MemberTouch {
        first,
        second,
        normal,
    } in touches
    {
        for (index, other, normal) in [(first, second, normal), (second, first, -normal)] {
            let id = members[other].id;
            let character = &mut *members[index].character;
            if !character.body.touching_bodies.contains(&id) {
                character.body.touching_bodies.push(id);
                character.sensor_events.push(SensorEvent::Touch(id, normal));
            }
            touched.push((index, id));
        }
    }
    touched.sort_unstable();
    for index in 0..members.len() {
        if members[index].character.body.touching_bodies.is_empty() {
            continue;
        }
        let mut touching = std::mem::take(&mut members[index].character.body.touching_bodies);
        let own = members[index].character.capsule();
        touching.retain(|id| {
            let other = nearby[index]
                .iter()
                .map(|&other| &members[other])
                .find(|other| other.id == *id);
            let is_close =
                |other: &GroupMember| own.approach(&other.character.capsule()).gap < PARTED;
            touched.binary_search(&(index, *id)).is_ok() || other.is_some_and(is_close)
        });
        members[index].character.body.touching_bodies = touching;
    }
}
