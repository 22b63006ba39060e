//! The character's one view of the level: what is near, posed at a moment within the tick.

use std::cell::Cell;

use bevy::math::DVec3;

use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::solid::{Contact, Solid};
use crate::level::{Id, Level, Pose};

/// In a heap of more things than this, only the nearest are felt.
const MOST_SOLIDS: usize = 512;
/// Contacts measured in one tick before the rest of it is taken in a single step.
const MOST_WORK: usize = 400_000;

pub(super) struct Space<'a> {
    pub level: &'a Level,
    /// How far through the tick the solids are posed.
    pub share: f64,
    pub solids: Vec<Solid<'a>>,
    pub zones: Vec<Solid<'a>>,
    region: Option<Bounds>,
    work: Cell<usize>,
    effort: Effort,
}

#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub low: DVec3,
    pub high: DVec3,
    pub radius: f64,
}

impl Capsule {
    pub fn bounds(&self) -> Bounds {
        Bounds::between(self.low, self.high).grown(self.radius)
    }

    pub fn closest(&self, solid: &Solid, range: f64) -> Option<Contact> {
        solid.closest(self.low, self.high, self.radius, range)
    }
}

impl<'a> Space<'a> {
    pub fn new(level: &'a Level) -> Self {
        let effort = Effort::of(effort::PHASE);
        Self {
            level,
            share: 0.0,
            solids: Vec::new(),
            zones: Vec::new(),
            region: None,
            work: Cell::new(0),
            effort,
        }
    }

    /// Makes sure that all that can enter `bounds` in this tick is known.
    pub fn cover(&mut self, bounds: Bounds) {
        if self.region.is_none_or(|region| !region.contains(&bounds)) {
            let region = bounds.grown(0.5);
            self.region = Some(region);
            (self.solids, self.zones) = self
                .level
                .near(region, MOST_SOLIDS)
                .into_iter()
                .partition(|solid| solid.thing.solid);
            self.seek(self.share);
        }
    }

    pub fn seek(&mut self, share: f64) {
        self.share = share;
        for solid in self.solids.iter_mut().chain(&mut self.zones) {
            if self.level.is_moving(solid.id) {
                solid.pose = self.level.pose_at(solid.id, share);
            }
        }
    }

    pub fn pose(&self, id: Id) -> Pose {
        self.solid(id)
            .map_or_else(|| self.level.pose_at(id, self.share), |solid| solid.pose)
    }

    pub fn solid(&self, id: Id) -> Option<&Solid<'a>> {
        self.solids
            .binary_search_by_key(&id, |solid| solid.id)
            .ok()
            .map(|found| &self.solids[found])
    }

    /// Every contact with a gap under `range`, the deepest first.
    pub fn contacts(&self, capsule: Capsule, range: f64) -> Vec<Contact> {
        let mut contacts = Vec::new();
        for solid in &self.solids {
            solid.contacts(
                capsule.low,
                capsule.high,
                capsule.radius,
                range,
                |contact| contacts.push(contact),
            );
        }
        self.work
            .set(self.work.get() + self.solids.len() + contacts.len() * 8);
        contacts.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        contacts
    }

    /// Everything that a sphere meets on its way, the first first.
    pub fn hits(&self, from: DVec3, direction: DVec3, reach: f64, radius: f64) -> Vec<Contact> {
        let mut hits = Vec::new();
        for solid in &self.solids {
            solid.hits(from, direction, reach, radius, |hit| hits.push(hit));
        }
        self.work
            .set(self.work.get() + self.solids.len() + hits.len() * 8);
        hits.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        hits
    }

    pub fn is_overworked(&self) -> bool {
        self.work.get() > MOST_WORK || self.effort.is_half_spent()
    }
}
