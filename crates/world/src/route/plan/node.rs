//! A place that a search has reached, and the ways on from it.
//!
//! Nodes lie wherever a step ended. Cells only keep a search from coming to one place twice.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec3, I8Vec3, IVec3, Vec3};

use crate::level::Id;
use crate::route::ground::{Frame, Spot};

/// On open floor, cells double in width up to this many times.
pub(super) const LARGEST_SIZE: u8 = 4;
/// A node of a larger size has open floor for this many of its cells all round, which is past its cell's diagonal.
pub(super) const OPEN_CELLS: f64 = 1.5;
/// The lengths of a step, in cells, that take it into the next cell across a side and across a corner.
const ACROSS_SIDE: f64 = 1.05;
const ACROSS_CORNER: f64 = 1.45;
/// The sine of each of the eight directions.
const SINES: [f64; 8] = {
    let half = FRAC_1_SQRT_2;
    [0.0, half, 1.0, half, 0.0, -half, -1.0, -half]
};
/// Cells are offset by this share, so that round coordinates do not lie on their borders.
const CELL_OFFSET: f64 = 0.137;

/// The end of the path that a node was reached from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Start,
    Goal,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Start => Self::Goal,
            Self::Goal => Self::Start,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Exit {
    /// Straight at the other end of the path.
    Onward,
    /// One of eight directions.
    Compass(u8),
    /// To another frame, at any moment at which that was in reach.
    Crossing,
}

impl Exit {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Onward, Self::Crossing]
            .into_iter()
            .chain((0..8).map(Self::Compass))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GridCell {
    side: Side,
    frame: Frame,
    size: u8,
    at: IVec3,
    /// A large cell may span several storeys, so it holds one face only.
    face: Option<(Id, I8Vec3)>,
}

/// Its vectors are in the axes of its frame, so a search may take many ticks while platforms move.
#[derive(Clone, Debug)]
pub(super) struct SearchNode {
    pub spot: Spot,
    pub frame: Frame,
    /// The centre of the lower sphere.
    pub place: DVec3,
    pub up: Vec3,
    pub face: Vec3,
    /// From here to the other end of the path.
    pub to_end: Vec3,
    /// Metres from its own end, with penalties.
    pub cost: f32,
    /// None at an end of the path.
    pub parent: Option<u32>,
    pub side: Side,
    pub size: u8,
    /// Whether getting here means waiting for a platform: from the parent, and from its end of the path.
    pub waits: bool,
    pub has_waited: bool,
    /// Whether another frame may come within reach of here.
    pub may_cross: bool,
}

impl SearchNode {
    /// The cell of one size that holds a place on this node's face. `width` is that of the smallest.
    pub fn cell(&self, side: Side, place: DVec3, size: u8, width: f64) -> GridCell {
        let in_cells = place / (width * f64::from(1u8 << size)) + CELL_OFFSET;
        GridCell {
            side,
            frame: self.frame,
            size,
            at: in_cells.floor().as_ivec3(),
            face: (size > 0).then(|| (self.spot.ground, (self.face * 2.0).round().as_i8vec3())),
        }
    }

    pub fn own_cell(&self, width: f64) -> GridCell {
        self.cell(self.side, self.place, self.size, width)
    }

    fn incline(&self, flat: DVec3) -> DVec3 {
        let (up, face) = (self.up.as_dvec3(), self.face.as_dvec3());
        flat - up * (flat.dot(face) / up.dot(face).max(0.1))
    }

    /// Whether the other end of the path is within one step.
    pub fn is_by_the_end(&self, width: f64) -> bool {
        f64::from(self.to_end.length()) <= width * f64::from(1u8 << self.size) * OPEN_CELLS
    }

    /// The flat step that an exit takes, and the offset that it has if the face goes on.
    pub fn step(&self, exit: Exit, width: f64) -> Option<(DVec3, DVec3)> {
        let up = self.up.as_dvec3();
        let (heading, cells) = match exit {
            Exit::Onward => (self.to_end.as_dvec3(), ACROSS_CORNER),
            Exit::Compass(index) => {
                let axis = if up.x.abs() < 0.7 { DVec3::X } else { DVec3::Z };
                let east = axis.reject_from_normalized(up).normalize();
                let sine = SINES[usize::from(index)];
                let cosine = SINES[usize::from(index + 2) % SINES.len()];
                let cells = [ACROSS_SIDE, ACROSS_CORNER][usize::from(index % 2)];
                (east * cosine + up.cross(east) * sine, cells)
            }
            Exit::Crossing => return None,
        };
        let heading = heading.reject_from_normalized(up).try_normalize()?;
        let mut flat = heading * (cells * width * f64::from(1u8 << self.size));
        if self.size > 0 {
            // The floor is known to be open only so far, measured along it.
            flat *= flat.length() / self.incline(flat).length();
        } else if self.cell(self.side, self.place + self.incline(flat), 0, width)
            == self.own_cell(width)
        {
            // A surface that cuts cells aslant can be wider in one than a step is long.
            flat *= 1.7;
        }
        Some((flat, self.incline(flat)))
    }
}
