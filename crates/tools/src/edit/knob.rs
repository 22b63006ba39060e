//! A number that can be turned to move a thing.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::left_out::LeftOut;
use super::names::Other;
use super::number::Literal;
use super::reading::largest;
use super::splice::{Slot, Splice};

/// A power of two, so that it is added to a single-precision number without rounding.
const NUDGE: f64 = 0.125;

/// Where in the scripts a knob is.
#[derive(Clone)]
pub enum Site {
    Written(Literal),
    /// The first and last values of a loop that counts, which shift together.
    Bounds([Literal; 2]),
    /// One axis of a field that would be added.
    LeftOut(Rc<LeftOut>, usize),
}

pub struct Knob {
    pub site: Site,
    /// How many functions it is inside.
    pub depth: usize,
    /// What each row of the thing's reading gains when the number gains one.
    pub slopes: Vec<f64>,
    /// What else it changes in this level.
    pub others: Vec<Other>,
    /// And in the game's other levels. That takes a load of each, so it is found only when needed.
    pub elsewhere: OnceCell<Vec<Other>>,
}

impl Site {
    pub fn value(&self) -> f64 {
        match self {
            Self::Written(literal) | Self::Bounds([literal, _]) => literal.value,
            Self::LeftOut(field, axis) => field.values[*axis],
        }
    }

    /// The script that it is in, and its bytes there.
    pub fn whereabouts(&self) -> (&Arc<str>, &Range<usize>) {
        match self {
            Self::Written(literal) | Self::Bounds([literal, _]) => (&literal.file, &literal.digits),
            Self::LeftOut(field, _) => (&field.slot.file, &field.slot.range),
        }
    }

    pub fn lies_in(&self, file: &str, span: &Range<usize>) -> bool {
        let (own_file, range) = self.whereabouts();
        **own_file == *file && span.start <= range.start && range.end <= span.end
    }

    /// A step that is small beside the number, and still shows in single precision.
    pub fn nudge(&self) -> f64 {
        let least = (self.value().abs() / 8192.0).max(NUDGE);
        least.log2().ceil().exp2()
    }
}

impl Knob {
    /// The most that any row gains when the number gains one.
    pub fn reach(&self) -> f64 {
        largest(&self.slopes)
    }

    /// Whether it is a coordinate, and not a factor, an angle or a radius.
    pub fn is_plain(&self) -> bool {
        let mut slopes = self.slopes.iter();
        slopes.all(|slope| *slope == 0.0 || slope.abs() == 1.0)
    }

    /// Among knobs that disturb as much, the least is turned.
    pub fn preference(&self) -> impl Ord + use<> {
        let novelty = match self.site {
            Site::Written(_) => 0,
            Site::LeftOut(..) => 1,
            Site::Bounds(_) => 2,
        };
        (novelty, self.depth, !self.is_plain())
    }

    pub fn all_others(&self) -> impl Iterator<Item = &Other> + Clone {
        self.others
            .iter()
            .chain(self.elsewhere.get().into_iter().flatten())
    }
}

/// The splices that give each site its value.
pub fn turn<'a>(settings: impl IntoIterator<Item = (&'a Site, f64)>) -> Vec<Splice> {
    let mut splices = Vec::new();
    let mut added: Vec<LeftOut> = Vec::new();
    for (site, value) in settings {
        match site {
            _ if value == site.value() => {}
            Site::Written(literal) => splices.extend(literal.write(value)),
            Site::Bounds([first, last]) => {
                splices.extend(first.write(value));
                splices.extend(last.write(last.value + value - first.value));
            }
            Site::LeftOut(field, axis) => {
                let is_same = |it: &LeftOut| it.slot == field.slot && it.key == field.key;
                let known = added.iter().position(is_same).unwrap_or_else(|| {
                    added.push(LeftOut::clone(field));
                    added.len() - 1
                });
                added[known].values[*axis] = value;
            }
        }
    }
    // Fields that go in the same place share its commas and braces.
    let mut slots: Vec<&Slot> = Vec::new();
    for field in &added {
        if !slots.contains(&&field.slot) {
            slots.push(&field.slot);
        }
    }
    splices.extend(slots.into_iter().map(|slot| {
        let fields = added.iter().filter(|field| field.slot == *slot);
        slot.fill(&fields.map(LeftOut::text).collect::<Vec<_>>())
    }));
    splices
}
