//! Making wanted poses real, and keeping the index up to date with them.

use glam::{DMat3, Vec3};
use rapier3d::parry::bounding_volume::Aabb;

use super::bounds::{Bounds, build_tree};
use super::id::Id;
use super::pose::Pose;
use super::store::Level;

/// Room around a thing's box, within which it moves without touching the tree.
const SLACK: f64 = 1.0;
/// A box may grow by this much over where its thing has been, so that a short cycle settles into one box.
const ROAMING: f64 = 8.0;
/// A moving thing's box has room for this many more ticks of its motion.
const TICKS_AHEAD: f64 = 10.0;
/// A box is kept until it is this many times the size needed, so that a turning thing keeps one box.
const LOOSENESS: f64 = 1.5;

impl Level {
    /// Starts a new tick's motion: from where things were, to where they are wanted.
    pub fn settle(&mut self) {
        self.settles = self.settles.wrapping_add(1);
        self.settled_tick = self.tick;
        self.index.stale.append(&mut self.index.stretched);
        self.put_appearing_in_place();
        self.appearing.clear();
        self.take_wanted_poses();
    }

    /// Puts everything where it is wanted with no motion, as after a reload.
    pub fn cut(&mut self) {
        for id in &self.placed {
            self.nodes[id.index()].teleported_in = self.settles.wrapping_add(1);
        }
        self.settle();
        self.cut_in = self.settles.wrapping_add(1);
        self.settle();
    }

    /// Adds to this tick's motion.
    pub(super) fn take_wanted_poses(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        let mut placed = std::mem::take(&mut self.placed);
        for id in placed.drain(..) {
            let node = &mut self.nodes[id.index()];
            if node.serial != id.serial {
                continue;
            }
            node.is_placed = false;
            if node.wanted == node.now {
                continue;
            }
            if node.teleported_in == self.settles {
                node.before = node.wanted;
            } else if node.moved_in != self.settles {
                node.before = node.now;
                // A thing that had no size was nowhere, so it grows where it is put.
                if node.now.scale.min_element() <= 0.0 {
                    node.before.position = node.wanted.position;
                    node.before.rotation = node.wanted.rotation;
                }
            }
            node.now = node.wanted;
            node.moved_in = self.settles;
            node.revision = self.revision;
            // Most movers stand alone and stay in their box, and need no world pose at all.
            let reach = node.reach();
            let low = node.before.position.min(node.now.position) - reach;
            let high = node.before.position.max(node.now.position) + reach;
            let inside = |[min, max]: [Vec3; 2]| min.cmple(low).all() && max.cmpge(high).all();
            if node.parent.is_some() || node.has_children || !node.indexed.is_some_and(inside) {
                self.index.stale.push(id);
            }
        }
        self.placed = placed;
        self.refresh_index();
    }

    /// Brings the tree up to date with things that were added, changed or moved.
    pub fn refresh_index(&mut self) {
        self.put_appearing_in_place();
        if self.index.stale.is_empty() {
            return;
        }
        self.revision = self.revision.wrapping_add(1);
        let mut stale = std::mem::take(&mut self.index.stale);
        for id in stale.drain(..) {
            if self.knows(id) && self.nodes[id.index()].revision != self.revision {
                let above = self.parent(id).map_or([Pose::IDENTITY; 2], |parent| {
                    [0.0, 1.0].map(|share| self.pose_at(parent, share))
                });
                self.refresh_family(id, above);
            }
        }
        self.index.stale = stale;
        self.update_tree();
    }

    /// `above` is the parent's world pose at the start and at the end of the tick.
    fn refresh_family(&mut self, id: Id, above: [Pose; 2]) {
        let before = self.local_at_end(id, 0.0);
        let now = self.local_at_end(id, 1.0);
        let end = above[1].child(&now.widen());
        let is_still = before == now && above[0] == above[1];
        let start = if is_still {
            end
        } else {
            above[0].child(&before.widen())
        };
        let poses = [start, end];
        let thing = &self.things[id.index()];
        let own = thing.shape.own_bounds();
        let stretch = thing.shape.stretch(thing.size);
        let node = &mut self.nodes[id.index()];
        node.revision = self.revision;
        let extent = own.min.abs().max(own.max.abs()) * stretch;
        node.radius = extent.length() as f32;
        node.extent = extent.abs().as_vec3();
        let travel = self.travel(id, &above);
        let node = &mut self.nodes[id.index()];
        if node.removed || !thing.has_surface() {
            self.index.remove(id, &mut node.indexed);
        } else if let Some(travel) = travel {
            self.fit_box(id, travel, 0.0);
        } else {
            self.fit_box(
                id,
                self.sweep(id, &poses),
                poses[0].position.distance(poses[1].position),
            );
        }
        self.index_drawing(id, &poses, travel);
        for child in 0..self.children[id.index()].len() {
            self.refresh_family(self.children[id.index()][child], poses);
        }
    }

    /// A box around everywhere that a driven thing ever goes, while its parent has these poses.
    pub(super) fn travel(&self, id: Id, above: &[Pose; 2]) -> Option<Bounds> {
        let drive = self.drive(id)?;
        let [low, high] = drive.positions().map(|corner| corner.as_dvec3());
        let reach = f64::from(self.nodes[id.index()].radius * drive.largest_scale());
        let under = |parent: &Pose| {
            let half =
                DMat3::from_quat(parent.rotation).abs() * ((high - low) / 2.0 * parent.scale.abs());
            Bounds::around(parent.to_world(low.midpoint(high)), half)
                .grown(reach * parent.scale.abs().max_element())
        };
        let now = under(&above[1]);
        if above[0] == above[1] {
            return Some(now);
        }
        let before = under(&above[0]);
        // The parent may carry it on an arc, which bulges from its chord by less than the chord.
        Some(
            before.union(now).grown(
                before
                    .min
                    .distance(now.min)
                    .max(before.max.distance(now.max)),
            ),
        )
    }

    /// A box around everywhere that a thing is during this tick.
    pub(super) fn sweep(&self, id: Id, [before, now]: &[Pose; 2]) -> Bounds {
        let swept = if before == now {
            self.bounds_at(id, now)
        } else if before.rotation == now.rotation {
            self.bounds_at(id, before).union(self.bounds_at(id, now))
        } else {
            let reach = f64::from(self.nodes[id.index()].radius)
                * before.scale.max(now.scale).max_element().max(0.0);
            Bounds::between(before.position, now.position).grown(reach)
        };
        // A child may travel on an arc, which bulges from its chord by half the chord at most.
        swept.grown(if self.parent(id).is_some() {
            before.position.distance(now.position) / 2.0
        } else {
            0.0
        })
    }

    pub fn bounds_at(&self, id: Id, pose: &Pose) -> Bounds {
        let thing = self.thing(id);
        let own = thing.shape.own_bounds();
        let stretch = thing.shape.stretch(thing.size);
        let half = (own.max - own.min) / 2.0 * stretch * pose.scale.abs();
        Bounds::around(
            pose.to_world(own.min.midpoint(own.max) * stretch),
            DMat3::from_quat(pose.rotation).abs() * half,
        )
    }

    /// Gives a thing a box in the index that holds `swept`. It has moved `step` metres in this tick.
    fn fit_box(&mut self, id: Id, swept: Bounds, step: f64) {
        let node = &mut self.nodes[id.index()];
        let old = node.indexed.map(|[min, max]| Bounds {
            min: min.as_dvec3(),
            max: max.as_dvec3(),
        });
        let fresh = swept.grown(SLACK + (step * TICKS_AHEAD).min(ROAMING));
        let is_snug = |bounds: &Bounds, spare: f64| {
            (bounds.max - bounds.min)
                .cmple((fresh.max - fresh.min) * LOOSENESS + spare)
                .all()
        };
        if step > ROAMING {
            self.index.stretched.push(id);
        }
        if old.is_some_and(|old| old.contains(&swept) && is_snug(&old, ROAMING * 4.0)) {
            return;
        }
        let loose = old
            .map(|old| old.union(fresh))
            .filter(|both| is_snug(both, ROAMING))
            .unwrap_or(fresh);
        let aabb = loose.narrow();
        node.indexed = Some([aabb.mins, aabb.maxs]);
        self.index.pending.push(id.slot);
    }

    fn update_tree(&mut self) {
        let index = &mut self.index;
        let aabb = |slot: usize| {
            self.nodes[slot]
                .indexed
                .map(|[min, max]| Aabb::new(min, max))
        };
        index.inserts += index.pending.len();
        if index.needs_rebuilding() {
            *index.tree = build_tree(
                (0..self.nodes.len())
                    .filter_map(|slot| Some((slot, aabb(slot)?)))
                    .collect(),
            );
            index.inserts = 0;
            index.pending.clear();
        }
        for slot in index.pending.drain(..) {
            if let Some(aabb) = aabb(slot as usize) {
                index.tree.remove(slot);
                index.tree.insert(aabb, slot);
            }
        }
    }
}
