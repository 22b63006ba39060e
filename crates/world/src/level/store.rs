//! How a level keeps its things: a slot for each, with its parent and its poses.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_platform::collections::HashSet;
use glam::{DVec3, Vec3};

use super::drive::Drive;
use super::id::Id;
use super::index::Index;
use super::looks::Presentation;
use super::pose::LocalPose;
use super::shape::Shape;
use super::thing::{Kind, PropMotion, Thing};
use crate::shared::SharedVec;
use crate::tick::TICK_RATE;

/// Everything in the world but the characters' bodies.
#[derive(Clone)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::resource::Resource))]
pub struct Level {
    /// In metres a second squared. Up is against it.
    pub gravity: DVec3,
    /// Below this height the player respawns.
    pub kill_height: Option<f64>,
    pub presentation: Presentation,
    pub tick: u64,
    pub(super) things: SharedVec<Thing>,
    pub(super) nodes: SharedVec<Node>,
    pub(super) children: SharedVec<Vec<Id>>,
    pub(super) vacant: Vec<u32>,
    pub(super) next_serial: u32,
    /// Things whose wanted pose has been written since the last settle.
    pub(super) placed: Vec<Id>,
    /// Things that were disabled at some time since the tick began or the level last settled.
    pub(super) appearing: BTreeSet<Id>,
    /// How many times wanted poses have been made real. It rises at least once a tick.
    pub(super) settles: u32,
    /// The tick of the last settle, and the last settle that was no motion.
    pub(super) settled_tick: u64,
    pub(super) cut_in: u32,
    /// Rises with every change, so that the view can tell what to redraw.
    pub(super) revision: u32,
    pub(super) index: Index,
    props: BTreeSet<Id>,
    joints: BTreeSet<Id>,
}

/// The part of a thing that is touched on every tick that it moves, kept apart to stay in cache.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub serial: u32,
    pub parent: Option<Id>,
    /// Where the next settle puts it.
    pub wanted: LocalPose,
    /// Where this tick's motion ends.
    pub now: LocalPose,
    /// Where this tick's motion starts, if it has moved in this tick.
    pub before: LocalPose,
    /// The settle in which `now` last changed. After any other, the thing is still.
    pub moved_in: u32,
    /// With a drive, the three poses hold only through the settle in which it began.
    pub drive: Option<Arc<Drive>>,
    pub driven_in: u32,
    pub teleported_in: u32,
    pub revision: u32,
    /// How far the shape reaches from its origin, unscaled.
    pub radius: f32,
    /// The same, along each of its own axes.
    pub extent: Vec3,
    /// Its box in the index, which is loose so that small moves need no update.
    pub indexed: Option<[Vec3; 2]>,
    pub has_children: bool,
    /// Whether it is in the level's `placed`.
    pub is_placed: bool,
    pub removed: bool,
}

impl Node {
    /// How far the shape reaches from its origin in this tick, along each of its parent's axes.
    #[inline]
    pub fn reach(&self) -> Vec3 {
        /// This covers the rounding of single precision.
        const MARGIN: f32 = 0.01;
        let by_radius = self.radius * self.now.scale.max(self.before.scale).max_element();
        if self.now.rotation != Vec3::ZERO || self.before.rotation != Vec3::ZERO {
            return Vec3::splat(by_radius);
        }
        let scale = self.now.scale.abs().max(self.before.scale.abs());
        (self.extent * scale + MARGIN).min(Vec3::splat(by_radius))
    }
}

impl Default for Level {
    fn default() -> Self {
        Self {
            gravity: DVec3::new(0.0, -9.81, 0.0),
            kill_height: Some(-50.0),
            presentation: Presentation::default(),
            tick: 0,
            things: SharedVec::default(),
            nodes: SharedVec::default(),
            children: SharedVec::default(),
            vacant: Vec::new(),
            next_serial: 1,
            placed: Vec::new(),
            appearing: BTreeSet::new(),
            settles: 1,
            settled_tick: 0,
            cut_in: 0,
            revision: 1,
            index: Index::default(),
            props: Default::default(),
            joints: Default::default(),
        }
    }
}

impl Level {
    /// Seconds of play.
    pub fn time(&self) -> f64 {
        self.tick as f64 / TICK_RATE
    }

    /// Adds a thing, at rest. A parent that is gone is ignored.
    pub fn add(&mut self, thing: Thing, pose: LocalPose, parent: Option<Id>) -> Id {
        let slot = self.vacant.pop().unwrap_or(self.nodes.len() as u32);
        let id = Id {
            serial: self.next_serial,
            slot,
        };
        self.next_serial = self.next_serial.checked_add(1).unwrap_or(1);
        if id.index() == self.nodes.len() {
            self.things.push(Thing::new(Shape::None, Vec3::ONE));
            self.nodes.push(Node::default());
            self.children.push(Vec::new());
        }
        self.nodes[id.index()] = Node {
            serial: id.serial,
            ..Default::default()
        };
        self.redefine(
            id,
            thing,
            pose,
            parent.filter(|&parent| self.get(parent).is_some()),
        );
        id
    }

    /// Makes a thing anew under its old id.
    pub fn redefine(&mut self, id: Id, thing: Thing, pose: LocalPose, parent: Option<Id>) {
        let former = std::mem::replace(&mut self.nodes[id.index()].parent, parent);
        if former != parent {
            if let Some(former) = former {
                self.children[former.index()].retain(|&child| child != id);
            }
            if let Some(parent) = parent {
                self.children[parent.index()].push(id);
                self.nodes[parent.index()].has_children = true;
            }
        }
        self.list_by_kind(id, false);
        self.things[id.index()] = thing;
        self.nodes[id.index()].wanted = pose;
        self.nodes[id.index()].drive = None;
        self.set_removed(id, false);
        self.arrive(id);
    }

    /// The thing, unless it has been removed.
    pub fn get(&self, id: Id) -> Option<&Thing> {
        self.is_live(id).then(|| self.thing(id))
    }

    /// The thing, to change anything but its kind.
    pub fn get_mut(&mut self, id: Id) -> Option<&mut Thing> {
        self.get(id)?;
        Some(self.edit(id))
    }

    /// Where a thing will be once this tick's physics has run. The change is motion: it carries and pushes.
    pub fn pose_mut(&mut self, id: Id) -> Option<&mut LocalPose> {
        self.get(id)?;
        Some(self.place(id))
    }

    /// Makes this tick's change of pose no motion: nothing is pushed, and a rider is left behind.
    pub fn teleport(&mut self, id: Id) {
        if self.pose_mut(id).is_some() {
            self.nodes[id.index()].teleported_in = self.settles.wrapping_add(1);
        }
    }

    /// Removes a thing and its children.
    pub fn remove(&mut self, id: Id) {
        if self.is_live(id) {
            self.discard(&self.with_descendants(vec![id]));
        }
    }

    /// A thing and its descendants, less those that are removed.
    pub fn family(&self, id: Id) -> Vec<Id> {
        let mut family = self.with_descendants(Vec::from_iter(self.is_live(id).then_some(id)));
        family.retain(|&member| self.is_live(member));
        family
    }

    /// These things, and the joints that hold any of them and so must go with them.
    pub fn with_joints(&self, mut ids: Vec<Id>) -> Vec<Id> {
        if self.joints.is_empty() || ids.is_empty() {
            return ids;
        }
        let things: HashSet<_> = ids.iter().copied().collect();
        let holds_one = |id: &Id| {
            let joint = self.thing(*id).joint.as_deref();
            let ends = joint.map_or([None; 2], |joint| [Some(joint.a), joint.b]);
            ends.iter().flatten().any(|end| things.contains(end)) && !things.contains(id)
        };
        ids.extend(self.joints().filter(holds_one));
        ids
    }

    /// These things and all below them, removed or not, each once.
    pub fn with_descendants(&self, mut ids: Vec<Id>) -> Vec<Id> {
        let roots: HashSet<_> = ids.iter().copied().collect();
        let mut next = 0;
        while let Some(&member) = ids.get(next) {
            ids.extend(
                self.children[member.index()]
                    .iter()
                    .filter(|child| !roots.contains(*child)),
            );
            next += 1;
        }
        ids
    }

    /// A removed thing keeps its slot, and so can still be named, until it is discarded.
    pub fn set_removed(&mut self, id: Id, removed: bool) {
        self.nodes[id.index()].removed = removed;
        self.index.mark_stale(id);
        self.list_by_kind(id, !removed);
    }

    /// Keeps the lists of props and of joints up to date.
    fn list_by_kind(&mut self, id: Id, is_present: bool) {
        let list = match self.things[id.index()].kind {
            Kind::Prop => &mut self.props,
            Kind::Joint => &mut self.joints,
            _ => return,
        };
        if is_present {
            list.insert(id);
        } else {
            list.remove(&id);
        }
    }

    /// Frees the slots of these things for good.
    pub fn discard(&mut self, ids: &[Id]) {
        let mut parents = Vec::new();
        for &id in ids {
            if !self.knows(id) {
                continue;
            }
            self.list_by_kind(id, false);
            self.index.drawn.remove(id);
            self.index.remove(id, &mut self.nodes[id.index()].indexed);
            parents.extend(self.nodes[id.index()].parent);
            for orphan in std::mem::take(&mut self.children[id.index()]) {
                if self.knows(orphan) {
                    self.nodes[orphan.index()].parent = None;
                }
            }
            self.revision = self.revision.wrapping_add(1);
            self.nodes[id.index()] = Node {
                removed: true,
                revision: self.revision,
                ..Default::default()
            };
            self.things[id.index()] = Thing::new(Shape::None, Vec3::ONE);
            self.vacant.push(id.slot);
        }
        parents.sort_unstable();
        parents.dedup();
        for parent in parents {
            self.children[parent.index()]
                .retain(|child| self.nodes[child.index()].serial == child.serial);
        }
    }

    /// Whether the id still has its slot, removed or not.
    #[inline]
    pub fn knows(&self, id: Id) -> bool {
        self.nodes
            .get(id.index())
            .is_some_and(|node| node.serial == id.serial)
    }

    #[inline]
    pub fn is_live(&self, id: Id) -> bool {
        self.nodes
            .get(id.index())
            .is_some_and(|node| node.serial == id.serial && !node.removed)
    }

    #[inline]
    pub fn thing(&self, id: Id) -> &Thing {
        &self.things[id.index()]
    }

    pub fn edit(&mut self, id: Id) -> &mut Thing {
        if !self.thing(id).enabled {
            self.appearing.insert(id);
        }
        self.index.mark_stale(id);
        &mut self.things[id.index()]
    }

    pub fn motion_mut(&mut self, id: Id) -> &mut PropMotion {
        &mut self.things[id.index()].motion
    }

    /// The stored wanted pose, which a driven thing does not keep up.
    #[inline]
    pub fn local(&self, id: Id) -> &LocalPose {
        &self.nodes[id.index()].wanted
    }

    /// The wanted pose, to be written. The change becomes motion at the next settle.
    #[inline(always)]
    pub fn place(&mut self, id: Id) -> &mut LocalPose {
        let node = &mut self.nodes[id.index()];
        if !node.is_placed {
            node.is_placed = true;
            self.placed.push(id);
        }
        &mut node.wanted
    }

    /// Puts one thing at its wanted pose at once, as if it had always been there.
    pub fn arrive(&mut self, id: Id) {
        let node = &mut self.nodes[id.index()];
        node.now = node.wanted;
        node.before = node.wanted;
        self.appearing.remove(&id);
        self.index.mark_stale(id);
    }

    /// Moves a thing that nothing collides with, as part of this tick's motion.
    pub fn glide(&mut self, id: Id) {
        self.revision = self.revision.wrapping_add(1);
        let node = &mut self.nodes[id.index()];
        node.before = node.now;
        node.now = node.wanted;
        node.moved_in = self.settles;
        node.revision = self.revision;
    }

    #[inline]
    pub fn parent(&self, id: Id) -> Option<Id> {
        self.nodes[id.index()].parent
    }

    /// A thing, its parent, and so on up.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> + '_ {
        std::iter::successors(Some(id), |&id| self.parent(id))
    }

    pub fn props(&self) -> impl Iterator<Item = Id> + '_ {
        self.props.iter().copied()
    }

    pub fn joints(&self) -> impl ExactSizeIterator<Item = Id> + '_ {
        self.joints.iter().copied()
    }

    /// Every slot in turn: what is in it, and a number that changes when that does.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = (Option<Id>, u32)> + '_ {
        let occupant = |slot: usize, node: &Node| {
            (!node.removed).then_some(Id {
                serial: node.serial,
                slot: slot as u32,
            })
        };
        self.nodes
            .iter()
            .enumerate()
            .map(move |(slot, node)| (occupant(slot, node), node.revision))
    }

    /// Every thing that has a slot, removed or not.
    pub fn known(&self) -> impl Iterator<Item = Id> + '_ {
        self.nodes
            .iter()
            .zip(0..)
            .filter(|(node, _)| node.serial != 0)
            .map(|(node, slot)| Id {
                serial: node.serial,
                slot,
            })
    }

    /// How many things have a slot, removed or not.
    pub fn count(&self) -> usize {
        self.nodes.len() - self.vacant.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + '_ {
        self.slots().filter_map(|(id, _)| id)
    }

    /// Empties the level. Ids and revisions go on counting, so that no old one is taken for a new.
    pub fn clear(&mut self) {
        *self = Self {
            next_serial: self.next_serial,
            revision: self.revision,
            ..Default::default()
        };
    }
}
