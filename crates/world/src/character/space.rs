//! A character's one view of the world: what is near, posed at a moment within the tick.

use std::cell::Cell;
use std::ops::Deref;

use glam::DVec3;
use smallvec::SmallVec;

use super::capsule::Capsule;
use super::neighbour::Neighbour;
use super::tolerances::ROUNDING;
use crate::level::bounds::Bounds;
use crate::level::effort::{self, Effort};
use crate::level::solid::{Contact, Solid};
use crate::level::{Id, Kind, Level, Pose};

/// In a heap of more things than this, only the nearest are felt.
pub(super) const MOST_SOLIDS: usize = 512;
/// The work done in one tick before the rest of it is taken in a single step.
const MOST_WORK: usize = 400_000;
/// The work of a contact that is found, where looking at a solid is one.
const CONTACT_WORK: usize = 8;
/// The level is asked for this much more than is needed, so that a small move need not ask again.
const SPARE_REACH: f64 = 0.5;

pub(super) type Contacts = SmallVec<[Contact; 4]>;

/// A solid or zone near the character, with what is asked of it again and again.
pub(super) struct NearSolid<'a> {
    /// As it is in this sub-step.
    solid: Solid<'a>,
    pub bounds: Bounds,
    /// Its pose at the end of the tick.
    pub end: Pose,
    pub is_moving: bool,
    /// How much thinner a prop counts, so that it stops the character without pushing it.
    pub give: f64,
}

impl<'a> Deref for NearSolid<'a> {
    type Target = Solid<'a>;

    fn deref(&self) -> &Solid<'a> {
        &self.solid
    }
}

impl<'a> NearSolid<'a> {
    /// `solid` is posed at the end of the tick.
    fn new(level: &Level, mut solid: Solid<'a>, share: f64) -> Self {
        let end = solid.pose;
        let is_moving = level.is_moving(solid.id);
        if is_moving && share < 1.0 {
            solid.pose = level.pose_at(solid.id, share);
        }
        Self {
            bounds: level.bounds_at(solid.id, &solid.pose),
            solid,
            end,
            is_moving,
            give: 0.0,
        }
    }

    fn seek(&mut self, level: &Level, share: f64) {
        if self.is_moving {
            self.solid.pose = if share < 1.0 {
                level.pose_at(self.id, share)
            } else {
                self.end
            };
            self.bounds = level.bounds_at(self.id, &self.pose);
        }
    }
}

pub(super) struct Space<'a> {
    pub level: &'a Level,
    /// How far through the tick the solids are posed.
    pub share: f64,
    pub solids: Vec<NearSolid<'a>>,
    pub zones: Vec<NearSolid<'a>>,
    pub neighbours: &'a mut [Neighbour],
    pub region: Option<Bounds>,
    work: Cell<usize>,
    most_work: usize,
    effort: Effort,
}

impl<'a> Space<'a> {
    /// `work_share` is the share of the limits on work that this character gets.
    pub fn new(level: &'a Level, neighbours: &'a mut [Neighbour], work_share: f64) -> Self {
        Self {
            level,
            share: 0.0,
            solids: Vec::new(),
            zones: Vec::new(),
            neighbours,
            region: None,
            work: Cell::new(0),
            most_work: (MOST_WORK as f64 * work_share) as usize,
            effort: Effort::of((effort::PHASE as f64 * work_share) as usize),
        }
    }

    /// Makes sure that all that can enter `bounds` in this tick is known.
    pub fn cover(&mut self, bounds: Bounds) {
        if self.region.is_some_and(|region| region.contains(&bounds)) {
            return;
        }
        let region = bounds.grown(SPARE_REACH);
        self.region = Some(region);
        self.solids.clear();
        self.zones.clear();
        for solid in self.level.near(region, MOST_SOLIDS) {
            let list = if solid.thing.solid {
                &mut self.solids
            } else {
                &mut self.zones
            };
            list.push(NearSolid::new(self.level, solid, self.share));
        }
    }

    /// Poses everything at a share of the way through the tick.
    pub fn seek(&mut self, share: f64) {
        self.share = share;
        for solid in self.solids.iter_mut().chain(&mut self.zones) {
            solid.seek(self.level, share);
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

    /// A solid's pose at the end of the tick.
    pub fn end_pose(&self, id: Id) -> Pose {
        match self.solid(id) {
            Some(solid) => solid.end,
            None => self.level.pose_at(id, 1.0),
        }
    }

    pub fn solid(&self, id: Id) -> Option<&NearSolid<'a>> {
        let found = self.solids.binary_search_by_key(&id, |solid| solid.id);
        found.ok().map(|index| &self.solids[index])
    }

    /// The solid, if it can be ground.
    pub fn walkable(&self, id: Id) -> Option<&NearSolid<'a>> {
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
        for solid in self.solids_in(capsule.bounds().grown(range.max(0.0))) {
            solid.contacts(low, high, radius, range - solid.give, |mut contact| {
                contact.gap += solid.give;
                contacts.push(contact);
            });
        }
        let neighbours = self.neighbours.iter();
        contacts.extend(neighbours.filter_map(|neighbour| neighbour.contact(&capsule, range)));
        self.count_and_sort(&mut contacts);
        contacts
    }

    /// Every solid that a sphere meets on its way, the first first.
    pub fn hits(&self, from: DVec3, direction: DVec3, reach: f64, radius: f64) -> Contacts {
        let mut hits = Contacts::new();
        for solid in
            self.solids_in(Bounds::between(from, from + direction * reach).grown(radius + ROUNDING))
        {
            solid.hits(from, direction, reach, radius, |hit| hits.push(hit));
        }
        self.count_and_sort(&mut hits);
        hits
    }

    pub fn solids_in(&self, bounds: Bounds) -> impl Iterator<Item = &NearSolid<'a>> {
        self.solids
            .iter()
            .filter(move |solid| solid.bounds.intersects(&bounds))
    }

    fn count_and_sort(&self, found: &mut [Contact]) {
        let work = 1 + self.solids.len() + self.neighbours.len() + found.len() * CONTACT_WORK;
        self.work.set(self.work.get() + work);
        found.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    }

    pub fn is_overworked(&self) -> bool {
        self.work.get() > self.most_work || self.effort.is_half_spent()
    }

    /// Whether a limit on work has left something unfelt.
    pub fn was_cut_short(&self) -> bool {
        self.is_overworked() || self.effort.check().is_err()
    }
}
