//! A character's one view of the world: what is near, posed at a moment within the tick.

use std::cell::Cell;

use bevy::math::DVec3;
use smallvec::SmallVec;

use super::capsule::Capsule;
use super::neighbour::Neighbour;
use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::solid::{Contact, Solid};
use crate::level::{Id, Kind, Level, Pose};

/// In a heap of more things than this, only the nearest are felt.
const MOST_SOLIDS: usize = 512;
/// The work done in one tick before the rest of it is taken in a single step.
const MOST_WORK: usize = 400_000;
/// The work of a contact that is found, where looking at a solid is one.
const CONTACT_WORK: usize = 8;
/// The level is asked for this much more than is needed, so that a small move need not ask again.
const SPARE_REACH: f64 = 0.5;

pub(super) type Contacts = SmallVec<[Contact; 4]>;

pub(super) struct Space<'a> {
    pub level: &'a Level,
    /// How far through the tick the solids are posed.
    pub share: f64,
    pub solids: Vec<Solid<'a>>,
    pub zones: Vec<Solid<'a>>,
    pub neighbours: &'a mut [Neighbour],
    region: Option<Bounds>,
    work: Cell<usize>,
    effort: Effort,
}

impl<'a> Space<'a> {
    pub fn new(level: &'a Level, neighbours: &'a mut [Neighbour]) -> Self {
        Self {
            level,
            share: 0.0,
            solids: Vec::new(),
            zones: Vec::new(),
            neighbours,
            region: None,
            work: Cell::new(0),
            effort: Effort::of(effort::PHASE),
        }
    }

    /// Makes sure that all that can enter `bounds` in this tick is known.
    pub fn cover(&mut self, bounds: Bounds) {
        if self.region.is_some_and(|region| region.contains(&bounds)) {
            return;
        }
        let region = bounds.grown(SPARE_REACH);
        self.region = Some(region);
        self.solids = self.level.near(region, MOST_SOLIDS);
        self.zones = self
            .solids
            .extract_if(.., |solid| !solid.thing.solid)
            .collect();
        self.seek(self.share);
    }

    /// Poses everything at a share of the way through the tick.
    pub fn seek(&mut self, share: f64) {
        self.share = share;
        for solid in self.solids.iter_mut().chain(&mut self.zones) {
            if self.level.is_moving(solid.id) {
                solid.pose = self.level.pose_at(solid.id, share);
            }
        }
        for neighbour in self.neighbours.iter_mut() {
            neighbour.seek(share);
        }
    }

    pub fn pose(&self, id: Id) -> Pose {
        match self.solid(id) {
            Some(solid) => solid.pose,
            None => self.level.pose_at(id, self.share),
        }
    }

    pub fn solid(&self, id: Id) -> Option<&Solid<'a>> {
        let found = self.solids.binary_search_by_key(&id, |solid| solid.id);
        found.ok().map(|index| &self.solids[index])
    }

    /// The solid, if it can be ground.
    pub fn walkable(&self, id: Id) -> Option<&Solid<'a>> {
        self.solid(id).filter(|solid| solid.thing.walkable)
    }

    pub fn is_walkable(&self, id: Id) -> bool {
        self.walkable(id).is_some()
    }

    /// Whether it goes where it is put whatever is in the way, unlike a prop or a character.
    pub fn is_platform(&self, id: Id) -> bool {
        self.solid(id)
            .is_some_and(|solid| solid.thing.kind == Kind::Platform)
    }

    pub fn neighbour(&self, id: Id) -> Option<&Neighbour> {
        self.neighbours.iter().find(|neighbour| neighbour.id == id)
    }

    /// Every contact with a solid or a neighbour with a gap under `range`, the deepest first.
    pub fn contacts(&self, capsule: Capsule, range: f64) -> Contacts {
        let mut contacts = Contacts::new();
        let Capsule { low, high, radius } = capsule;
        for solid in &self.solids {
            solid.contacts(low, high, radius, range, |contact| contacts.push(contact));
        }
        let neighbours = self.neighbours.iter();
        contacts.extend(neighbours.filter_map(|neighbour| neighbour.contact(&capsule, range)));
        self.count_and_sort(&mut contacts);
        contacts
    }

    /// Every solid that a sphere meets on its way, the first first.
    pub fn hits(&self, from: DVec3, direction: DVec3, reach: f64, radius: f64) -> Contacts {
        let mut hits = Contacts::new();
        for solid in &self.solids {
            solid.hits(from, direction, reach, radius, |hit| hits.push(hit));
        }
        self.count_and_sort(&mut hits);
        hits
    }

    fn count_and_sort(&self, found: &mut [Contact]) {
        let work = self.solids.len() + found.len() * CONTACT_WORK;
        self.work.set(self.work.get() + work);
        found.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    }

    pub fn is_overworked(&self) -> bool {
        self.work.get() > MOST_WORK || self.effort.is_half_spent()
    }
}
