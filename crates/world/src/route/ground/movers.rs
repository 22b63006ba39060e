//! Where the moving platforms near the walkers have been.
//!
//! Only poses are remembered, so it makes no difference how a motion is written. A platform that has
//! been beside a shore is expected there again. Where pose functions can be run ahead, their forecast
//! saves watching a whole round trip first.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::DVec3;

use crate::level::bounds::Bounds;
use crate::level::{Id, Kind, Level, Pose};

/// Ticks between two remembered moments. A platform that is in reach for less cannot be boarded.
pub(crate) const TICKS_APART: u64 = 4;
/// Two minutes, which is the longest round trip that is waited for.
const MOST_MOMENTS: usize = 1800;
/// A forecast covers a minute, or less if that would be more poses than this, and is made no more often than this.
const FORECAST_MOMENTS: usize = 900;
const FORECAST_POSES: usize = 7200;
const TICKS_BETWEEN_FORECASTS: u64 = 120;
/// Of more moving platforms, only those nearest to the walkers are remembered.
const MOST_TRACKS: usize = 64;
/// Ticks between two looks for platforms that have begun to move.
const TICKS_BETWEEN_SCANS: u64 = 12;
/// Metres by which a platform must leave its known range to count as going somewhere new.
const NEW_GROUND: f64 = 0.05;
/// A parent's rounding changes a child's relative pose by less than this.
const SAME_POSE: f64 = 1e-7;

/// What a solid moves with. Solids of one frame keep their places relative to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    World,
    Mover(Id),
}

/// A platform that has been seen to move, with the children that it carries.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub id: Id,
    /// A sphere around all of its solids: the centre in its own space, and the radius in metres.
    pub centre: DVec3,
    pub radius: f64,
    /// A box around everywhere that this sphere has been.
    pub swept: Bounds,
    /// A box around everywhere that its solids have been seen, which is tighter.
    pub covered: Bounds,
    pub is_walkable: bool,
    /// Whether a forecast has been asked for it, and whether that showed it moving.
    was_asked: bool,
    pub is_foreseen: bool,
    /// The ticks at which it was first seen, last moved, and last went somewhere new.
    pub seen_at: u64,
    pub moved_at: u64,
    pub strayed_at: u64,
    /// Where three points fixed to it have been, which shows turning and growing as well as travel.
    marks: [Bounds; 3],
    last: Pose,
}

impl Track {
    fn new(id: Id, pose: Pose, tick: u64) -> Self {
        let here = Bounds::around(pose.position, DVec3::ZERO);
        Self {
            id,
            centre: DVec3::ZERO,
            radius: 0.0,
            swept: here,
            covered: here,
            is_walkable: false,
            was_asked: false,
            is_foreseen: false,
            seen_at: tick,
            moved_at: tick,
            strayed_at: tick,
            marks: [here; 3],
            last: pose,
        }
    }

    fn sweep(&mut self, pose: &Pose) {
        let sphere = Bounds::around(pose.to_world(self.centre), DVec3::splat(self.radius));
        self.swept = self.swept.union(sphere);
    }

    fn note(&mut self, pose: Pose, tick: u64) {
        if pose != self.last {
            self.moved_at = tick;
        }
        self.last = pose;
        self.sweep(&pose);
        let centre = pose.to_world(self.centre);
        for (range, axis) in self.marks.iter_mut().zip(DVec3::AXES) {
            let mark = centre + pose.rotation * (axis * pose.scale * self.radius);
            if range.distance(mark) > NEW_GROUND {
                *range = range.union(Bounds::around(mark, DVec3::ZERO));
                self.strayed_at = tick;
            }
        }
    }
}

/// The pose of each track at one tick, oldest thing first.
type MoverPoses = Arc<[(Id, Pose)]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Movers {
    /// Oldest thing first.
    tracks: Arc<[Track]>,
    moments: Arc<VecDeque<MoverPoses>>,
    forecast: Arc<[MoverPoses]>,
    next_scan: u64,
    next_forecast: u64,
}

impl Movers {
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn track(&self, id: Id) -> Option<&Track> {
        let index = self.tracks.binary_search_by_key(&id, |track| track.id);
        index.ok().map(|index| &self.tracks[index])
    }

    /// The moments of the forecast, the soonest first, and then those remembered, the newest first.
    pub fn moments(&self) -> impl Iterator<Item = usize> + use<> {
        let past = self.moments.len();
        (past..past + self.forecast.len()).chain((0..past).rev())
    }

    /// The moments that are `count` before and after one, if it has such neighbours.
    pub fn moments_around(
        &self,
        moment: usize,
        count: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let past = self.moments.len();
        let run = if moment < past {
            0..past
        } else {
            past..past + self.forecast.len()
        };
        let around = [moment.checked_sub(count), Some(moment + count)];
        around
            .into_iter()
            .flatten()
            .filter(move |other| run.contains(other))
    }

    /// Where a track is at a moment, if that is known.
    pub fn pose_then(&self, id: Id, moment: usize) -> Option<Pose> {
        let poses = self.moments.get(moment);
        let poses = poses.unwrap_or_else(|| &self.forecast[moment - self.moments.len()]);
        let index = poses.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(poses[index].1)
    }

    /// The tracks to forecast and for how many moments, if there is a new one and a forecast is due.
    pub fn forecast_wanted(&self, tick: u64) -> Option<(Vec<Id>, usize)> {
        let is_new = |track: &Track| track.is_walkable && !track.was_asked;
        (tick >= self.next_forecast && self.tracks.iter().any(is_new)).then(|| {
            let count = FORECAST_MOMENTS.min(FORECAST_POSES / self.tracks.len());
            (self.tracks.iter().map(|track| track.id).collect(), count)
        })
    }

    /// Takes the poses to come of each track in turn. One that they show still is moved by other means.
    pub fn set_forecast(&mut self, paths: &[Vec<Pose>], tick: u64) {
        let mut tracks = self.tracks.to_vec();
        for (track, path) in tracks.iter_mut().zip(paths) {
            track.was_asked = true;
            track.is_foreseen = path.iter().any(|pose| *pose != path[0]);
            path.iter().for_each(|pose| track.sweep(pose));
        }
        let moment = |index: usize| {
            let foreseen = tracks
                .iter()
                .zip(paths)
                .filter(|(track, _)| track.is_foreseen);
            foreseen
                .map(|(track, path)| (track.id, path[index]))
                .collect()
        };
        self.forecast = (0..paths.first().map_or(0, Vec::len)).map(moment).collect();
        self.tracks = tracks.into();
        self.next_forecast = tick + TICKS_BETWEEN_FORECASTS;
    }

    /// A prop counts as still, since nobody can tell where it will go.
    pub fn frame_of(&self, level: &Level, id: Id) -> Frame {
        if level.thing(id).kind != Kind::Platform {
            return Frame::World;
        }
        level
            .lineage(id)
            .find(|&link| self.track(link).is_some() || moves_by_itself(level, link))
            .map_or(Frame::World, Frame::Mover)
    }

    /// Starts to remember the moving platforms that are nearest to these places.
    pub fn scan(&mut self, level: &Level, places: &[Bounds]) {
        if places.is_empty() || level.tick < self.next_scan {
            return;
        }
        self.next_scan = level.tick + TICKS_BETWEEN_SCANS;
        let mut found = BTreeMap::<Id, (Bounds, bool)>::new();
        let moving = level.ids().filter(|&id| level.is_moving(id));
        for solid in moving.filter_map(|id| level.solid(id)) {
            if let Frame::Mover(mover) = self.frame_of(level, solid.id)
                && solid.thing.solid
            {
                let bounds = level.bounds_at(solid.id, &solid.pose);
                let (all, is_walkable) = found.entry(mover).or_insert((bounds, false));
                *all = all.union(bounds);
                *is_walkable |= solid.thing.walkable;
            }
        }
        if found.is_empty() {
            return;
        }
        let mut tracks = self.tracks.to_vec();
        tracks.retain(|track| !found.contains_key(&track.id));
        for (id, (bounds, is_walkable)) in found {
            let pose = level.pose_at(id, 1.0);
            let known = self.track(id).cloned();
            let mut track = known.unwrap_or_else(|| Track::new(id, pose, level.tick));
            track.centre = pose.to_local(bounds.min.midpoint(bounds.max));
            track.radius = track.radius.max(bounds.min.distance(bounds.max) / 2.0);
            let is_new = track.seen_at == level.tick;
            track.covered = bounds.union(if is_new { bounds } else { track.covered });
            track.is_walkable = is_walkable;
            track.note(pose, level.tick);
            tracks.push(track);
        }
        if tracks.len() > MOST_TRACKS {
            tracks.sort_by_cached_key(|track| (remoteness(track, places).to_bits(), track.id));
            tracks.truncate(MOST_TRACKS);
        }
        tracks.sort_unstable_by_key(|track| track.id);
        self.tracks = tracks.into();
    }

    /// Remembers this tick's poses, if it is their turn.
    pub fn record(&mut self, level: &Level) {
        if self.tracks.is_empty() || !level.tick.is_multiple_of(TICKS_APART) {
            return;
        }
        let memory = MOST_MOMENTS as u64 * TICKS_APART;
        let mut tracks = self.tracks.to_vec();
        tracks.retain(|track| level.is_live(track.id) && level.tick < track.moved_at + memory);
        for track in &mut tracks {
            track.note(level.pose_at(track.id, 1.0), level.tick);
        }
        let moments = Arc::make_mut(&mut self.moments);
        if moments.len() == MOST_MOMENTS {
            moments.pop_front();
        }
        moments.push_back(tracks.iter().map(|track| (track.id, track.last)).collect());
        self.tracks = tracks.into();
    }

    /// What one tick adds, on average, to a history of copies.
    pub fn bytes(&self) -> usize {
        let tracks = self.tracks.len() * (size_of::<Track>() + size_of::<(Id, Pose)>());
        (tracks + self.moments.len() * size_of::<MoverPoses>()) / TICKS_APART as usize
    }
}

/// Whether a thing moves in this tick other than by being carried by its parent.
fn moves_by_itself(level: &Level, id: Id) -> bool {
    if !level.is_moving(id) {
        return false;
    }
    let Some(parent) = level.parent(id).filter(|&parent| level.is_moving(parent)) else {
        return true;
    };
    let [before, now] =
        [0.0, 1.0].map(|share| relative(&level.pose_at(parent, share), &level.pose_at(id, share)));
    !before.position.abs_diff_eq(now.position, SAME_POSE)
        || !before.rotation.abs_diff_eq(now.rotation, SAME_POSE)
        || !before.scale.abs_diff_eq(now.scale, SAME_POSE)
}

/// A world pose, in the space of another.
pub(super) fn relative(frame: &Pose, pose: &Pose) -> Pose {
    let scale = pose.scale / frame.scale;
    Pose {
        position: frame.to_local(pose.position),
        rotation: frame.rotation.inverse() * pose.rotation,
        scale: DVec3::select(scale.is_finite_mask(), scale, DVec3::ONE),
    }
}

/// How far a track has kept from the nearest of some places.
fn remoteness(track: &Track, places: &[Bounds]) -> f64 {
    let gap = |place: &Bounds| {
        let apart = (place.min - track.swept.max).max(track.swept.min - place.max);
        apart.max(DVec3::ZERO).length()
    };
    places.iter().map(gap).fold(f64::INFINITY, f64::min)
}
