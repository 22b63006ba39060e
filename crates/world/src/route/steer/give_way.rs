//! Keeping out of the lane of one who has right of way.
//!
//! A walker that is outside the lane waits. One that is in it steps aside, or backs along it as far as
//! the first place with room. Whoever is in the way of that makes room in turn.

use glam::DVec3;

use super::avoid::{SWERVES, swerved};
use super::bystanders::PASSING_ROOM;
use super::lane::{Lane, Place};
use super::traffic::Claim;
use super::turn::Turn;
use crate::route::goal::Pin;
use crate::route::walker::Walker;

/// A walker's own path is compared with a lane at so many places, this many metres apart.
const SAMPLES: usize = 13;
const SAMPLE_SPACING: f64 = 0.5;
/// Two paths run together, one way or the other, where they share this many metres.
const SHARED: f64 = 0.6;
/// A walker waits once its path enters an oncoming lane within this many metres.
const WAITING_RANGE: f64 = 2.5;
/// One that has room beside it steps aside once the claimant is this many metres away.
const STEPPING_RANGE: f64 = 4.0;
/// It makes for this far from the lane's middle, as a share of the two radii together.
const CLEAR_OF_THE_LANE: f64 = 1.25;
/// It goes this far along the lane for each metre aside, which leaves room for those who come after it.
const DRIFT: f64 = 0.5;
/// One who is nearer than this share of the two radii together is being pressed on.
const PRESSING_ROOM: f64 = 1.3;
/// Room is asked for through no more walkers than this, so that a ring of them cannot go on asking.
const LONGEST_CHAIN: u8 = 12;
/// A walker that must move, and has not for this many ticks, is cornered.
const CORNERED_TICKS: u32 = 120;

#[derive(Clone, Copy)]
pub(super) struct GivingWay {
    pub to: Claim,
    /// The direction in which it wants room, or zero while it waits.
    pub wish: DVec3,
    /// How many walkers the wish has been passed on through. It is zero in the lane itself.
    chain: u8,
    /// Where it last got somewhere, and for how many ticks it has tried since.
    at: Pin,
    stuck: u32,
    pub has_moved: bool,
}

impl GivingWay {
    pub fn is_cornered(&self) -> bool {
        self.stuck >= CORNERED_TICKS
    }
}

/// A claimant, and how its lane lies to the walker's own path.
pub(super) struct Rival<'t> {
    pub walker: &'t Walker,
    pub claim: Claim,
    lane: &'t Lane,
    /// The metres for which the walker goes with the lane, less those for which it goes against.
    agreement: f64,
    /// How far the walker is from entering the lane.
    distance: f64,
    /// The walker's place in the lane, if it is in it.
    place: Option<Place>,
}

impl<'t> Rival<'t> {
    pub fn new(walker: &'t Walker, claim: Claim, own: Option<&Lane>, turn: &Turn) -> Option<Self> {
        let lane = walker.lane.as_ref()?;
        let (up, room) = (turn.stance.up, turn.range_to(walker) * PASSING_ROOM);
        let place_of = |point: DVec3| {
            lane.nearest(point).filter(|place| {
                let offset = point - place.point;
                place.along > 0.0
                    && offset.reject_from_normalized(up).length() < room
                    && offset.dot(up).abs() < walker.agent.spine + room
            })
        };
        let mut rival = Self {
            walker,
            claim,
            lane,
            agreement: 0.0,
            distance: f64::INFINITY,
            place: place_of(turn.walker.feet()),
        };
        for sample in (0..SAMPLES).map_while(|index| own?.at(index as f64 * SAMPLE_SPACING)) {
            if let Some(place) = place_of(sample.point) {
                rival.agreement += place.direction.dot(sample.direction) * SAMPLE_SPACING;
                rival.distance = rival.distance.min(sample.along);
            }
        }
        Some(rival)
    }

    pub fn goes_along(&self) -> bool {
        self.agreement > SHARED
    }

    pub fn is_oncoming(&self) -> bool {
        self.agreement < -SHARED && self.distance <= WAITING_RANGE
    }

    /// Whether it will soon run into a walker that is not going its way.
    pub fn bears_down(&self) -> bool {
        !self.goes_along() && self.place.is_some_and(|place| place.along < STEPPING_RANGE)
    }
}

impl Turn<'_, '_> {
    /// What the walker is to do for its rivals, and for those who give way to a claim that it `yields_to`.
    pub(super) fn give_way(
        &mut self,
        rivals: &[Rival],
        before: Option<GivingWay>,
        yields_to: impl Fn(Claim) -> bool,
    ) -> Option<GivingWay> {
        let level = self.terrain.scene.level;
        let asked = self.asked_for_room(yields_to);
        let here = Pin::new(level, self.stance.ground, self.stance.centre);
        let mut now = GivingWay {
            to: rivals
                .first()
                .map(|rival| rival.claim)
                .or(asked.map(|asked| asked.to))?,
            wish: asked.map_or(DVec3::ZERO, |asked| asked.wish),
            chain: asked.map_or(0, |asked| asked.chain + 1),
            at: here,
            stuck: 0,
            has_moved: before.is_some_and(|before| before.has_moved),
        };
        let places = rivals
            .iter()
            .filter_map(|rival| Some((rival, rival.place?)));
        let Some((rival, place)) = places.min_by_key(|(_, place)| place.along.to_bits()) else {
            now.has_moved |= now.wish != DVec3::ZERO;
            return Some(now);
        };
        let onward = place
            .direction
            .reject_from_normalized(self.stance.up)
            .normalize_or_zero();
        (now.to, now.chain) = (rival.claim, 0);
        now.wish = match self.side_with_room(rival, &place, onward) {
            Some(_) if place.along > STEPPING_RANGE && asked.is_none() => return Some(now),
            Some(side) => (side + onward * DRIFT).normalize_or_zero(),
            None => self.back_along(rival.lane, &place).unwrap_or(onward),
        };
        now.has_moved = true;
        let is_here = |before: &GivingWay| {
            let then = before.at.point(level);
            then.is_some_and(|then| then.distance(self.stance.centre) < self.walker.agent.radius)
        };
        if let Some(before) = before.filter(is_here) {
            (now.at, now.stuck) = (before.at, before.stuck + 1);
        }
        // The claimant would stop in the narrows, and leave no way past.
        if rival.lane.is_whole
            && place.along >= rival.lane.length
            && self.side_with_room(rival, &place, onward).is_none()
        {
            now.stuck = CORNERED_TICKS;
        }
        Some(now)
    }

    /// The nearest to the lane of those who press on the walker as they give way, with a wish that leads away.
    fn asked_for_room(&self, yields_to: impl Fn(Claim) -> bool) -> Option<GivingWay> {
        let centre = self.stance.centre;
        let near = self.others.around(
            centre,
            centre,
            self.walker.agent.radius * 2.0 * PRESSING_ROOM,
        );
        let asks = near.filter_map(|other| {
            let giving_way = other
                .traffic
                .giving_way
                .filter(|_| other.id != self.walker.id)?;
            let away = -self.offset_to(other).normalize_or_zero();
            let presses = other.centre.distance(centre) < self.range_to(other) * PRESSING_ROOM
                && giving_way.wish.dot(away) > 0.5;
            (presses && giving_way.chain < LONGEST_CHAIN && yields_to(giving_way.to)).then(|| {
                GivingWay {
                    wish: (giving_way.wish + away).normalize_or_zero(),
                    ..giving_way
                }
            })
        });
        asks.min_by_key(|asked| asked.chain)
    }

    /// The direction in which the walker can leave a lane, the nearer side first.
    fn side_with_room(&mut self, rival: &Rival, place: &Place, onward: DVec3) -> Option<DVec3> {
        let left = self.stance.up.cross(onward);
        let offset = self.walker.feet() - place.point;
        let nearer = left * offset.dot(left).signum();
        let room = self.range_to(rival.walker) * CLEAR_OF_THE_LANE;
        let mut sides = [nearer, -nearer].into_iter();
        sides.find(|&side| self.has_room_at(side * (room - offset.dot(side))))
    }

    /// The direction that keeps to a lane's middle, away from its claimant.
    fn back_along(&self, lane: &Lane, place: &Place) -> Option<DVec3> {
        let ahead = lane.at(place.along + self.walker.agent.radius * 2.0)?;
        let offset = ahead.point - self.walker.feet();
        offset
            .reject_from_normalized(self.stance.up)
            .try_normalize()
    }

    /// The nearest heading to a wish that has ground, and nobody who will not make room. With none it is zero,
    /// and one in the way who has arrived is asked for room.
    pub(super) fn heading_with_room(&mut self, wish: DVec3) -> DVec3 {
        if wish == DVec3::ZERO {
            return wish;
        }
        let (up, stride) = (self.stance.up, self.walker.agent.stride());
        let headings = SWERVES.map(|degrees| swerved(wish, up, degrees));
        let has_room = |heading: &DVec3| {
            let stays = |other: &Walker| {
                !other.may_give_way && self.offset_to(other).normalize_or_zero().dot(*heading) > 0.5
            };
            !self.in_the_way(*heading, stride).is_some_and(stays)
                && self.terrain.can_walk(&self.stance, *heading * stride)
        };
        let heading = headings.into_iter().find(has_room);
        if heading.is_none() {
            let blocker = self
                .in_the_way(wish, stride)
                .filter(|other| other.may_be_asked);
            self.obstacles.asks = blocker.map(|other| other.id);
        }
        heading.unwrap_or_default()
    }
}
