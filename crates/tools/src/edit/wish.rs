//! What a person asks for, and what that means for each row of a thing's reading.

use std::ops::Range;

use glam::DVec3;

use super::refusal::Reason;
use super::selection::Selection;
use super::values::Spelled;

/// The slack that keeps three decimals: half a millimetre, or as much of a degree.
pub const EXACT: f64 = 0.000_501;
/// No field takes a vector beyond this.
const LARGEST: f64 = 1e18;

/// Each is absolute, and in the space of the [`Selection`]'s field of that name.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    Pose {
        position: Option<DVec3>,
        rotation: Option<DVec3>,
        size: Option<DVec3>,
    },
    /// The size along one axis. The other two follow if the script ties them to it, as in `vec3(w, 1, w)`.
    Extent(usize, f64),
    /// By its index among the selection's points.
    Point(usize, DVec3),
    /// By its index among the selection's values.
    Value(usize, Spelled),
}

/// What each row is to gain. None leaves a row free to do anything.
pub type Goal = Vec<Option<f64>>;

impl Wish {
    pub fn position(to: DVec3) -> Self {
        Self::pose(Some(to), None, None)
    }

    pub fn rotation(to: DVec3) -> Self {
        Self::pose(None, Some(to), None)
    }

    pub fn size(to: DVec3) -> Self {
        Self::pose(None, None, Some(to))
    }

    fn pose(position: Option<DVec3>, rotation: Option<DVec3>, size: Option<DVec3>) -> Self {
        Self::Pose {
            position,
            rotation,
            size,
        }
    }

    pub(super) fn verb(&self) -> &'static str {
        match self {
            Self::Pose {
                position: None,
                rotation: Some(_),
                size: None,
            } => "turn",
            Self::Pose {
                position: None,
                rotation: None,
                ..
            }
            | Self::Extent(..) => "size",
            Self::Pose {
                rotation: None,
                size: None,
                ..
            }
            | Self::Point(..) => "move",
            _ => "change",
        }
    }

    /// The goals that would grant it, the strictest first.
    pub(super) fn goals(&self, selection: &Selection, slack: f64) -> Result<Vec<Goal>, Reason> {
        let reading = &selection.reading;
        let mut goal: Goal = vec![Some(0.0); reading.rows.len()];
        let mut shift = |rows: Range<usize>, from: DVec3, to: DVec3| {
            if !to.abs().cmplt(DVec3::splat(LARGEST)).all() {
                return Err(Reason::BadValue("a number must be finite, and under 1e18"));
            }
            for row in rows {
                let gain = (to - from)[row % 3];
                goal[row] = Some(if gain.abs() <= slack { 0.0 } else { gain });
            }
            Ok(())
        };
        // A helper may keep a platform's top level with the ground, and so move it as it grows.
        let mut loose: Vec<Vec<usize>> = Vec::new();
        match *self {
            Self::Pose {
                position,
                rotation,
                size,
            } => {
                let parts = [
                    (&reading.position, selection.position, position),
                    (&reading.rotation, selection.rotation, rotation),
                    (&reading.size, selection.size, size),
                ];
                for (rows, from, to) in parts {
                    shift(rows.clone(), from, to.unwrap_or(from))?;
                }
                if size.is_some() && position.is_none() {
                    loose.push(reading.position.clone().collect());
                }
            }
            Self::Extent(axis, extent) if axis < 3 => {
                let mut size = selection.size;
                size[axis] = extent;
                shift(reading.size.clone(), selection.size, size)?;
                let place: Vec<_> = reading.position.clone().collect();
                let across: Vec<_> = reading.size.clone().filter(|it| it % 3 != axis).collect();
                loose = vec![place.clone(), across.clone(), [place, across].concat()];
            }
            Self::Point(index, to) if index < selection.points.len() => {
                let from = selection.points[index];
                if !selection.has_path {
                    shift(reading.position.clone(), from, to)?;
                }
                // Points that lie together have one handle, as the ends of a round trip do.
                for (index, &point) in selection.points.iter().enumerate() {
                    if point == from {
                        shift(3 * index..3 * index + 3, from, to)?;
                    }
                }
            }
            _ => return Err(Reason::BadValue("it has no such axis, point or value")),
        }
        let freed = |rows: &Vec<usize>| {
            let mut goal = goal.clone();
            rows.iter().for_each(|&row| goal[row] = None);
            goal
        };
        Ok([goal.clone()]
            .into_iter()
            .chain(loose.iter().map(freed))
            .collect())
    }
}
