//! The commonest steps of the journal, in a sixth of their usual size.
//!
//! A level may move thousands of things by assignment on every tick, and count a number up in the
//! state of each. How far back it can be rewound depends on the size of those steps.

use std::rc::Rc;

use glam::Vec3;

use super::ids::FieldId;
use super::plain::Plain;
use teacup_world::level::Id;

/// A step names its subject in one byte, and the search for it must stay short.
const MOST_SUBJECTS: usize = 32;

/// What a step changed, in whichever thing.
#[derive(Clone)]
pub enum Subject {
    VectorField(FieldId),
    NumberField(FieldId),
    /// The keys that lead to it.
    StateNumber(Rc<[Plain]>),
}

#[derive(Clone, Copy)]
pub enum Former {
    Vector(Vec3),
    Number(f64),
}

/// Each step is its subject, how its thing's id differs from that of the step before, and the former value.
#[derive(Clone, Default)]
pub struct Packed {
    subjects: Vec<Subject>,
    bytes: Vec<u8>,
    last: [u32; 2],
}

impl Subject {
    #[inline]
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::VectorField(a), Self::VectorField(b))
            | (Self::NumberField(a), Self::NumberField(b)) => {
                a.index == b.index && std::ptr::eq(a.class, b.class)
            }
            (Self::StateNumber(a), Self::StateNumber(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// Writes a small difference of either sign in few bytes: seven bits to a byte, the lowest first.
#[inline]
fn write_difference(bytes: &mut Vec<u8>, difference: u32) {
    let mut rest = (difference << 1) ^ (difference.cast_signed() >> 31).cast_unsigned();
    while rest >= 128 {
        bytes.push(rest as u8 | 128);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

fn read_difference(bytes: &mut &[u8]) -> Option<u32> {
    let length = bytes.iter().position(|&byte| byte < 128)? + 1;
    let digits = bytes.split_off(..length)?.iter();
    let folded = digits.rfold(0, |number, byte| number << 7 | u32::from(byte & 127));
    Some((folded >> 1) ^ (folded & 1).wrapping_neg())
}

fn read<T: bytemuck::Pod>(bytes: &mut &[u8]) -> Option<T> {
    bytes
        .split_off(..size_of::<T>())
        .map(bytemuck::pod_read_unaligned)
}

impl Packed {
    /// Adds a step, unless there are too many different subjects.
    #[inline]
    pub fn push(&mut self, id: Id, subject: Subject, former: Former) -> bool {
        let known = self.subjects.iter().position(|known| known.is(&subject));
        let index = known.unwrap_or(self.subjects.len());
        if index == MOST_SUBJECTS {
            return false;
        }
        if known.is_none() {
            self.subjects.push(subject);
        }
        self.bytes.push(index as u8);
        write_difference(&mut self.bytes, id.slot.wrapping_sub(self.last[0]));
        write_difference(&mut self.bytes, id.serial.wrapping_sub(self.last[1]));
        self.last = [id.slot, id.serial];
        match former {
            Former::Vector(vector) => self
                .bytes
                .extend_from_slice(bytemuck::bytes_of(&vector.to_array())),
            Former::Number(number) => self.bytes.extend_from_slice(&number.to_ne_bytes()),
        }
        true
    }

    pub fn steps(&self) -> impl Iterator<Item = (Id, &Subject, Former)> {
        let mut bytes = &self.bytes[..];
        let mut id = Id { slot: 0, serial: 0 };
        std::iter::from_fn(move || {
            let subject = &self.subjects[usize::from(*bytes.split_off_first()?)];
            id.slot = id.slot.wrapping_add(read_difference(&mut bytes)?);
            id.serial = id.serial.wrapping_add(read_difference(&mut bytes)?);
            let former = match subject {
                Subject::VectorField(_) => Former::Vector(Vec3::from_array(read(&mut bytes)?)),
                _ => Former::Number(read(&mut bytes)?),
            };
            Some((id, subject, former))
        })
    }

    /// Whether any of its steps is of that field, in whichever thing.
    pub fn changes(&self, field: FieldId) -> bool {
        let is_it = |subject: &Subject| matches!(subject, Subject::VectorField(own) | Subject::NumberField(own) if *own == field);
        self.subjects.iter().any(is_it)
    }

    /// Gives up its spare room, and says how many bytes it holds.
    pub fn shrink(&mut self) -> usize {
        self.bytes.shrink_to_fit();
        self.subjects.shrink_to_fit();
        size_of::<Self>() + self.bytes.len() + size_of_val(&*self.subjects)
    }
}
