//! The level as one body finds it at one time, with a count of the work of asking.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use bevy_platform::hash::FixedHasher;
use glam::{DQuat, DVec3};
use smallvec::SmallVec;

use super::agent::Agent;
use super::movers::{Frame, Movers, Track, relative};
use super::stance::{Spot, Stance};
use crate::level::bounds::Bounds;
use crate::level::solid::{Contact, Solid};
use crate::level::{Id, Level, Pose, effort};
use crate::tick::TICK_RATE;

/// In a heap of more things than this, only the nearest are felt, as by a character.
const MOST_SOLIDS: usize = 512;
/// A move that keeps this share of its distance from an obstacle only grazes it.
const GRAZING: f64 = 0.9;

/// Work is counted in units of about a tenth of a microsecond.
mod cost {
    pub const GATHER: usize = 10;
    pub const GATHERED_SOLID: usize = 2;
    pub const WATCHED_SOLID: usize = 3;
    pub const QUERY: usize = 1;
    /// A question to one solid, and the steps of the level's own effort that make one unit more.
    pub const SOLID: usize = 1;
    pub const STEPS_TO_A_UNIT: usize = 6;
    pub const GRAVITY: usize = 12;
}

/// The gravity at a point, where that is not the level's everywhere.
pub type Gravity<'a> = Option<&'a dyn Fn(DVec3) -> DVec3>;

pub(super) type Contacts = SmallVec<[Contact; 8]>;

/// What all the walkers share in a tick.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub level: &'a Level,
    pub gravity: Gravity<'a>,
    pub movers: &'a Movers,
    /// The work done so far in this tick.
    pub work: &'a Cell<usize>,
}

impl Scene<'_> {
    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub fn frame_of(&self, id: Id) -> Frame {
        self.movers.frame_of(self.level, id)
    }

    pub fn frame_pose(&self, frame: Frame) -> Pose {
        match frame {
            Frame::Mover(id) if self.level.is_live(id) => self.level.pose_at(id, 1.0),
            _ => Pose::IDENTITY,
        }
    }
}

/// The time at which moving platforms are posed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    Now,
    /// One of the moments that [`Movers`] remembers.
    Then(usize),
    /// So many seconds on, if everything keeps its velocity.
    Ahead(f64),
}

/// A ball that the lower sphere's centre is to keep out of, because the walker got stuck there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub centre: DVec3,
    pub radius: f64,
    /// The tick at which it is forgotten.
    pub until: u64,
    /// The character that stood there, if that was why.
    pub who: Option<Id>,
}

#[derive(Clone, Copy)]
pub(crate) struct NearGround<'a> {
    pub solid: Solid<'a>,
    pub bounds: Bounds,
}

pub(crate) struct Terrain<'a> {
    pub scene: Scene<'a>,
    pub agent: Agent,
    pub(super) obstacles: Arc<[Obstacle]>,
    /// Up, where there is no gravity to tell.
    default_up: DVec3,
    when: When,
    /// The one frame whose solids are seen, if not all are.
    only: Option<Frame>,
    /// All the solids in this region are in `nearby`.
    region: Option<Bounds>,
    nearby: Vec<NearGround<'a>>,
}

impl<'a> Terrain<'a> {
    pub fn new(
        scene: Scene<'a>,
        agent: Agent,
        default_up: DVec3,
        obstacles: Arc<[Obstacle]>,
    ) -> Self {
        Self {
            scene,
            agent,
            obstacles,
            default_up,
            when: When::Now,
            only: None,
            region: None,
            nearby: Vec::new(),
        }
    }

    /// The same terrain at another time.
    pub fn at(&self, when: When) -> Self {
        let mut then = self.for_agent(self.agent);
        then.obstacles = self.obstacles.clone();
        then.when = when;
        then
    }

    /// The solids of one frame alone, as they are now.
    pub fn only(&self, frame: Frame) -> Self {
        Self {
            only: Some(frame),
            ..self.at(When::Now)
        }
    }

    /// The same level for another body, which has not been stuck anywhere.
    pub fn for_agent(&self, agent: Agent) -> Self {
        Self::new(self.scene, agent, self.default_up, Arc::default())
    }

    /// The remembered platform that a spot rides on.
    pub fn track_of(&self, spot: &Spot) -> Option<&'a Track> {
        self.scene.level.get(spot.ground)?;
        match self.scene.frame_of(spot.ground) {
            Frame::Mover(id) => self.scene.movers.track(id),
            Frame::World => None,
        }
    }

    /// The opposite of gravity.
    pub fn up_at(&self, point: DVec3) -> DVec3 {
        let gravity = self.scene.gravity.map_or(self.scene.level.gravity, |at| {
            self.scene.spend(cost::GRAVITY);
            at(point)
        });
        (-gravity).normalize_or(self.default_up)
    }

    /// A solid's pose at this terrain's time, given its pose now.
    fn repose(&self, id: Id, now: Pose) -> Pose {
        let level = self.scene.level;
        match self.when {
            When::Then(moment) => {
                let Frame::Mover(mover) = self.scene.frame_of(id) else {
                    return now;
                };
                let then = self.scene.movers.pose_then(mover, moment);
                then.map_or(now, |then| {
                    then.child(&relative(&level.pose_at(mover, 1.0), &now))
                })
            }
            When::Ahead(seconds) if level.is_moving(id) => {
                let before = level.pose_at(id, 0.0);
                let ticks = seconds * TICK_RATE;
                let turn = now.rotation * before.rotation.inverse();
                let turn = if turn.w < 0.0 { -turn } else { turn };
                Pose {
                    position: now.position + (now.position - before.position) * ticks,
                    rotation: DQuat::from_scaled_axis(turn.to_scaled_axis() * ticks) * now.rotation,
                    scale: now.scale + (now.scale - before.scale) * ticks,
                }
            }
            _ => now,
        }
    }

    pub(super) fn pose(&self, id: Id) -> Pose {
        self.repose(id, self.scene.level.pose_at(id, 1.0))
    }

    pub fn spot(&self, stance: &Stance) -> Spot {
        Spot::new(stance, &self.pose(stance.ground))
    }

    /// Where a spot is, unless its ground is no ground any more.
    pub fn stance(&self, spot: &Spot) -> Option<Stance> {
        let solid = self.scene.level.solid(spot.ground)?;
        if !solid.thing.solid || !solid.thing.walkable {
            return None;
        }
        let mut stance = spot.stance(&self.repose(solid.id, solid.pose), self.agent.radius);
        if !self.agent.gravity_free {
            stance.up = self.up_at(stance.centre);
            stance.axis = stance.up;
        }
        Some(stance)
    }

    /// Makes sure that all the solids in `bounds` are known.
    pub(super) fn cover(&mut self, bounds: Bounds) {
        if self.region.is_some_and(|region| region.contains(&bounds)) {
            return;
        }
        let region = bounds.grown(self.agent.radius * 2.0);
        self.region = Some(region);
        self.nearby.clear();
        let scene = self.scene;
        match self.when {
            When::Now => {
                let only = self.only;
                self.gather(region, |id| {
                    only.is_none_or(|only| scene.frame_of(id) == only)
                });
            }
            When::Ahead(seconds) => {
                const FASTEST_EXPECTED: f64 = 10.0;
                self.gather(region.grown(seconds * FASTEST_EXPECTED), |_| true);
            }
            When::Then(moment) => self.gather_then(region, moment),
        }
        if self.nearby.len() >= MOST_SOLIDS {
            // Some were left out, which a smaller region would have room for.
            self.region = None;
        }
    }

    /// Each remembered frame is searched where it is now, in the part that was in `region` then.
    fn gather_then(&mut self, region: Bounds, moment: usize) {
        let scene = self.scene;
        self.gather(region, |id| match scene.frame_of(id) {
            Frame::Mover(mover) => scene.movers.pose_then(mover, moment).is_none(),
            Frame::World => true,
        });
        let middle = region.min.midpoint(region.max);
        let reach = middle.distance(region.max);
        for track in scene.movers.tracks() {
            let frame = Frame::Mover(track.id);
            if let Some(then) = scene.movers.pose_then(track.id, moment)
                && then.to_world(track.centre).distance(middle) < track.radius + reach
            {
                let now = scene.frame_pose(frame);
                let growth = (now.scale / then.scale).max_element().clamp(1.0, 16.0);
                let there = now.to_world(then.to_local(middle));
                self.gather(Bounds::around(there, DVec3::splat(reach * growth)), |id| {
                    scene.frame_of(id) == frame
                });
            }
        }
    }

    fn gather(&mut self, region: Bounds, wanted: impl Fn(Id) -> bool) {
        let level = self.scene.level;
        let solids = level.near_where(region, MOST_SOLIDS, |thing| thing.solid);
        self.scene
            .spend(cost::GATHER + solids.len() * cost::GATHERED_SOLID);
        for mut solid in solids.into_iter().filter(|solid| wanted(solid.id)) {
            solid.pose = self.repose(solid.id, solid.pose);
            if solid.pose.has_volume() {
                let bounds = level.bounds_at(solid.id, &solid.pose);
                self.nearby.push(NearGround { solid, bounds });
            }
        }
    }

    /// The solids whose boxes meet `bounds`, which must have been covered.
    pub(super) fn within(&self, bounds: Bounds) -> impl Iterator<Item = &NearGround<'a>> {
        self.scene.spend(cost::QUERY + self.nearby.len() / 16);
        self.nearby
            .iter()
            .filter(move |nearby| nearby.bounds.intersects(&bounds))
    }

    pub(super) fn solid(&self, id: Id) -> Option<&Solid<'a>> {
        let mut solids = self.nearby.iter().map(|nearby| &nearby.solid);
        solids.find(|solid| solid.id == id)
    }

    /// Puts a question to one solid, and counts its work.
    pub(super) fn ask<T>(&self, question: impl FnOnce() -> T) -> T {
        let (answer, steps) = effort::counted(question);
        self.scene
            .spend(cost::SOLID + steps / cost::STEPS_TO_A_UNIT);
        answer
    }

    /// Everything that a sphere meets on its way, the first first, less what it starts in.
    pub(super) fn hits(
        &mut self,
        from: DVec3,
        direction: DVec3,
        reach: f64,
        radius: f64,
    ) -> Contacts {
        let bounds = Bounds::between(from, from + direction * reach).grown(radius);
        self.cover(bounds);
        let mut hits = Contacts::new();
        for NearGround { solid, .. } in self.within(bounds) {
            self.ask(|| solid.hits(from, direction, reach, radius, |hit| hits.push(hit)));
        }
        hits.retain(|hit| hit.gap > 0.0);
        hits.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        hits
    }

    /// Every contact of the body's capsule between two centres with a gap under `range`, the deepest first.
    pub(super) fn contacts(&mut self, low: DVec3, high: DVec3, range: f64) -> Contacts {
        let radius = self.agent.radius;
        let bounds = Bounds::between(low, high).grown(radius + range);
        self.cover(bounds);
        let mut contacts = Contacts::new();
        for NearGround { solid, .. } in self.within(bounds) {
            if self.agent.pushes(solid.thing) {
                continue;
            }
            self.ask(|| solid.contacts(low, high, radius, range, |contact| contacts.push(contact)));
        }
        self.scene.spend(contacts.len());
        contacts.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        contacts
    }

    pub(super) fn is_walkable(&self, id: Id) -> bool {
        self.scene.level.thing(id).walkable
    }

    /// Whether a move takes the body into an obstacle, or deeper into one.
    pub(super) fn meets_obstacle(&self, from: &Stance, to: DVec3) -> bool {
        self.obstacles.iter().any(|obstacle| {
            // Height counts for less, so that a step up does not pass over it.
            let [before, after] = [from.centre, to].map(|centre| {
                let offset = centre - obstacle.centre;
                offset - from.up * (offset.dot(from.up) * 0.7)
            });
            // The whole move counts, since a small obstacle is shorter than a step.
            let (heading, length) = (after - before).normalize_and_length();
            let nearest = before + heading * (-before.dot(heading)).clamp(0.0, length);
            nearest.length() < obstacle.radius.min(before.length() * GRAZING)
        })
    }

    /// Whether a solid that does not move with the ground underfoot may be within `reach`.
    pub fn has_other_frame_near(&mut self, stance: &Stance, reach: f64) -> bool {
        let bounds = Bounds::around(stance.centre, DVec3::splat(reach));
        self.cover(bounds);
        let frame = self.scene.frame_of(stance.ground);
        self.within(bounds)
            .any(|nearby| self.scene.frame_of(nearby.solid.id) != frame)
    }

    /// A number that changes when the solids in a region do. Those that ride on movers count only if asked.
    pub fn fingerprint(&self, region: Bounds, with_movers: bool) -> u64 {
        /// Props never quite rest, so smaller changes of pose than these are passed over.
        const METRES: f64 = 0.05;
        const QUATERNION_PART: f64 = 0.01;
        const MOST_WATCHED: usize = 16_384;
        let level = self.scene.level;
        let solids = level.near_where(region, MOST_WATCHED, |thing| thing.solid);
        self.scene
            .spend(cost::GATHER + solids.len() * cost::WATCHED_SOLID);
        let mut hasher = FixedHasher.build_hasher();
        for Solid { id, thing, pose } in solids {
            if with_movers || self.scene.frame_of(id) == Frame::World {
                let extents = thing.size.as_dvec3() * pose.scale;
                let rounded = |vector: DVec3, unit: f64| (vector / unit).round().as_i64vec3();
                (id, thing.walkable).hash(&mut hasher);
                rounded(pose.position, METRES).hash(&mut hasher);
                rounded(extents, METRES).hash(&mut hasher);
                rounded(pose.rotation.xyz(), QUATERNION_PART).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// Whether a solid cuts into a body. One that rises under its feet only lifts it.
    pub fn is_struck(&mut self, stance: &Stance) -> bool {
        const FROM_BELOW: f64 = 0.7;
        let head = stance.centre + stance.axis * self.agent.spine;
        let overlaps = self.contacts(stance.centre, head, -self.agent.wall_margin());
        overlaps
            .iter()
            .any(|contact| contact.normal.dot(stance.up) < FROM_BELOW)
    }

    /// The direction from a point to the nearest walkable solid within `range` of the lower sphere there.
    pub fn toward_surface(&mut self, centre: DVec3, range: f64) -> Option<DVec3> {
        let contacts = self.contacts(centre, centre, range);
        let nearest = contacts.iter().find(|contact| self.is_walkable(contact.id));
        nearest.map(|contact| -contact.normal)
    }
}
