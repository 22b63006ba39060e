//! The exits that a search has yet to try, the most promising first, and the cells that it has been in.
//!
//! It follows wholly from the search's lists of nodes and of exits tried. So a copy of a search leaves
//! it out, which makes the copy cheap, and builds it again to the same effect if play goes on from there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_platform::collections::{HashMap, HashSet};
use glam::DVec3;

use super::node::{Exit, GridCell, LARGEST_SIZE, SearchNode, Side};
use crate::shared::SharedVec;

/// What a wait for a platform is worth in metres of walking.
pub(super) const WAIT_COST: f32 = 12.0;

/// The bits of an estimate of the whole path's length, which sort as it does, and the exit of a node.
type Candidate = Reverse<(u32, u32, Exit)>;

pub(super) struct Frontier {
    /// The width of the smallest cells, and the factor on the distance still to go.
    width: f64,
    pub haste: f32,
    cells: HashMap<GridCell, u32>,
    largest_size: u8,
    /// For each side.
    open: [BinaryHeap<Candidate>; 2],
}

impl Frontier {
    pub fn new(
        width: f64,
        haste: f32,
        nodes: &SharedVec<SearchNode>,
        tried: &SharedVec<(u32, Exit)>,
    ) -> Self {
        let mut frontier = Self {
            width,
            haste,
            cells: HashMap::default(),
            largest_size: 0,
            open: Default::default(),
        };
        for (node, index) in nodes.iter().zip(0..) {
            frontier.visit(node, index);
        }
        let tried: HashSet<_> = tried.iter().copied().collect();
        for (node, index) in nodes.iter().zip(0..) {
            let untried = Exit::all().filter(|&exit| !tried.contains(&(index, exit)));
            untried.for_each(|exit| frontier.offer(node, index, exit));
        }
        frontier
    }

    pub fn add(&mut self, node: &SearchNode, index: u32) {
        self.visit(node, index);
        Exit::all().for_each(|exit| self.offer(node, index, exit));
    }

    fn visit(&mut self, node: &SearchNode, index: u32) {
        self.cells.entry(node.own_cell(self.width)).or_insert(index);
        self.largest_size = self.largest_size.max(node.size).min(LARGEST_SIZE);
    }

    fn offer(&mut self, node: &SearchNode, index: u32, exit: Exit) {
        if let Some((cost, offset)) = self.promise(node, exit) {
            let left = (node.to_end - offset.as_vec3()).length();
            let estimate = node.cost + cost + left * self.haste;
            self.open[node.side as usize].push(Reverse((estimate.to_bits(), index, exit)));
        }
    }

    /// The cost of an exit and where it should lead, unless that is nowhere new.
    fn promise(&self, node: &SearchNode, exit: Exit) -> Option<(f32, DVec3)> {
        match exit {
            Exit::Crossing => node.may_cross.then_some((WAIT_COST, DVec3::ZERO)),
            Exit::Onward if node.is_by_the_end(self.width) => {
                Some((node.to_end.length(), node.to_end.as_dvec3()))
            }
            _ => {
                let (_, offset) = node.step(exit, self.width)?;
                let is_new = self.find(node, node.side, node.place + offset).is_none();
                is_new.then_some((offset.length() as f32, offset))
            }
        }
    }

    /// The node of one side whose cell holds a place on `node`'s face.
    pub fn find(&self, node: &SearchNode, side: Side, place: DVec3) -> Option<u32> {
        let mut cells =
            (0..=self.largest_size).map(|size| node.cell(side, place, size, self.width));
        cells.find_map(|cell| self.cells.get(&cell).copied())
    }

    /// Takes the most promising exit of one side. Those that have lost their promise cost no work.
    pub fn pop(&mut self, side: Side, nodes: &SharedVec<SearchNode>) -> Option<(u32, Exit)> {
        loop {
            let Reverse((_, index, exit)) = self.open[side as usize].pop()?;
            if self.promise(&nodes[index as usize], exit).is_some() {
                return Some((index, exit));
            }
        }
    }
}

/// A frontier that is left out of copies.
#[derive(Default)]
pub(super) struct Uncopied(pub Option<Box<Frontier>>);

impl Clone for Uncopied {
    fn clone(&self) -> Self {
        Self(None)
    }
}
