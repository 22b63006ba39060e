//! One tick of several characters, which block one another.
//!
//! 1. Work out where the ground alone would carry each, and which can come near which.
//! 2. Let each take its stride in turn. It meets those before it where they really went, and those
//!    after it where they are carried. So nobody walks into a place that another needs, nobody
//!    pushes, and a crowd that presses together stands still.
//!    One that sleeps, among others that do, takes none.
//! 3. Separate those that the solids, a ride or a spawn have put inside each other.
//! 4. Tell both sides of each touch that has begun.

use glam::DVec3;

use super::controller::Character;
use super::events::SensorEvent;
use super::nearby::{Nearby, find_nearby};
use super::neighbour::{GroupMember, Neighbour, PLAYER};
use super::separate::separate;
use super::stride::Terms;
use super::tolerances::{PARTED, SKIN};
use crate::level::bounds::Bounds;
use crate::level::{Id, Level};

/// Room around a character's expected way, for steps, steering and being pushed.
const SLACK: f64 = 0.25;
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
        may_sleep: true,
    };
    let mut cut_short = false;
    level.refresh_index();
    let mut sweeps: Vec<_> = members
        .iter()
        .map(|member| carried_sweep(member, level, dt))
        .collect();
    let boxes = std::iter::zip(&*members, &sweeps)
        .map(|(member, sweep)| reach(member.character, sweep, dt));
    let nearby = find_nearby(&boxes.collect::<Vec<_>>());
    let is_undisturbed: Vec<_> = members
        .iter()
        .map(|member| member.character.is_undisturbed(level, dt))
        .collect();
    let mut touches = Vec::new();
    let mut neighbours = Vec::new();
    for (index, member) in members.iter_mut().enumerate() {
        if is_undisturbed[index] && nearby[index].iter().all(|&other| is_undisturbed[other]) {
            member.character.sensor_events.clear();
            continue;
        }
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
    for member in members {
        member.character.intent.keeps_footing = false;
    }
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

fn report_touches(members: &mut [GroupMember], nearby: &[Nearby], touches: &[MemberTouch]) {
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
