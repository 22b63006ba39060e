//! One tick of one character.
//!
//! 1. Check that the ground is still there, come out of anything that has appeared around us, and grow.
//! 2. Turn the intent into velocity, and jump.
//! 3. Move the character and the solids together, in sub-steps so short that nothing is passed through.
//!    In each: ride the ground, walk or fall, push out of overlap, and find the ground again.
//! 4. Turn up and the facing, and tell what was met.
//!
//! Each step is a file of `stride/`, and all of them work on the one [`Stride`] of `state.rs`.

mod align;
mod carry;
mod cling;
mod ground;
mod grow;
mod land;
mod momentum;
mod pace;
mod props;
mod push;
mod senses;
mod slide;
mod state;
mod steer;
mod stumble;
mod walk;
mod wriggle;

use glam::DVec3;

pub(super) use self::state::{Stride, StrideEffects, Terms};
use super::tolerances::FASTEST;
use crate::level::bounds::Bounds;

/// With the default radius this covers 9 km/s of relative motion. The last one takes all that is left.
const MOST_SUB_STEPS: usize = 1024;
/// Each sub-step takes at least this share of what is left of the tick, so that time always passes.
const LEAST_SHARE: f64 = 1e-9;

impl Stride<'_> {
    pub fn run(&mut self) {
        self.begin();
        self.check_ground();
        self.come_out();
        self.grow();
        self.remember_motion();
        self.pull_to_surface();
        self.body.pull = self.gravity;
        self.bounce();
        self.steer();
        self.jump();
        let was_standing = self.body.ground.is_some();
        self.travel();
        self.note_stumble(was_standing);
        if !self.outcome.crushed {
            if !self.wriggle() {
                self.align_up();
            }
            self.turn_facing();
            self.grow_taller();
        }
        self.report_sensor_events();
        self.body.velocity = self.body.velocity.clamp_length_max(FASTEST);
        self.outcome.cut_short = self.space.was_cut_short();
    }

    /// What the stride did to others, and the region that it last looked at.
    pub fn finish(self) -> (StrideEffects, Option<Bounds>) {
        (self.outcome, self.space.region)
    }

    /// Moves aside after the tick, as far as the solids allow, to make room for another character.
    pub fn nudge(mut self, shift: DVec3) {
        self.space.share = 1.0;
        self.space.cover(
            self.capsule()
                .bounds()
                .grown(self.margin() + shift.length()),
        );
        // Coming out of a prop that has been forced into the body is left to the next stride.
        self.soften_props(0.0);
        let steps = (shift.length() / self.settings.sub_step()).ceil();
        let step = shift / steps;
        for _ in 0..steps as usize {
            let (from, before) = (self.body.centre, self.body.footing());
            let Some(centre) = self.press_on(from, step) else {
                return;
            };
            self.body.centre = centre;
            self.keep_ground(from + step, step);
            self.hold_the_ledge(before);
        }
    }

    fn begin(&mut self) {
        self.body.change = Default::default();
        self.body.wall = None;
        self.body.dt = self.dt;
        self.space
            .cover(self.capsule().bounds().grown(self.margin()));
        self.make_way(self.body.centre);
    }

    fn travel(&mut self) {
        for step in 1..=MOST_SUB_STEPS {
            let remaining = 1.0 - self.space.share;
            let is_hurried = step == MOST_SUB_STEPS || self.space.is_overworked();
            let share = self.safe_share().max(LEAST_SHARE);
            let is_last = is_hurried || share >= 1.0;
            if is_last {
                self.sub_step(1.0, remaining * self.dt, is_hurried);
            } else {
                let span = remaining * share;
                self.sub_step(self.space.share + span, span * self.dt, is_hurried);
            }
            self.note_zones();
            if is_last || self.outcome.crushed {
                break;
            }
        }
    }

    /// Takes everything on to a `share` of the tick, which is `seconds` away.
    fn sub_step(&mut self, share: f64, seconds: f64, is_hurried: bool) {
        let on_prop = self.body_on_prop();
        self.ride_among_others(share, seconds);
        let own = self.own_move(seconds);
        let carried = self.body.centre;
        if self.body.ground.is_none() {
            self.body.velocity += self.gravity * seconds;
        }
        if !self.climb_step(own) && !self.make_move(own, is_hurried) {
            self.outcome.crushed = !on_prop.is_some_and(|before| self.stay_behind(before));
            return;
        }
        self.slip_through(self.body.centre - carried, own);
        self.slide(seconds);
        let made = self.body.centre - carried;
        self.travelled += made;
        self.stall(made, own, seconds);
    }

    /// Makes as much of a move as there is room for. Only the platforms' own motion can leave no room
    /// at all, which gives `false`.
    fn make_move(&mut self, own: DVec3, is_hurried: bool) -> bool {
        let carried = self.body.centre;
        let found = self
            .press_on(carried, own)
            .or_else(|| self.push_out(carried))
            .or_else(|| self.push_out_of_platforms(carried))
            .or_else(|| is_hurried.then(|| self.nearest_room(carried)).flatten());
        let Some(centre) = found else {
            return false;
        };
        match self.body.ground {
            // An idle anchor is never worked out again, so it cannot drift.
            Some(_) if centre == carried => {}
            Some(_) => _ = self.walk_to(centre, own),
            None => {
                self.body.centre = centre;
                self.land(carried + own);
            }
        }
        true
    }
}
