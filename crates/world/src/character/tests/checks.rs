//! What must hold of a character from one tick to the next, in any scene.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::clutter::Mixture;
use super::stage::Stage;
use crate::character::{Character, CharacterEvent, Crowd};
use crate::level::Level;
use crate::testing::oracle::clearance;
use crate::tick::DT;

/// A squeeze leaves 2 mm of overlap on each side, and Parry's answer is good to about 1 mm.
const DEEPEST: f64 = 0.006;
/// What a tick may add to a move at the character's and the solids' speed, apart from a stair.
const LONGEST_POP: f64 = 0.25;
/// How many ticks are looked at for shaking, and for speed without motion.
const WINDOW: usize = 20;
/// A step or a turn of up that is undone counts once it is this large, in metres or radians.
const VISIBLE: f64 = 0.005;
/// Going over an edge or into a corner turns back once or twice. More is shaking.
const MOST_REVERSALS: f64 = 3.0;
/// A character that keeps within this distance for the whole window is at rest.
const AT_REST: f64 = 0.01;
/// It may then have the speed that its legs add in a tick.
const FASTEST_AT_REST: f64 = 0.7;

/// The cosine of 25 degrees.
const ALONG_UP: f64 = 0.9;

#[derive(Debug)]
pub(super) enum Fault {
    Tunnel,
    Fling,
    Pop,
    Shake,
    Tremble,
    SpeedAtRest,

    Crush,
    Trap,
    Overlap,
}

pub(super) type Verdict = Result<(), (Fault, f64)>;

pub(super) fn at_most(fault: Fault, value: f64, most: f64) -> Verdict {
    if value <= most {
        Ok(())
    } else {
        Err((fault, value))
    }
}

/// Follows one character through a scene.
pub(super) struct Watch {
    mixture: Mixture,
    before: Character,
    /// The lower sphere's centre and up, in the last few ticks.
    trail: VecDeque<(DVec3, DVec3)>,
    /// The speed of the fastest surface nearby, in the last few ticks.
    solid_speeds: VecDeque<f64>,
}

impl Watch {
    pub fn new(mixture: Mixture, character: &Character) -> Self {
        Self {
            mixture,
            before: character.clone(),
            trail: VecDeque::new(),
            solid_speeds: VecDeque::new(),
        }
    }

    /// `held_for` is how many ticks the input has been the same.
    pub fn check(&mut self, stage: &Stage, now: &Character, held_for: usize) -> Verdict {
        let before = std::mem::replace(&mut self.before, now.clone());
        if now.events.contains(&CharacterEvent::Crush) && !self.mixture.is_moving {
            return Err((Fault::Crush, 1.0));
        }
        if now.body.warps != before.body.warps {
            self.trail.clear();
            return Ok(());
        }
        keep_last(&mut self.trail, (now.body.centre, now.up()), WINDOW + 1);
        keep_last(&mut self.solid_speeds, fastest_near(stage, now), 4);
        at_most(Fault::Tunnel, -clearance(&stage.level, now), DEEPEST)?;
        self.check_speed(&stage.level, &before, now)?;
        self.check_step(&before, now)?;
        // A wish that points along up is laid flat in a new direction at each slight tilt, so it is not held.
        let way = now.intent.movement.normalize_or_zero();
        let is_along_up = self
            .trail
            .iter()
            .any(|(_, up)| up.dot(way).abs() > ALONG_UP);
        if self.mixture.is_still()
            && !is_along_up
            && self.trail.len() > WINDOW
            && held_for > WINDOW + 10
        {
            self.check_stillness(now)?;
        }
        Ok(())
    }

    fn solid_speed(&self) -> f64 {
        self.solid_speeds.iter().copied().fold(0.0, f64::max)
    }

    /// Speed comes only from legs, gravity and the solids' own speed.
    fn check_speed(&self, level: &Level, before: &Character, now: &Character) -> Verdict {
        let settings = &now.settings;
        let has_jumped = now.events.contains(&CharacterEvent::Jump);
        let legs = settings.acceleration * DT + settings.jump_speed * f64::from(has_jumped);
        let most = legs + level.gravity.length() * DT + self.solid_speed() * 2.0;
        at_most(
            Fault::Fling,
            now.velocity().length() - before.velocity().length(),
            most,
        )
    }

    fn check_step(&self, before: &Character, now: &Character) -> Verdict {
        let mut step = now.body.centre - before.body.centre;
        if !now.settings.gravity_free && before.ground().is_some() {
            step.y = (step.y.abs() - now.settings.step_height).max(0.0);
        }
        let speed = now.velocity().length().max(before.velocity().length());
        let excess = step.length() - (speed + self.solid_speed() * 2.0) * DT;
        at_most(Fault::Pop, excess, LONGEST_POP)
    }

    fn check_stillness(&mut self, now: &Character) -> Verdict {
        let (centres, ups): (Vec<_>, Vec<_>) = self.trail.iter().copied().unzip();
        let range = centres
            .iter()
            .map(|centre| centre.distance(now.body.centre))
            .fold(0.0, f64::max);
        at_most(Fault::Shake, reversals(&centres), MOST_REVERSALS)?;
        // Walking over rough things rocks up too, and rightly.
        if range < now.radius() / 2.0 {
            at_most(Fault::Tremble, reversals(&ups), MOST_REVERSALS)?;
        }
        if range < AT_REST {
            at_most(Fault::SpeedAtRest, now.velocity().length(), FASTEST_AT_REST)?;
        }
        Ok(())
    }
}

/// How many steps of a path undo the one before.
fn reversals(path: &[DVec3]) -> f64 {
    let reverses = |three: &&[DVec3]| {
        let first = three[1] - three[0];
        let second = three[2] - three[1];
        first.length().min(second.length()) > VISIBLE && first.angle_between(second) > TAU / 3.0
    };
    path.windows(3).filter(reverses).count() as f64
}

fn keep_last<T>(queue: &mut VecDeque<T>, newest: T, most: usize) {
    queue.push_back(newest);
    if queue.len() > most {
        queue.pop_front();
    }
}

/// The speed of the fastest solid or other character beside a character.
fn fastest_near(stage: &Stage, character: &Character) -> f64 {
    let level = &stage.level;
    let around = character.capsule().bounds().grown(0.3);
    let mut fastest = 0.0f64;
    for solid in level.near(around, usize::MAX) {
        let before = level.pose_at(solid.id, 0.0);
        if let Some(contact) = level
            .is_moving(solid.id)
            .then(|| character.capsule().closest(&solid, 0.5))
            .flatten()
        {
            let [low, high] = character.spine();
            for point in [low, high, contact.point] {
                fastest =
                    fastest.max(before.to_world(solid.pose.to_local(point)).distance(point) / DT);
            }
        }
    }
    let others = stage
        .everyone()
        .filter(|other| !std::ptr::eq(*other, character));
    let beside = others.filter(|other| other.capsule().bounds().intersects(&around));
    beside
        .map(|other| other.velocity().length())
        .fold(fastest, f64::max)
}

/// Alone in a still level, some direction or jump must take the character half a metre away.
pub(super) fn check_escape(level: &Level, character: &Character) -> Verdict {
    const DIRECTIONS: u32 = 16;
    let mut level = level.clone();
    let mut character = character.clone();
    let start = character.body.centre;
    let first_way = character.forward();
    let first_up = character.up();
    for attempt in 0..DIRECTIONS {
        let angle = f64::from(attempt * 7) * TAU / f64::from(DIRECTIONS);
        character.intent.movement = DQuat::from_axis_angle(first_up, angle) * first_way;
        for tick in 0..60 {
            character.intent.jump = tick == 30;
            character.begin_tick(&level);
            Crowd::default().advance(&mut character, &mut level);
            if character.body.centre.distance(start) > 0.5 {
                return Ok(());
            }
        }
    }
    Err((Fault::Trap, character.body.centre.distance(start)))
}
