//! Asking the level where things are.
//!
//! Short of the caps on heaps, no answer depends on how the tree happens to be arranged, so a replay
//! finds what the first run did.

use std::cell::Cell;

use glam::DVec3;

use super::bounds::{Beam, Bounds};
use super::effort::{self, Effort};
use super::id::Id;
use super::pose::Pose;
use super::solid::{Contact, Solid};
use super::store::Level;
use super::thing::{Kind, Thing};
use crate::tick::TICK_RATE;

/// In a heap of things in one place, a query looks at only this many, so that it cannot stall the game.
const MOST_EXAMINED: usize = 16_384;
/// For each thing that a caller wants, this many are measured in order to find the nearest.
const CANDIDATES_EACH: usize = 16;
/// A sphere this near to a surface overlaps it, so that exact touching survives rounding.
const TOUCHING: f64 = 1e-9;

impl Level {
    /// Its pose in the world, as of the last physics step.
    pub fn pose(&self, id: Id) -> Option<Pose> {
        self.get(id).map(|_| self.pose_at(id, 1.0))
    }

    pub(super) fn own_pose_at(&self, id: Id, share: f64) -> Pose {
        if share <= 0.0 || share >= 1.0 {
            return self.local_at_end(id, share).widen();
        }
        let now = self.local_at_end(id, 1.0).widen();
        if self.moves_itself(id) {
            self.local_at_end(id, 0.0).widen().lerp(&now, share)
        } else {
            now
        }
    }

    /// The world pose at a share of the way through this tick. Each link of the chain is interpolated
    /// in its parent's space, so a child on a fast spin keeps to its arc.
    pub fn pose_at(&self, id: Id, share: f64) -> Pose {
        self.parent(id)
            .map_or(Pose::IDENTITY, |parent| self.pose_at(parent, share))
            .child(&self.own_pose_at(id, share))
    }

    /// The world pose that the thing will have once it settles.
    pub fn wanted_pose(&self, id: Id) -> Pose {
        self.parent(id)
            .map_or(Pose::IDENTITY, |parent| self.wanted_pose(parent))
            .child(&self.wanted(id).widen())
    }

    /// The world velocity, over this tick, of the spot of a thing that is now at `point`.
    /// A conveyor's is included.
    pub fn velocity_at(&self, id: Id, point: DVec3) -> DVec3 {
        let thing = self.thing(id);
        let now = self.pose_at(id, 1.0);
        if thing.kind == Kind::Prop {
            let spin = thing.motion.spin.as_dvec3();
            return thing.motion.velocity.as_dvec3() + spin.cross(point - now.position);
        }
        let belt = now.rotation * thing.conveyor.as_dvec3();
        if !self.is_moving(id) || self.has_teleported(id) {
            return belt;
        }
        let spot = now.to_local(point);
        let travel = now.to_world(spot) - self.pose_at(id, 0.0).to_world(spot);
        travel * TICK_RATE + belt
    }

    pub fn is_moving(&self, id: Id) -> bool {
        self.lineage(id).any(|link| self.moves_itself(link))
    }

    pub(crate) fn has_teleported(&self, id: Id) -> bool {
        self.lineage(id)
            .any(|link| self.nodes[link.index()].teleported_in == self.settles)
    }

    pub fn is_enabled(&self, id: Id) -> bool {
        self.is_live(id) && self.lineage(id).all(|link| self.thing(link).enabled)
    }

    /// The thing as it is in the world, unless it is removed, disabled or scaled to nothing.
    pub fn solid(&self, id: Id) -> Option<Solid<'_>> {
        let solid = self.is_enabled(id).then(|| Solid {
            id,
            thing: self.thing(id),
            pose: self.pose_at(id, 1.0),
        })?;
        (solid.thing.has_surface() && solid.pose.has_volume()).then_some(solid)
    }

    fn id_in(&self, slot: u32) -> Id {
        Id {
            serial: self.nodes[slot as usize].serial,
            slot,
        }
    }

    /// What may be inside the box at any time in this tick, zones included, oldest first.
    /// Of more than `most`, those nearest the box's middle are given, and the [`Effort`] around the
    /// call is told.
    pub fn near(&self, bounds: Bounds, most: usize) -> Vec<Solid<'_>> {
        self.near_where(bounds, most, |_| true)
    }

    pub fn near_where(
        &self,
        bounds: Bounds,
        most: usize,
        wanted: impl Fn(&Thing) -> bool,
    ) -> Vec<Solid<'_>> {
        let aabb = bounds.narrow();
        let slots = effort::at_most(
            most.max(MOST_EXAMINED),
            self.index.tree.intersect_aabb(&aabb),
        );
        let candidates = slots.filter(|&slot| wanted(&self.things[slot as usize]));
        let mut found: Vec<_> = effort::at_most(most.saturating_mul(CANDIDATES_EACH), candidates)
            .filter_map(|slot| self.solid(self.id_in(slot)))
            .filter(|solid| self.swept_bounds(solid).intersects(&bounds))
            .collect();
        if found.len() > most {
            effort::note_omission();
            let middle = bounds.min.midpoint(bounds.max);
            found.sort_by_cached_key(|solid| {
                let distance = self.bounds_at(solid.id, &solid.pose).distance(middle);
                (distance.to_bits(), solid.id)
            });
            found.truncate(most);
        }
        found.sort_unstable_by_key(|solid| solid.id);
        found
    }

    /// The things whose loose boxes in the index meet this one, unless there are more than `most`.
    /// No pose is worked out, so it is cheap enough to ask of a wide space.
    pub(super) fn candidates(
        &self,
        bounds: Bounds,
        most: usize,
        wanted: impl Fn(&Thing) -> bool,
    ) -> Option<Vec<Id>> {
        let aabb = bounds.narrow();
        let mut found = Vec::new();
        for (examined, slot) in self.index.tree.intersect_aabb(&aabb).enumerate() {
            if wanted(&self.things[slot as usize]) {
                found.push(self.id_in(slot));
            }
            if found.len() > most || examined > MOST_EXAMINED {
                return None;
            }
        }
        Some(found)
    }

    /// A box around everywhere that a solid is during this tick.
    pub(super) fn swept_bounds(&self, solid: &Solid) -> Bounds {
        let before = if self.is_moving(solid.id) {
            self.pose_at(solid.id, 0.0)
        } else {
            solid.pose
        };
        self.sweep(solid.id, &[before, solid.pose])
    }

    /// What is within `radius` of a point, zones included, oldest first.
    pub fn overlap(&self, centre: DVec3, radius: f64) -> Vec<Id> {
        let near = self.near(Bounds::around(centre, DVec3::splat(radius)), usize::MAX);
        let _effort = Effort::of(effort::QUERY + near.len() * effort::PIECE);
        near.iter()
            .filter(|solid| {
                solid.closest(centre, centre, radius, TOUCHING).is_some() || solid.encloses(centre)
            })
            .map(|solid| solid.id)
            .collect()
    }

    /// The first thing, of those that `blocks`, that a sphere meets on its way. A thing that holds
    /// the start is met at once if `from_inside`, and is otherwise passed over.
    pub fn cast(
        &self,
        from: DVec3,
        to: DVec3,
        radius: f64,
        from_inside: bool,
        blocks: impl Fn(&Thing) -> bool,
    ) -> Option<Contact> {
        self.cast_among(from, to, radius, from_inside, |_, thing| blocks(thing))
    }

    /// As [`Self::cast`], for a caller that picks things by their ids.
    pub fn cast_among(
        &self,
        from: DVec3,
        to: DVec3,
        radius: f64,
        from_inside: bool,
        blocks: impl Fn(Id, &Thing) -> bool,
    ) -> Option<Contact> {
        let (direction, reach) = (to - from).normalize_and_length();
        let beam = Beam::new(from, to, DVec3::splat(radius));
        let limit = Cell::new(reach);
        let effort = Effort::of(effort::QUERY);
        let on_the_way = |bounds: Bounds| {
            beam.entry(&bounds)
                .is_some_and(|share| share * reach <= limit.get())
        };
        let slots = self
            .index
            .tree
            .leaves(|node| on_the_way(Bounds::of_node(node)));
        let mut first: Option<Contact> = None;
        for slot in effort::at_most(MOST_EXAMINED, slots) {
            if effort.is_spent() {
                effort::note_omission();
                break;
            }
            let id = self.id_in(slot);
            if !blocks(id, self.thing(id)) {
                continue;
            }
            let Some(solid) = self.solid(id) else {
                continue;
            };
            let hit = if solid.holds(from) {
                from_inside.then_some(Contact {
                    id,
                    point: from,
                    normal: -direction,
                    gap: 0.0,
                })
            } else {
                solid.first_hit(from, direction, limit.get(), radius)
            };
            if let Some(hit) = hit
                && first.is_none_or(|first| (hit.gap, hit.id) < (first.gap, first.id))
            {
                limit.set(hit.gap);
                first = Some(hit);
            }
        }
        first
    }
}

#[cfg(test)]
mod tests;
