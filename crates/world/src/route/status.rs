//! Whether a walker is on its way, waiting, blocked or there.

use super::ground::{Stance, Terrain};
use super::stalls::PATIENCE;
use super::state::{ARRIVED, Need, Purpose, Route, Status};

/// A body has straightened up once it is within this cosine of its axis, about 8 degrees.
const STRAIGHT: f64 = 0.99;
/// A platform is waited for until it has been still for this many ticks.
const STILL_TICKS: u64 = 900;
/// With no way, a walker counts as waiting until a platform that is new to it has had time to come back from
/// the farthest that it has gone, and this many ticks more. It is new for so long.
const STRAYED_TICKS: u64 = 180;
const NEW_TICKS: u64 = 1800;

impl Route {
    pub(super) fn status_on_the_ground(
        &mut self,
        stance: &Stance,
        next: Option<Stance>,
        terrain: &Terrain,
    ) -> Status {
        let tick = terrain.scene.level.tick;
        let movers = terrain.scene.movers;
        if self.is_stranded() {
            let is_promising = movers.tracks().iter().any(|track| {
                let is_near = self
                    .watch
                    .is_some_and(|watch| watch.region.intersects(&track.swept));
                let is_new = tick < track.seen_at + NEW_TICKS
                    && tick < track.strayed_at + STRAYED_TICKS + (track.strayed_at - track.seen_at);
                track.is_walkable && !track.is_foreseen && is_near && is_new
            });
            return if is_promising {
                Status::Waiting
            } else {
                Status::Blocked
            };
        }
        let Some(way) = &self.way else {
            return Status::Walking;
        };
        let distance = next.map_or(f64::INFINITY, |next| next.centre.distance(stance.centre));
        if let Some((dock, landing)) = way
            .next_crossing()
            .filter(|_| distance < terrain.agent.radius)
        {
            let mut tracks = [dock, landing]
                .into_iter()
                .filter_map(|spot| terrain.track_of(&spot));
            let may_come = tracks.any(|track| tick < track.moved_at + STILL_TICKS);
            return if may_come {
                Status::Waiting
            } else {
                Status::Blocked
            };
        }
        let is_settled = |end: Stance| {
            distance < ARRIVED / 4.0
                && stance.is_upright_like(&end)
                && stance.axis.dot(end.axis) > STRAIGHT
        };
        let gets_no_nearer = |end: Stance| {
            distance < ARRIVED && stance.is_upright_like(&end) && self.stalled >= PATIENCE - 1
        };
        let is_there = next.is_some_and(|end| is_settled(end) || gets_no_nearer(end));
        let is_at_the_end = is_there && way.corners().len() == 1 && !way.is_rough();
        if is_at_the_end && self.is_outdated {
            self.want(Need::Urgent);
        } else if is_at_the_end && self.purpose == Purpose::Goal && !self.is_moved_on() {
            return Status::Arrived;
        }
        if self.is_held {
            Status::Waiting
        } else {
            Status::Walking
        }
    }
}
