//! Makes up the next move at random, from what the player can see around them.

use bevy_platform::collections::HashSet;
use fastrand::Rng;
use glam::{DVec2, DVec3};

use super::boxes::{distance_to, own_box};
use super::moves::{Aim, AtEdge, FULL_PRESS_TICKS, Heading, Move, jump_length};
use super::observe::nearby_characters;
use super::odds;
use super::pad::Stick;
use teacup_sim::game::Game;
use teacup_sim::script::Scripts;
use teacup_world::level::Id;
use teacup_world::level::bounds::Bounds;
use teacup_world::level::solid::RAY;

/// How far away things are aimed at, in metres, and how many of them are weighed.
const SIGHT: f64 = 14.0;
const MOST_SEEN: usize = 64;
/// An aim lies no further than this beyond the near side of its thing.
const DEEPEST_AIM: f64 = 6.0;
/// Metres a second at which a thing is worth waiting for.
const NOTICEABLE_SPEED: f64 = 0.3;
/// The longest waits, in ticks: for a ride to come round, and for what happens only once.
const LONG_WAIT: u32 = 10 * 60;
const LONGEST_WAIT: u32 = 90 * 60;

/// What a worker has learnt of the level, beyond what is in sight.
pub(super) struct Surroundings<'a> {
    pub game: &'a Game,
    pub scripts: Scripts<'a>,
    pub goal: Option<Id>,
    /// The things with a function that the player can set off, however far away.
    pub landmarks: &'a [Id],
    /// What any attempt has been on or in, and what this attempt has set off.
    pub visited: &'a HashSet<Id>,
    pub triggered: &'a [Id],
    pub extra_count: usize,
}

pub(super) fn choose(around: &Surroundings, rng: &mut Rng) -> Move {
    let game = around.game;
    let is_grounded = game.player.ground().is_some();
    let sight = Bounds::around(game.player.position(), DVec3::splat(SIGHT));
    let seen: Vec<Id> = (game.level.near(sight, MOST_SEEN).iter())
        .map(|solid| solid.id)
        .collect();
    let characters = nearby_characters(game, SIGHT);
    let anything_moves = !characters.is_empty() || seen.iter().any(|&id| game.level.is_moving(id));
    if is_grounded && chance(rng, odds::VERY_LONG_WAIT) {
        return Move::waiting(spread(rng, LONG_WAIT, LONGEST_WAIT));
    }
    if is_grounded && chance(rng, odds::WAIT[usize::from(anything_moves)]) {
        return Move::waiting(spread(rng, 30, LONG_WAIT));
    }

    if !characters.is_empty() && chance(rng, odds::POUNCE) {
        let rank = spread(rng, 1, characters.len() as u32 + 1) as usize - 1;
        return pounce(around, characters[rank.min(characters.len() - 1)], rng);
    }

    let odds_of_aiming = odds::AIM[usize::from(game.player.settings.gravity_free)];
    let target = chance(rng, odds_of_aiming).then(|| pick_target(around, &seen, rng));
    let heading = match target.flatten() {
        Some(id) => Heading::Toward(aim_at(game, id, rng)),
        None if chance(rng, odds::STAND_STILL) => Heading::Still,
        None => Heading::Stick(random_stick(rng)),
    };
    let mut plan = vary(game, heading, around.extra_count, rng);
    if is_grounded && plan.wait == 0 && chance(rng, odds::PAUSE_FIRST[usize::from(anything_moves)])
    {
        plan.wait = spread(rng, 5, 120);
    }
    plan
}

/// Goes for a character, mostly by jumping on its head. That beats an enemy, or passes it.
fn pounce(around: &Surroundings, id: Id, rng: &mut Rng) -> Move {
    let game = around.game;
    let Some(character) = game.crowd.get(id) else {
        return Move::default();
    };
    let head = character.position() + character.up() * character.height();
    let heading = Heading::Toward(Aim::new(&game.level, Some(id), head));
    let mut plan = vary(game, heading, around.extra_count, rng);
    if chance(rng, odds::JUMP_ON_HEAD) {
        let reach = jump_length(game, head).unwrap_or(game.player.settings.speed / 2.0);
        plan.jumps_within = Some(reach * (0.4 + rng.f64()));
    }
    plan
}

/// One of the many ways to make for a heading.
pub(super) fn vary(game: &Game, heading: Heading, extra_count: usize, rng: &mut Rng) -> Move {
    let mut plan = Move {
        heading,
        ticks: rng.u32(15..=60),
        hold: if chance(rng, odds::FULL_JUMP) {
            FULL_PRESS_TICKS
        } else {
            rng.u32(1..15)
        },
        brakes: chance(rng, odds::BRAKE),
        falls_to_the_end: chance(rng, odds::FALL_TO_THE_END),
        ..Move::default()
    };
    if game.player.ground().is_none() {
        plan.jumps_after_ticks = chance(rng, odds::JUMP_IN_AIR).then(|| spread(rng, 1, 60) - 1);
    } else {
        plan_takeoff(game, &mut plan, rng);
        plan_boarding(game, &mut plan, rng);
    }
    if chance(rng, odds::PRESS_AGAIN) {
        plan.air_presses = spread(rng, 1, 8);
        plan.press_interval = rng.u32(12..=70);
    }
    plan.flight_ticks = chance(rng, odds::END_IN_FLIGHT).then(|| rng.u32(8..=50));
    if extra_count > 0 && chance(rng, odds::EXTRA) {
        plan.extras = 1 << rng.usize(..extra_count);
        if chance(rng, odds::SECOND_EXTRA) {
            plan.extras |= 1 << rng.usize(..extra_count);
        }
        plan.extras_from = spread(rng, 1, 90) - 1;
        plan.extras_until = plan.extras_from + spread(rng, 1, 240);
    }
    plan
}

fn plan_takeoff(game: &Game, plan: &mut Move, rng: &mut Rng) {
    let jump_length = jump_length(game, game.player.position()).unwrap_or(SIGHT);
    plan.at_edge = match rng.u32(..100) {
        0..35 => AtEdge::Jump(rng.f64().powi(3)),
        35..60 => AtEdge::JumpLate(rng.u32(..6)),
        60..85 => AtEdge::Stop,
        _ => AtEdge::WalkOff,
    };
    plan.jumps_at_walls = chance(rng, odds::JUMP_AT_WALL);
    match (rng.u32(..100), plan.heading) {
        (0..15, _) | (_, Heading::Still) => plan.jumps_after_ticks = Some(rng.u32(..plan.ticks)),
        (15..45, Heading::Toward(_)) => {
            plan.jumps_within = Some(0.5 + rng.f64().powi(2) * jump_length)
        }
        _ => {}
    }
}

/// Waits for an aim that is coming nearer, whether it is the aim or the player that rides.
fn plan_boarding(game: &Game, plan: &mut Move, rng: &mut Rng) {
    let Heading::Toward(aim) = plan.heading else {
        return;
    };
    let player = &game.player;
    let ground_velocity = player.velocity() - player.body.velocity;
    let (way, distance) = (aim.position(&game.level) - player.position()).normalize_and_length();
    let closing_speed = (ground_velocity - aim.velocity(&game.level)).dot(way);
    if closing_speed > NOTICEABLE_SPEED && chance(rng, odds::WAIT_FOR_RIDE) {
        plan.wait = LONG_WAIT;
        plan.waits_until_within = Some(rng.f64() * distance);
    }
}

/// Likeliest is what is near, has never been visited, and reacts to the player.
fn pick_target(around: &Surroundings, seen: &[Id], rng: &mut Rng) -> Option<Id> {
    let game = around.game;
    if around.goal.is_some() && chance(rng, odds::AIM_AT_GOAL) {
        return around.goal;
    }
    let looks_far = !around.landmarks.is_empty() && chance(rng, odds::AIM_FAR);
    let mut picked = None;
    let mut total = 0.0;
    for &id in if looks_far { around.landmarks } else { seen } {
        let Some(solid) = game.level.solid(id) else {
            continue;
        };
        let reacts = around.scripts.reacts_to_player(id);
        let interest = if around.goal == Some(id) || (reacts && !around.triggered.contains(&id)) {
            4.0
        } else if reacts || (solid.thing.solid && solid.thing.walkable) {
            1.0
        } else {
            0.15
        };
        let novelty = if around.visited.contains(&id) {
            1.0
        } else {
            4.0
        };
        let distance = distance_to(&game.level, id, game.player.position())?;
        let weight = interest * novelty / (4.0 + distance).powi(2);
        total += weight;
        if rng.f64() * total < weight {
            picked = Some(id);
        }
    }
    picked
}

/// A point toward the near side of a thing: inside a zone, or on top of a solid.
fn aim_at(game: &Game, id: Id, rng: &mut Rng) -> Aim {
    let level = &game.level;
    let player = &game.player;
    let pose = level.pose_at(id, 1.0);
    let bounds = own_box(level, id);
    let nearest = pose
        .to_local(player.position())
        .max(bounds.min)
        .min(bounds.max);
    let shares = DVec3::new(rng.f64(), rng.f64(), rng.f64());
    let anywhere = bounds.min + (bounds.max - bounds.min) * shares;
    let middle = bounds.min.midpoint(bounds.max);
    let inward = pose.to_world(anywhere.lerp(middle, rng.f64())) - pose.to_world(nearest);
    let share = 1.0 - 0.8 * rng.f64().powi(2);
    let point = pose.to_world(nearest) + inward.clamp_length_max(DEEPEST_AIM) * share;

    let solid = level.solid(id).filter(|solid| solid.thing.solid);
    let surface = solid.and_then(|solid| {
        if player.settings.gravity_free {
            return solid.closest(point, point, RAY, DEEPEST_AIM);
        }
        let above = point + player.up() * SIGHT;
        solid.first_hit(above, -player.up(), 2.0 * SIGHT, RAY)
    });
    Aim::new(level, Some(id), surface.map_or(point, |hit| hit.point))
}

/// Levels are mostly built along their axes, so half of the directions are those of keys.
pub(super) fn random_stick(rng: &mut Rng) -> Stick {
    let turns = if rng.bool() {
        rng.f64()
    } else {
        f64::from(rng.u8(..8)) / 8.0
    };
    Stick::toward(DVec2::from_angle(turns * std::f64::consts::TAU))
}

pub(super) fn chance(rng: &mut Rng, odds: f64) -> bool {
    rng.f64() < odds
}

/// A whole number between two others, with each doubling as likely as the next.
pub(super) fn spread(rng: &mut Rng, least: u32, most: u32) -> u32 {
    let ratio = f64::from(most) / f64::from(least);
    (f64::from(least) * ratio.powf(rng.f64())) as u32
}
