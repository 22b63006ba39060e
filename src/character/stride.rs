//! One tick of the character.
//!
//! 1. Check that the ground is still there, and come out of anything that has appeared around us.
//! 2. Turn the intent into velocity, and jump.
//! 3. Move the player and the solids together, in sub-steps so short that nothing is passed through.
//!    In each: ride the ground, walk or fall, push out of overlap, and find the ground again.
//! 4. Turn up and the facing, and tell what was met.

use bevy::math::DVec3;

use super::space::{Capsule, Space};
use super::{Body, Character, FASTEST, Intent, PlayerEvent, PlayerSettings, SKIN, SensorEvent};
use crate::level::solid::{Contact, Solid};
use crate::level::{Id, Level};
use crate::tick::DT;

/// With the default radius this covers 9 km/s of relative motion. The last one takes all that is left.
const MOST_SUB_STEPS: usize = 1024;
/// An arc of half a turn is this much longer than its chord.
const ARC_OVER_CHORD: f64 = 1.6;

pub(super) struct Stride<'a> {
    pub settings: PlayerSettings,
    pub intent: Intent,
    pub body: &'a mut Body,
    pub space: Space<'a>,
    pub gravity: DVec3,
    /// Against gravity. Slopes are measured from this, while up may still be turning toward it.
    pub vertical: DVec3,
    /// Where up should point instead of along the ground's normal.
    pub lean: Option<DVec3>,
    pub jumped: bool,
    pub touched: Vec<Contact>,
    pub crossed: Vec<Id>,
    pub events: &'a mut Vec<PlayerEvent>,
    pub sensor_events: &'a mut Vec<SensorEvent>,
    pub outcome: Outcome,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub crushed: bool,
    /// Changes of velocity for the props that were walked into.
    pub shoves: Vec<(Id, DVec3)>,
}

impl<'a> Stride<'a> {
    pub fn new(level: &'a Level, player: &'a mut Character) -> Self {
        let gravity = player
            .gravity
            .unwrap_or(level.gravity)
            .clamp_length_max(FASTEST);
        let Character {
            settings,
            intent,
            body,
            events,
            sensor_events,
            ..
        } = player;
        body.centre += body.up * (settings.radius - body.radius);
        body.radius = settings.radius;
        Self {
            settings: *settings,
            intent: std::mem::replace(
                intent,
                Intent {
                    jump: false,
                    ..*intent
                },
            ),
            vertical: (-gravity).normalize_or(body.up),
            body,
            space: Space::new(level),
            gravity,
            lean: None,
            jumped: false,
            touched: Vec::new(),
            crossed: Vec::new(),
            events,
            sensor_events,
            outcome: Outcome::default(),
        }
    }

    pub fn run(mut self) -> Outcome {
        self.body.change = Default::default();
        self.space
            .cover(self.capsule().bounds().grown(self.margin()));
        self.check_ground();
        self.come_out();
        self.remember_motion();
        self.pull_to_surface();
        self.body.pull = self.gravity;
        self.steer();
        self.jump();
        self.travel();
        if !self.outcome.crushed {
            self.align_up();
            self.turn_facing();
        }
        self.report_sensor_events();
        self.body.velocity = self.body.velocity.clamp_length_max(FASTEST);
        self.outcome
    }

    pub fn capsule(&self) -> Capsule {
        self.capsule_at(self.body.centre)
    }

    pub fn capsule_at(&self, centre: DVec3) -> Capsule {
        Capsule {
            low: centre,
            high: centre + self.body.up * self.settings.spine(),
            radius: self.settings.radius,
        }
    }

    /// The lower sphere's centre is this far from what it stands on.
    pub fn standoff(&self) -> f64 {
        self.settings.radius + SKIN
    }

    /// Room for the probes, and for two ticks' warning of what is coming.
    pub fn margin(&self) -> f64 {
        let settings = &self.settings;
        let probe = settings
            .ground_distance
            .max(settings.ground_distance_falling)
            .max(settings.ground_distance_rising);
        1.0 + probe + settings.step_height + (self.body.velocity.length() * DT * 2.0).min(4.0)
    }

    fn travel(&mut self) {
        for step in 1..=MOST_SUB_STEPS {
            let remaining = 1.0 - self.space.share;
            let hurried = step == MOST_SUB_STEPS || self.space.is_overworked();
            let share = self.safe_share().max(if hurried { 1.0 } else { 1e-9 });
            let last = share >= 1.0;
            let span = if last { remaining } else { remaining * share };
            self.sub_step(
                if last { 1.0 } else { self.space.share + span },
                span * DT,
                hurried,
            );
            self.note_zones();
            if last || self.outcome.crushed {
                break;
            }
        }
    }

    /// The share of the rest of the tick that can pass before anything has moved too far into the player.
    fn safe_share(&mut self) -> f64 {
        let level = self.space.level;
        let own = self.own_move((1.0 - self.space.share) * DT);
        let (now, carried) = (self.capsule(), self.carried_to_end());
        let end = Capsule {
            low: carried.low + own,
            high: carried.high + own,
            ..carried
        };
        let bulge = now.low.distance(carried.low) / 2.0 * f64::from(self.ground_is_turning());
        self.space.cover(
            now.bounds()
                .union(end.bounds())
                .grown(self.margin() + bulge),
        );

        let stride = self.settings.sub_step();
        let mut share = if self.body.ground.is_some() {
            stride / own.length()
        } else {
            1.0
        };
        let ground = self.body.ground.map(|anchor| anchor.id);
        let unseen = |zone: &&Solid| !self.crossed.contains(&zone.id);
        for solid in self
            .space
            .solids
            .iter()
            .chain(self.space.zones.iter().filter(unseen))
            .filter(|solid| Some(solid.id) != ground)
        {
            let final_pose = if level.is_moving(solid.id) {
                level.pose_at(solid.id, 1.0)
            } else {
                solid.pose
            };
            let passing = |from: DVec3, to: DVec3| {
                final_pose.to_world(solid.pose.to_local(from)).distance(to)
            };
            let mut travel = passing(now.low, end.low).max(passing(now.high, end.high));
            if final_pose.scale != solid.pose.scale {
                // Far from a small, fast-growing thing, only its surface's own speed counts.
                let growth = (final_pose.scale - solid.pose.scale).abs().max_element()
                    * f64::from(solid.thing.size.length());
                let rigid = crate::level::Pose {
                    scale: solid.pose.scale,
                    ..final_pose
                };
                travel = travel.min(
                    rigid
                        .to_world(solid.pose.to_local(now.low))
                        .distance(end.low)
                        + growth
                        + self.settings.spine(),
                );
                travel = travel.max(if solid.pose.has_volume() { 0.0 } else { growth });
            }
            if travel > stride {
                let range = (travel * ARC_OVER_CHORD).min(
                    if matches!(solid.thing.shape, crate::level::Shape::Mesh(_)) {
                        4.0
                    } else {
                        f64::MAX
                    },
                );
                let gap = now
                    .closest(solid, range)
                    .map_or(range, |contact| contact.gap);
                share = share.min((gap / ARC_OVER_CHORD).max(stride) / travel);
            }
        }
        share
    }

    /// What walking, a conveyor or falling adds in `seconds`.
    fn own_move(&self, seconds: f64) -> DVec3 {
        match self.body.ground {
            Some(anchor) => (self.body.velocity + self.belt(&anchor)) * seconds,
            None => (self.body.velocity + self.gravity * (seconds / 2.0)) * seconds,
        }
    }

    fn sub_step(&mut self, share: f64, seconds: f64, hurried: bool) {
        self.ride_to(share);
        let own = self.own_move(seconds);
        let carried = self.body.centre;
        if self.body.ground.is_none() {
            self.body.velocity += self.gravity * seconds;
        }
        // A move that finds no room is not made. Only the solids' own motion can crush.
        let found = (self
            .step_up(carried + own, own)
            .or_else(|| self.press_on(carried, own)))
        .or_else(|| self.push_out(carried))
        .or_else(|| self.push_out_of_platforms(carried))
        .or_else(|| hurried.then(|| self.nearest_room(carried)).flatten());
        let Some(centre) = found else {
            self.outcome.crushed = true;
            return;
        };
        self.body.centre = centre;
        let blocked = centre != carried + own;
        match self.body.ground {
            // An idle anchor is never worked out again, so it cannot drift.
            Some(_) if centre == carried => {}
            Some(_) if self.settings.gravity_free => self.cling(),
            Some(_) => self.hold_ground(carried + own, own),
            None => self.land(blocked),
        }
        self.slide(seconds);
    }
}
