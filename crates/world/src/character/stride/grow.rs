//! Growing toward the `radius` and `height` settings as room allows. Shrinking needs no room.

use glam::DVec3;

use super::state::Stride;
use crate::character::tolerances::{SKIN, TOUCH};

/// The radius grows in steps, each a share of itself, so this many reach any size.
const MOST_STEPS: usize = 64;
/// A step of growth under this is not tried, so that a body that fills its room stays still.
const LEAST_STEP: f64 = 0.005;
/// Growth may push the body this many times as far as it grows, which is enough to leave a corner.
const MOST_LEVERAGE: f64 = 2.0;

impl Stride<'_> {
    pub(super) fn grow(&mut self) {
        self.grow_wider();
        self.grow_taller();
    }

    fn grow_wider(&mut self) {
        let mut longest = f64::MAX;
        for _ in 0..MOST_STEPS {
            let radius = self.settings.radius;
            if radius >= self.wanted.radius || longest < LEAST_STEP {
                return;
            }
            let next = self
                .wanted
                .radius
                .min(radius + self.settings.sub_step().min(longest));
            if !self.try_radius(next) {
                longest = (next - radius) / 2.0;
            }
        }
    }

    fn try_radius(&mut self, radius: f64) -> bool {
        let former_radius = self.settings.radius;
        let former_centre = self.body.centre;
        self.settings.radius = radius;
        self.body.resize(radius, self.settings.height);
        if let Some(anchor) = &self.body.ground {
            self.body.centre = anchor.centre_at(&self.space.pose(anchor.id), self.standoff());
        }
        self.space
            .cover(self.capsule().bounds().grown(self.margin()));
        let centre = self.body.centre;
        let leeway = (radius - former_radius) * MOST_LEVERAGE;
        let Some(room) = self
            .push_out(centre)
            .filter(|room| room.distance(centre) <= leeway)
        else {
            self.settings.radius = former_radius;
            self.body.radius = former_radius;
            self.body.centre = former_centre;
            return false;
        };
        self.body.centre = room;
        if room != centre {
            self.keep_ground(room, DVec3::ZERO);
        }
        true
    }

    /// Raises the head until it meets something. That never moves the feet.
    pub(super) fn grow_taller(&mut self) {
        self.body.stretch = 0.0;
        if self.settings.height >= self.wanted.height {
            return;
        }
        let radius = self.settings.radius;
        let up = self.body.up;
        let head = self.capsule().high;
        let rise = self.wanted.height - self.settings.height.max(radius * 2.0);
        self.space.cover(
            self.capsule()
                .shifted(up * rise)
                .bounds()
                .union(self.capsule().bounds()),
        );
        // The probe is a little thin, so that a roof of exactly the wanted height lets the body stand.
        let hits = self
            .space
            .hits(head, up, rise, (radius - TOUCH).max(radius / 2.0));
        match hits.first().filter(|_| rise > 0.0) {
            Some(roof) => self.body.stretch = (roof.gap - TOUCH - SKIN).max(0.0),
            None => {
                self.settings.height = self.wanted.height;
                self.body.firm_height = self.wanted.height;
            }
        }
    }
}
