//! Finding what is in view, in a time that does not depend on the size of the level.

use glam::DVec3;
use rapier3d::parry::partitioning::BvhNode;

use super::bounds::Bounds;
use super::id::Id;
use super::pose::Pose;
use super::store::Level;
use super::thing::Kind;

/// Metres of room around a drawn box, within which its thing moves without touching the tree.
const SLACK: f64 = 2.0;
/// A clip may carry a model's parts this many times as far out as they are at rest.
const ANIMATED_REACH: f64 = 2.0;

impl Level {
    /// The platforms and props whose box passes the test, and every option, character and joint.
    /// The test must pass any box that holds one that passes. Some of the things may be disabled.
    pub fn in_view(&self, test: impl Fn(&Bounds) -> bool) -> Vec<Id> {
        let drawn = &self.index.drawn;
        let passes = |node: &BvhNode| test(&Bounds::of_node(node));
        let solids = self.index.tree.leaves(passes);
        let solids = solids.filter(|slot| !drawn.boxes.contains_key(slot));
        let slots = solids.chain(drawn.tree.leaves(passes));
        let ids = slots.map(|slot| Id {
            serial: self.nodes[slot as usize].serial,
            slot,
        });
        ids.chain(drawn.unplaced.iter().copied())
            .filter(|&id| self.is_live(id))
            .collect()
    }

    /// A number that changes when the thing, or one above it, is edited or moved.
    pub fn revision_of(&self, id: Id) -> u32 {
        // A driven thing moves without being written.
        if self.drive(id).is_some() {
            self.revision
        } else {
            self.nodes[id.index()].revision
        }
    }

    /// Notes where a thing is drawn, once its solid box is up to date. It has these poses at the
    /// start and at the end of the tick, and a driven one stays within `travel`.
    pub(super) fn index_drawing(&mut self, id: Id, poses: &[Pose; 2], travel: Option<Bounds>) {
        let thing = &self.things[id.index()];
        let node = &self.nodes[id.index()];
        let drawn = &mut self.index.drawn;
        if thing.kind == Kind::Panel {
            return;
        }
        // A write makes a copy of an index that a snapshot shares, so none is made in vain.
        if !matches!(thing.kind, Kind::Platform | Kind::Prop) {
            if !drawn.unplaced.contains(&id) {
                drawn.unplaced.insert(id);
            }
            return;
        }
        if node.removed || !thing.is_drawn_beyond_shape() {
            if drawn.boxes.contains_key(&id.slot) {
                drawn.remove(id);
            }
            return;
        }
        let looks = thing.looks();
        let scale = poses[0].scale.max(poses[1].scale).max_element();
        let scale = node
            .drive
            .as_ref()
            .map_or(scale, |drive| scale.max(drive.largest_scale().into()));
        let stretch = looks.stretch.max_element();
        let shape_radius = if stretch > 1.0 {
            thing.size.length() / 2.0
        } else {
            0.0
        };
        let model_reach =
            f64::from(looks.model_radius.max(shape_radius) * stretch) * scale * ANIMATED_REACH;
        let lamp_reach = looks.lamp.map_or(0.0, |lamp| lamp.reach());
        // A thing moves within its solid box without coming here, so all of that box is covered.
        let mut places = Bounds::between(poses[0].position, poses[1].position);
        places = travel.map_or(places, |travel| places.union(travel));
        if let Some([min, max]) = node.indexed {
            places = places.union(Bounds::between(DVec3::from(min), DVec3::from(max)));
        }
        let needed = places.grown(model_reach.max(lamp_reach));
        let still_fits =
            |old: &Bounds| old.contains(&needed) && needed.grown(2.0 * SLACK).contains(old);
        if !drawn.boxes.get(&id.slot).is_some_and(still_fits) {
            drawn.put(id, needed.grown(SLACK));
        }
    }
}
