//! A character's part in each step of a tick.

use glam::DVec3;

use super::controller::Character;
use super::events::CharacterEvent;
use super::neighbour::Neighbour;
use super::stride::{Stride, StrideEffects, Terms};
use crate::level::Level;
use crate::level::physics::CharacterCollider;

impl Character {
    /// Starts a tick, and gives the capsule that props meet in it.
    pub fn begin_tick(&mut self, level: &Level) -> CharacterCollider {
        self.place(level);
        self.events.clear();
        self.collider()
    }

    /// Puts it at its spawn, unless it is in the world already.
    pub(super) fn place(&mut self, level: &Level) {
        if !self.is_placed() {
            self.stand_at_spawn(self.gravity.unwrap_or(level.gravity));
        }
    }

    pub fn collider(&self) -> CharacterCollider {
        let velocity = match self.body.ground {
            Some(_) => self.body.inherited,
            None => DVec3::ZERO,
        };
        CharacterCollider {
            spine: self.spine(),
            radius: self.radius(),
            velocity,
            mass: self.settings.mass,
            gravity: self.body.pull,
            ground: self.ground().map(|id| (id, self.position())),
        }
    }

    /// Carries and walks for one tick.
    pub(super) fn advance_among(
        &mut self,
        level: &mut Level,
        neighbours: &mut [Neighbour],
        terms: Terms,
    ) -> StrideEffects {
        let before = (terms.may_sleep && self.is_idle()).then(|| self.body.clone());
        let mut stride = Stride::new(level, self, neighbours, terms);
        stride.run();
        let (outcome, region) = stride.finish();
        self.sleep = None;
        if let Some((before, region)) = before.zip(region).filter(|_| !outcome.cut_short) {
            self.try_to_sleep(before, region, level, terms.dt);
        }
        let has_fallen = level
            .kill_height
            .is_some_and(|height| self.position().y < height);
        if outcome.crushed {
            self.events.push(CharacterEvent::Crush);
        }
        if outcome.crushed || has_fallen {
            self.respawn(level);
        }
        for &(prop, change) in &outcome.shoves {
            level.motion_mut(prop).velocity += change.as_vec3();
        }
        outcome
    }

    /// Puts a rider back on its spot after the level has changed with no motion.
    pub fn reseat(&mut self, level: &Level) {
        Stride::new(level, self, &mut [], Terms::ALONE).reseat();
    }
}
