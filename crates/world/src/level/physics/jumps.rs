//! Telling a platform's jump in pose from its motion, by how it moved in the tick before.
//!
//! A sudden start looks like a jump for one tick. So a short jump still pushes props, but leaves them
//! no speed: if it was a start, the next tick bats them. A long jump is no motion at all.

use glam::{DVec3, Vec3};

use super::form::Motion;
use crate::level::{Id, Level, Pose};
use crate::shared::Shared;
use crate::tick::DT;

/// A surface jumps if it is this many times as fast as in the tick before, and this many metres a
/// second more. A steady acceleration from rest triples the speed of its first tick, and no more.
const SUDDEN_FACTOR: f32 = 3.0;
const SUDDEN_SPEED: f32 = 2.0;
/// A jump of more metres than this is long. As a start, it would be from rest to 120 m/s in a tick.
const LONG: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Jump {
    #[default]
    None,
    Short,
    Long,
}

/// One tick's change of a pose in its parent's space.
#[derive(Clone, Copy)]
struct Move {
    position: Vec3,
    rotation: Vec3,
}

/// The things that moved in the last tick, sorted. A driven thing's drive knows that already.
#[derive(Clone, Default)]
pub(super) struct LastMoves(Shared<Vec<(Id, Move)>>);

impl LastMoves {
    /// The things that the next settle may move. With no props, there is no need to know.
    pub fn candidates(level: &Level) -> Vec<Id> {
        match level.props().next() {
            Some(_) => level.placed.clone(),
            None => Vec::new(),
        }
    }

    /// Takes in this tick's moves, for the next. A teleport neither starts nor stops a motion.
    pub fn record(&mut self, level: &Level, candidates: &[Id]) {
        let move_of = |&id: &Id| {
            let node = &level.nodes[id.index()];
            if node.teleported_in == level.settles {
                return Some((id, self.get(id)?));
            }
            let position = node.now.position - node.before.position;
            let rotation = node.now.rotation - node.before.rotation;
            (node.moved_in == level.settles).then_some((id, Move { position, rotation }))
        };
        let mut moves = Vec::with_capacity(candidates.len());
        moves.extend(candidates.iter().filter_map(move_of));
        moves.sort_unstable_by_key(|(id, _)| *id);
        if !(moves.is_empty() && self.0.is_empty()) {
            self.0 = moves.into();
        }
    }

    /// What a thing's `motion` in this tick is, to the props at these points.
    pub fn judge(
        &self,
        level: &Level,
        id: Id,
        motion: &Motion,
        points: impl Iterator<Item = DVec3>,
    ) -> Jump {
        let mut last = None;
        let sudden_speed = |point| {
            let (way, speed) = motion.velocity_at(point).normalize_and_length();
            if speed <= SUDDEN_SPEED {
                return None;
            }
            let last = last.get_or_insert_with(|| self.last_motion(level, id));
            let former_speed = last.velocity_at(point).dot(way).max(0.0);
            (speed > former_speed * SUDDEN_FACTOR + SUDDEN_SPEED).then_some(speed)
        };
        match points.filter_map(sudden_speed).reduce(f32::min) {
            None => Jump::None,
            Some(speed) if speed * DT as f32 > LONG => Jump::Long,
            Some(_) => Jump::Short,
        }
    }

    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        usize::from(!self.0.is_same_as(&other.0)) * size_of_val(self.0.as_slice())
    }

    fn get(&self, id: Id) -> Option<Move> {
        let at = self.0.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(self.0[at].1)
    }

    /// The last tick's motion, as if it went on from where this tick starts.
    fn last_motion(&self, level: &Level, id: Id) -> Motion {
        let start = level.pose_at(id, 0.0);
        Motion {
            position: start.position,
            ..Motion::between(&self.earlier_pose(level, id), &start)
        }
    }

    /// The world pose one tick before this tick's start.
    fn earlier_pose(&self, level: &Level, id: Id) -> Pose {
        let mut local = level.local_at_end(id, 0.0);
        if let Some(drive) = level.active_drive(id) {
            local = drive.pose(level.settled_tick.wrapping_sub(2));
        } else if let Some(last) = self.get(id) {
            local.position -= last.position;
            local.rotation -= last.rotation;
        }
        let parent = level.parent(id);
        let above = parent.map_or(Pose::IDENTITY, |parent| self.earlier_pose(level, parent));
        above.child(&local.widen())
    }
}
