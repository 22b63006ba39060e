//! Finding the platforms near a list of boxes.
//!
//! The level is asked once about the space around them all. Only where that holds many platforms
//! is the list halved and each half asked about. So a thousand props on one floor cost one query.

use std::collections::BTreeMap;

use glam::DVec3;

use super::form::{Form, Motion};
use super::jumps::{Jump, LastMoves};
use super::shapes;
use crate::level::bounds::Bounds;
use crate::level::{Id, Kind, Level, Pose, Thing};

/// With no more platforms than this, testing each against each box is cheaper than halving the list.
const FEW: usize = 8;
/// The most platforms that are looked at for one box, and for all of them together.
const MOST_EACH: usize = 4096;
const MOST: usize = 400_000;
/// Rapier's contacts mean nothing on a platform that reaches farther than this, in metres.
const RANGE: f64 = 1e7;

pub(super) struct NearPlatform {
    pub form: Form,
    pub before: Pose,
    pub now: Pose,
    /// Without its conveyor.
    pub motion: Motion,
    pub jump: Jump,
    /// The boxes that it meets, by their places in the list, in order.
    pub boxes: Vec<usize>,
    swept: Bounds,
}

impl NearPlatform {
    fn new(level: &Level, id: Id) -> Option<Self> {
        let solid = level.solid(id)?;
        let swept = level.swept_bounds(&solid);
        let before = if level.is_moving(id) {
            level.pose_at(id, 0.0)
        } else {
            solid.pose
        };
        let is_in_range = Bounds::around(DVec3::ZERO, DVec3::splat(RANGE)).contains(&swept);
        is_in_range.then(|| Self {
            form: Form::new(solid.thing, solid.pose.scale.as_vec3()),
            before,
            now: solid.pose,
            motion: Motion::between(&before, &solid.pose),
            jump: Jump::None,
            boxes: Vec::new(),
            swept,
        })
    }

    /// The box in its own axes, in metres, that a box of the world passes through in this tick.
    pub fn to_own(&self, bounds: Bounds) -> Bounds {
        let from = |pose: &Pose| bounds.moved(-pose.position).turned(pose.rotation.inverse());
        let now = from(&self.now);
        if self.motion.is_still() {
            return now;
        }
        // A turn bends the path into an arc, which bulges from its chord by half the chord at most.
        let before = from(&self.before);
        let turn = self
            .before
            .rotation
            .angle_between(self.now.rotation)
            .min(2.0);
        let bulge = before.middle().distance(now.middle()) * turn / 4.0;
        before.union(now).grown(bulge)
    }

    /// The numbers of its parts that these boxes of the world may meet, in order.
    pub fn parts(&self, boxes: impl Iterator<Item = Bounds>) -> Vec<u32> {
        let mut parts = Vec::new();
        for bounds in boxes {
            shapes::parts_within(&self.form, self.to_own(bounds), &mut parts);
        }
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}

#[derive(Default)]
pub(super) struct NearPlatforms {
    pub platforms: BTreeMap<Id, NearPlatform>,
    /// The boxes that have too many platforms near them to list.
    pub overfull: Vec<usize>,
}

impl NearPlatforms {
    pub fn solids(&self) -> impl Iterator<Item = (&Id, &NearPlatform)> {
        self.platforms.iter().filter(|(_, one)| !one.form.is_zone)
    }

    pub fn zones(&self) -> impl Iterator<Item = (&Id, &NearPlatform)> {
        self.platforms.iter().filter(|(_, one)| one.form.is_zone)
    }
}

/// A zone matters to a prop only if it senses props.
fn meets_props(thing: &Thing) -> bool {
    thing.kind == Kind::Platform && (thing.solid || thing.senses_all)
}

/// Finds platforms for the lists of one tick, within one limit for them all.
pub(super) struct Finder<'a> {
    level: &'a Level,
    last_moves: &'a LastMoves,
    /// Each moving platform is judged once, so that the lists of one tick agree.
    jumps: BTreeMap<Id, Jump>,
    left: usize,
}

impl<'a> Finder<'a> {
    pub fn new(level: &'a Level, last_moves: &'a LastMoves) -> Self {
        Self {
            level,
            last_moves,
            jumps: BTreeMap::new(),
            left: MOST,
        }
    }

    pub fn find(&mut self, boxes: &[Bounds]) -> NearPlatforms {
        let mut nearby = NearPlatforms::default();
        let mut all: Vec<_> = (0..boxes.len()).collect();
        self.search(boxes, &mut all, &mut nearby);
        nearby.platforms.retain(|_, near| !near.boxes.is_empty());
        for (&id, platform) in &mut nearby.platforms {
            platform.boxes.sort_unstable();
            if !platform.form.is_zone && !platform.motion.is_still() {
                self.judge_jump(id, platform, boxes);
            }
        }
        nearby
    }

    fn judge_jump(&mut self, id: Id, platform: &mut NearPlatform, boxes: &[Bounds]) {
        let points = platform.boxes.iter().map(|&at| boxes[at].middle());
        let judge = || {
            self.last_moves
                .judge(self.level, id, &platform.motion, points)
        };
        platform.jump = *self.jumps.entry(id).or_insert_with(judge);
        if platform.jump == Jump::Long {
            platform.before = platform.now;
            platform.motion = Motion::between(&platform.now, &platform.now);
        }
    }

    fn search(&mut self, boxes: &[Bounds], some: &mut [usize], nearby: &mut NearPlatforms) {
        let Some(space) = some.iter().map(|&at| boxes[at]).reduce(Bounds::union) else {
            return;
        };
        let most = if some.len() == 1 { MOST_EACH } else { FEW }.min(self.left);
        let candidates = self.level.candidates(space, most, meets_props);
        self.left -= candidates.as_ref().map_or(most, Vec::len);
        match candidates {
            Some(ids) => self.sort_out(ids, boxes, some, nearby),
            None if some.len() == 1 || self.left == 0 => nearby.overfull.extend(&*some),
            None => {
                let axis = space.size().max_position();
                let along = |&at: &usize| boxes[at].min[axis];
                let middle = some.len() / 2;
                some.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
                let (low, high) = some.split_at_mut(middle);
                self.search(boxes, low, nearby);
                self.search(boxes, high, nearby);
            }
        }
    }

    fn sort_out(&self, ids: Vec<Id>, boxes: &[Bounds], some: &[usize], nearby: &mut NearPlatforms) {
        for id in ids {
            if !nearby.platforms.contains_key(&id) {
                let found = NearPlatform::new(self.level, id);
                nearby
                    .platforms
                    .extend(found.map(|platform| (id, platform)));
            }
            if let Some(platform) = nearby.platforms.get_mut(&id) {
                let swept = platform.swept;
                let met = some.iter().filter(|&&at| boxes[at].intersects(&swept));
                platform.boxes.extend(met);
            }
        }
    }
}
