//! A way: the corners still ahead of a walker, and the rough chain that they are being made from.
//!
//! Each rough spot is first moved clear of ledges and walls. Then the chain is pulled straight: from the
//! last corner to the farthest spot that a straight walk reaches with no more exposure than the chain had.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::route::ground::{Line, Spot, Terrain};

/// A straight walk may have this much more exposure than the chain, since both are only sampled.
const EXPOSURE_SLACK: f64 = 0.35;
/// It may be this much longer, since the chain's own length is measured in chords.
const LENGTH_SLACK: f64 = 1.05;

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
pub(crate) struct Way {
    corners: Arc<VecDeque<Corner>>,
    rough: Option<Box<Rough>>,
    /// Whether it was planned for a bold agent.
    pub is_bold: bool,
}

impl Way {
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
    pub fn next_crossing(&self) -> Option<(Spot, Spot)> {
        let landing = self.corners.get(1).filter(|corner| corner.waits)?;
        Some((self.corners[0].spot, landing.spot))
    }

    pub fn waits(&self) -> usize {
        self.ahead().filter(|corner| corner.waits).count()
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
            // The other frame will go, so it must not count as floor.
            terrain.only(terrain.frame(&rough)).with_margins(&rough)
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
