//! A path: the corners still ahead of a walker, and the rough chain that they are being made from.
//!
//! Each rough spot is first moved clear of ledges and walls. Then the chain is pulled straight: from the
//! last corner to the farthest spot that a straight walk reaches with no more exposure than the chain had.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::route::ground::{Line, Spot, Stance, Terrain};

/// A straight walk may have this much more exposure than the chain, since both are only sampled.
const EXPOSURE_SLACK: f64 = 0.35;
/// It may be this much longer, since the chain's own length is measured in chords.
const LENGTH_SLACK: f64 = 1.05;
/// A straight walk is taken with no search if its exposure is no more than that of its two ends.
const STRAIGHT_EXPOSURE: f64 = 1.0;
/// A corner is cut only from this near, which rounds it off and keeps the trial walk short.
const CUT_RANGE: f64 = 4.0;
/// Metres within which a platform is near enough to be still there when a walker gets to it.
const FEW_STEPS: f64 = 2.5;
/// Metres between the corners that mark a retreat.
const RETREAT_SPACING: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub spot: Spot,
    /// Whether a walker waits at the corner before this one, until a platform comes.
    pub waits: bool,
}

impl Corner {
    pub fn at(spot: Spot) -> Self {
        Self { spot, waits: false }
    }
}

/// A rough corner, and the walk from the one before it.
#[derive(Clone, Copy)]
struct Link {
    corner: Corner,
    length: f64,
    exposure: f64,
    changes_frame: bool,
}

#[derive(Clone)]
struct Rough {
    links: Arc<Vec<Link>>,
    /// The link that the last corner was made from.
    taken: usize,
    /// Links up to this one have been moved clear and measured.
    measured: usize,
    /// The farthest link that a straight walk is known to reach, with its bends, and the nearest that none does.
    reached: usize,
    bends: Vec<Spot>,
    missed: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Path {
    corners: Arc<VecDeque<Corner>>,
    rough: Option<Box<Rough>>,
    /// Whether it was planned for a bold agent.
    pub is_bold: bool,
}

impl Path {
    pub fn straight(corners: impl IntoIterator<Item = Corner>) -> Self {
        Self {
            corners: Arc::new(corners.into_iter().collect()),
            rough: None,
            is_bold: false,
        }
    }

    /// The first of the chain is where the walker stands.
    pub fn rough(chain: Vec<Corner>, is_bold: bool) -> Self {
        let link = |corner| Link {
            corner,
            length: 0.0,
            exposure: 0.0,
            changes_frame: false,
        };
        let rough = Rough {
            links: Arc::new(chain.into_iter().map(link).collect()),
            taken: 0,
            measured: 0,
            reached: 1,
            bends: Vec::new(),
            missed: None,
        };
        Self {
            corners: Arc::default(),
            rough: (rough.links.len() > 1).then(|| Box::new(rough)),
            is_bold,
        }
    }

    /// The finished corners that are still ahead.
    pub fn corners(&self) -> &VecDeque<Corner> {
        &self.corners
    }

    pub fn corners_mut(&mut self) -> &mut VecDeque<Corner> {
        Arc::make_mut(&mut self.corners)
    }

    pub fn is_rough(&self) -> bool {
        self.rough.is_some()
    }

    /// All that is still ahead, finished or rough.
    pub fn ahead(&self) -> impl Iterator<Item = &Corner> {
        let links = self
            .rough
            .iter()
            .flat_map(|rough| &rough.links[rough.taken + 1..]);
        self.corners.iter().chain(links.map(|link| &link.corner))
    }

    /// The place of waiting and the landing beyond it, if the next corner is such a place.
    pub fn next_crossing(&self) -> Option<[Spot; 2]> {
        let landing = self.corners.get(1).filter(|corner| corner.waits)?;
        Some([self.corners[0].spot, landing.spot])
    }

    pub fn is_on_its_last_leg(&self) -> bool {
        self.corners.len() == 1 && !self.is_rough()
    }

    /// A walker does not leave its place of waiting for another, or for a platform that will have gone.
    pub fn is_better_than(&self, old: &Self, start: &Stance, terrain: &Terrain) -> bool {
        let waits = |path: &Self| path.ahead().filter(|corner| corner.waits).count();
        let boards_far_off = || {
            let mut stances = self
                .ahead()
                .filter_map(|corner| terrain.stance(&corner.spot));
            let across = stances.find(|stance| terrain.frame(stance) != terrain.frame(start));
            across.is_some_and(|across| across.centre.distance(start.centre) > FEW_STEPS)
        };
        waits(old) == 0 || (waits(self) < waits(old) && !boards_far_off())
    }

    /// The next corner, if the walker is to go on from it with no wait.
    fn corner_to_pass(&self, terrain: &Terrain) -> Option<Stance> {
        self.corners.get(1).filter(|after| !after.waits)?;
        terrain.stance(&self.corners[0].spot)
    }

    /// Drops the corners that are within `range`, and says whether there were any.
    pub fn pass_corners(&mut self, stance: &Stance, range: f64, terrain: &Terrain) -> bool {
        let count = self.corners.len();
        while self.corner_to_pass(terrain).is_some_and(|corner| {
            corner.centre.distance(stance.centre) <= range && stance.is_upright_like(&corner)
        }) {
            self.corners_mut().pop_front();
        }
        self.corners.len() < count
    }

    /// Adds a corner where a walker is that backs away from its path, so that it can come back by them.
    pub fn mark_retreat(&mut self, stance: &Stance, terrain: &Terrain) {
        let next = self
            .corners
            .front()
            .and_then(|next| terrain.stance(&next.spot));
        if next.is_some_and(|next| next.centre.distance(stance.centre) > RETREAT_SPACING) {
            self.corners_mut()
                .push_front(Corner::at(terrain.spot(stance)));
        }
    }

    /// Drops the next corner, once the one after it can be walked to straight.
    pub fn cut_corner(&mut self, stance: &Stance, terrain: &mut Terrain) {
        let corner = self.corner_to_pass(terrain);
        let after = corner.and_then(|_| terrain.stance(&self.corners[1].spot));
        let (Some(corner), Some(after)) = (corner, after) else {
            return;
        };
        let distance = stance.centre.distance(corner.centre);
        let is_apart = |end: &Stance| terrain.frame(end) != terrain.frame(stance);
        if distance > CUT_RANGE || is_apart(&corner) || is_apart(&after) {
            return;
        }
        let is_plain =
            |line: Line| line.exposure == 0.0 && line.bends.is_empty() && !line.changes_frame;
        let longest = distance + corner.centre.distance(after.centre);
        if terrain.line(stance, &after, longest).is_some_and(is_plain) {
            self.corners_mut().pop_front();
        }
    }

    /// Whether the walk to the next corner can be taken, for `range` metres.
    pub fn is_open_ahead(&self, stance: &Stance, terrain: &mut Terrain, range: f64) -> bool {
        let Some(next) = self.corners.front() else {
            return true;
        };
        terrain.stance(&next.spot).is_some_and(|to| {
            let (line, end) = terrain.walk_toward(stance, &to, range);
            line.length > range
                || line.was_cut_short
                || end.centre.distance(to.centre) < terrain.agent.radius
        })
    }

    /// Does one small piece of the straightening.
    pub fn straighten(&mut self, terrain: &mut Terrain) {
        let Some(rough) = &mut self.rough else {
            return;
        };
        terrain.scene.spend(1);
        terrain.agent.is_bold = self.is_bold;
        let next = rough.next_to_try();
        if rough.measured < next {
            rough.measure_next(terrain);
        } else if next > rough.reached {
            rough.try_to_reach(next, terrain);
        } else {
            rough.take(Arc::make_mut(&mut self.corners));
            if rough.taken + 1 == rough.links.len() {
                self.rough = None;
            }
        }
    }
}

/// A straight walk that is safe enough to take with no search, as the corners that it adds.
pub(crate) fn straight_walk(
    terrain: &mut Terrain,
    from: &Stance,
    to: Corner,
) -> Option<Vec<Corner>> {
    let end = terrain.stance(&to.spot)?;
    let longest = from.centre.distance(end.centre) * Line::MOST_DETOUR + terrain.agent.radius;
    let line = terrain.line(from, &end, longest)?;
    let bends = line.bends.iter().map(|bend| Corner::at(terrain.spot(bend)));
    (line.exposure <= STRAIGHT_EXPOSURE).then(|| bends.chain([to]).collect())
}

impl Rough {
    /// Goes three times as far after each success, and then halves the range in doubt. No wait is cut out.
    fn next_to_try(&self) -> usize {
        if let Some(missed) = self.missed {
            return self.reached.midpoint(missed);
        }
        let farthest = self.taken + (self.reached - self.taken) * 3;
        let links = self.links.iter().enumerate();
        let free = links.take(farthest + 1).skip(self.taken + 1);
        let last = free.take_while(|(_, link)| !link.corner.waits).last();
        last.map_or(self.reached, |(index, _)| index)
    }

    fn measure_next(&mut self, terrain: &mut Terrain) {
        self.measured += 1;
        let links = Arc::make_mut(&mut self.links);
        let is_a_dock = links[self.measured..]
            .iter()
            .take(2)
            .any(|link| link.corner.waits);
        let is_the_end = self.measured + 1 == links.len();
        let from = terrain.stance(&links[self.measured - 1].corner.spot);
        let link = &mut links[self.measured];
        let (Some(from), Some(rough)) = (from, terrain.stance(&link.corner.spot)) else {
            return;
        };
        let clear = if is_the_end {
            rough
        } else if is_a_dock {
            terrain.refuge(&rough)
        } else {
            terrain.with_margins(&rough)
        };
        link.changes_frame = terrain.frame(&from) != terrain.frame(&rough);
        link.length = from.centre.distance(rough.centre);
        if link.corner.waits {
            link.corner.spot = terrain.spot(&clear);
            return;
        }
        let longest = link.length * 2.0 + terrain.agent.radius * 3.0;
        for to in [clear, rough] {
            if let Some(line) = terrain.line(&from, &to, longest) {
                if !is_the_end {
                    link.corner.spot = terrain.spot(&to);
                }
                link.length = line.length;
                link.exposure = line.exposure;
                return;
            }
        }
        link.exposure = link.length * Line::MOST_EXPOSURE;
    }

    fn try_to_reach(&mut self, index: usize, terrain: &mut Terrain) {
        let replaced = &self.links[self.taken + 1..=index];
        let length: f64 = replaced.iter().map(|link| link.length).sum();
        let exposure: f64 = replaced.iter().map(|link| link.exposure).sum();
        let changes_frame = replaced.iter().any(|link| link.changes_frame);
        let [from, to] =
            [self.taken, index].map(|end| terrain.stance(&self.links[end].corner.spot));
        let line = from
            .zip(to)
            .and_then(|(from, to)| terrain.line(&from, &to, length * LENGTH_SLACK))
            .filter(|line| line.exposure <= exposure + EXPOSURE_SLACK)
            .filter(|line| changes_frame || !line.changes_frame);
        match line {
            Some(line) => {
                self.reached = index;
                self.bends = line.bends.iter().map(|bend| terrain.spot(bend)).collect();
            }
            None => self.missed = Some(index),
        }
    }

    fn take(&mut self, corners: &mut VecDeque<Corner>) {
        corners.extend(self.bends.drain(..).map(Corner::at));
        corners.push_back(self.links[self.reached].corner);
        self.taken = self.reached;
        self.reached += 1;
        self.missed = None;
    }
}
