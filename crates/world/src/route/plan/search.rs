//! A search for a path, which can be stopped after any amount of work and taken up in a later tick.
//!
//! It is A* from both ends, and tries a step only when it is the most promising one. Searching from the
//! goal too tells quickly that a small place is cut off. If either end runs out, a second pass looks
//! more finely and more boldly. If that fails too, the first pass has the nearest place that can be reached.

use std::sync::Arc;

use glam::DVec3;

use super::crossing::{crossings, may_cross};
use super::frontier::{Frontier, Uncopied, WAIT_COST};
use super::node::{Exit, LARGEST_SIZE, OPEN_CELLS, SearchNode, Side};
use super::path::Corner;

use crate::level::bounds::Bounds;
use crate::route::ground::{Spot, Stance, Terrain};
use crate::shared::SharedVec;

/// The width of the smallest cells, in radii. The body cannot be on both sides of a wall within one.
const CELL_RADII: f64 = 1.25;
/// A search that reaches this many places gives up.
const MOST_NODES: usize = 250_000;
/// The second pass halves the cells if the end that ran out had fewer nodes than this.
const FEW_NODES: usize = 4000;
/// Some places can be walked into and not out of. When the goal's side of the second pass runs out, the
/// start's side goes on until it has this many nodes.
const LAST_TRY_NODES: usize = 2000;
/// When the goal's side of the first pass runs out, the start's side goes on until so many nodes have come no nearer.
const NEARING_NODES: usize = 1000;
/// After so much work, the distance still to go counts for so much. A long search settles for a longer path.
const HASTE: [(usize, f32); 3] = [(0, 1.1), (100_000, 1.5), (320_000, 2.5)];
/// The work of keeping one node and its exits, and of taking one exit.
const NODE_WORK: usize = 20;
const EXIT_WORK: usize = 4;
/// Metres of penalty for passing from one frame to another, so that firm ground is preferred.
const FRAME_COST: f32 = 1.5;
/// Metres of penalty for a step with no room to stand straight, where a body may stick.
const LEANING_COST: f32 = 2.0;
/// A metre on a rim, a prop or a slope that is nearly too steep counts as this many.
const RISKY: f32 = 2.5;

pub(crate) enum SearchResult {
    Found(Vec<Corner>),
    /// Only a change in this region can open a path.
    Blocked(Bounds),
}

#[derive(Clone)]
pub(crate) struct PathSearch {
    start: Spot,
    /// The first is the one aimed for. Any will do.
    goals: Vec<Spot>,
    width: f64,
    pub is_bold: bool,
    /// The tick at which it began, and the work that it has had.
    pub began: u64,
    pub work: usize,
    nodes: SharedVec<SearchNode>,
    tried: SharedVec<(u32, Exit)>,
    frontier: Uncopied,
    /// For each side: how many nodes it has, and a box around them.
    extents: [(usize, Option<Bounds>); 2],
    /// The node that is nearest to the goal, of those that are safe to walk to and stay at, and its distance.
    nearest: (u32, f32),
    /// The path to that node in the first pass, once that is over.
    nearest_path: Arc<[Corner]>,
}

impl PathSearch {
    pub fn new(start: Spot, goals: Vec<Spot>, terrain: &Terrain) -> Self {
        Self {
            start,
            goals,
            width: terrain.agent.radius * CELL_RADII,
            is_bold: false,
            began: terrain.scene.level.tick,
            work: 0,
            nodes: SharedVec::default(),
            tried: SharedVec::default(),
            frontier: Uncopied::default(),
            extents: [(0, None); 2],
            nearest: (0, f32::INFINITY),
            nearest_path: Arc::default(),
        }
    }

    /// Searches until there is an outcome, or the tick's count of work has reached `deadline`.
    pub fn run(&mut self, terrain: &mut Terrain, deadline: usize) -> Option<SearchResult> {
        let work = terrain.scene.work;
        let mut outcome = None;
        while outcome.is_none() && work.get() < deadline {
            let before = work.get();
            terrain.agent.is_bold = self.is_bold;
            let mut frontier = self.take_frontier();
            outcome = self.advance(&mut frontier, terrain);
            self.frontier.0 = (!self.nodes.is_empty()).then_some(frontier);
            self.work += work.get() - before;
        }
        outcome
    }

    fn take_frontier(&mut self) -> Box<Frontier> {
        let reached = HASTE.iter().rev().find(|(work, _)| self.work >= *work);
        let haste = reached.map_or(1.0, |(_, haste)| *haste);
        let kept = self.frontier.0.take().filter(|kept| kept.haste == haste);
        kept.unwrap_or_else(|| Box::new(Frontier::new(self.width, haste, &self.nodes, &self.tried)))
    }

    /// The path that needs no boldness to the nearest safe place so far.
    pub fn path_so_far(&self) -> Vec<Corner> {
        if self.is_bold {
            self.nearest_path.to_vec()
        } else {
            self.corners_to(self.nearest.0)
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.nodes.bytes_apart_from(&self.nodes)
            + self.tried.bytes_apart_from(&self.tried)
    }

    fn advance(&mut self, frontier: &mut Frontier, terrain: &mut Terrain) -> Option<SearchResult> {
        terrain.scene.spend(EXIT_WORK);
        let ends = [self.start, self.goals[0]].map(|end| terrain.stance(&end));
        let [Some(start), Some(goal)] = ends else {
            return Some(SearchResult::Blocked(self.region(Side::Start)));
        };
        let mut turn = SearchTurn {
            frontier,
            terrain,
            ends: [start, goal],
        };
        if self.nodes.is_empty() {
            return self.plant(&mut turn);
        }
        let [(from_start, _), (from_goal, _)] = self.extents;
        let mut side = if from_goal * 2 < from_start {
            Side::Goal
        } else {
            Side::Start
        };
        let mut next = turn.frontier.pop(side, &self.nodes);
        let goes_on = if self.is_bold {
            from_start < LAST_TRY_NODES
        } else {
            self.nodes.len() < self.nearest.0 as usize + NEARING_NODES
        };
        if next.is_none() && side == Side::Goal && goes_on {
            next = turn.frontier.pop(Side::Start, &self.nodes);
            side = next.map_or(side, |_| Side::Start);
        }
        let Some((index, exit)) = next.filter(|_| self.nodes.len() < MOST_NODES) else {
            return self.run_out(side, turn.terrain);
        };
        self.tried.push((index, exit));
        self.take(index, exit, &mut turn)
    }

    fn plant(&mut self, turn: &mut SearchTurn) -> Option<SearchResult> {
        let goals = self.goals.iter().map(|&goal| (goal, Side::Goal));
        let roots: Vec<_> = [(self.start, Side::Start)]
            .into_iter()
            .chain(goals)
            .collect();
        for (spot, side) in roots {
            if let Some(stance) = turn.terrain.stance(&spot) {
                let node = self.node_at(&stance, side, 0, turn);
                self.keep(node, &stance, turn);
            }
        }
        None
    }

    fn run_out(&mut self, side: Side, terrain: &Terrain) -> Option<SearchResult> {
        let is_small = self.extents[side as usize].0 < FEW_NODES;
        let scene = terrain.scene;
        let may_help =
            is_small || scene.level.props().next().is_some() || !scene.movers.tracks().is_empty();
        if self.is_bold || self.nodes.len() >= MOST_NODES || !may_help {
            return Some(SearchResult::Blocked(self.region(side)));
        }
        *self = Self {
            width: if is_small {
                self.width / 2.0
            } else {
                self.width
            },
            is_bold: true,
            nearest_path: self.path_so_far().into(),
            began: self.began,
            work: self.work,
            ..Self::new(self.start, std::mem::take(&mut self.goals), terrain)
        };
        None
    }

    fn region(&self, side: Side) -> Bounds {
        let nowhere = Bounds::around(DVec3::ZERO, DVec3::ZERO);
        self.extents[side as usize].1.unwrap_or(nowhere)
    }

    fn take(&mut self, index: u32, exit: Exit, turn: &mut SearchTurn) -> Option<SearchResult> {
        let node = self.nodes[index as usize].clone();
        let from = turn.terrain.stance(&node.spot)?;
        if exit == Exit::Crossing {
            let mut landings = crossings(turn.terrain, &from).into_iter();
            return landings.find_map(|landing| {
                let stance = turn.terrain.stance(&landing)?;
                self.arrive(index, &stance, WAIT_COST, true, turn)
            });
        }
        if exit == Exit::Onward && node.is_by_the_end(self.width) {
            // The start is node 0, and the first goal node 1.
            return self.join(index, node.side.other() as u32, turn.terrain);
        }
        let (flat, offset) = node.step(exit, self.width)?;
        let rotation = turn.terrain.scene.frame_pose(node.frame).rotation;
        let to = if node.size > 0 {
            from.shifted(rotation * offset)
        } else {
            let heading = (rotation * flat)
                .reject_from_normalized(from.up)
                .try_normalize()?;
            turn.terrain.walk(&from, heading, flat.length()).ok()?
        };
        if node.side == Side::Goal && !self.leads_back(&from, &to, turn.terrain) {
            return None;
        }
        let mut cost = from.centre.distance(to.centre).max(flat.length()) as f32;
        if turn.terrain.is_risky(&to) || turn.terrain.is_nearly_too_steep(&to) {
            cost *= RISKY;
        }
        if to.is_leaning() {
            cost += LEANING_COST;
        }
        if turn.terrain.frame(&to) != node.frame {
            cost += FRAME_COST;
        }
        self.arrive(index, &to, cost, false, turn)
    }

    /// Whether a step from the goal's side can be taken the other way, which is how it will be walked.
    fn leads_back(&self, from: &Stance, to: &Stance, terrain: &mut Terrain) -> bool {
        let longest = from.centre.distance(to.centre) * 2.0 + self.width;
        from.is_on_one_slope_with(to) || terrain.line(to, from, longest).is_some()
    }

    /// Keeps a node for a stance if its cell is new, and joins the two sides if the other is there too.
    fn arrive(
        &mut self,
        parent: u32,
        stance: &Stance,
        cost: f32,
        waits: bool,
        turn: &mut SearchTurn,
    ) -> Option<SearchResult> {
        let from = &self.nodes[parent as usize];
        let side = from.side;
        let node = SearchNode {
            cost: from.cost + cost,
            parent: Some(parent),
            waits,
            has_waited: waits || from.has_waited,
            ..self.node_at(stance, side, from.size + 1, turn)
        };
        if turn.frontier.find(&node, side, node.place).is_some() {
            return None;
        }
        let met = turn.frontier.find(&node, side.other(), node.place);
        let index = self.keep(node, stance, turn);
        self.join(index, met?, turn.terrain)
    }

    /// A node with no parent, as large as the open floor around it allows, up to `largest`.
    fn node_at(
        &self,
        stance: &Stance,
        side: Side,
        largest: u8,
        turn: &mut SearchTurn,
    ) -> SearchNode {
        let terrain = &mut *turn.terrain;
        let frame = terrain.frame(stance);
        let pose = terrain.scene.frame_pose(frame);
        let to_frame = pose.rotation.inverse();
        let may_cross = may_cross(terrain, stance);
        let needs = |size: u8| self.width * f64::from(1u8 << size) * OPEN_CELLS;
        let largest = largest.min(LARGEST_SIZE);
        let is_roomy = largest > 0 && !may_cross && terrain.room_on_face(stance) > needs(1);
        let open = if is_roomy {
            terrain.open_radius(stance, needs(largest))
        } else {
            0.0
        };
        let end = turn.ends[side.other() as usize];
        SearchNode {
            spot: terrain.spot(stance),
            frame,
            place: to_frame * (stance.centre - pose.position),
            up: (to_frame * stance.up).as_vec3(),
            face: (to_frame * stance.face).as_vec3(),
            to_end: (to_frame * (end.centre - stance.centre)).as_vec3(),
            cost: 0.0,
            parent: None,
            side,
            size: (1..=largest)
                .rev()
                .find(|&size| open >= needs(size))
                .unwrap_or(0),
            waits: false,
            has_waited: false,
            may_cross,
        }
    }

    fn keep(&mut self, node: SearchNode, stance: &Stance, turn: &mut SearchTurn) -> u32 {
        turn.terrain.scene.spend(NODE_WORK);
        let index = self.nodes.len() as u32;
        turn.frontier.add(&node, index);
        let (count, region) = &mut self.extents[node.side as usize];
        let here = Bounds::around(stance.centre, DVec3::ZERO);
        *count += 1;
        *region = Some(region.map_or(here, |region| region.union(here)));
        // A slight gain is not worth a walk along an edge. From any frame but those of the two ends,
        // the distance does not last.
        let mut frames = turn.ends.iter().map(|end| turn.terrain.frame(end));
        if node.side == Side::Start
            && node.to_end.length() < self.nearest.1 - self.width as f32 / 2.0
            && !node.has_waited
            && frames.any(|frame| frame == node.frame)
            && turn.terrain.is_safe_to_stay(stance)
        {
            self.nearest = (index, node.to_end.length());
        }
        self.nodes.push(node);
        index
    }

    /// The whole path, if one can walk straight between two nodes of opposite sides.
    fn join(&self, one: u32, other: u32, terrain: &mut Terrain) -> Option<SearchResult> {
        let is_in_order = self.nodes[one as usize].side == Side::Start;
        let [near, far] = if is_in_order {
            [one, other]
        } else {
            [other, one]
        };
        let from = terrain.stance(&self.nodes[near as usize].spot)?;
        let to = terrain.stance(&self.nodes[far as usize].spot)?;
        terrain.line(
            &from,
            &to,
            from.centre.distance(to.centre) * 2.0 + self.width,
        )?;
        let mut corners = self.corners_to(near);
        // On the goal's side a node's wait is on the way from it, so it belongs to the next corner.
        let mut waits = false;
        for node in self.lineage(far) {
            corners.push(Corner {
                spot: node.spot,
                waits: std::mem::replace(&mut waits, node.waits),
            });
        }
        // A node's spot has been rounded, and the path must end at exactly the goal that it reached.
        let end = corners.last_mut()?;
        end.spot = self.goal_nearest_to(&end.spot, terrain)?;
        Some(SearchResult::Found(corners))
    }

    fn goal_nearest_to(&self, spot: &Spot, terrain: &Terrain) -> Option<Spot> {
        let centre = terrain.stance(spot)?.centre;
        let distance = |goal: &Spot| {
            let stance = terrain.stance(goal);
            stance.map_or(f64::INFINITY, |stance| stance.centre.distance(centre))
        };
        let goals = self.goals.iter().copied();
        goals.min_by_key(|goal| distance(goal).to_bits())
    }

    /// The path from the start to a node of its side.
    fn corners_to(&self, index: u32) -> Vec<Corner> {
        let corner = |node: &SearchNode| Corner {
            spot: node.spot,
            waits: node.waits,
        };
        let mut corners: Vec<_> = self.lineage(index).map(corner).collect();
        corners.reverse();
        corners
    }

    /// A node, its parent, and so on to an end of the path.
    fn lineage(&self, index: u32) -> impl Iterator<Item = &SearchNode> {
        let node = |index: u32| self.nodes.get(index as usize);
        std::iter::successors(node(index), move |child| child.parent.and_then(node))
    }
}

/// What one turn of a search works with.
struct SearchTurn<'t, 'a> {
    frontier: &'t mut Frontier,
    terrain: &'t mut Terrain<'a>,
    /// Where the start and the goal are now.
    ends: [Stance; 2],
}
