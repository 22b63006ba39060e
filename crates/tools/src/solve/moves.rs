//! A move is a second or so of play with one purpose, such as to run at a ledge and jump for it.
//!
//! It watches the game and steers, as a player does. So most moves land where they were aimed,
//! and one can be made again from a slightly different place.

use glam::DVec3;

use super::pad::{Pad, Stick};
use super::steering::Steering;
use teacup_sim::game::Game;
use teacup_world::level::bounds::Bounds;
use teacup_world::level::solid::RAY;
use teacup_world::level::{Id, Level};
use teacup_world::tick::DT;

/// A press of jump that is held this long gives the whole jump, also in a level that cuts short ones off.
pub(super) const FULL_PRESS_TICKS: u32 = 30;
/// Metres from its aim at which a walk has arrived.
const ARRIVED: f64 = 0.45;
/// The stick moves this often at most, and only for a real change, which keeps the answer short.
const STEERING_TICKS: u32 = 4;
const STEERING_CHANGE: f64 = 0.12;
/// Metres a second by which a flight may miss the speed that lands it on its aim.
const FLIGHT_TOLERANCE: f64 = 0.7;
/// A walker that has made under this share of its speed, for this many ticks, is at a wall.
const BLOCKED_SHARE: f64 = 0.25;
const BLOCKED_TICKS: u32 = 7;
/// Less time in the air than this is a bump in the ground.
const SHORTEST_FLIGHT: u32 = 4;
/// A longer flight goes on as a new move.
const LONGEST_FLIGHT: u32 = 180;
/// A gain of upward speed in one tick that only a spring or a script gives.
const LAUNCH_SPEED: f64 = 3.0;
/// Ground that is further below the feet than this is past an edge.
const EDGE_DROP: f64 = 0.7;
/// A fall faster than this is checked for anything left to land on, within these metres.
const FALLING_SPEED: f64 = 6.0;
const FALL_REACH: f64 = 8.0;
const FALL_DEPTH: f64 = 10_000.0;

/// A point that moves with a thing, or else is fixed in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aim {
    pub thing: Option<Id>,
    local: DVec3,
    /// Where it was when chosen, for when its thing has gone.
    world: DVec3,
}

impl Aim {
    pub fn new(level: &Level, thing: Option<Id>, world: DVec3) -> Self {
        let pose = thing.and_then(|id| level.pose(id));
        Self {
            thing,
            local: pose.map_or(world, |pose| pose.to_local(world)),
            world,
        }
    }

    pub fn first_position(&self) -> DVec3 {
        self.world
    }

    pub fn position(&self, level: &Level) -> DVec3 {
        let pose = self.thing.and_then(|id| level.pose(id));
        pose.map_or(self.world, |pose| pose.to_world(self.local))
    }

    pub fn velocity(&self, level: &Level) -> DVec3 {
        let Some(id) = self.thing.filter(|&id| level.is_live(id)) else {
            return DVec3::ZERO;
        };
        (self.position(level) - level.pose_at(id, 0.0).to_world(self.local)) / DT
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Heading {
    #[default]
    Still,
    Stick(Stick),
    Toward(Aim),
}

/// What to do where the ground ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum AtEdge {
    #[default]
    WalkOff,
    Stop,
    /// Jump this many metres before it.
    Jump(f64),
    /// Jump this many ticks after it, which coyote time may allow.
    JumpLate(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Move {
    /// A button on the screen to choose in its first tick.
    pub choice: Option<u32>,
    /// Ticks to stand still first.
    pub wait: u32,
    /// Ends the wait when the aim has come this near or, unless it is patient, stops coming nearer.
    pub waits_until_within: Option<f64>,
    pub is_patient: bool,
    pub heading: Heading,
    /// Ticks after which it ends, once on the ground.
    pub ticks: u32,
    pub at_edge: AtEdge,
    pub jumps_at_walls: bool,
    pub jumps_after_ticks: Option<u32>,
    /// Jumps when this many metres from its aim.
    pub jumps_within: Option<f64>,
    /// Ticks that each press of jump is held.
    pub hold: u32,
    /// Further presses in the air, and the ticks from each to the next.
    pub air_presses: u32,
    pub press_interval: u32,
    /// Slows in the air so as to land on its aim.
    pub brakes: bool,
    /// Ends after this many ticks in the air, so that the next move starts in flight.
    pub flight_ticks: Option<u32>,
    /// Goes on falling with nothing below, in case a script catches the player.
    pub falls_to_the_end: bool,
    /// The extra switches to hold, from one tick until another.
    pub extras: u32,
    pub extras_from: u32,
    pub extras_until: u32,
}

impl Move {
    pub fn waiting(ticks: u32) -> Self {
        Self {
            wait: ticks,
            ..Self::default()
        }
    }
}

pub(super) enum Decision {
    Hold(Pad),
    /// The move has done what it was for.
    Done,
    /// Its ticks are up, and it could be made again to go further.
    Unfinished,
    /// The player is falling, with nothing below.
    Doomed,
}

/// A move in progress.
pub(super) struct Pilot {
    plan: Move,
    steering: Steering,
    pad: Pad,
    waited: u32,
    wait_distance: f64,
    tick: u32,
    air_ticks: u32,
    blocked_ticks: u32,
    last_press: Option<u32>,
    presses: u32,
    rise_speed: Option<f64>,
}

impl Pilot {
    pub fn new(plan: Move, steering: Steering, pad: Pad) -> Self {
        Self {
            plan,
            steering,
            pad,
            waited: 0,
            wait_distance: f64::INFINITY,
            tick: 0,
            air_ticks: 0,
            blocked_ticks: 0,
            last_press: None,
            presses: 0,
            rise_speed: None,
        }
    }

    /// What to hold in the next tick.
    pub fn decide(&mut self, game: &Game) -> Decision {
        if self.is_waiting(game) {
            self.waited += 1;
            self.pad = Pad::default();
            return Decision::Hold(self.pad);
        }
        if let Some(end) = self.end(game) {
            return end;
        }
        self.count_ticks(game);
        self.steer(game);
        self.press_jump(game);
        let holds_extras = (self.plan.extras_from..self.plan.extras_until).contains(&self.tick);
        self.pad.extras = if holds_extras { self.plan.extras } else { 0 };
        self.tick += 1;
        Decision::Hold(self.pad)
    }

    fn is_waiting(&mut self, game: &Game) -> bool {
        if let (Some(within), Heading::Toward(aim)) =
            (self.plan.waits_until_within, self.plan.heading)
            && self.waited < self.plan.wait
        {
            let distance = aim.position(&game.level).distance(game.player.position());
            let has_stopped_walking = game.player.body.velocity == DVec3::ZERO;
            let is_leaving = has_stopped_walking && distance >= self.wait_distance;
            if distance < within || (is_leaving && !self.plan.is_patient) {
                self.plan.wait = 0;
            }
            self.wait_distance = distance;
        }
        self.waited < self.plan.wait
    }

    fn end(&mut self, game: &Game) -> Option<Decision> {
        let player = &game.player;
        let rise_speed = player.velocity().dot(player.up());
        let gain = rise_speed - self.rise_speed.replace(rise_speed).unwrap_or(rise_speed);
        if self.tick == 0 && (self.plan.ticks > 0 || self.waited == 0) {
            return None;
        }
        if player.ground().is_none() {
            let is_launched = gain > LAUNCH_SPEED && rise_speed > LAUNCH_SPEED && !self.pad.jump;
            if is_launched || self.air_ticks >= self.plan.flight_ticks.unwrap_or(LONGEST_FLIGHT) {
                return Some(Decision::Done);
            }
            return self.is_doomed(game).then_some(Decision::Doomed);
        }
        let is_stuck = self.blocked_ticks > 2 * BLOCKED_TICKS;
        let has_arrived = self.flat_distance(game).is_some_and(|left| left < ARRIVED)
            && (self.plan.jumps_within.is_none() || self.presses > 0);
        let is_at_edge = self.plan.at_edge == AtEdge::Stop && is_edge_ahead(game, 2.0 * ARRIVED);
        if self.air_ticks >= SHORTEST_FLIGHT || is_stuck || has_arrived || is_at_edge {
            return Some(Decision::Done);
        }
        (self.tick >= self.plan.ticks).then_some(Decision::Unfinished)
    }

    fn is_doomed(&self, game: &Game) -> bool {
        let player = &game.player;
        let velocity = player.velocity();
        let may_be_saved = self.plan.falls_to_the_end
            || player.settings.gravity_free
            || player.body.pull.normalize_or_zero() != DVec3::NEG_Y
            || (1..=self.plan.air_presses).contains(&self.presses);
        if may_be_saved || velocity.y > -FALLING_SPEED || !self.tick.is_multiple_of(STEERING_TICKS)
        {
            return false;
        }
        let reach = FALL_REACH + 2.0 * velocity.with_y(0.0).length();
        let below = Bounds::between(
            player.position() + DVec3::new(reach, 0.0, reach),
            player.position() - DVec3::new(reach, FALL_DEPTH, reach),
        );
        game.level.near(below, 1).is_empty()
    }

    fn count_ticks(&mut self, game: &Game) {
        let player = &game.player;
        let is_grounded = player.ground().is_some();
        let speed = player.body.velocity.dot(player.body.wish);
        let is_blocked = is_grounded
            && player.body.wish != DVec3::ZERO
            && speed.abs() < BLOCKED_SHARE * player.settings.speed;
        self.blocked_ticks = if is_blocked {
            self.blocked_ticks + 1
        } else {
            0
        };
        self.air_ticks = if is_grounded { 0 } else { self.air_ticks + 1 };
    }

    fn flat_distance(&self, game: &Game) -> Option<f64> {
        let Heading::Toward(aim) = self.plan.heading else {
            return None;
        };
        let offset = aim.position(&game.level) - game.player.position();
        Some(offset.reject_from_normalized(game.player.up()).length())
    }

    fn steer(&mut self, game: &Game) {
        let stick = match self.plan.heading {
            Heading::Still => Stick::default(),
            Heading::Stick(stick) => stick,
            Heading::Toward(_) if !self.tick.is_multiple_of(STEERING_TICKS) => return,
            Heading::Toward(aim) => {
                let is_past_takeoff = self.presses > 0 || self.air_ticks >= 2 * SHORTEST_FLIGHT;
                let is_flying = game.player.ground().is_none() && is_past_takeoff;
                let landing = (is_flying && self.plan.brakes).then(|| way_to_land(game, &aim));
                let straight = aim.position(&game.level) - game.player.position();
                (self.steering).stick(game, landing.flatten().unwrap_or(straight))
            }
        };
        if stick.tilt().distance(self.pad.stick.tilt()) > STEERING_CHANGE {
            self.pad.stick = stick;
        }
    }

    fn press_jump(&mut self, game: &Game) {
        let since_press = self.last_press.map(|press| self.tick - press);
        let is_due = match since_press {
            None => self.is_time_to_jump(game),
            Some(ticks) => {
                self.presses <= self.plan.air_presses && ticks >= self.plan.press_interval
            }
        };
        if is_due && !self.pad.jump {
            self.pad.jump = true;
            self.last_press = Some(self.tick);
            self.presses += 1;
        } else if is_due || since_press.is_none_or(|ticks| ticks >= self.plan.hold) {
            self.pad.jump = false;
        }
    }

    fn is_time_to_jump(&self, game: &Game) -> bool {
        let plan = &self.plan;
        let is_at_edge = match plan.at_edge {
            AtEdge::Jump(_) if self.air_ticks > 0 => game.player.can_jump(),
            AtEdge::Jump(metres) => is_edge_ahead(game, metres),
            AtEdge::JumpLate(ticks) => self.air_ticks > ticks,
            AtEdge::WalkOff | AtEdge::Stop => false,
        };
        let is_near = |within| self.flat_distance(game).is_some_and(|left| left < within);
        is_at_edge
            || (plan.jumps_at_walls && self.blocked_ticks >= BLOCKED_TICKS)
            || plan
                .jumps_after_ticks
                .is_some_and(|ticks| self.tick >= ticks)
            || plan.jumps_within.is_some_and(is_near)
    }
}

/// Whether the ground ends within so many metres of where the next tick puts the player.
fn is_edge_ahead(game: &Game, metres: f64) -> bool {
    let player = &game.player;
    if player.settings.gravity_free {
        return false;
    }
    let ahead = player.position() + player.body.velocity * DT + player.body.wish * metres;
    let from = ahead + player.up() * player.settings.height / 2.0;
    let to = ahead - player.up() * (EDGE_DROP + metres);
    (game.level.cast(from, to, RAY, true, |thing| thing.solid)).is_none()
}

/// How far a running jump carries before it comes down to the height of a point, if it gets so high.
pub(super) fn jump_length(game: &Game, to: DVec3) -> Option<f64> {
    let player = &game.player;
    let rise = (to - player.position()).dot(player.up());
    let gravity = player.body.pull.length();
    let seconds = seconds_to_fall(-rise, -player.settings.jump_speed, gravity)?;
    Some(player.settings.speed * seconds)
}

fn seconds_to_fall(metres: f64, fall_speed: f64, gravity: f64) -> Option<f64> {
    let landing_speed = (fall_speed.powi(2) + 2.0 * gravity * metres).sqrt();
    Some((landing_speed - fall_speed) / gravity)
        .filter(|seconds| seconds.is_finite() && *seconds > 0.0)
}

/// The way to push so that a flight comes down on the aim, or none if it is out of reach.
fn way_to_land(game: &Game, aim: &Aim) -> Option<DVec3> {
    let (down, gravity) = game.player.body.pull.normalize_and_length();
    let offset = aim.position(&game.level) - game.player.position();
    let velocity = game.player.velocity() - aim.velocity(&game.level);
    let seconds = seconds_to_fall(offset.dot(down), velocity.dot(down), gravity)?;
    let wanted = offset.reject_from_normalized(down) / seconds;
    let correction = wanted - velocity.reject_from_normalized(down);
    Some(if correction.length() < FLIGHT_TOLERANCE {
        DVec3::ZERO
    } else if correction.dot(wanted) < 0.0 {
        correction
    } else {
        wanted + correction
    })
}
