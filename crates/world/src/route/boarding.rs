//! A walker among moving platforms: waiting for one, setting off to it, and holding back when it has gone.

use super::ground::{Frame, Movers, Stance, Terrain};
use super::plan::{Corner, Path, open_crossing};
use super::planner::{Need, Planner};
use super::walker::Walker;
use crate::level::bounds::Bounds;
use crate::tick::DT;

/// Metres of the path ahead that are walked over in thought, and the ticks between two such checks.
const CHECKED_AHEAD: f64 = 3.0;
const CHECK_TICKS: u64 = 6;
/// Ticks between two searches for a path with fewer waits.
const WAITING_SEARCH_TICKS: u64 = 240;
/// A platform is waited for until it has been still for this many ticks.
const STILL_TICKS: u64 = 900;
/// With no path, a walker counts as waiting until a platform that is new to it has had time to come back from
/// the farthest that it has gone, and this many ticks more. It is new for so long.
const STRAYED_TICKS: u64 = 180;
const NEW_TICKS: u64 = 1800;

#[derive(Clone, Default)]
pub(super) struct Boarding {
    /// The frame that the walker has set off to cross to.
    onto: Option<Frame>,
    /// Whether a moving platform has made the walk to the next corner unsafe for now.
    pub is_held: bool,
    /// The tick at which that is next checked.
    pub check_at: u64,
}

impl Boarding {
    /// Sets off from the place of waiting as soon as the platform can be walked onto.
    pub fn set_off(
        &mut self,
        path: &mut Path,
        planner: &mut Planner,
        walker: &Walker,
        stance: &Stance,
        terrain: &mut Terrain,
    ) {
        let Some(ends) = path.next_crossing() else {
            return;
        };
        let [Some(dock), Some(landing)] = ends.map(|end| terrain.stance(&end)) else {
            return planner.want(Need::Urgent);
        };
        let radius = walker.agent.radius;
        if dock.centre.distance(stance.centre) > radius {
            return;
        }
        let tick = terrain.scene.level.tick;
        let seconds_for = |metres| walker.seconds_for(metres);
        if let Some(spot) = open_crossing(terrain, stance, &landing, seconds_for) {
            let corners = path.corners_mut();
            corners[0] = Corner::at(spot);
            corners[1].waits = false;
            planner.cancel();
            *self = Self {
                onto: Some(terrain.frame(&landing)),
                is_held: false,
                // The crossing may open only as the walker gets to it.
                check_at: tick + (seconds_for(radius * 3.0) / DT) as u64,
            };
        } else if tick >= planner.earliest + WAITING_SEARCH_TICKS {
            planner.want(Need::Spare);
        }
    }

    /// Says, once, that the walker stands firmly on the frame that it set off to.
    pub fn finish(&mut self, stance: &Stance, terrain: &Terrain) -> bool {
        let is_aboard = |onto: &mut _| *onto == terrain.frame(stance) && !terrain.is_risky(stance);
        self.onto.take_if(is_aboard).is_some()
    }

    /// Now and then, holds the walker if the walk to its next corner has closed.
    pub fn check(
        &mut self,
        path: Option<&Path>,
        walker: &Walker,
        stance: &Stance,
        terrain: &mut Terrain,
    ) -> Need {
        let tick = terrain.scene.level.tick;
        if tick < self.check_at {
            return Need::None;
        }
        self.check_at = tick + CHECK_TICKS;
        let range = CHECKED_AHEAD + walker.stopping_distance(walker.speed).min(CHECKED_AHEAD);
        self.is_held = terrain.has_other_frame_near(stance, range)
            && path.is_some_and(|path| !path.is_open_ahead(stance, terrain, range));
        if self.is_held {
            Need::Urgent
        } else {
            Need::None
        }
    }
}

/// Whether either end of a path's next crossing has moved lately.
pub(super) fn may_still_come(path: &Path, terrain: &Terrain) -> bool {
    let ends = path.next_crossing().into_iter().flatten();
    let mut tracks = ends.filter_map(|spot| terrain.track_of(&spot));
    tracks.any(|track| terrain.scene.level.tick < track.moved_at + STILL_TICKS)
}

/// Whether a platform in a region has not yet been watched for long enough to tell where it goes.
pub(super) fn has_new_platform(region: &Bounds, movers: &Movers, tick: u64) -> bool {
    movers.tracks().iter().any(|track| {
        let is_new = tick < track.seen_at + NEW_TICKS
            && tick < track.strayed_at + STRAYED_TICKS + (track.strayed_at - track.seen_at);
        track.is_walkable && !track.is_foreseen && region.intersects(&track.swept) && is_new
    })
}
